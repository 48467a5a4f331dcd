"""How a pen moves: its speed at stations along each stroke, with the stroke's shape there."""

from collections.abc import Iterable

import numpy as np
from scipy.ndimage import gaussian_filter1d

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.geometry import path_length, resample

SHAPE = ("curvature", "length", "position")  # 1/px; px; from 0 at the start to 1 at the end
SPACING = 1.0  # px between stations
SMOOTHING = 2.0  # px: recorded points lie on a pixel grid, whose steps are not curves
MIN_LENGTH = 8.0  # px; a shorter stroke is a dot, and has no curvature to speak of
MAX_STATIONS = 2000  # in one stroke
STRAIGHT = 0.002  # 1/px: a radius of 500 px, which a 105 px frame cannot tell from a line
SHARPEST = 1.0  # 1/px


def shape_along(path: Floats) -> Floats:
    """Curvature, length and position, (n, 3), at each of a path's n equally spaced points."""
    length = path_length(path)
    spacing = max(length / (len(path) - 1), 1e-3)
    steps = np.gradient(path[:, :2], spacing, axis=0)
    dx, dy = gaussian_filter1d(steps, SMOOTHING / spacing, axis=0, mode="nearest").T
    turn = np.abs(dx * np.gradient(dy, spacing) - dy * np.gradient(dx, spacing))
    curvature = (turn / np.maximum(np.hypot(dx, dy), 1e-3) ** 3).clip(STRAIGHT, SHARPEST)
    position = (np.arange(len(path)) + 0.5) / len(path)
    return np.column_stack([curvature, np.full(len(path), length), position])


def stations(drawings: Iterable[Drawing]) -> Floats:
    """Curvature, length, position and speed (px/s), for every station of every stroke."""
    found = [np.empty((0, 4))]
    for drawing in drawings:
        for stroke in drawing.strokes:
            length = path_length(stroke)
            if length >= MIN_LENGTH and stroke[-1, 2] > stroke[0, 2]:
                found.append(_stations_of(stroke, length))
    return np.concatenate(found)


def _stations_of(stroke: Floats, length: float) -> Floats:
    count = min(round(length / SPACING), MAX_STATIONS) + 1
    path, spacing = resample(stroke, count), length / (count - 1)
    slowness = np.gradient(path[:, 2], spacing)  # ms/px, which unlike speed adds up along a path
    slowness = gaussian_filter1d(slowness, 1.0, mode="nearest")
    timed = slowness > 1e-3
    return np.column_stack([shape_along(path)[timed], 1000 / slowness[timed]])
