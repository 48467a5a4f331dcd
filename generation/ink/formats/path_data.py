"""SVG path data as lines of points. fontTools parses it, several times faster than svgelements."""

import re

import numpy as np
from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path

from generation.ink.arrays import Floats
from generation.ink.drawing import MAX_POINTS
from generation.ink.errors import InputError

Point = tuple[float, float]

STRAY = re.compile(r"[^-+.,\s\dEeMmZzLlHhVvCcSsQqTtAa]")
# fontTools reads 07 as 0 and 7. In an arc's arguments, which this passes over, that may be right.
PADDING = re.compile(r"([Aa][-+.,\s\dEe]*)|(?<![\d.])0+(?=\d)")


class Cubics(BasePen):
    """Each subpath as rows of four control points. A straight piece doubles its ends."""

    def __init__(self) -> None:
        super().__init__()
        self.subpaths: list[list[tuple[float, ...]]] = []

    def _moveTo(self, point: Point) -> None:
        self.subpaths.append([])

    def _lineTo(self, point: Point) -> None:
        self._curveToOne(self._getCurrentPoint(), point, point)

    def _curveToOne(self, first: Point, second: Point, end: Point) -> None:
        self.subpaths[-1].append((*self._getCurrentPoint(), *first, *second, *end))

    def _closePath(self) -> None:
        if not self.subpaths[-1]:  # "M5 5Z" is a dot
            self._lineTo(self._getCurrentPoint())


def cubics(data: str) -> list[Floats]:
    """Each subpath's (n, 4, 2) Bézier curves. A move that leads nowhere draws nothing."""
    if stray := STRAY.search(data):
        raise ValueError(f"unexpected {stray[0]!r}")
    parse_path(PADDING.sub(r"\1", " ".join(data.split())), pen := Cubics())
    return [np.array(rows).reshape(-1, 4, 2) for rows in pen.subpaths if rows]


def flattened(curves: Floats, step: float) -> Floats:
    """(n, 2) points, at most about `step` apart on curves. A straight piece keeps only its ends."""
    sides = np.linalg.norm(np.diff(curves, axis=1), axis=2)
    is_straight = (sides[:, 0] == 0) & (sides[:, 2] == 0)
    counts = np.where(is_straight, 1, np.ceil(sides.sum(axis=1) / step).clip(1))
    if not counts.sum() <= MAX_POINTS:
        raise InputError(f"A path has a value that is too large, or over {MAX_POINTS:,} points.")
    owners = np.repeat(np.arange(len(curves)), counts.astype(int))
    t = (np.arange(1, len(owners) + 1) - (counts.cumsum() - counts)[owners]) / counts[owners]
    basis = np.column_stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
    return np.vstack([curves[0, 0], np.einsum("nk,nkd->nd", basis, curves[owners])])
