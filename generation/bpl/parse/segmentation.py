"""Cuts a path into the sub-strokes that the prior finds likeliest, by dynamic programming."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generation.bpl.generative import precedence, spline
from generation.bpl.generative.primitives import COORDINATES, Table
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.compiled import kernel
from generation.ink.drawing import FRAME
from generation.ink.geometry import turning_angles

MISS_COST = 1.0  # nats lost for each px of line that a spline misses by 1 px; grows as the square
WORST_MISS = 3.0  # px, the 2015 parser's limit
CHORD = 4  # points on each side of a corner that measure it
BREAK_SPACING = 4, 8  # the fewest and the most points between places where a path may be cut
SAMPLES = 20  # points of a piece that its spline is fitted to
BASIS = spline.basis(SAMPLES)
PROJECTION = np.ascontiguousarray(spline.projection(SAMPLES))


@dataclass(frozen=True, eq=False)
class Stroke:
    """A path, with points about 1 px apart, and the indices of its sub-strokes' ends.

    `score` is the log probability of those sub-strokes, less what their misses cost.
    """

    path: Floats
    breaks: tuple[int, ...]
    score: float

    @property
    def substroke_count(self) -> int:
        return len(self.breaks) - 1

    @cached_property
    def features(self) -> Floats:
        return precedence.features(self.path)


def segment(path: Floats, table: Table, miss_cost: float = MISS_COST) -> Stroke:
    """The best cut of a path."""
    path = np.ascontiguousarray(path)
    places = _places(sharpness(path))
    before, score = _best_cuts(path, places, table, len(places), miss_cost)
    chosen = [len(places) - 1]
    while chosen[-1]:
        chosen.append(before[chosen[-1]])
    return Stroke(path, tuple(places[chosen[::-1]].tolist()), score)


def cut_again(stroke: Stroke, place: int, table: Table, miss_cost: float) -> Stroke:
    """The stroke with one more break."""
    breaks = tuple(sorted((*stroke.breaks, place)))
    _, score = _best_cuts(stroke.path, np.array(breaks), table, 1, miss_cost)
    return Stroke(stroke.path, breaks, score)


def label(shapes: Floats, scales: Floats, table: Table) -> Ints:
    """The primitives of one stroke's sub-strokes, each the likeliest after the last."""
    labels, scores = [-1], np.empty_like(table.offsets)
    for shape, scale in zip(shapes, scales, strict=True):
        labels.append(_best_primitive(shape.ravel(), scale, labels[-1], table, scores)[0])
    return np.array(labels[1:])


def sharpness(path: Floats) -> Floats:
    """The unsigned turning angle at each point; zero near the ends, where a chord is too short."""
    angles = np.abs(turning_angles(path, CHORD))
    angles[: CHORD - 1] = angles[1 - CHORD :] = 0.0
    return angles


@kernel
def _places(angles: Floats) -> Ints:
    """Where a path may be cut: its ends, its sharpest points, and often enough between them."""
    near, far = BREAK_SPACING
    places, count, last = np.zeros(len(angles) + 1, dtype=np.int64), 1, len(angles) - 1
    for i in range(near - 1, last - near + 2):
        sharpest = angles[i] > 0
        for j in range(i - near + 1, i + near):
            sharpest = sharpest and angles[j] <= angles[i]
        if i - places[count - 1] >= (near - 1 if sharpest else far):
            places[count] = i
            count += 1
    places[count] = last
    return places[: count + 1]


@kernel
def _best_cuts(
    path: Floats, places: Ints, table: Table, reach: int, miss_cost: float
) -> tuple[Ints, float]:
    """For each place, the one before it in the best cut up to there; and the whole cut's score.

    A piece spans at most `reach` places.
    """
    best, before = np.zeros(len(places)), np.zeros(len(places), dtype=np.int64)
    labels = np.full(len(places), -1, dtype=np.int64)
    shape, work = np.empty(COORDINATES), np.empty((2 * SAMPLES, 2))
    scores = np.empty(len(table.offsets), dtype=np.float32)
    ceiling = -math.inf  # no piece can score more than this
    for z in range(len(table.offsets)):
        mode = max(table.powers[z] / max(table.rates[z], 1.0), 1 / FRAME)
        ceiling = max(ceiling, table.offsets[z] + table.powers[z] * (math.log(mode) - 1))
    for end in range(1, len(places)):
        best[end] = -math.inf
        for start in range(end - 1, max(end - reach, 0) - 1, -1):
            scale, misses, worst = _fit(path, places[start], places[end], shape, work)
            if worst > WORST_MISS and start < end - 1:
                break
            score = best[start] - miss_cost * misses
            if score + ceiling > best[end]:
                z, likelihood = _best_primitive(shape, scale, labels[start], table, scores)
                if score + likelihood > best[end]:
                    best[end], before[end], labels[end] = score + likelihood, start, z
    return before, best[-1]


@kernel
def _fit(
    path: Floats, first: int, last: int, shape: Floats, work: Floats
) -> tuple[float, float, float]:
    """Fit a spline to a piece. Fills `shape`; returns its scale, squared misses and worst miss."""
    points, fitted = work[:SAMPLES], work[SAMPLES:]
    size = 1.0
    for axis in range(2):
        low, high, mean = math.inf, -math.inf, 0.0
        for i in range(SAMPLES):
            place = first + (last - first) * i / (SAMPLES - 1)
            j = min(int(place), last - 1)
            value = path[j, axis] + (place - j) * (path[j + 1, axis] - path[j, axis])
            points[i, axis] = value
            low, high, mean = min(low, value), max(high, value), mean + value / SAMPLES
        size = max(size, high - low)
        for i in range(SAMPLES):
            fitted[i, axis] = 0.0
        for k in range(spline.CONTROL_POINTS):
            control = 0.0
            for i in range(SAMPLES):
                control += PROJECTION[k, i] * points[i, axis]
            for i in range(SAMPLES):
                fitted[i, axis] += BASIS[i, k] * control
            shape[2 * k + axis] = control - mean
    for k in range(COORDINATES):
        shape[k] *= FRAME / size
    misses, worst = _misses(points, fitted)
    return size / FRAME, misses * (last - first) / SAMPLES, math.sqrt(worst)


@kernel
def _misses(points: Floats, fitted: Floats) -> tuple[float, float]:
    """The sum and the largest of the squared misses. Sliding along the line is no miss."""
    total = worst = 0.0
    for i in range(SAMPLES):
        a, b = max(i - 1, 0), min(i + 1, SAMPLES - 1)
        dx, dy = fitted[i, 0] - points[i, 0], fitted[i, 1] - points[i, 1]
        tx, ty = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
        inx, iny = points[i, 0] - points[a, 0], points[i, 1] - points[a, 1]
        squared = dx * dx + dy * dy
        if inx * (tx - inx) + iny * (ty - iny) > 0:  # neither an end nor a cusp
            squared = (dx * ty - dy * tx) ** 2 / (tx * tx + ty * ty)
        total, worst = total + squared, max(worst, squared)
    return total, worst


@kernel
def _best_primitive(
    shape: Floats, scale: float, previous: int, table: Table, scores: Singles
) -> tuple[int, float]:
    chain, size, log_size = table.chain[previous], np.float32(scale), np.float32(math.log(scale))
    offsets, powers, rates = table.offsets, table.powers, table.rates
    for z in range(len(scores)):
        scores[z] = chain[z] + offsets[z] + powers[z] * log_size - rates[z] * size
    for k in range(COORDINATES):
        value, means, precisions = np.float32(shape[k]), table.means[k], table.precisions[k]
        for z in range(len(scores)):
            scores[z] -= np.float32(0.5) * precisions[z] * (value - means[z]) * (value - means[z])
    best, highest = 0, scores[0]
    for z in range(len(scores)):
        if scores[z] > highest:
            best, highest = z, scores[z]
    return best, float(highest)
