"""Statistics of a movie: the order, direction and pace of its strokes."""

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME, Drawing
from generation.ink.geometry import angle_between, as_points, path_length, resample, turning_angles
from generation.ink.picture import Ink, Picture
from generation.ink.smoothing import smoothed
from judging.machine.shape import Statistics

FRAMES = 100  # moments at which a movie is sampled: 20 a second, if it lasts five
PAUSE = 0.15  # of the mean speed; a slower pen is pausing
JOIN = 4.0  # px; a stroke that starts this close to earlier ink starts on it


def watch(ink: Ink) -> Drawing:
    """The pen's path as a viewer would follow it, whether the movie is strokes or pixels."""
    if isinstance(ink, Drawing):
        return smoothed(ink)
    return smoothed(_followed(ink))


def frames(drawing: Drawing) -> Floats:
    """At each of FRAMES moments: x, y, and 1 if the pen is down."""
    points = drawing.points
    moments = np.linspace(0, drawing.duration, FRAMES)
    down = sum((s[0, 2] <= moments) & (moments <= s[-1, 2]) for s in drawing.strokes)
    x, y = (np.interp(moments, points[:, 2], points[:, axis]) for axis in (0, 1))
    return np.column_stack([x, y, np.minimum(down, 1)])


def moving(drawing: Drawing) -> Statistics:
    return _order(drawing) | _pace(drawing)


def _followed(movie: Picture) -> Drawing:
    """Each frame's fresh ink marks where the pen is."""
    still = np.zeros(movie.pixels.shape)
    arrival, stroke = (still if a is None else a for a in (movie.arrival, movie.stroke))
    mask = movie.mask if movie.mask.any() else np.ones_like(movie.mask)
    xy = np.argwhere(mask)[:, ::-1] * FRAME / max(mask.shape)
    keys, frame = np.unique(np.c_[stroke[mask], arrival[mask]], axis=0, return_inverse=True)
    means = [np.bincount(frame, axis) / np.bincount(frame) for axis in xy.T]
    points = np.column_stack([*means, keys[:, 1]])
    return Drawing(tuple(np.split(points, np.flatnonzero(np.diff(keys[:, 0])) + 1)))


def _order(drawing: Drawing) -> Statistics:
    paths = drawing.paths
    points = np.concatenate(paths)
    centre, radius = points.mean(axis=0), max(float(points.std(axis=0).mean()), 1.0)
    lengths = np.array([path_length(path) for path in paths]) + 1
    starts, ends = (np.array([path[index] for path in paths]) for index in (0, -1))
    chords = (ends - starts) / lengths[:, None]
    hops = np.linalg.norm(starts[1:] - ends[:-1], axis=1) / radius
    advance = np.diff([path.mean(axis=0) for path in paths], axis=0) / radius
    joins = [_starts_on(path, paths[:index]) for index, path in enumerate(paths) if index]
    return {
        "strokes": np.log(len(paths)),
        "lifting of the pen": float(len(paths) > 1),
        "length of the first stroke": lengths[0] / lengths.sum(),
        "length of the last stroke": lengths[-1] / lengths.sum(),
        "length of the shortest stroke": np.log(lengths.min()),
        "starting on the right": (starts[0, 0] - centre[0]) / radius,
        "starting low down": (starts[0, 1] - centre[1]) / radius,
        "finishing on the right": (ends[-1, 0] - centre[0]) / radius,
        "finishing low down": (ends[-1, 1] - centre[1]) / radius,
        "drawing to the right": chords[:, 0].mean(),
        "drawing downwards": chords[:, 1].mean(),
        "drawing up or to the left": np.maximum(-chords.sum(axis=1), 0).max(),
        "moving right between strokes": np.tanh(advance[:, 0]).sum() / len(paths),
        "moving down between strokes": np.tanh(advance[:, 1]).sum() / len(paths),
        "travel between strokes": hops.sum() / len(paths),
        "strokes that start on earlier ink": sum(joins) / len(paths),
        "strokes that go on where the last ended": np.sum(hops * radius < JOIN) / len(paths),
        "turning clockwise": np.tanh(sum(_turns(path).sum() for path in paths) / np.pi),
        "doubling back": np.log1p(sum(np.sum(np.abs(_turns(path)) > 2) for path in paths)),
    }


def _pace(drawing: Drawing) -> Statistics:
    track = frames(drawing)
    down = (track[1:, 2] * track[:-1, 2]) > 0
    steps = np.diff(track[:, :2], axis=0)[down] if down.sum() > 3 else np.ones((4, 2))
    speed = np.linalg.norm(steps, axis=1)
    speed = speed / max(speed.mean(), 1e-6)
    pace = np.log(speed + PAUSE)
    turning = np.abs(angle_between(as_points(steps[:-1]), as_points(steps[1:])))
    lasting = np.array([stroke[-1, 2] - stroke[0, 2] for stroke in drawing.strokes]) + 20
    lengths = np.array([path_length(stroke) for stroke in drawing.strokes]) + 1
    profile = np.average([_profile(stroke) for stroke in drawing.strokes], 0, lengths)
    return {
        "time taken": np.log(drawing.duration + 20),
        "speed": np.log(lengths.sum() / lasting.sum()),
        "time with the pen up": 1 - down.mean(),
        "unevenness of speed": pace.std(),
        "bursts of speed": np.log(speed.max() + PAUSE),
        "pausing": np.mean(speed < PAUSE),
        "jerkiness": np.log(np.abs(np.diff(pace)).mean() + 0.01),
        "trembling of speed": np.log(np.abs(np.diff(pace, 2)).mean() + 0.01),
        "slowing at bends": -np.mean((turning - turning.mean()) * (pace[1:] + pace[:-1])),
        "difference in speed between strokes": np.log(lengths / lasting).std(),
        "lingering at a stroke's start": profile[0],
        "lingering in a stroke's first half": profile[1:5].mean() - profile[5:9].mean(),
        "lingering at a stroke's end": profile[-1],
    }


def _profile(stroke: Floats) -> Floats:
    """The log of the time that each tenth of a stroke takes, against an even pace."""
    spent = np.diff(resample(stroke, 11)[:, 2]) + 1
    return np.log(spent / spent.mean())


def _starts_on(path: Floats, earlier: list[Floats]) -> bool:
    return bool(np.linalg.norm(np.concatenate(earlier) - path[0], axis=1).min() < JOIN)


def _turns(path: Floats) -> Floats:
    return turning_angles(path[::2])
