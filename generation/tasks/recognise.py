"""The machine learns a visitor's characters from one drawing each, and names the next they draw."""

from typing import Any

from generation import registry
from generation.ink.errors import InputError
from generation.ink.framing import centred
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Job, Sample

MOST_CLASSES = 10
TAUGHT, TESTED = "taught", "tested"  # what a sample's label says of its part here


@jobs.job("recognise.classify", jobs.LIVE, heavy=True)
def recognise(job: Job, classes: list[int], test: int) -> dict[str, Any]:
    """Each class's probability, and the likeliest one's parse bending onto the test."""
    from scipy.special import softmax

    from generation.oneshot import display

    *examples, drawn = _inks([*classes, test])
    model = registry.load("best", "recognise")
    scores = model.classify(drawn, [[example] for example in examples])
    choice = int(scores.argmax())
    fit = model.morph(examples[choice], drawn)
    return {
        "choice": choice,
        "shares": softmax(scores).tolist(),
        "familiar": model.is_familiar(drawn, examples[choice]),
        "morph": display.morph(fit, drawn),
    }


@jobs.job("recognise.warm", jobs.LIVE, heavy=True)
def get_ready(job: Job) -> None:
    """Load the network while the visitor is still drawing."""
    registry.load("best", "recognise").warm()


def _inks(numbers: list[int]) -> list[Ink]:
    samples = Sample.objects.in_bulk(numbers)
    if len(samples) < len(set(numbers)):
        raise InputError("One of these drawings has been deleted. Draw it again.")
    return [centred(samples[number].ink) for number in numbers]
