"""Builds a character again from a few plain parts, as someone does who only glances at it.

Each line and arc gets a new length and bend, and is as level, upright or round as it may have been
meant. Strokes have rows as a `Plan` has them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.assembly import assembled
from generation.bpl.hand.paths import SPACING
from generation.bpl.hand.posing import proportioned
from generation.bpl.hand.reading import in_parts
from generation.ink.arrays import Floats, Ints, Mask, Points
from generation.ink.geometry import (
    angle_between,
    as_points,
    as_xy,
    gaussian_smoothed,
    joined,
    parted,
    turning_angles,
)


@dataclass(frozen=True, eq=False)
class Glance:
    """How one person takes a figure in."""

    looseness: float
    tolerance: float
    arc_cost: float
    squaring: float  # radians within which a line is taken for level or upright
    rounding: float  # points across which a bend that is no corner is spread
    leanings: Floats  # unit noise on size and tilt, for each harmonic of a part's direction

    @classmethod
    def of(cls, looseness: float, rng: np.random.Generator) -> Self:
        coarse, angular = np.exp(c.READERS * rng.normal(size=2).clip(-2, 2))
        return cls(
            looseness,
            c.GLANCE * coarse * np.sqrt(looseness),
            c.ARC_COST * angular**2,
            rng.uniform(0, c.GLANCE_SQUARE),
            c.ROUNDING / angular,
            rng.normal(size=(2, 4)),
        )

    def plain(self, steps: Points, is_bent: bool, rng: np.random.Generator) -> Points:
        """One part's steps. Parallel parts change alike, and small ones grow."""
        waves = np.exp(np.array([2j, 4j]) * np.angle(steps.sum())).view(float)
        luck = (self.leanings @ waves + rng.normal(size=2)) / np.sqrt(3)
        size, tilt = self.looseness * np.array(c.PART_SPREADS) * luck.clip(-2, 2)
        size += c.EVENING * np.log(c.SMALL_PART / max(np.abs(steps).sum(), c.DOT))
        if is_bent:
            steps = _rebent(steps, np.clip(rng.normal(), -2, 2))
        miss = np.angle(steps.sum() ** 4) / 4
        return steps * np.exp(size + 1j * (tilt / 3 - miss if abs(miss) < self.squaring else tilt))


def sketched(
    strokes: Sequence[Floats], is_in_loop: Mask, looseness: float, rng: np.random.Generator
) -> list[Floats]:
    """The strokes as one such person means them. `is_in_loop` marks the target's tiny loops."""
    glance, (rows, bounds) = Glance.of(looseness, rng), joined(strokes)
    looped = parted(is_in_loop[rows[:, 2].round().astype(int)], bounds)
    parts = [[*_parts(*each, glance, rng)] for each in zip(strokes, looped, strict=True)]
    seen, made = as_points(rows), assembled(strokes, parts, rng.random() < c.CLOSERS)
    xy = parted(as_xy(proportioned(made, seen, c.PROPORTION)), bounds)
    xy = [_rounded(*each, glance.rounding) for each in zip(xy, strokes, looped, strict=True)]
    return [np.column_stack([new, old[:, 2], new]) for new, old in zip(xy, strokes, strict=True)]


def _parts(
    stroke: Floats, is_in_loop: Mask, glance: Glance, rng: np.random.Generator
) -> Iterator[Points]:
    """The steps of each. A tiny loop is one part, which keeps its shape."""
    loop_ends = np.flatnonzero(np.diff(is_in_loop)) + 1
    cuts = np.unique([0, *loop_ends, *_teeth(stroke[:, :2], is_in_loop), len(stroke) - 1])
    for first, last in pairwise(cuts):
        path = stroke[first : last + 1, :2]
        if is_in_loop[first]:
            yield np.diff(as_points(path)) * np.exp(c.PART_SPREADS[0] * (1 + rng.normal() / 2))
        else:
            for points, is_bent in in_parts(path, glance.tolerance, glance.arc_cost):
                yield glance.plain(np.diff(points), is_bent, rng)


def _teeth(xy: Floats, is_in_loop: Mask) -> Ints:
    """Corners that closely follow one another, left and right. Nobody takes those for a curve."""
    turns = turning_angles(xy, 2) * ~is_in_loop
    sizes = np.abs(turns)
    is_peak = (
        (sizes > 0.75 * c.CORNER) & (sizes > np.roll(sizes, 1)) & (sizes >= np.roll(sizes, -1))
    )
    corners = np.flatnonzero(is_peak)
    swings = np.abs(np.diff(turns[corners]))
    zigs = (SPACING * np.diff(corners) < 2 * c.NEAR) & (swings > 2 * c.CORNER)
    return np.union1d(corners[:-1][zigs], corners[1:][zigs])


def _rebent(steps: Points, luck: float) -> Points:
    """An arc with more or less of a bend, and nearer a circle's unless it is an S."""
    turns, along = angle_between(steps[:-1], steps[1:]), np.linspace(-1, 1, len(steps))
    headings = np.append(0, turns.cumsum())
    middle = headings.mean()
    headings -= middle
    if abs(turns.sum()) > 0.8 * np.abs(turns).sum():
        headings += 0.7 * (along * (headings @ along) / (along @ along) - headings)
    headings *= 1 + c.PART_SPREADS[0] * luck / max(1, np.ptp(headings) / (np.pi / 2))
    return np.abs(steps).mean() * np.exp(1j * (np.angle(steps[0]) + middle + headings))


def _rounded(xy: Floats, seen: Floats, is_in_loop: Mask, sigma: float) -> Floats:
    """Without the kinks between parts, wherever the target has no corner."""
    corners = np.flatnonzero((np.abs(turning_angles(seen[:, :2], 2)) > c.CORNER) | is_in_loop)
    clear = np.abs(np.arange(len(xy))[:, None] - corners).min(axis=1, initial=len(xy))
    once = gaussian_smoothed(xy, sigma)
    smooth = 2 * once - gaussian_smoothed(once, sigma)  # which keeps an arc's radius
    return xy + (clear / (2 * sigma + 1)).clip(max=1)[:, None] * (smooth - xy)
