"""A writer watches their work: they close junctions, and see when a copy has lost something."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from generation.bpl.hand import constants as c
from generation.bpl.hand.transformer import OWN_LINE
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.drawing import FRAME, Drawing
from generation.ink.geometry import as_points, as_xy, joined, parted
from generation.ink.raster import rasterize

MET = 0.3  # units
CANVAS, FINE_PEN, SLIVER = 160, 1.4, 3  # px a side; px in the frame; px² of paper that is no loop


def closed(strokes: Sequence[Floats], targets: Sequence[Floats]) -> list[Floats]:
    """The strokes, with each end that falls short of other ink as near to it as the target's is."""
    rows, bounds = joined(strokes)
    points, target, sizes = as_points(rows), as_points(np.concatenate(targets)), np.diff(bounds)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    ends, inwards = np.append(bounds[:-1], bounds[1:] - 1), np.repeat([1, -1], len(sizes))
    is_own_tail = np.abs(np.arange(len(points) - 1) + 0.5 - ends[:, None]) < OWN_LINE
    is_own_tail &= owner[:-1] == owner[ends, None]
    meant = np.abs(_ways(target[ends], target))
    meant[is_own_tail | (owner[:-1] != owner[1:])] = np.inf
    gaps = meant.min(axis=1)
    gaps[gaps < c.CONTACT] = 0.0
    for end in np.flatnonzero(gaps < c.NEAR / 2):
        tail = ends[end] + inwards[end] * np.arange(min(OWN_LINE, sizes[owner[ends[end]]]))
        last = np.interp(np.arange(0, 2, MET / 2), np.arange(len(tail)), points[tail])
        ways = _ways(last, points)[:, meant[end] < c.NEAR]
        way = ways[0, np.abs(ways[0]).argmin()]
        lack = abs(way) - gaps[end]
        if np.abs(ways).min() > MET and 0 < lack < c.NEAR:  # it has not met or crossed it
            points[tail] += lack * way / abs(way) * (1 - np.arange(len(tail)) / len(tail)) ** 1.5
    return parted(np.column_stack([as_xy(points), rows[:, 2:]]), bounds)


def pieces_and_loops(paths: Sequence[Floats]) -> Ints:
    """How many separate pieces and closed loops the paths show, in a fine pen."""
    mask = rasterize(Drawing.from_paths(paths).fitted(FRAME - 5), CANVAS, FINE_PEN).mask
    paper = np.bincount(ndimage.label(~mask)[0].ravel())[2:]  # less the ink, and the outside
    return np.array([ndimage.label(mask, np.ones((3, 3)))[1], np.sum(paper > SLIVER)])


def share_lost(wanted: Ints, strokes: Sequence[Floats]) -> float:
    """How far the strokes' pieces or loops are from the `wanted` numbers, as a share of them."""
    found = pieces_and_loops([stroke[:, :2] for stroke in strokes])
    return np.max(np.abs(found - wanted) / np.maximum(wanted, 1))


def _ways(sources: Points, line: Points) -> Points:
    """From each source to the nearest point on each step of a line."""
    steps, offsets = np.diff(line), sources[:, None] - line[:-1]
    return steps * (offsets / (steps + 1e-9)).real.clip(0, 1) - offsets
