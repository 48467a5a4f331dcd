"""Strokes as evenly spaced points, free of the device that recorded them."""

import numpy as np
from scipy.spatial import KDTree

from generation.ink.arrays import Floats, Ints
from generation.ink.geometry import arc_lengths, resample

SPACING = 2.0  # px between the points that the networks read and write
DOT = 5  # points; a stroke with no more is a dot or a tick, and keeps its shape
NEIGHBOURS = 8  # at most, for each point, so that a scribble stays quick
FINE = 0.5  # px between points while smoothing
JITTER = 0.7  # px; smoothing this wide removes a mouse's whole-pixel staircase


def spaced(path: Floats, spacing: float = SPACING) -> Floats:
    """Points about `spacing` apart along the first two columns. A dot is one point."""
    length = arc_lengths(path)[-1]
    return resample(path, 1 if length < FINE else max(2, round(length / spacing) + 1))


def shares(path: Floats) -> Floats:
    """How far along a path each point is, from 0 to 1."""
    lengths = arc_lengths(path)
    return lengths / max(lengths[-1], 1e-9)


def at_shares(path: Floats, wanted: Floats) -> Floats:
    """Points at these shares, from 0 to 1, of the way through a path's rows."""
    stops = np.linspace(0, 1, len(path))
    return np.column_stack([np.interp(wanted, stops, column) for column in path.T])


def smoothed(values: Floats, width: float) -> Floats:
    """Each column under a Gaussian `width` rows wide. The first and last rows stay put."""
    reach = min(int(3 * width) + 1, len(values) - 1)
    before, after = values[reach:0:-1], values[-2 : -reach - 2 : -1]
    padded = np.concatenate([2 * values[0] - before, values, 2 * values[-1] - after])
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / width) ** 2)
    weights /= weights.sum()
    return np.column_stack([np.convolve(column, weights, "valid") for column in padded.T])


def steadied(path: Floats, width: float = JITTER) -> Floats:
    """Finely spaced points of a path, smoothed over `width` px."""
    return smoothed(spaced(path, FINE), width / FINE)


def neighbours(points: Floats, reach: float) -> Ints:
    """Pairs of indices: each point with its nearest few within `reach`, itself included."""
    _, found = KDTree(points).query(points, NEIGHBOURS, distance_upper_bound=reach)
    one, slot = np.nonzero(found < len(points))
    return np.column_stack([one, found[one, slot]])
