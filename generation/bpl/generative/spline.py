"""The uniform cubic B-splines that sub-strokes are made of.

A spline with k control points runs over s from 2 to k + 1. Here a `spot` is the share of that
range, from 0 to 1, so the paper's τ is 2 + 4 × spot.
"""

from functools import lru_cache

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME
from generation.ink.geometry import path_length

CONTROL_POINTS = 5
POINT_SPACING = 1.5  # px; this and the next are the 2015 model's
MIN_POINTS = 10
MAX_POINTS = 200  # for five control points, and in proportion for more


def bump(distance: Floats) -> Floats:
    """Six times the B-spline, this many knots from its middle. Kernels compile it for numbers."""
    return np.maximum(2 - distance, 0.0) ** 3 - 4 * np.maximum(1 - distance, 0.0) ** 3


def weights(spots: Floats, controls: int = CONTROL_POINTS) -> Floats:
    """Each control point's weight at each spot: (spots, controls), with rows that sum to 1."""
    bumps = bump(np.abs(spots[:, None] * (controls - 1) - np.arange(controls)))
    return bumps / bumps.sum(axis=1, keepdims=True)


@lru_cache(maxsize=1024)
def basis(count: int, controls: int = CONTROL_POINTS) -> Floats:
    """The weights at `count` evenly spaced spots."""
    return weights(np.linspace(0.0, 1.0, count), controls)


@lru_cache(maxsize=1024)
def projection(count: int, controls: int = CONTROL_POINTS) -> Floats:
    """The matrix that takes `count` points to their least-squares control points."""
    return np.linalg.pinv(basis(count, controls)).astype(np.float64)


def point_count(controls: Floats) -> int:
    """How many points a spline with these (k, 2) control points, in px, is drawn with."""
    length = path_length(basis(2 * len(controls), len(controls)) @ controls)
    most = MAX_POINTS * len(controls) // CONTROL_POINTS
    return int(min(max(np.ceil(length / POINT_SPACING), MIN_POINTS), most))


def curve(controls: Floats) -> Floats:
    """The (n, 2) points of the spline."""
    return basis(point_count(controls), len(controls)) @ controls


def chain(controls: Floats, start: Floats) -> Floats:
    """Move (n, k, 2) splines so that each begins where the last ends, and the first at `start`."""
    ends = basis(2, controls.shape[1]) @ controls
    spans = ends[:, 1] - ends[:, 0]
    return controls + (start + np.cumsum(spans, axis=0) - ends[:, 1])[:, None]


def normalise(controls: Floats) -> tuple[Floats, Floats]:
    """Split (n, k, 2) splines in px into centred shapes, 105 across, and (n,) scales."""
    size = controls.shape[1]
    points = basis(4 * size, size) @ controls
    scales = np.maximum(np.ptp(points, axis=1).max(axis=1), 1.0) / FRAME
    return (controls - points.mean(axis=1, keepdims=True)) / scales[:, None, None], scales
