"""Cuts timed strokes into sub-strokes where the pen paused, as the 2015 learning did."""

from itertools import pairwise

import numpy as np

from generation.bpl.generative import spline
from generation.ink.arrays import Floats
from generation.ink.geometry import path_length, resample

INTERVAL = 50.0  # ms; this and the next are the 2015 model's
PAUSE_STEP = 1.0  # px in one interval
MOST_INTERVALS = 100_000  # a stroke that lasts longer, over an hour, is sampled more sparsely


def substrokes(stroke: Floats) -> list[Floats]:
    """The pieces of an (n, 3) stroke between its pauses, each with points about 1 px apart."""
    path = _clocked(stroke)
    still = np.hypot(*np.diff(path, axis=0).T) < PAUSE_STEP
    paused = np.append(still, True) | np.insert(still, 0, True)
    paused[1:-1] |= paused[:-2] & paused[2:]
    if paused.all():
        return [spaced(path)]
    runs = np.flatnonzero(np.diff(paused, prepend=False, append=False)).reshape(-1, 2)
    return [
        spaced(np.vstack([path[a:b].mean(axis=0), path[b:c], path[c:d].mean(axis=0)]))
        for (a, b), (c, d) in pairwise(runs)
    ]


def spaced(path: Floats) -> Floats:
    """The path with its points about 1 px apart, and two at least."""
    return resample(path, max(2, round(path_length(path))))


def controls(piece: Floats) -> Floats:
    """The (5, 2) control points that best fit an evenly spaced piece."""
    points = piece if len(piece) >= spline.MIN_POINTS else resample(piece, spline.MIN_POINTS)
    return spline.projection(len(points)) @ points


def _clocked(stroke: Floats) -> Floats:
    """The pen's position at every interval and at the end. Simultaneous samples are averaged."""
    times, moment, ties = np.unique(stroke[:, 2], return_inverse=True, return_counts=True)
    interval = max(INTERVAL, (times[-1] - times[0]) / MOST_INTERVALS)
    ticks = np.append(np.arange(times[0], times[-1], interval), times[-1])
    axes = (np.bincount(moment, stroke[:, axis]) / ties for axis in (0, 1))
    return np.column_stack([np.interp(ticks, times, axis) for axis in axes])
