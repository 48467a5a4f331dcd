"""Takes a drawer's wobble and slant out of a token.

A network predicts each step of the type, and a least-squares solve joins those steps up while ink
that touches stays together.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import spsolve

from generation.bpl.hand import pen
from generation.bpl.hand.corners import CHORD, LONG_CHORD, corners, turns
from generation.bpl.hand.network import Layers
from generation.bpl.hand.paths import neighbours, smoothed
from generation.ink.arrays import Floats, Ints
from generation.ink.geometry import as_points, joined, parted

ANCHOR = 0.004  # how firmly a point keeps its place, relative to a step keeping its prediction
CONTACT = 0.5  # and two points that touch, their offset
TOUCH = 3.0  # px
CURVED = 0.9  # radians of turn, around a point, at which it gets 1/e of its correction
STRAIGHT, UPRIGHT = 0.3, 0.13  # radians: the most turn in a straight line, and tilt from an axis
MOST_BOW = 0.06  # of its length, in a line that was meant to be straight
RELIEF = 0.45  # how much curls are deepened, as the pen will flatten them
SHORT = 6  # points; a stroke with no more is left alone, as a mean of ticks is shorter than any


def tidied(paths: Sequence[Floats], token: Sequence[Floats], layers: Layers) -> list[Floats]:
    """Evenly spaced paths, point for point, without their drawer's wobble and slant.

    Lines that are upright or level in `token`, which has as many points, become exactly so.
    """
    points, bounds = joined(paths)
    later = np.setdiff1d(np.arange(len(points)), bounds)
    expected = parted(pen.expected_steps(paths, layers), bounds)
    changes = np.concatenate([_changes(*each) for each in zip(paths, token, expected, strict=True)])
    touching = neighbours(points, TOUCH)
    steps = _differences(np.column_stack([later, later - 1]), len(points))
    contacts = _differences(touching[touching[:, 1] - touching[:, 0] > 2], len(points))
    system = (
        steps.T @ steps + CONTACT * contacts.T @ contacts + ANCHOR * sparse.eye_array(len(points))
    )
    return parted(points + spsolve(system.tocsc(), steps.T @ changes), bounds)


def _changes(path: Floats, token: Floats, expected: Floats) -> Floats:
    """What to add to each step of a path.

    The network learned from means, in which curls shrink and corners are round. So curls get little
    of its correction, straight runs stay straight, and each side of a corner runs right into it.
    """
    own = np.diff(path, axis=0)
    trust = np.exp(-((turns(path, LONG_CHORD)[1:, None] / CURVED) ** 2)) * (len(path) > SHORT)
    steps = own + trust * (expected[1:] - own)
    bends = corners(token)
    if len(path) > SHORT:
        steps += RELIEF * (1 - trust) * (own - smoothed(own, LONG_CHORD / 2))
    for first, last in pairwise([0, *bends, len(path) - 1]):
        if _is_straight(token[first : last + 1]):
            steps[first:last] = steps[first:last].mean(axis=0)
    steps[_along_axes(token)] = 0
    for corner in bends:
        steps[corner - CHORD : corner] = steps[corner - CHORD - 1]
        steps[corner : corner + CHORD] = steps[corner + CHORD]
    return steps - own


def _is_straight(run: Floats) -> bool:
    offsets = as_points(run - run[0])
    bow = np.abs((offsets * offsets[-1].conj()).imag).max()
    return len(run) > SHORT and bow < MOST_BOW * abs(offsets[-1]) ** 2


def _along_axes(path: Floats) -> NDArray[np.bool_]:
    """For each step's x and y: is the path a straight line there, along the other axis?"""
    if len(path) <= SHORT:
        return np.zeros((len(path) - 1, 2), np.bool_)
    steps = np.abs(np.diff(smoothed(path, CHORD), axis=0))
    return (steps < UPRIGHT * steps[:, ::-1]) & (turns(path, CHORD + 1)[1:, None] < STRAIGHT)


def _differences(pairs: Ints, count: int) -> sparse.csr_array:
    """The matrix that takes, for each pair of points, the first less the second."""
    signs, rows = np.tile([1.0, -1.0], len(pairs)), 2 * np.arange(len(pairs) + 1)
    return sparse.csr_array((signs, pairs.ravel(), rows), shape=(len(pairs), count))
