"""Timed pen strokes in the 105×105 frame, whoever made them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats
from generation.ink.errors import InputError
from generation.ink.geometry import arc_lengths, path_length, resample

FRAME = 105  # px, the side of an Omniglot image; pixel (row, column) is centred on (y, x)
CENTRE = (FRAME - 1) / 2
FITTED_SPAN = 72  # px, the median span of the 2015 new-concept images
MAX_STROKES = 200  # Omniglot's busiest drawing has 29
MAX_POINTS = 50_000  # more than three minutes of a 240 Hz pen
MAX_MAGNITUDE = 1e15  # admits clock times in ms, and keeps every square finite
PEN_SPEED = 0.05  # px/ms, for strokes that come without times
LIFT_MS = 300.0
# Omniglot's own strokes leave the frame, by up to 14 px and for up to a tenth of their length.
OVERHANG, MOST_OUTSIDE = FRAME / 3, 0.15
EDGE = CENTRE + 3  # px from the centre; a pen beyond this leaves no ink in the frame
# Coordinates that all lie below this are in other units: fractions of a canvas, centimetres, the
# pixels of a thumbnail, or offsets that a model was given divided by their deviation.
CORNER = FRAME / 3


@dataclass(frozen=True, eq=False)
class Drawing:
    """Strokes in the order made, each an (n, 3) array of x, y (down) in px and t in ms.

    Construction checks and copies the strokes. Time starts at zero and never runs backwards.
    """

    strokes: tuple[Floats, ...]

    def __post_init__(self) -> None:
        strokes = [np.asarray(stroke, dtype=np.float64) for stroke in self.strokes]
        _check(strokes)
        points = np.concatenate(strokes)
        if not (np.abs(points) <= MAX_MAGNITUDE).all():
            raise InputError("The drawing has a value that is NaN, infinite or far too large.")
        points[:, 2] = _forward(points[:, 2])
        ends = np.cumsum([len(stroke) for stroke in strokes])
        object.__setattr__(self, "strokes", tuple(np.split(points, ends[:-1])))

    @classmethod
    def from_paths(cls, paths: Iterable[ArrayLike]) -> Self:
        """Time (n, 2) paths of x and y at an even speed."""
        strokes, clock = [], 0.0
        for path in paths:
            points = np.asarray(path, dtype=np.float64)
            times = clock + arc_lengths(points) / PEN_SPEED
            strokes.append(np.column_stack([points, times]))
            clock = times[-1] + LIFT_MS
        return cls(tuple(strokes))

    @classmethod
    def from_arrays(cls, strokes: Iterable[Floats]) -> Self:
        """From (n, 3) points, or (n, 2) if any stroke lacks times. Empty strokes are left out."""
        arrays = [stroke for stroke in strokes if len(stroke)]
        if all(array.shape[1] == 3 for array in arrays) and not _is_pressure(arrays):
            return cls(tuple(arrays))
        with np.errstate(all="ignore"):  # construction refuses what overflows here
            return cls.from_paths(array[:, :2] for array in arrays)

    @property
    def paths(self) -> list[Floats]:
        """Each stroke's (n, 2) x and y."""
        return [stroke[:, :2] for stroke in self.strokes]

    @property
    def points(self) -> Floats:
        """Every (x, y, t), in order."""
        return np.concatenate(self.strokes)

    @property
    def duration(self) -> float:
        """Milliseconds from the first point to the last."""
        return float(self.strokes[-1][-1, 2])

    @property
    def is_timed(self) -> bool:
        """False where the times were made up, at an even speed, or there are none."""
        even = self.from_paths(self.paths)
        return self.duration > 0 and not np.allclose(even.points, self.points)

    def moved(self, scale: float = 1.0, shift: ArrayLike = (0.0, 0.0)) -> Self:
        """The drawing with each point p at scale × p + shift, and the same times."""
        factor, offset = np.array([scale, scale, 1.0]), np.append(shift, 0.0)
        return type(self)(tuple(stroke * factor + offset for stroke in self.strokes))

    def fitted(self, span: float = FITTED_SPAN) -> Self:
        """The drawing centred in the frame, its longer side `span` px long."""
        xy = self.points[:, :2]
        low, high = xy.min(axis=0), xy.max(axis=0)
        extent = float((high - low).max())
        scale = span / extent if extent > 1e-9 else 1.0
        return self.moved(scale, CENTRE - scale * (low + high) / 2)

    def in_frame(self) -> Self:
        """The drawing as it is if it was made in the frame, and otherwise fitted into it."""
        xy = self.points[:, :2]
        if xy.min() < -OVERHANG or not CORNER < xy.max() <= FRAME + OVERHANG:
            return self.fitted()
        if np.abs(xy - CENTRE).max() <= EDGE:
            return self
        even = [resample(path, int(path_length(path)) + 1) for path in self.paths]
        outside = np.abs(np.concatenate(even) - CENTRE).max(axis=1) > EDGE
        return self.fitted() if outside.mean() > MOST_OUTSIDE else self

    def _repr_svg_(self) -> str:
        """For a notebook. The module that draws is built on this one, so it is found by name."""
        return resolve_name("generation.ink.preview:sheet")([self])


def _check(strokes: list[Floats]) -> None:
    if not strokes:
        raise InputError("The drawing is empty: it has no strokes.")
    if len(strokes) > MAX_STROKES:
        raise InputError(f"The drawing has {len(strokes):,} strokes; the limit is {MAX_STROKES}.")
    for number, stroke in enumerate(strokes, 1):
        if stroke.ndim != 2 or stroke.shape[1] != 3 or not len(stroke):
            raise InputError(f"Stroke {number} must be one or more points of x, y and t.")
    if (count := sum(map(len, strokes))) > MAX_POINTS:
        raise InputError(f"The drawing has {count:,} points; the limit is {MAX_POINTS:,}.")


def _is_pressure(strokes: list[Floats]) -> bool:
    """Whether the third column stays between 0 and 1, and does not rise as a clock would."""
    values = np.concatenate([stroke[:, 2] for stroke in strokes] or [np.array([np.nan])])
    is_rising = values[-1] > values[0] and (np.diff(values) >= 0).all()
    return bool(values.min() >= 0 and 0 < values.max() <= 1 and not is_rising)


def _forward(times: Floats) -> Floats:
    """Times from zero. A step back takes no time, so a clock that restarts loses nothing."""
    steps = np.diff(times, prepend=times[0])
    return times - times[0] if steps.min() >= 0 else np.cumsum(np.maximum(steps, 0.0))
