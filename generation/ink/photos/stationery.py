"""Tells a pen's dots from those that came with the paper: punched holes and printed grids."""

import numpy as np
from scipy.spatial import KDTree

from generation.ink.arrays import Mask
from generation.ink.photos.marks import Marks

APART = 0.08  # of the drawing's span
BROADER = 1.25  # times the pen's width
HOLE_SPACING = 8  # in diameters; it is 13 in ISO 838, and about 15 with three holes
GRID = 20  # fewer dots than this show no pattern


def punched(marks: Marks, lines: Mask, pen: float) -> Mask:
    """Discs broader than the pen, with a twin a long way off on the same side of the lines."""
    box, sizes = marks.box(lines), marks.boxes[:, 2:] - marks.boxes[:, :2]
    is_disc = marks.is_dot & (marks.area > 0.45 * marks.span**2) & (marks.span > BROADER * pen)
    at = np.flatnonzero(is_disc & (marks.gaps(lines) > APART) & (sizes.min(axis=1) > 5))
    middles, measures = marks.middles[at], np.log([marks.span[at], marks.strength[at] + 1e-6]).T
    sides = np.hstack([middles < box[:2], middles > box[2:]])
    twins = (
        (np.abs(measures - measures[:, None]).max(axis=2) < 0.3)
        & (np.linalg.norm(middles - middles[:, None], axis=2) > HOLE_SPACING * marks.span[at])
        & (sides & sides[:, None]).any(axis=2)
    )
    return np.isin(np.arange(len(marks)), at[twins.any(axis=1)])


def off_the_grid(marks: Marks, dots: Mask) -> Mask:
    """If the dots are evenly spaced, those that lie between the others and are no slighter."""
    between = np.zeros(len(marks), bool)
    if dots.sum() < GRID:
        return between
    distances = KDTree(marks.middles[dots]).query(marks.middles[dots], 5)[0][:, 1:]
    steps = distances / np.median(distances[:, 0])
    is_even = np.abs(steps - 1) < 0.15
    if is_even[:, 0].mean() > 0.7:
        weight = (marks.area * marks.strength)[dots]
        is_crowded = (steps[:, 0] < 0.75) & (is_even.sum(axis=1) < 2)
        between[dots] = is_crowded & (weight > 0.7 * np.median(weight))
    return between
