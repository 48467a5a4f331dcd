"""Measures that tell a letter from a scribble: bends, crowding, loose ends, balance and symmetry.

They extend the two, overlap and coverage, by which the 2015 model corrected its samples.
"""

import math

import numpy as np

from generation.ink.arrays import Floats, Ints, Points
from generation.ink.compiled import kernel

OUTLINE_POINTS = 48
DIRECTIONS = 8
BENDS = np.array([0.06, 0.15, 0.3, 0.6, 1.2, 2.2])  # radians, between bins
GAPS = np.array([2.0, 4.5, 7.0, 10.0, 15.0])  # px, between bins; the pen's width is the second
TOUCHING = 4.5  # px
OWN_LINE = 1.8  # points of a stroke are neighbours unless the way round is this much longer
PARALLEL = 0.85  # cosine
AT_EDGE = 4.0  # px from the bounding box

WHOLE, SYMMETRIES = 12, 4
SIZE = WHOLE + SYMMETRIES + DIRECTIONS + len(BENDS) + 3 + 3 * (len(GAPS) + 1) + 4
# Where to find some of the measures.
RADIUS, DENSITY, STROKES, ASPECT, HOLLOWNESS, SLANT = 0, 1, 2, 3, 9, 10
ASYMMETRY, PIECES = WHOLE + SYMMETRIES - 1, SIZE - 1
# Square roots of shares of the line: by direction and by bend; by bend alone; and by the gap to
# other line, first parallel and then aslant.
LINES = slice(WHOLE + SYMMETRIES, WHOLE + SYMMETRIES + DIRECTIONS + len(BENDS) + 1)
BENDING = slice(LINES.start + DIRECTIONS, LINES.stop)
NEARNESS = slice(LINES.stop + 2, LINES.stop + 2 + 2 * (len(GAPS) + 1))
CLEAR_ENDS = SIZE - 5  # the square root of the count of those past the last gap
LOOSE_ENDS = slice(SIZE - 4, SIZE - 2)  # square roots of counts


@kernel
def outline(points: Points, radius: float) -> Floats:
    """Evenly chosen points at unit radius: a row of x and a row of y."""
    chosen = np.empty((2, OUTLINE_POINTS))
    for i in range(OUTLINE_POINTS):
        point = points[int((i + 0.5) * len(points) / OUTLINE_POINTS)]
        chosen[0, i], chosen[1, i] = point.real / radius, point.imag / radius
    return chosen


@kernel
def distances(one: Floats, others: Floats) -> Floats:
    """The mean gap from each point to the other outline, both ways, for each of `others`."""
    found, back = np.zeros(len(others)), np.empty(OUTLINE_POINTS)
    for k in range(len(others)):
        back[:] = np.inf
        for i in range(OUTLINE_POINTS):
            nearest = np.inf
            for j in range(OUTLINE_POINTS):
                squared = (one[0, i] - others[k, 0, j]) ** 2 + (one[1, i] - others[k, 1, j]) ** 2
                nearest, back[j] = min(nearest, squared), min(back[j], squared)
            found[k] += math.sqrt(nearest)
        for j in range(OUTLINE_POINTS):
            found[k] += math.sqrt(back[j])
        found[k] /= 2 * OUTLINE_POINTS
    return found


@kernel
def appearance(points: Points, sizes: Ints, shape: Floats, radius: float) -> Floats:
    """SIZE measures of centred strokes, whose `sizes` count their points."""
    owners, travel, headings = _courses(points, sizes)
    out = np.zeros(SIZE)
    rest = _whole(points, travel[-1], len(sizes), shape, radius, out)
    rest = _symmetries(shape, rest)
    rest = _lines(owners, headings, rest)
    _meetings(points, owners, travel, headings, rest)
    return out


@kernel
def _length(vector: complex) -> float:
    return math.sqrt(vector.real**2 + vector.imag**2)


@kernel
def _bin(edges: Floats, value: float) -> int:
    index = 0
    for edge in edges:
        index += value > edge
    return index


@kernel
def _courses(points: Points, sizes: Ints) -> tuple[Ints, Floats, Points]:
    """Each point's stroke, the length of line up to it, and its unit heading."""
    owners, travel = np.zeros(len(points), dtype=np.int64), np.zeros(len(points))
    headings, first, total = points.copy(), 0, 0.0
    for stroke in range(len(sizes)):
        last = first + sizes[stroke] - 1
        for i in range(first, last + 1):
            total += _length(points[i] - points[max(i - 1, first)])
            chord = points[min(i + 1, last)] - points[max(i - 1, first)]
            owners[i], travel[i], headings[i] = stroke, total, chord * (1 / (_length(chord) + 1e-9))
        first = last + 1
    return owners, travel, headings


@kernel
def _whole(
    points: Points, length: float, strokes: int, shape: Floats, radius: float, out: Floats
) -> Floats:
    """Size, proportions and balance. Like those below, it returns the rest of `out`."""
    left, right, top, bottom = _box(points)
    width, height = right - left + TOUCHING, bottom - top + TOUCHING
    out[0], out[1], out[2] = math.log(radius), math.log(length / radius + 1), math.log(strokes)
    out[3], out[4] = math.log(width / height), abs(math.log(width / height))
    out[5] = math.log(max(width, height) / radius)
    for i in range(OUTLINE_POINTS):
        x, y = shape[0, i], shape[1, i]
        out[6] += x * y / OUTLINE_POINTS
        out[7] += x * x * x / OUTLINE_POINTS
        out[8] += y * y * y / OUTLINE_POINTS
        out[9] += math.sqrt(x * x + y * y) / OUTLINE_POINTS
    out[10], out[11] = abs(out[6]), abs(out[7]) + abs(out[8])
    return out[WHOLE:]


@kernel
def _box(points: Points) -> tuple[float, float, float, float]:
    left = right = top = bottom = 0.0
    for point in points:
        left, right = min(left, point.real), max(right, point.real)
        top, bottom = min(top, point.imag), max(bottom, point.imag)
    return left, right, top, bottom


@kernel
def _symmetries(shape: Floats, out: Floats) -> Floats:
    """The distance from its two mirror images and its half turn, and the least of those."""
    images = np.empty((3, 2, OUTLINE_POINTS))
    for k in range(3):
        for i in range(OUTLINE_POINTS):
            images[k, 0, i] = shape[0, i] if k == 1 else -shape[0, i]
            images[k, 1, i] = shape[1, i] if k == 0 else -shape[1, i]
    gaps = distances(shape, images)
    for k in range(3):
        out[k] = math.log(gaps[k] + 0.02)
    out[3] = min(out[0], out[1], out[2])
    return out[SYMMETRIES:]


@kernel
def _lines(owners: Ints, headings: Points, out: Floats) -> Floats:
    """The shares of line in each direction and with each amount of bend, and how square it is."""
    share, square = 1 / len(owners), 0j
    for i in range(len(owners)):
        doubled = headings[i] * headings[i]
        turns = math.atan2(doubled.imag, doubled.real) / (2 * math.pi)
        out[int((turns + 1) * DIRECTIONS + 0.5) % DIRECTIONS] += share
        square += doubled * doubled * share
        if 0 < i < len(owners) - 1 and owners[i - 1] == owners[i + 1]:
            turn = headings[i + 1] * headings[i - 1].conjugate()
            out[DIRECTIONS + _bin(BENDS, abs(math.atan2(turn.imag, turn.real)))] += share
    used = DIRECTIONS + len(BENDS) + 1
    for i in range(used):
        out[i] = math.sqrt(out[i])
    out[used], out[used + 1] = square.real, _length(square)
    return out[used + 2 :]


@kernel
def _meetings(points: Points, owners: Ints, travel: Floats, headings: Points, out: Floats) -> None:
    """How near other ink comes: alongside a line, across it, and at its ends."""
    bins, last = len(GAPS) + 1, len(points) - 1
    left, right, top, bottom = _box(points)
    groups = np.arange(owners[-1] + 1)
    for i in range(len(points)):
        gap, j = _nearest_other(points, owners, travel, i)
        aslant = abs((headings[i] * headings[j].conjugate()).real) < PARALLEL
        out[bins * aslant + _bin(GAPS, gap)] += 1 / len(points)
        if gap < TOUCHING:
            _merge(groups, groups[owners[i]], groups[owners[j]])
        if i == 0 or i == last or owners[i - 1] != owners[i + 1]:
            out[2 * bins + _bin(GAPS, gap)] += 1
            x, y = points[i].real, points[i].imag
            inner = min(x - left, right - x, y - top, bottom - y) > AT_EDGE
            out[3 * bins + inner] += gap > TOUCHING
        out[3 * bins + 2] = max(out[3 * bins + 2], min(gap, 4 * GAPS[-1]))
    for stroke in range(len(groups)):
        out[3 * bins + 3] += groups[stroke] == stroke
    for i in range(len(out)):
        out[i] = math.sqrt(out[i])


@kernel
def _nearest_other(points: Points, owners: Ints, travel: Floats, i: int) -> tuple[float, int]:
    """The nearest point that is not merely further along the same line."""
    least, nearest = np.inf, i
    for j in range(len(points)):
        squared = (points[i].real - points[j].real) ** 2 + (points[i].imag - points[j].imag) ** 2
        if squared < least:
            way_round = max(abs(travel[i] - travel[j]) - TOUCHING, 0.0) / OWN_LINE
            if owners[i] != owners[j] or way_round * way_round > squared:
                least, nearest = squared, j
    return math.sqrt(least), nearest


@kernel
def _merge(groups: Ints, one: int, other: int) -> None:
    for stroke in range(len(groups)):
        if groups[stroke] == one:
            groups[stroke] = other
