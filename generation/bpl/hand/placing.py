"""Where paths lie on the page, and how large they are."""

from collections.abc import Sequence

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME

LEAST_RADIUS = 4.0  # px; keeps the width of a straight line, and so its logarithm, finite
MARGIN = 2.0  # px between the pen's centre and the frame's edge


def placement(paths: Sequence[Floats]) -> Floats:
    """Where evenly spaced paths lie: their centre's x and y, and the log of their two radii."""
    points = np.concatenate(paths)[:, :2]
    return np.concatenate([points.mean(axis=0), np.log(points.var(axis=0) + LEAST_RADIUS**2) / 2])


def imbalance(paths: Sequence[Floats]) -> Floats:
    """How far the centre of evenly spaced paths is from the middle of their bounding box."""
    points = np.concatenate(paths)
    return points.mean(axis=0) - (points.min(axis=0) + points.max(axis=0)) / 2


def moved(paths: Sequence[Floats], source: Floats, goal: Floats) -> list[Floats]:
    """Paths shifted and stretched along the axes, from one placement to another."""
    stretch = np.exp(goal[2:] - source[2:])
    return [(path - source[:2]) * stretch + goal[:2] for path in paths]


def placed(paths: Sequence[Floats], goal: Floats) -> list[Floats]:
    """Paths moved from wherever they lie to the placement `goal`."""
    return moved(paths, placement(paths), goal)


def sized(paths: Sequence[Floats], goal: Floats) -> list[Floats]:
    """Paths given the centre and the overall size of `goal`. They keep their proportions."""
    source = placement(paths)
    growth = (np.logaddexp(*2 * goal[2:]) - np.logaddexp(*2 * source[2:])) / 2
    return moved(paths, source, np.concatenate([goal[:2], source[2:] + growth]))


def framed(paths: Sequence[Floats], margin: float = MARGIN) -> list[Floats]:
    """Paths moved, and if need be shrunk, just enough to lie inside the frame."""
    points = np.concatenate(paths)
    low, high = points.min(axis=0), points.max(axis=0)
    room = FRAME - 1 - 2 * margin
    scale = room / max(room, (high - low).max())
    centre, half = (low + high) / 2, scale * (high - low) / 2
    goal = np.minimum(np.maximum(centre, margin + half), margin + room - half)
    return [(path - centre) * scale + goal for path in paths]
