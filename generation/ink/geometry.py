"""Lengths, respacing, smoothing and turning angles of paths.

A path is an (n, 2) array of x and y in px. Further columns, such as time, may follow.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats, Ints, Points

GAUSSIAN_REACH = 4  # standard deviations, as in scipy.ndimage


def as_points(xy: NDArray) -> Points:
    """Rows that begin with x and y, as complex numbers."""
    return xy[:, 0] + 1j * xy[:, 1]


def as_xy(points: Points) -> Floats:
    """The inverse of `as_points`."""
    return np.column_stack([points.real, points.imag])


def joined(paths: Sequence[NDArray]) -> tuple[NDArray, Ints]:
    """All points in one array, and the bounds of each path in it, as the kernels take them."""
    return np.concatenate(paths), np.cumsum([0, *map(len, paths)])


def parted(points: NDArray, bounds: Ints) -> list[NDArray]:
    """The inverse of `joined`."""
    return np.split(points, bounds[1:-1])


def arc_lengths(path: Floats) -> Floats:
    """The distance along a path at each of its points."""
    lengths, steps = np.zeros(len(path)), path[1:, :2] - path[:-1, :2]
    lengths[1:] = np.hypot(steps[:, 0], steps[:, 1]).cumsum()
    return lengths


def path_length(path: Floats) -> float:
    """The distance along a path from end to end."""
    return float(arc_lengths(path)[-1])


def ink_length(paths: Iterable[Floats]) -> float:
    """The length of all the paths, without the moves between them."""
    return sum(map(path_length, paths), 0.0)


def resample(path: Floats, count: int) -> Floats:
    """`count` points equally spaced along a path. Further columns are interpolated too."""
    lengths = arc_lengths(path)
    stops = np.linspace(0.0, lengths[-1], count)
    return np.column_stack([np.interp(stops, lengths, column) for column in path.T])


def respaced(path: Floats, spacing: float) -> Floats:
    """Points about `spacing` px apart along a path, two at least."""
    return resample(path, max(2, round(path_length(path) / spacing) + 1))


def gaussian_smoothed(path: Floats, sigma: float) -> Floats:
    """Each column under a Gaussian of `sigma` points. Ends and straight lines stay in place."""
    weights = _gaussian(sigma)
    reach, path = len(weights) // 2, path.astype(float)
    if len(path) > reach:  # as np.pad would, which takes longer than the convolution
        before, after = path[reach:0:-1], path[::-1][1 : reach + 1]
        padded = np.concatenate([2 * path[0] - before, path, 2 * path[-1] - after])
    else:
        padded = np.pad(path, ((reach, reach), (0, 0)), "reflect", reflect_type="odd")
    return np.column_stack([np.convolve(column, weights, "valid") for column in padded.T])


@lru_cache
def _gaussian(sigma: float) -> Floats:
    reach = int(GAUSSIAN_REACH * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    return weights / weights.sum()


def angle_between(before: Points | complex, after: Points | complex) -> Floats:
    """Radians from one direction to another, clockwise on the page. Zero if either is zero."""
    # Adding zero turns −0 into +0, whose angle is 0 and not π.
    return np.angle(np.multiply(after, np.conj(before)) + 0.0)


def turning_angles(path: Floats, chord: int = 1) -> Floats:
    """At each point, the angle between the chords of `chord` steps before and after it.

    Chords are cut short at the path's ends, where the angle is zero. Where a chord has no length,
    as beside the tip of a retraced line, the angle is undefined, and is 0 or ±π.
    """
    return _turning_kernel()(np.ascontiguousarray(path[:, :2], np.float64), chord)


@cache
def _turning_kernel() -> Callable[[Floats, int], Floats]:
    """Compiled, since the parser calls it for every stroke that it tries."""
    from generation.ink.compiled import kernel  # numba is too slow to import with every Drawing

    return kernel(_turning_angles)


def _turning_angles(path: Floats, chord: int) -> Floats:
    angles = np.zeros(len(path))
    for i in range(1, len(path) - 1):
        a, b = max(i - chord, 0), min(i + chord, len(path) - 1)
        ux, uy = path[i, 0] - path[a, 0], path[i, 1] - path[a, 1]
        vx, vy = path[b, 0] - path[i, 0], path[b, 1] - path[i, 1]
        angles[i] = math.atan2(ux * vy - uy * vx, ux * vx + uy * vy)
    return angles
