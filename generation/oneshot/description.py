"""A BPL program as one vector: the zero-shot network's description of a class."""

import numpy as np

from generation.bpl.generative.program import Attachment, Parse
from generation.ink.arrays import Floats

MOST_STROKES, MOST_SUBSTROKES = 6, 10  # larger counts share the last place
HEADINGS = 4
PATH_GRID, POINT_GRID = 7, 4  # cells a side
REACH = 0.9  # the outermost cells' centres, in a frame where the character spans -1 to 1
SIZE = (
    MOST_STROKES + MOST_SUBSTROKES + (len(Attachment) + 1) * POINT_GRID**2 + HEADINGS * PATH_GRID**2
)


def describe(parse: Parse, linear: Floats | None = None) -> Floats:
    """The program in SIZE numbers, after an optional 2×2 map of the plane.

    They give how many strokes and sub-strokes it has, where strokes begin under each relation,
    where they end, and how far they run in each heading through each part of the frame.
    """
    paths = [path if linear is None else path @ linear for path in parse.token.paths]
    points = np.concatenate(paths)
    middle, radius = (points.min(0) + points.max(0)) / 2, np.ptp(points, axis=0).max() / 2 + 1
    paths = [(path - middle) / radius for path in paths]
    kinds = np.eye(len(Attachment))[[relation.kind for relation in parse.relations]]
    parts = (
        _count(len(paths), MOST_STROKES),
        _count(sum(len(stroke.scales) for stroke in parse.type.strokes), MOST_SUBSTROKES),
        kinds.T @ _cells(np.array([path[0] for path in paths]), POINT_GRID),
        _cells(np.array([path[-1] for path in paths]), POINT_GRID).sum(0),
        np.sqrt(_headings(paths)),
    )
    return np.concatenate([part.ravel() for part in parts])


def _count(count: int, most: int) -> Floats:
    return np.eye(most)[min(count, most) - 1]


def _cells(points: Floats, side: int) -> Floats:
    """How near each of (n, 2) points is to each cell of a grid."""
    centres, width = np.linspace(-REACH, REACH, side, retstep=True)
    x, y = np.exp(-1.5 * ((points.T[..., None] - centres) / width) ** 2)
    return (y[:, :, None] * x[:, None, :]).reshape(len(points), -1)


def _headings(paths: list[Floats]) -> Floats:
    steps = np.concatenate([np.diff(path, axis=0) for path in paths])
    middles = np.concatenate([path[:-1] for path in paths]) + steps / 2
    angles = np.arctan2(steps[:, 1], steps[:, 0]) - np.pi / HEADINGS * np.arange(HEADINGS)[:, None]
    return (np.cos(angles) ** 6 * np.hypot(*steps.T)) @ _cells(middles, PATH_GRID) * PATH_GRID
