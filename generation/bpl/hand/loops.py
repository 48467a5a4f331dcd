"""Tiny loops, which a writer copies whole: the moves that vary a line would mangle them."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints
from generation.ink.geometry import joined, parted, respaced


def tiny_loops(paths: Sequence[Floats]) -> list[Ints]:
    """For each, its indices in all the points. It may be made of several paths."""
    xy = np.concatenate(paths)
    corner = xy.min(axis=0) - 2
    cells = (np.concatenate([respaced(path, 0.7) for path in paths]) - corner).round().astype(int)
    paper = np.ones(cells.max(axis=0) + 3, bool)
    paper[tuple(cells.T)] = False
    holes, loops = ndimage.label(paper)[0], []
    for number, box in enumerate(ndimage.find_objects(holes)[1:], 2):  # the first is the outside
        inside = np.argwhere(holes[box] == number) + [side.start for side in box] + corner
        if len(inside) > c.DOT and (width := np.ptp(inside, axis=0).max()) < c.NEAR:
            gaps = np.linalg.norm(xy - inside.mean(axis=0), axis=1)
            loops.append(np.flatnonzero(gaps < width / 2 + SPACING))
    return loops


def restored(strokes: Sequence[Floats], meant: Sequence[Floats], loops: Floats) -> list[Floats]:
    """With the ink about each loop moved as one from where it was `meant` to be.

    A loop is its centre's x and y there, and its radius.
    """
    (rows, bounds), xy = joined(strokes), np.concatenate(meant)
    for *centre, radius in loops:
        beyond = np.linalg.norm(xy - centre, axis=1, keepdims=True) - radius
        shares, moves = (1 - beyond / c.NEAR).clip(1e-9, 1), rows[:, :2] - xy
        rows[:, :2] += shares * ((shares * moves).sum(axis=0) / shares.sum() - moves)
    return parted(rows, bounds)
