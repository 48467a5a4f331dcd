"""A character as light, centred polylines, so that hundreds can be tried for each one shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from generation.bpl.invent.appearance import ASPECT, BENDING, SQUARENESS, appearance, outline
from generation.ink.arrays import Floats, Points
from generation.ink.drawing import CENTRE
from generation.ink.geometry import as_points, as_xy, respaced

SPACING = 2.0  # px
TOP = 0.35  # radii from the highest ink, within which a bar is on top
SMALLEST_RADIUS = 2.0  # px; keeps a dot from being enlarged without limit


def points_of(path: Floats) -> Points:
    """An (n, 2) path as evenly spaced complex numbers, two at least."""
    return as_points(respaced(path, SPACING))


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

    @cached_property
    def gist(self) -> Floats:
        """Its squareness; shares of straight line, curls and corners; bar on top; and aspect."""
        bends, x, y = self.appearance[BENDING] ** 2, self.points.real, self.points.imag
        covered = len(set((x[y < y.min() + TOP * self.radius] // (2 * SPACING)).tolist()))
        bar = 2 * SPACING * covered / (np.ptp(x) + self.radius / 2)
        shares = bends[:2].sum(), bends[3:5].sum(), bends[5:].sum()
        return np.array([self.appearance[SQUARENESS], *shares, bar, self.appearance[ASPECT]])


def mean_appearance(sketches: Sequence[Sketch]) -> Floats:
    """The style of some characters, as the critic measures it."""
    return np.mean([sketch.appearance for sketch in sketches], axis=0)
