"""Gives a movement the pauses of the people imitated, which the motor model cuts short."""

from collections.abc import Sequence

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.style import Specimen
from generation.ink.arrays import Floats
from generation.ink.geometry import joined, parted


def paced(
    strokes: Sequence[Floats], people: Sequence[Specimen], rng: np.random.Generator
) -> list[Floats]:
    """The strokes at their own pace, with the lifts and the hesitant starts of one real drawing.

    The longest of ours becomes the longest of theirs, so a long jump still takes the most time.
    """
    rows, bounds = joined(strokes)
    waits, pace = rows[:, 2], _pace(strokes)
    waits += (c.UNEVENNESS - 1) * (waits - pace)
    recorded = [specimen.strokes for specimen in people if specimen.is_recorded]
    for point, first in ((0, 1), (1, 0)):  # no lift comes before the first stroke
        own = bounds[first:-1] + point
        if donors := [drawing for drawing in recorded if drawing[first:]]:
            donor = donors[rng.integers(len(donors))]
            theirs = rng.choice([stroke[point, 2] for stroke in donor[first:]], len(own))
            waits[own[waits[own].argsort()]] = np.sort(theirs) + pace - _pace(donor)
    return parted(rows, bounds)


def _pace(strokes: Sequence[Floats]) -> float:
    """The mean log wait while the pen is down."""
    return float(np.concatenate([stroke[1:, 2] for stroke in strokes]).mean())
