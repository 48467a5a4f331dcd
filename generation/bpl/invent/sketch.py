"""A character as light, centred polylines, so that hundreds can be tried for each one shown."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from generation.bpl.invent.appearance import TOUCHING, appearance, outline
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.drawing import CENTRE
from generation.ink.geometry import as_points, as_xy, respaced

SPACING = 2.0  # px
LETTER_RADIUS = 22.0  # px, at which examples are read
DETAIL = 2.5  # px; a smaller bend is not noticed
SHORT = 4  # points: the reach of a heading, and the length of a dot
SMALL_LOOP = 36  # points, at most
SMALLEST_LOOP = 12.0  # px², which the pen fills in
SMALLEST_RADIUS = 2.0  # px; keeps a dot from being enlarged without limit


def points_of(path: Floats) -> Points:
    """An (n, 2) path as evenly spaced complex numbers, two at least."""
    return as_points(respaced(path, SPACING))


def scaled(points: Points | complex, factors: Points | complex) -> Points:
    """With x times the real part of `factors`, and y times the imaginary part."""
    each, by = np.asarray(points), np.asarray(factors)
    return each.real * by.real + 1j * each.imag * by.imag


def clearance(points: Points, ink: Points) -> Floats:
    """The distance from each of `points`, in any shape, to the ink."""
    return np.abs(points[..., None] - ink).min(axis=-1)


def nearest(ink: Points, point: complex) -> complex:
    """The point of the ink that is nearest to `point`."""
    return ink[np.abs(ink - point).argmin()]


def bends(stroke: Points, detail: float = DETAIL) -> Ints:
    """The indices of a stroke's ends, and of the corners of a polygon that follows it."""
    from skimage.measure import approximate_polygon  # brings scipy.signal, which takes 0.5 s

    corners = as_points(approximate_polygon(as_xy(stroke), detail))[1:-1]
    return np.unique([0, *np.abs(stroke[:, None] - corners).argmin(axis=0), len(stroke) - 1])


def small_loops(stroke: Points) -> tuple[Ints, Ints]:
    """The indices at which a stroke leaves a place and soon comes round to it again."""
    starts, ends = np.nonzero(np.abs(stroke[:, None] - stroke) < TOUCHING)
    # The shoelace formula: a line that is only gone over again encloses nothing.
    swept = np.append(0, (stroke[:-1].conj() * stroke[1:]).imag.cumsum())
    areas = np.abs(swept[ends] - swept[starts] + (stroke[ends].conj() * stroke[starts]).imag) / 2
    is_loop = (starts < ends) & (ends - starts <= SMALL_LOOP) & (areas > SMALLEST_LOOP)
    return starts[is_loop], ends[is_loop]


@dataclass(frozen=True, eq=False)
class Sketch:
    """Strokes about the origin, which is their centroid."""

    strokes: tuple[Points, ...]

    @classmethod
    def centred(cls, strokes: Sequence[Points], radius: float | None = None) -> Self:
        """The strokes moved to the origin and, if a `radius` is given, scaled to it."""
        points = np.concatenate(strokes)
        centre = points.mean()
        scale = radius / max(points.std(), SMALLEST_RADIUS) if radius else 1.0
        return cls(tuple((stroke - centre) * scale for stroke in strokes))

    @classmethod
    def of(cls, paths: Sequence[Floats]) -> Self:
        """From each stroke's (n, 2) points."""
        return cls.centred([points_of(path) for path in paths])

    @classmethod
    def even(cls, strokes: Sequence[Points], radius: float) -> Self:
        """From strokes of any size and spacing."""
        rough = cls.centred(strokes, radius).strokes
        return cls.centred([points_of(as_xy(stroke)) for stroke in rough], radius)

    @property
    def paths(self) -> list[Floats]:
        """Each stroke's (n, 2) points, in the middle of the frame."""
        return [as_xy(stroke) + CENTRE for stroke in self.strokes]

    @cached_property
    def points(self) -> Points:
        return np.concatenate(self.strokes)

    @cached_property
    def radius(self) -> float:
        """The ink's root-mean-square distance from its centroid."""
        return max(
            math.sqrt(np.vdot(self.points, self.points).real / len(self.points)), SMALLEST_RADIUS
        )

    @cached_property
    def outline(self) -> Floats:
        """A few points at unit radius, for comparing shapes."""
        return outline(self.points, self.radius)

    @cached_property
    def appearance(self) -> Floats:
        """The critic's measures of it."""
        sizes = np.array([len(stroke) for stroke in self.strokes])
        return appearance(self.points, sizes, self.outline, self.radius)


def outlines_of(sketches: Iterable[Sketch]) -> Floats:
    return np.array([sketch.outline for sketch in sketches])


def appearances_of(sketches: Iterable[Sketch]) -> Floats:
    return np.array([sketch.appearance for sketch in sketches])


def mean_appearance(sketches: Sequence[Sketch]) -> Floats:
    """The style of some characters, as the critic measures it."""
    return appearances_of(sketches).mean(axis=0)
