"""How a character was drawn: BPL's parses of its image, beside the real strokes where known."""

from typing import Any

import numpy as np

from generation import registry
from generation.ink import svg
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Job, Sample
from generation.tasks.draw import centred
from generation.tasks.watch import from_omniglot

NO_DATA = "This site has no pen data from Omniglot. Draw or upload a character."


@jobs.job("parse.sample", jobs.LIVE)
def explain_sample(job: Job, sample: int) -> dict[str, Any]:
    if not (found := Sample.objects.filter(pk=sample).first()):
        raise InputError("That drawing has been deleted.")
    return _explanation(centred(found.ink), "You")


@jobs.job("parse.omniglot", jobs.LIVE)
def explain_stranger(job: Job, seed: int) -> dict[str, Any]:
    if not (writer := from_omniglot(np.random.default_rng(seed))):
        raise InputError(NO_DATA)
    return _explanation(writer.drawing, writer.who)


def _explanation(ink: Ink, who: str) -> dict[str, Any]:
    """The parser gets the image alone, even when the strokes are known."""
    from generation.oneshot import display

    image = as_character(ink)
    parses = registry.load("bpl", "parse").parse(image, np.random.default_rng(0))
    shown = [
        {
            "figure": display.annotated(parse.drawing, display.breaks(parse)),
            "story": display.story(parse),
            "score": parse.score,
        }
        for parse in parses
    ]
    real = {"who": who, "figure": display.annotated(ink)} if isinstance(ink, Drawing) else None
    return {"image": svg.figure(image), "real": real, "parses": shown}
