"""Strokes as the hand works on them: at one scale, evenly spaced, and free of the device's rate."""

from collections.abc import Sequence

import numpy as np

from generation.bpl.hand import constants as c
from generation.ink.arrays import Floats
from generation.ink.detail import USUAL_SIZE, character_size
from generation.ink.drawing import Drawing
from generation.ink.geometry import (
    as_points,
    as_xy,
    gaussian_smoothed,
    ink_length,
    joined,
    parted,
    path_length,
    resample,
    respaced,
    turning_angles,
)

SPACING = 2.0  # units between points; a character is USUAL_SIZE units across
MOST_POINTS = 2500
CORNER = 0.4  # radians, beyond what the steps on either side turn
TYPICAL_WAIT = 30.0  # ms for one step; centres the logarithms
CLOCK_GRAIN = 2.0  # ms; added to waits, many of which are recorded as zero
LONGEST_WAIT = 4000.0  # ms


def unit_of(paths: Sequence[Floats]) -> float:
    """The px in one unit. A very long scribble gets coarser units, which bounds the work."""
    return max(character_size(paths) / USUAL_SIZE, ink_length(paths) / SPACING / MOST_POINTS)


def is_dot(path: Floats) -> bool:
    """Whether a path, in units, is too small to have a shape."""
    return bool(np.ptp(path, axis=0).max() < c.DOT)


def is_scribble(path: Floats) -> bool:
    """Whether a path has the line of several characters in its own span, as colouring in has."""
    return bool(path_length(path) > c.USUAL_INK**2 * max(np.ptp(path, axis=0).max(), c.DOT))


def spaced(path: Floats) -> Floats:
    """Points about SPACING apart, smoothed just enough to hide a mouse's whole-pixel steps."""
    fine = respaced(path, SPACING / 4)
    fine[:, :2] = gaussian_smoothed(fine[:, :2], 1.0)
    return resample(fine, max(2, round((len(fine) - 1) / 4) + 1))


def with_waits(drawing: Drawing, unit: float) -> list[Floats]:
    """Evenly spaced x and y in units, and the log of the wait before each point.

    The wait before a stroke's first point is the time that the pen was lifted. A clock that stood
    still says nothing, so the strokes then get an even speed.
    """
    drawing = drawing if drawing.duration else Drawing.from_paths(drawing.paths)
    strokes, lifted_at = [], None
    for stroke in drawing.moved(1 / unit).strokes:
        even = spaced(stroke)
        even[[0, -1], 2] = stroke[[0, -1], 2]  # the pen may have rested at either end
        lift = TYPICAL_WAIT * 10 if lifted_at is None else stroke[0, 2] - lifted_at
        waits = np.minimum([lift, *np.diff(even[:, 2])], LONGEST_WAIT)
        even[:, 2] = np.log((waits + CLOCK_GRAIN) / TYPICAL_WAIT)
        strokes.append(even)
        lifted_at = stroke[-1, 2]
    return strokes


def as_drawing(strokes: Sequence[Floats], unit: float) -> Drawing:
    """The inverse of `with_waits`."""
    points, bounds = joined(strokes)
    waits = np.clip(TYPICAL_WAIT * np.exp(points[:, 2]) - CLOCK_GRAIN, 0.0, LONGEST_WAIT)
    return Drawing(tuple(parted(np.column_stack([unit * points[:, :2], waits.cumsum()]), bounds)))


def sharpened(stroke: Floats) -> Floats:
    """With the fine detail that even spacing took: the wobble's height, and each corner's tip."""
    stroke = stroke.copy()
    stroke[1:-1, :2] -= c.CRISPNESS * np.diff(stroke[:, :2], 2, axis=0).clip(-0.6, 0.6)
    stroke[2:-1, 2] -= c.CRISPNESS * np.diff(stroke[1:, 2], 2).clip(-0.6, 0.6)
    turns = np.concatenate([[0.0], turning_angles(stroke), [0.0]])
    before, first, second, after = (turns[n : n + len(stroke) - 1] for n in range(4))
    turn = first + second
    is_cut = (first * second > 0) & (np.abs(before) + np.abs(after) + CORNER < np.abs(turn))
    cut = np.flatnonzero(is_cut & (np.abs(turn) < np.pi - CORNER))
    points = as_points(stroke)
    share = np.minimum(np.sin(second[cut]) / np.sin(turn[cut]), 1.0)
    tips = points[cut] + np.diff(points)[cut] * share * np.exp(-1j * first[cut])
    # The wait that the step had is shared between its two halves.
    halves = np.log((np.exp(stroke[cut + 1, 2]) + CLOCK_GRAIN / TYPICAL_WAIT) / 2)
    stroke[cut + 1, 2] = halves
    return np.insert(stroke, cut + 1, np.column_stack([as_xy(tips), halves]), axis=0)
