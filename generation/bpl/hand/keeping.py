"""Gives a copy back what its figure is, and varies its parts' lengths instead.

The copyist often takes corners, hooks and small loops for accidents, but whoever copies a target
means to keep them. So each step of the target is turned and stretched as the copy has the line
around it, and the points are solved for by least squares (Laplacian editing; Sorkine et al., 2004).
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse
from scipy.ndimage import gaussian_filter1d
from scipy.sparse.linalg import spsolve
from scipy.spatial import KDTree

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import is_dot
from generation.bpl.hand.transformer import OWN_LINE
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.geometry import as_points, as_xy, joined, parted

CANDIDATES = 12  # nearest points, among which one of other ink is sought


def kept(
    strokes: Sequence[Floats], faithfulness: float, reach: float, squaring: float, stretches: Floats
) -> list[Floats]:
    """The strokes, whose rows are as a `Plan` has them, with their x and y corrected.

    faithfulness: from 0, which leaves the copyist's line, to 1.
    reach: the points along the line that are turned and stretched together.
    squaring: the share of the faithfulness by which a nearly level or upright line is made so.
    stretches: the log of how much the line is lengthened, at each point of the target.
    """
    rows, bounds = joined(strokes)
    moved, read = as_points(rows), as_points(rows[:, 3:])
    starts = np.delete(np.arange(len(rows)), bounds[1:] - 1)
    steps = [_steps(s, faithfulness, reach, squaring) * _lengthening(s, stretches) for s in strokes]
    own, other = _neighbours(strokes)
    gaps, seen = moved[other] - moved[own], read[other] - read[own]
    gaps += faithfulness * (seen - gaps) * (np.abs(seen) > c.CONTACT)  # a junction may slide
    first, second = np.append(starts, own), np.append(starts + 1, other)
    errors = np.concatenate([*steps, gaps]) - (moved[second] - moved[first])
    weights = np.repeat([1.0, c.GAP_WEIGHT], [len(starts), len(own)])
    rows[:, :2] += _corrections(first, second, errors, weights, len(rows))
    return parted(rows, bounds)


def _steps(stroke: Floats, faithfulness: float, reach: float, squaring: float) -> Points:
    """What each step of a stroke should be."""
    around = partial(gaussian_filter1d, sigma=reach, mode="nearest")
    own, seen = np.diff(as_points(stroke)), np.diff(as_points(stroke[:, 3:]))
    turn, length = np.angle(around(own * seen.conj())), around(np.abs(seen)) + 1e-9
    stretch = np.clip(around(np.abs(own)) / length, c.LEAST_STRETCH, c.LEAST_STRETCH**-2)
    steps = own + faithfulness * (seen * stretch * np.exp(1j * turn) - own)
    axis = 1j ** np.round(np.angle(seen) / (np.pi / 2))
    # Averaged along the line, so that an arc is not squared where it passes through an axis.
    off_axis = around(np.abs(seen) * np.angle(seen / axis) ** 2) / length
    share = faithfulness * squaring * np.exp(-off_axis / (2 * c.SQUARE**2))
    return steps - share * 1j * axis * (steps / axis).imag


def _lengthening(stroke: Floats, stretches: Floats) -> Floats:
    """A factor for each step. Ends vary most, so gaps and overshoots come and go."""
    places = np.arange(len(stroke) - 1)
    ends = np.exp(-np.minimum(places, places[::-1]) / c.END)
    own = stretches[stroke[1:, 2].round().astype(int)] * (1 + c.END_SPREAD * ends)
    return np.exp(c.MOST_LENGTHENING * np.tanh(own / c.MOST_LENGTHENING))


def _neighbours(strokes: Sequence[Floats]) -> tuple[Ints, Ints]:
    """Each point that is a dot or has other ink close by, and the nearest point of that ink."""
    xy, sizes = np.concatenate(strokes)[:, 3:], [*map(len, strokes)]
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
