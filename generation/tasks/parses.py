"""How a character was drawn: BPL's parses of its image, beside the real strokes where known."""

from typing import Any

import numpy as np

from generation import registry
from generation.ink import svg
from generation.ink.drawing import FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.framing import as_character, as_image, centred
from generation.ink.look import Look
from generation.ink.picture import Ink, Picture
from generation.jobs import jobs
from generation.models import Job, Sample
from generation.tasks.invent import LETTER
from generation.tasks.watch import from_omniglot

MODEL = "bpl-2015"
NO_DATA = "This site has no pen data from Omniglot. Draw or upload a character."


@jobs.job("parse.sample", jobs.LIVE)
def explain_sample(job: Job, sample: int) -> dict[str, Any]:
    return _explained(sample, 0)[1]


@jobs.job("parse.omniglot", jobs.LIVE)
def explain_stranger(job: Job, seed: int) -> dict[str, Any]:
    return _explained(None, seed)[1]


@jobs.job("parse.refit", jobs.LIVE)
def refit(job: Job, test: int, sample: int | None = None, seed: int = 0) -> dict[str, Any]:
    """What either job above gave, with each parse refitted to the drawing `test`."""
    from generation.oneshot import display

    image, explanation = _explained(sample, seed)
    drawn = as_character(_sampled(test)[0])
    refits = registry.load(MODEL, "parse").refits(image, drawn)
    return {**explanation, "refits": display.scored(refits, drawn, moving=True)}


def _explained(sample: int | None, seed: int) -> tuple[Picture, dict[str, Any]]:
    """A visitor's drawing, or else one of Omniglot's, which is saved so that it can be withheld."""
    if sample is not None:
        ink, image = _sampled(sample)
        return image, _explanation(ink, image, "The real strokes")
    ink, image, who = _stranger(seed)
    (borrowed := Sample.of(ink, dataset="omniglot", label=LETTER)).save()
    return image, {**_explanation(ink, image, who), "examples": [borrowed.pk]}


def _sampled(sample: int) -> tuple[Ink, Picture]:
    if not (found := Sample.objects.filter(pk=sample).first()):
        raise InputError("That drawing has been deleted.")
    return (ink := centred(found.ink)), as_image(ink)


def _stranger(seed: int) -> tuple[Ink, Picture, str]:
    if not (writer := from_omniglot(np.random.default_rng(seed))):
        raise InputError(NO_DATA)
    return writer.ink, as_character(writer.ink), writer.who


def _explanation(ink: Ink, image: Picture, who: str) -> dict[str, Any]:
    """The parser gets the image alone, even when the strokes are known."""
    from generation.oneshot import display

    parses = registry.load(MODEL, "parse").parse(image, np.random.default_rng(0))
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
    # The pixel model knows only the frame, in which a word or a fine drawing is a blot.
    can_refit = image.pixels.shape == (FRAME, FRAME)
    return {"image": svg.figure(image, look), "real": real, "parses": shown, "can_refit": can_refit}
