"""Fits new parts together as a figure had them: touching, apart, level with one another.

Every point is linear in the parts' sizes and tilts and the strokes' places. So one small
least-squares problem keeps all the relations, and no part is bent to do it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING, is_dot
from generation.bpl.hand.transformer import OWN_LINE
from generation.ink.arrays import Floats, Ints, Mask, Points
from generation.ink.geometry import as_points, joined

ORIGIN = -1  # stands for a point that never moves


@dataclass(frozen=True, eq=False)
class Figure:
    """What was seen, point by point, and from each point to each other."""

    points: Points
    headings: Points
    is_end: Mask
    is_start: Mask
    is_in_dot: Mask
    ways: Points
    is_one_stroke: Mask
    along: Floats  # units of line between them

    @classmethod
    def of(cls, strokes: Sequence[Floats]) -> Self:
        rows, bounds = joined(strokes)
        points, sizes, every = as_points(rows), np.diff(bounds), np.arange(len(rows))
        numbers = np.repeat(np.arange(len(strokes)), sizes)
        first, last = bounds[numbers], bounds[numbers + 1] - 1
        steps = points[np.minimum(every + 1, last)] - points[np.maximum(every - 1, first)]
        is_one_stroke = numbers == numbers[:, None]
        return cls(
            points,
            np.exp(1j * np.angle(steps)),
            (every == first) | (every == last),
            every == first,
            np.repeat([is_dot(stroke[:, :2]) for stroke in strokes], sizes),
            points - points[:, None],
            is_one_stroke,
            np.where(is_one_stroke, SPACING * np.abs(every - every[:, None]), np.inf),
        )


class Assembly:
    """The normal equations for each part's size and tilt, and then each stroke's place."""

    def __init__(self, parts: Sequence[Sequence[Points]]) -> None:
        count, sizes = sum(map(len, parts)), [1 + sum(map(len, own)) for own in parts]
        basis, knots, column = np.zeros((sum(sizes) + 1, count + len(parts)), complex), [], 0
        for number, (own, stop) in enumerate(zip(parts, np.cumsum(sizes), strict=True)):
            knots.append(stop - sizes[number])
            basis[knots[-1] : stop, count + number] = 1
            for steps in own:
                basis[knots[-1] + 1 : stop, column] = steps.sum()
                basis[knots[-1] + 1 : knots[-1] + 1 + len(steps), column] = steps.cumsum()
                knots.append(knots[-1] + len(steps))
                column += 1
        self.knots, self._basis = np.array(knots), np.hstack([basis, 1j * basis])
        is_part = np.arange(basis.shape[1]) < count
        stiffness = np.outer(np.array(c.PART_SPREADS) ** -2 * [1, 4], is_part)
        self._left, self._right = np.diag(stiffness.ravel()), (stiffness * [[1], [0]]).ravel()

    def hold(self, first: Ints, second: Ints, ways: ArrayLike, axes: ArrayLike) -> None:
        """Asks for these `ways` between points, measured along `axes` that are one spread long."""
        axes = np.broadcast_to(axes, len(first))
        rows = ((self._basis[second] - self._basis[first]) / axes[:, None]).real
        self._left += rows.T @ rows
        self._right += rows.T @ (ways / axes).real

    def points(self) -> Points:
        return self._basis[:ORIGIN] @ np.linalg.solve(self._left, self._right)


def assembled(strokes: Sequence[Floats], parts: Sequence[Sequence[Points]], closes: bool) -> Points:
    """The points of strokes that are made of these parts, each of which is some steps.

    A writer who `closes` takes a stroke that stops just short of another for one that meets it.
    """
    figure, assembly = Figure.of(strokes), Assembly(parts)
    knots = assembly.knots
    for axis in (1, 1j):
        assembly.hold(np.full_like(knots, ORIGIN), knots, figure.points[knots], c.ANCHOR * axis)
        assembly.hold(*_in_line(figure, axis), 0, SPACING * axis)
    is_closed = _join(figure, assembly, closes)
    first, second = _facing(figure, is_closed)
    ways = _widened(figure, first, second, c.ROOM)
    for _ in range(2):
        points = assembly.points()
        tight = ((points[second] - points[first]) / ways).real < 0.95
        axes = c.SLIDE * np.exp(1j * np.angle(ways[tight]))
        assembly.hold(first[tight], second[tight], ways[tight], axes)
    return assembly.points()


def _join(figure: Figure, assembly: Assembly, closes: bool) -> Mask:
    """Holds each knot to the nearest other ink. Returns the points about the gaps that closed."""
    knots = assembly.knots
    gaps = np.where(figure.along[knots] > OWN_LINE * SPACING, np.abs(figure.ways[knots]), np.inf)
    near, gaps = gaps.argmin(axis=1), gaps.min(axis=1)
    is_end, is_own = figure.is_end[knots], figure.is_one_stroke[knots, near]
    is_retraced = is_own & ~is_end & ((figure.headings[knots] / figure.headings[near]).real < -0.5)
    has_dot = figure.is_in_dot[knots] | figure.is_in_dot[near]
    is_held = (gaps < np.where(figure.is_in_dot[knots], np.inf, c.NEAR)) & ~is_retraced
    outward = figure.headings[knots] * np.where(figure.is_start[knots], -1, 1)
    stops_short = is_end & ((figure.ways[knots, near] / outward).real > gaps / 2)
    is_closed = closes & is_held & stops_short & ~is_own & ~has_dot & (gaps >= SPACING)
    meets = is_held & (gaps < SPACING) | is_closed
    headings = figure.headings[near[meets]]
    slides = np.where(np.isin(near[meets], knots), c.CONTACT / 2, c.SLIDE)
    for axes in (slides * headings, 1j * c.CONTACT / 3 * headings):
        assembly.hold(knots[meets], near[meets], 0, axes)
    first, second = knots[is_held & ~meets], near[is_held & ~meets]
    for axis in (1, 1j):
        assembly.hold(first, second, _widened(figure, first, second, 0.5), c.CONTACT * axis)
    return (np.abs(figure.ways[knots[is_closed]]) < c.NEAR).any(axis=0)


def _in_line(figure: Figure, axis: complex) -> tuple[Ints, Ints]:
    """Pairs of ends, tops or bottoms that reach about equally far along the axis."""
    onward = (figure.headings / axis).real
    turns_back = np.roll(onward, 2) * np.roll(onward, -2) < -0.02
    is_extreme = turns_back & (onward * np.roll(onward, 1) <= 0)
    tips = np.flatnonzero(figure.is_end | is_extreme)
    ways = np.triu(figure.ways[np.ix_(tips, tips)])
    first, second = np.nonzero((np.abs((ways / axis).real) < c.DOT) & (np.abs(ways) > c.NEAR))
    return tips[first], tips[second]


def _facing(figure: Figure, is_closed: Mask) -> tuple[Ints, Ints]:
    """Pairs of points with clear paper between them, which must not be crowded."""
    gaps = np.abs(figure.ways)
    is_across = np.abs((figure.ways / figure.headings).imag) > 0.7 * gaps
    faces = (is_across | figure.is_end) & ~is_closed
    is_clear = (gaps > 1.5 * SPACING) & (gaps < 3 * c.NEAR) & (figure.along > 2.5 * gaps)
    first, second = np.nonzero(np.triu(faces & faces.T & is_clear))
    return first, second


def _widened(figure: Figure, first: Ints, second: Ints, share: float) -> Points:
    """The ways between points, that `share` nearer a comfortable gap, which is wider in a curl."""
    ways = figure.ways[first, second]
    roomy = c.NEAR * np.where(figure.is_one_stroke[first, second], 1.75, 1)
    return ways * (roomy / np.abs(ways)) ** share
