"""Gives a copy back what its figure is: straight lines, round loops, corners and gaps.

The copyist bows lines, and often takes corners, hooks and small loops for accidents, but whoever
copies a target means to keep them. So each part of the target is turned and stretched as the copy
has it, and the points are solved for by least squares (Laplacian editing; Sorkine et al., 2004).
"""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING, is_dot
from generation.bpl.hand.transformer import OWN_LINE
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.geometry import angle_between, as_points, as_xy, joined, parted

CANDIDATES = 12  # nearest points, among which one of other ink is sought

Average = Callable[[NDArray], NDArray]


def kept(
    strokes: Sequence[Floats], faithfulness: float, squaring: float, warp: Floats, heed: float
) -> list[Floats]:
    """The strokes, whose rows are as a `Plan` has them, with their x and y corrected.

    faithfulness: from 0, which leaves the copyist's line, to 1.
    squaring: the share by which a nearly level or upright line is made so.
    warp: a further move for each point, which parts follow as wholes.
    heed: the weight of a gap between lines, against a step's.
    """
    rows, bounds = joined(strokes)
    starts = np.delete(np.arange(len(rows)), bounds[1:] - 1)
    drawn, seen, warped = (np.diff(as_points(xy))[starts] for xy in (rows, rows[:, 3:], warp))
    around = _over_parts(seen, starts)
    steps = drawn + faithfulness * (_like(seen, drawn, around) - drawn)
    steps *= 1 + around(warped * seen.conj()) / (around(np.abs(seen) ** 2) + 1e-9)
    steps = _squared(steps, seen, squaring, around)
    rows[:, :2] += warp
    moved, read = as_points(rows), as_points(rows[:, 3:])
    own, other = np.hstack([_neighbours(strokes, xy) for xy in (rows[:, :2], rows[:, 3:])])
    gaps = _gaps(moved[other] - moved[own], read[other] - read[own], faithfulness)
    first, second = np.append(starts, own), np.append(starts + 1, other)
    errors = np.append(steps, gaps) - (moved[second] - moved[first])
    weights = np.repeat([1.0, heed], [len(starts), len(own)])
    rows[:, :2] += _corrections(first, second, errors, weights, len(rows))
    return parted(rows, bounds)


def _gaps(drawn: Points, seen: Points, faithfulness: float) -> Points:
    """Lines that were clearly apart never run together, and a junction may slide."""
    width, across = np.abs(seen), np.exp(1j * np.angle(seen))
    lack = (np.minimum(width, c.NEAR) - (drawn / across).real).clip(min=0)
    drawn = drawn + lack * across * (width > c.DOT)
    return drawn + faithfulness * (seen - drawn) * ((width > c.CONTACT) & (width < c.NEAR))


def _over_parts(seen: Points, starts: Ints) -> Average:
    """Averages values of the steps over the line around each, as far as it turns by little.

    So a straight line is turned as a whole, and a loop of any size changes only gradually.
    """
    before, after = np.append(0, seen[:-1]), np.append(seen[1:], 0)
    turns = np.abs(angle_between(before + seen, seen + after))
    spans = np.hypot(turns / c.PART_TURN, SPACING / c.SMALL_PART)
    lifts = 2 * (starts - np.arange(len(starts)))  # no part runs on into the next stroke
    edges = (spans.cumsum() + lifts)[:, None] - np.outer(spans, [1, 0])
    windows = edges.mean(axis=1) + np.array([[-1], [1]])

    def total(values: NDArray) -> NDArray:
        sums = np.column_stack([values.cumsum() - values, values.cumsum()])
        return np.diff(np.interp(windows, edges.ravel(), sums.ravel()), axis=0)[0]

    counts = total(np.ones(len(seen)))
    return lambda values: total(values) / counts


def _like(seen: Points, drawn: Points, around: Average) -> Points:
    """The target's steps, turned and stretched as the copy has each part."""
    stretch = around(np.abs(drawn)) / (around(np.abs(seen)) + 1e-9)
    turn = np.exp(1j * np.angle(around(drawn * seen.conj())))
    return seen * turn * stretch.clip(np.exp(-c.MOST_LENGTHENING / 2), np.exp(c.MOST_LENGTHENING))


def _squared(steps: Points, seen: Points, squaring: float, around: Average) -> Points:
    """Judged over a whole part, so that an arc is not squared where it passes through an axis."""
    axis = 1j ** np.round(np.angle(seen) / (np.pi / 2))
    off_axis = around(np.abs(seen) * np.angle(seen / axis) ** 2) / (around(np.abs(seen)) + 1e-9)
    return (
        steps - squaring * np.exp(-off_axis / (2 * c.SQUARE**2)) * 1j * axis * (steps / axis).imag
    )


def _neighbours(strokes: Sequence[Floats], xy: Floats) -> tuple[Ints, Ints]:
    """Each point that is a dot or has other ink close by, and the nearest point of that ink."""
    sizes = [*map(len, strokes)]
    along = np.arange(len(xy)) + np.repeat(2 * OWN_LINE * np.arange(len(sizes)), sizes)
    reach = np.repeat([np.inf if is_dot(s[:, 3:]) else c.NEAR for s in strokes], sizes)
    gaps, near = KDTree(xy).query(xy, min(CANDIDATES, len(xy)))
    is_other = (np.abs(along[near] - along[:, None]) > OWN_LINE + 1) & (gaps < reach[:, None])
    own = np.flatnonzero(is_other.any(axis=1))
    return own, near[own, is_other[own].argmax(axis=1)]


def _corrections(first: Ints, second: Ints, errors: Points, weights: Floats, count: int) -> Floats:
    """Small moves that best add `errors` to the ways from the `first` points to the `second`."""
    every, pulls = np.arange(count), np.zeros(count, complex)
    rows = np.concatenate([first, second, first, second, every])
    columns = np.concatenate([first, second, second, first, every])
    values = np.concatenate([weights, weights, -weights, -weights, np.full(count, c.SLACK**-2)])
    np.add.at(pulls, np.append(second, first), np.append(weights * errors, -weights * errors))
    return spsolve(sparse.csc_array((values, (rows, columns))), as_xy(pulls))
