"""What a writer means to draw in one copy, and how it is held to the target."""

from dataclasses import dataclass

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING, is_dot
from generation.bpl.hand.posing import proportioned
from generation.ink.arrays import Floats
from generation.ink.geometry import as_points, as_xy, joined, parted, respaced


@dataclass(frozen=True, eq=False)
class Plan:
    """One copy. Each stroke has x, y, which of the `waits` it takes, and its x and y as meant."""

    moved: list[Floats]
    waits: Floats  # the logs of the target's own, where its author is writing
    loops: Floats  # the x, y and radius of each tiny one, as meant
    looseness: float

    def strokes(self, freedom: float = 1.0) -> list[Floats]:
        """Evenly spaced, having gone `freedom` of the way from the target."""
        rows, bounds = joined([_restrained(stroke, freedom) for stroke in self.moved])
        points = proportioned(as_points(rows), as_points(rows[:, 3:]))
        rows[:, :2] = as_xy(points)
        return [_respaced(stroke, self.waits) for stroke in parted(rows, bounds)]


def held_back(strokes: list[Floats], limit: float) -> list[Floats]:
    """Held back, if any stroke is bent out of shape past the limit: a smile stays a smile."""
    worst = max(map(_bending, strokes))
    freedom = max(limit / worst, c.LEAST_FREEDOM) if worst > limit else 1.0
    return [_restrained(stroke, freedom) for stroke in strokes]


def _bending(stroke: Floats) -> float:
    """The part of its moves that no shift, turn or scaling explains, as a share of its radius."""
    moved, read = (as_points(xy - xy.mean(axis=0)) for xy in (stroke, stroke[:, 3:]))
    radius = np.sqrt(read.var() + c.DOT**2)
    return (moved - read * np.vdot(read, moved) / (np.vdot(read, read) + 1e-9)).std() / radius


def _restrained(stroke: Floats, freedom: float) -> Floats:
    """With that share of its moves. A dot moves as a whole."""
    moves = stroke[:, :2] - stroke[:, 3:]
    if is_dot(stroke[:, 3:]):
        moves = moves.mean(axis=0)
    return np.hstack([stroke[:, 3:] + freedom * moves, stroke[:, 2:]])


def _respaced(stroke: Floats, waits: Floats) -> Floats:
    """Each point takes the nearest wait, since a blend of two would smooth the pen's pace."""
    even = respaced(stroke, SPACING)
    spots = even[:, 2].round().astype(int)
    spots[1:] = np.maximum(spots[1:], min(spots[0] + 1, spots[-1]))  # the first is the lift
    even[:, 2] = waits[spots]
    return even
