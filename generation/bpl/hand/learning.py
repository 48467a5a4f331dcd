"""Learn a hand from pen data in which several people drew each character. This imports torch."""

from collections.abc import Iterable, Sequence

import numpy as np

from generation.bpl.hand import consensus, lessons, order, pen, timing
from generation.bpl.hand.lessons import Example, Tracing
from generation.bpl.hand.model import Hand
from generation.bpl.hand.network import Network
from generation.bpl.hand.placing import imbalance, placement
from generation.bpl.hand.precedents import Precedents
from generation.bpl.hand.training import (
    Course,
    fit_chooser,
    fit_mixture,
    fit_regression,
    fit_springs,
)
from generation.ink.arrays import Ints, Singles
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.omniglot import Record
from generation.ink.progress import Progress, silent

SPRINGS = Course(width=32, depth=2, batch=8, steps=800, passes=4)
TIDIER = Course(width=96, depth=2, batch=1024, steps=1500, passes=8)
PLANNER = Course(width=64, depth=2, batch=128, steps=1500, passes=12)
PEN = Course(width=128, depth=3, batch=1024, steps=4500, passes=20)
CLOCK = Course(width=64, depth=2, batch=1024, steps=1500, passes=8)
STAGES = 0, 25, 35, 45, 55, 95, 100  # per cent of the time gone as each part begins


def learn(
    records: Iterable[Record[Drawing]], rng: np.random.Generator, progress: Progress = silent
) -> Hand:
    """A hand that draws as these people did."""
    stages = iter(STAGES)

    def advance() -> None:
        progress(next(stages), STAGES[-1])

    advance()
    examples = list(lessons.examples(records))
    if not any(len(path) > 1 for example in examples for path in example.paths):
        least = consensus.LEAST_PEERS + 1
        raise InputError(f"Learning a hand needs at least {least} similar drawings of a character.")
    advance()
    springs = fit_springs([example.movement() for example in examples], SPRINGS, rng)
    advance()
    tidier = _tidier(examples, rng)
    advance()
    planner = _planner(examples, rng)
    advance()
    tracings = [example.guided(springs, rng) for example in examples]
    nib = _pen(examples, tracings, rng)
    advance()
    clock = _clock(examples, rng)
    advance()
    return Hand(springs, tidier, planner, nib, clock, _precedents(examples, tracings))


def _tidier(examples: Sequence[Example], rng: np.random.Generator) -> Network:
    parts = [pen.corrections(example.blurred(rng), example.type) for example in examples]
    return fit_regression(*_stacked(parts, [0] * len(parts)), TIDIER, rng)


def _planner(examples: Sequence[Example], rng: np.random.Generator) -> Network:
    choices, drawers = [], []
    for example in examples:
        for options in order.lessons(order.cut(example.paths, rng)):
            choices.append(options)
            drawers.append(example.drawer)
    counts = [len(options) for options in choices]
    bounds = np.cumsum([0, *counts])
    return fit_chooser(np.concatenate(choices), bounds, np.repeat(drawers, counts), PLANNER, rng)


def _pen(
    examples: Sequence[Example], tracings: Sequence[Tracing], rng: np.random.Generator
) -> Network:
    parts = [pen.lessons(*tracing) for tracing in tracings]
    return fit_mixture(*_stacked(parts, [example.drawer for example in examples]), PEN, rng)


def _clock(examples: Sequence[Example], rng: np.random.Generator) -> Network:
    parts = [timing.lessons(example.timed()) for example in examples]
    return fit_mixture(*_stacked(parts, [example.drawer for example in examples]), CLOCK, rng)


def _stacked(
    parts: Sequence[tuple[Singles, Singles]], drawers: Sequence[int]
) -> tuple[Singles, Singles, Ints]:
    """Every drawing's features and values, and the drawer of each row."""
    features, values = zip(*parts, strict=True)
    rows = np.repeat(drawers, [len(part) for part in features])
    return np.concatenate(features), np.concatenate(values), rows


def _precedents(examples: Sequence[Example], tracings: Sequence[Tracing]) -> Precedents:
    return Precedents(
        drawers=np.array([example.drawer for example in examples]),
        commons=np.array([example.common for example in examples]),
        offsets=np.array([placement(example.paths) - example.common for example in examples]),
        imbalances=np.array([imbalance(example.paths) for example in examples]),
        lengths=np.log([sum(map(len, example.tracing[0])) for example in examples]),
        manners=np.array([pen.manner_of(*tracing) for tracing in tracings]),
    )
