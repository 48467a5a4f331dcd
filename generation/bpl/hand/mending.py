"""People watch their ink, and seldom leave a junction open. The pen alone misses more often."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand.paths import DOT
from generation.ink.arrays import Floats, Ints
from generation.ink.geometry import joined, parted

JUNCTION = 6.5  # px; a line's end this near to other ink is meant to touch it
OWN_TAIL = 6  # points of its own stroke that an end cannot be said to touch
SLIDE = 12.0  # px; how far from the meant spot it may touch instead
LEEWAY = 2.0  # px; lines this near still overlap well, being 5 px wide
OVERSHOOT = 3  # points by which an end may run past
EASING = 12  # points over which an end is brought home


def mended(ink: Sequence[Floats], meant: Sequence[Floats]) -> list[Floats]:
    """Ink whose ends touch where those of `meant` do. The two have the same number of points."""
    (points, bounds), ideal = joined(ink), np.concatenate(meant)
    for first, stop in reversed(list(pairwise(bounds))):
        reach = JUNCTION if stop - first > DOT else LEEWAY
        for inwards in (np.arange(first, stop), np.arange(first, stop)[::-1]):
            apart = np.hypot(*(ideal - ideal[inwards[0]]).T)
            apart[inwards[: OWN_TAIL + 1]] = np.inf
            if apart.min() < reach:
                _bring_home(points, inwards[:EASING], points[apart < SLIDE])
    return parted(points, bounds)


def _bring_home(points: Floats, inwards: Ints, goals: Floats) -> None:
    """Ease the end at `inwards[0]` to within reach of a goal, unless it has overshot one."""
    distances = cdist(points[inwards[:OVERSHOOT]], goals)
    if distances.min() > LEEWAY:
        nearest = distances[0].argmin()
        pull = (goals[nearest] - points[inwards[0]]) * (1 - LEEWAY / distances[0, nearest])
        points[inwards] += np.linspace(1, 0, len(inwards))[:, None] * pull
