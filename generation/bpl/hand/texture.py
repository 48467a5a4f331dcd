"""Measures of how a line was made, whatever it shows: they tell a mouse from a finger or a pen."""

from collections.abc import Sequence

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.geometry import as_points, gaussian_smoothed, turning_angles

OF_SHAPE, OF_TIME = 11, 6  # how many measures there are
ON_AXIS = 6  # the measure that is the share of line exactly level or upright
MEASURES = OF_SHAPE + OF_TIME
MOST_POOLED = 8  # drawings; in training, no style has more behind it
SHORTEST = 8  # points; a shorter stroke says too little


def texture(strokes: Sequence[Floats]) -> Floats:
    """Of evenly spaced strokes, with or without waits. A measure that they lack is NaN."""
    measures = np.full(MEASURES, np.nan)
    if long := [stroke for stroke in strokes if len(stroke) >= SHORTEST]:
        measures[:OF_SHAPE] = _of_shape([stroke[:, :2] for stroke in long])
        if long[0].shape[1] > 2:
            lifts = [stroke[0, 2] for stroke in strokes[1:]] or [np.nan]
            measures[OF_SHAPE:] = *_of_time([stroke[1:, 2] for stroke in long]), np.median(lifts)
    return measures


def pooled(textures: Floats) -> Floats:
    """The mean of each measure over the rows that have it, and then the log of their number."""
    known = ~np.isnan(textures)
    means = np.where(known, textures, 0).sum(axis=0) / np.where(known.any(0), known.sum(0), np.nan)
    return np.append(means, np.log(min(len(textures), MOST_POOLED)))


def _of_shape(paths: Sequence[Floats]) -> list[float]:
    """Wobble at three scales, runs along the axes, wavering, and sharp turns."""
    measures = []
    for sigma in (1.0, 2.0, 4.0):
        wobble = np.concatenate([_wobble(path, sigma) for path in paths])
        measures += np.log(np.quantile(wobble, (0.3, 0.7)) + 0.005 * sigma).tolist()
    chords = np.concatenate([as_points(path[3:] - path[:-3]) for path in paths])
    off_axis = np.degrees(np.abs(np.angle(chords**4)) / 4)
    measures += [np.mean(off_axis < 1), np.mean(off_axis < 6)]
    for chord in (1, 2):
        turns = np.concatenate([turning_angles(path, chord) for path in paths])
        measures.append(np.sqrt(np.sqrt(np.maximum(-turns[chord:] * turns[:-chord], 0)).mean()))
    return [*measures, np.mean(np.abs(turns) > 1)]


def _wobble(path: Floats, sigma: float) -> Floats:
    """What smoothing takes away, less the steady part that any curve loses."""
    rest = path - gaussian_smoothed(path, sigma)
    return np.hypot(*(rest - gaussian_smoothed(rest, sigma))[1:-1].T)


def _of_time(waits: Sequence[Floats]) -> list[float]:
    """Pace, its spread and its jerks, and the lingering at each end of a stroke."""
    every = np.concatenate(waits)
    first, last = np.mean([stroke[[0, -1]] for stroke in waits], axis=0) - every.mean()
    return [every.mean(), every.std(), np.abs(np.diff(every)).mean(), first, last]
