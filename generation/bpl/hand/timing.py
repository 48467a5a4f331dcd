"""When the pen reaches each point: its speed, its pauses, and how long it stays lifted.

A network gives a mixture over the logarithm of each wait, from the shape around the point and the
waits before it. The wait before a stroke's first point is the lift.
"""

import math
from collections.abc import Sequence

import numpy as np

from generation.bpl.hand.network import Layers, forward, noise, sample
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints, Points, Singles
from generation.ink.compiled import kernel
from generation.ink.drawing import Drawing
from generation.ink.geometry import as_points, joined, parted

FEATURES = 32
TYPICAL_WAIT = 30.0  # ms, for one step; centres the logarithms
CLOCK_GRAIN = 2.0  # ms; added to waits, many of which are recorded as zero
LONGEST_WAIT = 8000.0  # ms
# The first half of a step takes a Beta(a, a) share of its time. In the pen data, a falls from
# about 7 for a quick step to about 1 for a pause.
EVEN_WAIT, EVENNESS = 200.0, (0.7, 7.0)


def timed(paths: Sequence[Floats], layers: Layers, rng: np.random.Generator) -> Drawing:
    """Paths, whose points are about SPACING apart, as a drawing made in human time."""
    xy, bounds = joined(paths)
    logs = _sample(as_points(xy), bounds, layers, noise(len(xy), rng))
    waits = np.maximum(TYPICAL_WAIT * np.exp(logs) - CLOCK_GRAIN, 0.0)
    strokes = parted(np.column_stack([xy, np.cumsum(waits)]), bounds)
    return Drawing(tuple(_halved(stroke, rng) for stroke in strokes))


def lessons(strokes: Sequence[Floats]) -> tuple[Singles, Singles]:
    """Features, and the log wait, for all but the first point of strokes of x, y and t."""
    points, bounds = joined(strokes)
    waits = np.clip(np.diff(points[:, 2], prepend=points[0, 2]), 0.0, LONGEST_WAIT)
    logs = np.log((waits + CLOCK_GRAIN) / TYPICAL_WAIT)
    features = _watch(as_points(points), bounds, logs)
    return features[1:], logs[1:, None].astype(np.float32)


def _halved(stroke: Floats, rng: np.random.Generator) -> Floats:
    """Add each step's midpoint. A long wait is a stop, so most of it falls in one half."""
    steps = np.diff(stroke, axis=0)
    evenness = np.clip(EVEN_WAIT / (steps[:, 2] + CLOCK_GRAIN), *EVENNESS)
    steps[:, 2] *= 2 * rng.beta(evenness, evenness)
    halved = np.repeat(stroke, 2, axis=0)[:-1]
    halved[1::2] += steps / 2
    return halved


@kernel
def _sample(points: Points, bounds: Ints, layers: Layers, randomness: Floats) -> Floats:
    logs = np.zeros(len(points))
    least, most = math.log(CLOCK_GRAIN / TYPICAL_WAIT), math.log(LONGEST_WAIT / TYPICAL_WAIT)
    for stroke in range(len(bounds) - 1):
        for i in range(max(bounds[stroke], 1), bounds[stroke + 1]):
            features = _describe(points, bounds[stroke], bounds[stroke + 1] - 1, i, logs)
            logs[i] = min(max(sample(forward(layers, features), randomness[i])[0], least), most)
    return logs


@kernel
def _watch(points: Points, bounds: Ints, logs: Floats) -> Singles:
    features = np.zeros((len(points), FEATURES), np.float32)
    for stroke in range(len(bounds) - 1):
        for i in range(max(bounds[stroke], 1), bounds[stroke + 1]):
            row = _describe(points, bounds[stroke], bounds[stroke + 1] - 1, i, logs)
            for slot in range(FEATURES):
                features[i, slot] = row[slot]
    return features


@kernel
def _describe(points: Points, first: int, last: int, i: int, logs: Floats) -> Singles:
    out = np.zeros(FEATURES, np.float32)
    step = points[i] - points[i - 1]
    out[0], out[1], out[2], out[3] = i == first, i == first + 1, i == last, first == 0
    out[4] = math.log((abs(step) + 0.1) / SPACING)
    out[5], out[6] = step.real / (abs(step) + 0.1), step.imag / (abs(step) + 0.1)
    out[7] = 2 * min(abs(out[5]), abs(out[6]))
    out[8], out[9] = math.log(1 + i - first) - 2, math.log(1 + last - i) - 2
    out[10], out[11] = math.exp((first - i) / 3), math.exp((i - last) / 3)
    for slot in range(6):
        out[12 + slot] = _turn(points, first, last, i + slot - 3, 1)
    for slot in range(6):
        out[18 + slot] = _turn(points, first, last, i + 3 * slot - 6, 3)
    for back in range(1, min(5, i - first)):
        out[23 + back] = logs[i - back]
    for slot, span in enumerate((8, 24, 96)):
        for j in range(max(i - span, 1), i):
            out[28 + slot] += logs[j] / min(span, i)
    out[31] = math.exp(-i / 24)
    return out


@kernel
def _turn(points: Points, first: int, last: int, i: int, reach: int) -> float:
    if not first < i < last:
        return 0.0
    before, after = (
        points[i] - points[max(i - reach, first)],
        points[min(i + reach, last)] - points[i],
    )
    turn = after * before.conjugate()
    return math.sqrt(abs(math.atan2(turn.imag, turn.real)))
