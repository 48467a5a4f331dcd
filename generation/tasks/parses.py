"""How a character was drawn: BPL's parses of its image, beside the real strokes where known."""

from typing import Any

import numpy as np

from generation import registry
from generation.ink import svg
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character, as_image, centred
from generation.ink.look import Look
from generation.ink.picture import Ink, Picture
from generation.jobs import jobs
from generation.models import Job, Sample
from generation.tasks.watch import from_omniglot

NO_DATA = "This site has no pen data from Omniglot. Draw or upload a character."


@jobs.job("parse.sample", jobs.LIVE)
def explain_sample(job: Job, sample: int) -> dict[str, Any]:
    if not (found := Sample.objects.filter(pk=sample).first()):
        raise InputError("That drawing has been deleted.")
    ink = centred(found.ink)
    return _explanation(ink, as_image(ink), "You")


@jobs.job("parse.omniglot", jobs.LIVE)
def explain_stranger(job: Job, seed: int) -> dict[str, Any]:
    if not (writer := from_omniglot(np.random.default_rng(seed))):
        raise InputError(NO_DATA)
    return _explanation(writer.drawing, as_character(writer.drawing), writer.who)


def _explanation(ink: Ink, image: Picture, who: str) -> dict[str, Any]:
    """The parser gets the image alone, even when the strokes are known."""
    from generation.oneshot import display

    parses = registry.load("bpl", "parse").parse(image, np.random.default_rng(0))
    look = Look.shared_by(parse.drawing for parse in parses)
    shown = [
        {
            "figure": display.annotated(parse.drawing, display.breaks(parse), look),
            "story": display.story(parse),
            "score": parse.score,
        }
        for parse in parses
    ]
    figure = display.annotated(ink, look=look) if isinstance(ink, Drawing) else None
    real = figure and {"who": who, "figure": figure}
    return {"image": svg.figure(image, look), "real": real, "parses": shown}
