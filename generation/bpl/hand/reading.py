"""Reads a path as ideal parts: straight lines and smooth arcs, which meet at corners.

Each reader has their own tolerance, so one sees a bent line where another sees a straight one.
"""

from itertools import pairwise

import numpy as np

from generation.bpl.hand import constants as c
from generation.ink.arrays import Floats, Points
from generation.ink.compiled import kernel
from generation.ink.geometry import as_points

LONGEST = 48  # points in one part
BLUNT = 2  # points on each side of a corner that the pen's width may have rounded


def ideal(path: Floats, tolerance: float, arc_cost: float = c.ARC_COST) -> Points:
    """The same points, moved onto the simplest parts that pass within about `tolerance` units."""
    parts = [points for points, _ in in_parts(path, tolerance, arc_cost)]
    return np.concatenate([parts[0], *(points[1:] for points in parts[1:])])


def in_parts(path: Floats, tolerance: float, arc_cost: float) -> list[tuple[Points, bool]]:
    """Those parts, each of which starts on the last point of the one before, and if it is bent."""
    points = as_points(path)
    if len(points) < 4 or not tolerance:
        return [(points, False)]
    tolerance *= min(np.ptp(path, axis=0).max() / c.SMALL_PART, 1.0)  # a small smile still curves
    knots, bent = _parts(points, tolerance**2 * c.PART_COST, arc_cost)
    fits = [
        _fitted(points[a : b + 1], is_bent)
        for (a, b), is_bent in zip(pairwise(knots), bent, strict=True)
    ]
    meetings = [points[0], *(_meeting(*pair) for pair in pairwise(fits)), points[-1]]
    return [
        (fit + np.linspace(first - fit[0], last - fit[-1], len(fit)), is_bent)
        for fit, is_bent, (first, last) in zip(fits, bent, pairwise(meetings), strict=True)
    ]


def _fitted(points: Points, is_bent: bool) -> Points:
    """A line or a polynomial arc through the points, led by those away from the ends."""
    along = np.linspace(-1, 1, len(points))
    basis = np.vander(along, min(4 + (len(points) > LONGEST // 2) if is_bent else 2, len(points)))
    steps = np.arange(len(points))
    weights = np.minimum(np.minimum(steps, steps[::-1]) / BLUNT + 0.15, 1.0)[:, None] ** 2
    return basis @ np.linalg.solve(basis.T @ (weights * basis), (weights * basis).T @ points)


def _meeting(before: Points, after: Points) -> complex:
    """Where two parts' tangents cross, if that is near; and otherwise between their ends."""
    middle, arriving, leaving = (
        (before[-1] + after[0]) / 2,
        before[-1] - before[-2],
        after[1] - after[0],
    )
    cross = (arriving.conjugate() * leaving).imag
    if abs(cross) < 0.3 * abs(arriving * leaving) + 1e-9:
        return middle
    corner = before[-1] + arriving * ((after[0] - before[-1]).conjugate() * leaving).imag / cross
    return middle + (corner - middle) * min(1.0, c.SHARPENING / (abs(corner - middle) + 1e-9))


@kernel
def _parts(points: Points, part_cost: float, arc_cost: float) -> tuple[list[int], list[bool]]:
    """The knots of the shortest description, by dynamic programming, and which parts are bent."""
    count = len(points)
    best, start, bent = np.full(count, np.inf), np.zeros(count, np.int64), np.zeros(count, np.bool_)
    best[0] = 0.0
    for last in range(1, count):
        for first in range(max(0, last - LONGEST), last):
            line, arc = _errors(points[first : last + 1])
            cost = best[first] + part_cost + min(line, arc + arc_cost * part_cost)
            if cost < best[last]:
                best[last], start[last], bent[last] = cost, first, arc + arc_cost * part_cost < line
    knots, kinds = [count - 1], [False][:0]
    while knots[-1]:
        kinds.append(bent[knots[-1]])
        knots.append(start[knots[-1]])
    return knots[::-1], kinds[::-1]


@kernel
def _errors(points: Points) -> tuple[float, float]:
    """Squared errors of the best line and the best cubic, from orthogonal (Gram) polynomials."""
    n, mean = len(points), points.mean()
    total, sums, norms = 0.0, np.zeros(3, np.complex128), np.full(3, 1e-9)
    for i in range(n):
        x, offset = i - (n - 1) / 2, points[i] - mean
        total += offset.real**2 + offset.imag**2
        for k, value in enumerate((x, x * x - (n * n - 1) / 12, x**3 - x * (3 * n * n - 7) / 20)):
            sums[k] += value * offset
            norms[k] += value * value
    line = total - abs(sums[0]) ** 2 / norms[0]
    return line, line - abs(sums[1]) ** 2 / norms[1] - abs(sums[2]) ** 2 / norms[2]
