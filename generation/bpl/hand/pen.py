"""A pen that follows a guide, a point at a time, and strays from it as people do.

For each point of the guide a network gives a mixture over the pen's next step. It sees the guide
ahead and behind, the pen's last steps, how the ink so far is warped from the guide, and the earlier
ink that the stroke is about to meet. Vectors are seen in the guide's octant: turned and mirrored
so that the guide heads between the x axis and the diagonal. One lesson then serves eight
directions, and a mouse's run along an axis stays exact.

Points are complex numbers, x + iy.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from generation.bpl.hand.network import Layers, forward, noise, sample
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints, Points, Singles
from generation.ink.compiled import kernel
from generation.ink.geometry import as_points, as_xy, joined, parted

VECTORS, NUMBERS = 36, 40
FEATURES = 2 * VECTORS + NUMBERS
PUT_DOWN_UNIT = 4.0  # px; where the pen is put down varies far more than a step does
OWN_TAIL = 6  # points; the stroke's latest ink, which it cannot be said to meet
TOUCH, NEAR = 3.0, 10.0  # px, the two ranges at which earlier ink matters
AXIS_RUN = 0.05  # px; a step that leaves an axis by less runs along it
MOST_FEATURE = 8.0
# The warp is a Gaussian process: affine terms and a lattice of bumps, in units of the ink's radius.
LATTICE = np.array(
    [complex(x, y) for x in np.linspace(-1.6, 1.6, 5) for y in np.linspace(-1.6, 1.6, 5)]
)
BUMP_WIDTH = 0.55
WARP_NOISE = 1.0  # variance of a point about the warp, relative to one bump's


class _Guide(NamedTuple):
    points: Points
    bounds: Ints
    basis: Floats  # the warp's basis functions at each point
    nearest: Ints  # for each point, the nearest earlier one that it could meet, or -1
    centre: complex
    radius: float
    manner: Floats


class _Trace(NamedTuple):
    ink: Points
    warp: Points  # the posterior mean of the warp's weights
    doubt: Floats  # and their covariance
    habits: Floats  # running totals of steps, straying, roughness and axis runs; the latest run


def follow(
    guides: Sequence[Floats], manner: Floats, layers: Layers, rng: np.random.Generator
) -> list[Floats]:
    """Ink for evenly spaced paths, with a point for each of theirs."""
    guide = _guide(guides, manner)
    trace = _blank(guide)
    _follow(guide, trace, layers, noise(len(guide.points), rng))
    return parted(as_xy(trace.ink), guide.bounds)


def lessons(guides: Sequence[Floats], ink: Sequence[Floats]) -> tuple[Singles, Singles]:
    """What the network would have seen at each point of real ink, and the step it should give."""
    features, steps, _ = _watched(_guide(guides, manner_of(guides, ink)), ink)
    steps[np.abs(steps[:, 1]) < AXIS_RUN, 1] = 0
    return features, steps


def manner_of(guides: Sequence[Floats], ink: Sequence[Floats]) -> Floats:
    """How far ink strays from its guide, how rough it is, and how much it runs along the axes.

    Each is near zero for a typical drawing.
    """
    (ideal, bounds), (drawn, _) = joined(guides), joined(ink)
    within = np.setdiff1d(np.arange(len(ideal)), bounds) - 1
    meant, made = np.diff(ideal, axis=0)[within], np.diff(drawn, axis=0)[within]
    straying = np.sqrt(((drawn - ideal) ** 2).sum(axis=1).mean())
    swerves = np.abs(np.diff(np.unwrap(np.angle(as_points(made) * as_points(meant).conj()))))
    roughness = (np.minimum(swerves, 0.6).sum() + 1) / (len(swerves) + 5)
    upright = np.abs(meant).min(axis=1) < 0.25 * SPACING
    runs = ((np.abs(made[upright]).min(axis=1) < AXIS_RUN).sum() + 2) / (upright.sum() + 4)
    return np.array(
        [2 * math.log((straying + 0.5) / 2.0), 3 * math.log(roughness / 0.15), 4 * runs - 2]
    )


def corrections(paths: Sequence[Floats], better: Sequence[Floats]) -> tuple[Singles, Singles]:
    """Lessons for `expected_steps`: what is seen along `paths`, and the steps of `better`."""
    guide = _guide(paths, np.zeros(3))
    later = np.setdiff1d(np.arange(len(guide.points)), guide.bounds)
    return _watched(guide, paths)[0][later], _watched(guide, better)[1][later]


def expected_steps(paths: Sequence[Floats], layers: Layers) -> Floats:
    """The step to each point, from a network that looks along the paths and draws nothing."""
    features, _, octants = _watched(_guide(paths, np.zeros(3)), paths)
    return as_xy(_predict(layers, features, octants))


def _watched(guide: _Guide, ink: Sequence[Floats]) -> tuple[Singles, Singles, Ints]:
    features = np.zeros((len(guide.points), FEATURES), np.float32)
    steps = np.zeros(len(guide.points), np.complex128)
    octants = _watch(guide, _blank(guide), as_points(np.concatenate(ink)), features, steps)
    return features, as_xy(steps).astype(np.float32), octants


def _guide(paths: Sequence[Floats], manner: Floats) -> _Guide:
    xy, bounds = joined(paths)
    points = as_points(xy)
    centre = complex(points.mean())
    distances = np.abs(points - centre)
    radius = max(float(distances.mean() + distances.std()) / 1.5, NEAR)
    unit = (points - centre) / radius
    bumps = np.exp(-0.5 * (np.abs(unit[:, None] - LATTICE) / BUMP_WIDTH) ** 2)
    basis = np.column_stack([np.ones(len(unit)), unit.real, unit.imag, bumps])
    return _Guide(points, bounds, basis, _nearest_earlier(points, bounds), centre, radius, manner)


def _blank(guide: _Guide) -> _Trace:
    size = guide.basis.shape[1]
    return _Trace(np.zeros_like(guide.points), np.zeros(size, complex), np.eye(size), np.zeros(5))


@kernel
def _nearest_earlier(points: Points, bounds: Ints) -> Ints:
    nearest = np.full(len(points), -1)
    for stroke in range(len(bounds) - 1):
        for i in range(bounds[stroke], bounds[stroke + 1]):
            least = math.inf
            for k in range(max(bounds[stroke], i - OWN_TAIL)):
                gap = points[k] - points[i]
                if gap.real**2 + gap.imag**2 < least:
                    nearest[i], least = k, gap.real**2 + gap.imag**2
    return nearest


@kernel
def _follow(guide: _Guide, trace: _Trace, layers: Layers, randomness: Floats) -> None:
    features = np.zeros(FEATURES, np.float32)
    for stroke in range(len(guide.bounds) - 1):
        first, last = guide.bounds[stroke], guide.bounds[stroke + 1] - 1
        for i in range(first, last + 1):
            octant, origin, unit = _describe(guide, trace, first, last, i, features)
            x, y = sample(forward(layers, features), randomness[i])
            _record(guide, trace, first, i, origin + unit * _unfolded(complex(x, y), octant))


@kernel
def _watch(guide: _Guide, trace: _Trace, ink: Points, features: Singles, steps: Points) -> Ints:
    octants = np.empty(len(ink), np.int64)
    for stroke in range(len(guide.bounds) - 1):
        first, last = guide.bounds[stroke], guide.bounds[stroke + 1] - 1
        for i in range(first, last + 1):
            octants[i], origin, unit = _describe(guide, trace, first, last, i, features[i])
            steps[i] = _folded(ink[i] - origin, octants[i]) / unit
            _record(guide, trace, first, i, ink[i])
    return octants


@kernel
def _predict(layers: Layers, features: Singles, octants: Ints) -> Points:
    steps = np.empty(len(features), np.complex128)
    for i in range(len(features)):
        outputs = forward(layers, features[i])
        steps[i] = _unfolded(complex(float(outputs[0]), float(outputs[1])), octants[i])
    return steps


@kernel
def _octant(heading: complex) -> int:
    return (heading.real < 0) + 2 * (heading.imag < 0) + 4 * (abs(heading.imag) > abs(heading.real))


@kernel
def _folded(vector: complex, octant: int) -> complex:
    x = -vector.real if octant & 1 else vector.real
    y = -vector.imag if octant & 2 else vector.imag
    return complex(y, x) if octant & 4 else complex(x, y)


@kernel
def _unfolded(vector: complex, octant: int) -> complex:
    x, y = (vector.imag, vector.real) if octant & 4 else (vector.real, vector.imag)
    return complex(-x if octant & 1 else x, -y if octant & 2 else y)


@kernel
def _record(guide: _Guide, trace: _Trace, first: int, i: int, point: complex) -> None:
    """Lay down point i, and update the habits and, by a Kalman step, the warp."""
    ink, basis = trace.ink, guide.basis[i]
    ink[i] = point
    step = point - ink[i - 1]
    running = i > first and min(abs(step.real), abs(step.imag)) < AXIS_RUN
    trace.habits[4] = running * (trace.habits[4] + 1)
    if i > first + 1:
        trace.habits[0] += 1
        trace.habits[1] += abs(step - guide.points[i] + guide.points[i - 1])
        trace.habits[2] += abs(step - ink[i - 1] + ink[i - 2])
        trace.habits[3] += running
    gain, variance = np.zeros(len(basis)), WARP_NOISE
    for a in range(len(basis)):
        for b in range(len(basis)):
            gain[a] += trace.doubt[a, b] * basis[b]
        variance += gain[a] * basis[a]
    surprise = (point - guide.points[i] - _warp(guide, trace, i)) / variance
    for a in range(len(basis)):
        trace.warp[a] += gain[a] * surprise
        for b in range(len(basis)):
            trace.doubt[a, b] -= gain[a] * gain[b] / variance


@kernel
def _warp(guide: _Guide, trace: _Trace, i: int) -> complex:
    total = 0j
    for a in range(len(trace.warp)):
        total += trace.warp[a] * guide.basis[i, a]
    return total


@kernel
def _describe(
    guide: _Guide, trace: _Trace, first: int, last: int, i: int, features: Singles
) -> tuple[int, complex, float]:
    """Fill in the features of point i. Gives the octant, origin and unit of the step to it."""
    points = guide.points
    octant = _octant(points[min(i + 1, last)] - points[max(i - 2, first)])
    if i == first:
        stray, unit, k = _warp(guide, trace, i), PUT_DOWN_UNIT, guide.nearest[i]
        if k >= 0:
            hold = math.exp(-0.5 * (abs(points[k] - points[i]) / (2 * TOUCH)) ** 2)
            stray += hold * (trace.ink[k] - points[k] - stray)
        origin = points[i] + stray
    else:
        origin, unit = trace.ink[i - 1], 1.0
        stray = origin - points[i - 1]
    vectors, numbers = np.zeros(VECTORS, np.complex128), np.zeros(NUMBERS)
    _see_stroke(guide, trace, first, last, i, vectors)
    _see_warp(guide, trace, last, i, stray, vectors[19:])
    for slot, ahead in enumerate((i, min(i + 3, last), min(i + 8, last), last)):
        _see_ink(guide, trace, i, ahead, stray, vectors[24 + 3 * slot :], numbers[2 * slot :])
    _see_progress(guide, trace, first, last, i, numbers[8:])
    numbers[20 + octant] = 1
    _see_manner(guide, trace, first, i, numbers[28:])
    for slot in range(len(vectors)):
        vector = _folded(vectors[slot], octant)
        features[2 * slot], features[2 * slot + 1] = vector.real, vector.imag
    for slot in range(len(numbers)):
        features[2 * VECTORS + slot] = numbers[slot]
    for slot in range(FEATURES):
        features[slot] = min(max(features[slot], -MOST_FEATURE), MOST_FEATURE)
    return octant, origin, unit


@kernel
def _see_stroke(guide: _Guide, trace: _Trace, first: int, last: int, i: int, out: Points) -> None:
    """The guide's steps and chords around point i, and how the pen's last steps differed."""
    points, ink = guide.points, trace.ink
    for slot in range(7):
        j = i + slot - 3
        if first < j <= last:
            out[slot] = (points[j] - points[j - 1]) / SPACING
    for slot, reach in enumerate((-12, -6, 6, 12, 24)):
        out[7 + slot] = (points[min(max(i + reach, first), last)] - points[i]) / (SPACING * reach)
    for back in range(1, min(5, i - first)):
        out[11 + back] = ink[i - back] - ink[i - back - 1]
    if i > first:
        for slot, back in enumerate((4, 8, 16)):
            j = max(i - 1 - back, first)
            out[16 + slot] = (ink[i - 1] - ink[j] - points[i - 1] + points[j]) / math.sqrt(back)


@kernel
def _see_warp(guide: _Guide, trace: _Trace, last: int, i: int, stray: complex, out: Points) -> None:
    """Where the pen is, and where the warp so far would put the rest of the stroke."""
    out[0] = stray / PUT_DOWN_UNIT
    out[1] = (guide.points[i] - guide.centre) / guide.radius
    out[2] = _warp(guide, trace, i) - stray
    out[3] = (_warp(guide, trace, min(i + 6, last)) - stray) / 2
    out[4] = (_warp(guide, trace, last) - stray) / PUT_DOWN_UNIT


@kernel
def _see_ink(
    guide: _Guide, trace: _Trace, i: int, ahead: int, stray: complex, out: Points, ranges: Floats
) -> None:
    """The earlier ink nearest to the guide at `ahead`: how near, and the move that meets it."""
    points, k = guide.points, guide.nearest[ahead]
    if not 0 <= k < i:
        return
    gap, pull = points[k] - points[ahead], trace.ink[k] - points[k] - stray
    ranges[0] = math.exp(-0.5 * (abs(gap) / TOUCH) ** 2)
    ranges[1] = math.exp(-0.5 * (abs(gap) / NEAR) ** 2)
    side = k + 1 if k + 1 < i and abs(points[k + 1] - points[k]) < 2 * SPACING else max(k - 1, 0)
    tangent = points[side] - points[k]
    normal = 1j * tangent / max(abs(tangent), 1e-6)
    urgency = 1 / math.sqrt(1 + ahead - i)
    out[0] = ranges[1] * gap / TOUCH
    out[1] = ranges[1] * urgency * pull / 2
    out[2] = ranges[0] * urgency * normal * (pull * normal.conjugate()).real


@kernel
def _see_progress(guide: _Guide, trace: _Trace, first: int, last: int, i: int, out: Floats) -> None:
    """How far along the stroke and the drawing point i is, and how the pen has behaved so far."""
    out[0], out[1] = i == first, first == 0
    out[2], out[3] = math.exp((first - i) / 2), math.exp((first - i) / 8)
    out[4], out[5] = math.exp((i - last) / 2), math.exp((i - last) / 8)
    out[6] = math.log(1 + last - first) - 3
    out[7] = min(i / 100, 2) - 0.5
    out[8] = math.log(guide.radius / 16)
    for habit in range(1, 4):
        out[8 + habit] = 3 * (trace.habits[habit] + 4) / (trace.habits[0] + 10) - 1.2


@kernel
def _see_manner(guide: _Guide, trace: _Trace, first: int, i: int, out: Floats) -> None:
    """The manner asked for, the run along an axis, and the sizes of the last steps and turns."""
    for slot in range(3):
        out[slot] = guide.manner[slot]
    out[3] = math.log(1 + trace.habits[4]) if i > first else 0.0
    for back in range(1, min(5, i - first)):
        step = trace.ink[i - back] - trace.ink[i - back - 1]
        out[3 + back] = math.exp(-8 * min(abs(step.real), abs(step.imag)))
        out[7 + back] = abs(step) - SPACING
