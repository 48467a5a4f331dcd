"""How ink is displayed: the pen, the smoothing and the shape of a cell, all from its detail."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from generation.ink.drawing import CENTRE, FRAME, Drawing
from generation.ink.extent import Extent
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink
from generation.ink.smoothing import smoothed

LINE_WIDTH = 3.6  # px in the frame, for a character of ordinary size
# A character's span in px, and its share of the ordinary pen; as in static/js/lib/detail.js.
SIZES, FINENESS = (15.0, 38.0, 46.0), (0.25, 0.6, 1.0)
MARGIN = 5  # px above and below a word
LOWEST_CELL, TALLEST_LINE_CELL, TALLEST_WIDE_CELL = 21, 31, 77  # px
MOST_COVERED = 0.18  # of the box around a line of writing or a dense drawing; more fills its loops
FINEST = 0.04
RETRACED = 0.5  # spans; a pen that moves less across its line is going over it, and makes no loops


@dataclass(frozen=True)
class Look:
    """By default, a square cell, and for each drawing the pen that suits it."""

    fineness: float | None = None  # scales the pen and the smoothing
    height: int = FRAME  # px of the frame that a cell shows, about its middle

    @classmethod
    def shared_by(cls, inks: Iterable[Ink | None]) -> Self:
        """One pen and one shape of cell for all of `inks`, whatever their order."""
        measured = [(ink, Extent.of(ink)) for ink in inks if ink is not None]
        if not measured:
            return cls()
        typical = Extent.median([extent for _, extent in measured])
        share = min(fineness(typical), *(_unblotted(*each) for each in measured))
        if len(measured) == 2:  # neither is typical, and each must be legible
            share = min(share, *(fineness(extent) for _, extent in measured))
        if not typical.is_word:
            return cls(share)
        height = max(
            2 * math.ceil(max(_reach(*each) for each in measured) + MARGIN) + 1, LOWEST_CELL
        )
        return cls(share, height if height <= TALLEST_WIDE_CELL else FRAME)

    @classmethod
    def of_sheet(cls, inks: Iterable[Ink | None]) -> Self:
        """One shape of cell, for drawings that may be of different things."""
        return replace(cls.shared_by(inks), fineness=None)

    @property
    def is_wide(self) -> bool:
        return self.height < FRAME

    @property
    def is_line(self) -> bool:
        """Whether a cell is so wide that it needs the whole width of a page."""
        return self.height <= TALLEST_LINE_CELL

    @property
    def top(self) -> int:
        """The first of the frame's rows that a cell shows."""
        return (FRAME - self.height) // 2

    def grid(self, count: int, columns: int | None = None) -> tuple[int, int]:
        """Rows and columns for `count` cells: as square as can be, unless `columns` is given."""
        side = math.sqrt(count * self.height / FRAME)
        columns = columns or max(1, round(side) if self.is_wide else math.ceil(side))
        return max(1, math.ceil(count / columns)), columns

    def by_row(self, inks: Sequence[Ink | None], columns: int) -> list[Self]:
        """With no pen of its own, each row gets one: a row is often a thing and its copies."""
        rows = (inks[first : first + columns] for first in range(0, len(inks), columns))
        return [replace(self, fineness=self.fineness or self.shared_by(r).fineness) for r in rows]

    def placed(self, drawing: Drawing) -> Drawing:
        """In a wide cell, midway between top and bottom."""
        if not self.is_wide:
            return drawing
        heights = drawing.points[:, 1]
        return drawing.moved(1.0, (0.0, CENTRE - (heights.min() + heights.max()) / 2))

    def inked(self, drawing: Drawing, smooth: bool = True) -> tuple[Drawing, float]:
        """The strokes to display, and the pen's width."""
        share = self.fineness or fineness(Extent.of(drawing))
        drawing = self.placed(drawing)
        return smoothed(drawing, share) if smooth else drawing, round(LINE_WIDTH * share, 2)


ORDINARY = Look(fineness=1.0)


def fineness(extent: Extent) -> float:
    """1 for an ordinary character, and less for ink whose detail its pen would blot out."""
    return 1.0 if extent.is_plain else float(np.interp(extent.character, SIZES, FINENESS))


def _unblotted(ink: Ink, extent: Extent) -> float:
    """The most fineness at which large ink with the finest detail stays legible."""
    is_fine = extent.character <= SIZES[0] and extent.span > FRAME / 2 and not extent.is_plain
    if not (is_fine and isinstance(ink, Drawing)):
        return 1.0
    travel = np.sum([np.abs(np.diff(path, axis=0)).sum(axis=0) for path in ink.paths], axis=0)
    if travel.min() < RETRACED * extent.span:
        return 1.0
    pen = MOST_COVERED * extent.width * extent.height / ink_length(ink.paths)
    return max(pen / LINE_WIDTH, FINEST)


def _reach(ink: Ink, extent: Extent) -> float:
    """How far the ink lies above or below the middle of its cell. A picture is not moved."""
    if isinstance(ink, Drawing):
        return extent.height / 2
    return max(CENTRE - extent.top, extent.top + extent.height - CENTRE)
