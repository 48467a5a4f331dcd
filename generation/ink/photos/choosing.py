"""Which of the marks on the paper are the drawing, and what is doubtful about that choice."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from generation.ink.arrays import Floats, Mask
from generation.ink.photos.marks import FRAME_RIM, Marks
from generation.ink.photos.stationery import off_the_grid, punched

# How far from the rest a mark may lie, as a share of the drawing's span.
ANYWHERE, FAR, NEAR, BESIDE, WITHIN = 1e4, 1.0, 0.55, 0.2, 0.03
FINEST, BROADEST_LINE, BROADEST_DOT = 0.25, 3.0, 4.0  # in widths of the main line
BLOT = 3.0  # the same; a dot as wide as this may be a hole or a stain
REMNANT = 0.3  # of the main line's contrast; a paler mark on a rule is what is left of the rule
MARGIN = 0.16  # of the image's side, in which a screen has its bars and a page its heading
SMALL_PRINT = 0.04  # of the image's side
LARGE = 0.08  # the same; no caption has such letters
ONE_PEN = 2.0  # the greatest ratio of two widths, on a blank canvas
MOST_MARKS = 40
LETTERING = 3  # small marks side by side
SPECKLED = 6  # this many dots away from the drawing belong to the paper
NOTABLE = 0.15  # of the drawing's length; a line this long is not left out in silence


@dataclass(frozen=True)
class Choice:
    kept: Mask
    disputed: Mask  # marks that were left out, but that could be part of the drawing
    is_scattered: bool


@dataclass(frozen=True)
class Candidates:
    """The marks, where each lies, and how each compares with the one most like a drawn line."""

    marks: Marks
    main: int
    on_paper: Mask
    at_edge: Mask  # of the image, of the paper or of a shadow, or beyond it
    on_rule: Mask
    rule: float  # the contrast of the paper's rules
    colours: Floats  # what each takes from the paper's red, green and blue
    is_clean: bool

    def choose(self) -> Choice:
        """The main mark, and those near it that the same hand could have made."""
        marks, reach = self.marks, self._reach()
        first = np.arange(len(marks)) == self.main
        lines = self._gathered(first, reach * ~self.is_dot)
        is_mark = ~self.is_dot | self._stands_out(lines)
        holes = is_mark & self._holes(lines)
        kept = self._gathered(lines, reach * (is_mark & ~holes))
        is_odd = _is_marginal(marks, self.main) | (marks.span > BLOT * marks.width[self.main])
        close = np.where(is_odd & self.is_dot, BESIDE, NEAR)
        is_scattered = bool((self._gathered(first, close * kept) != kept).any())
        dots = holes | off_the_grid(marks, self.on_paper & self.is_dot)
        disputed = (is_mark & self._disputed(kept)) | (dots & (marks.gaps(kept) < BESIDE))
        return Choice(kept, ~kept & disputed, is_scattered)

    @cached_property
    def is_dot(self) -> Mask:
        """Round, or hardly longer than the pen is wide."""
        return self.marks.is_dot | (self.marks.span < 2.5 * self.marks.width[self.main])

    @cached_property
    def is_alone(self) -> Mask:
        """Farther from the next mark than printed letters are."""
        nearest = KDTree(self.marks.middles).query(self.marks.middles, 2)[0][:, 1]
        return ~self.at_edge & (nearest > SMALL_PRINT * max(self.marks.labels.shape))

    @cached_property
    def tone(self) -> Floats:
        return self.marks.strength / self.marks.strength[self.main]

    @cached_property
    def pen(self) -> Floats:
        return self.marks.width / self.marks.width[self.main]

    @cached_property
    def eligible(self) -> Mask:
        """On the drawing's paper, and not a frame, a caption or what is left of a rule."""
        marks = self.marks
        as_a_rule = (marks.strength < 1.3 * self.rule) & (marks.length < 1.1 * marks.span)
        is_remnant = self.on_rule & (self.tone < REMNANT) | as_a_rule & ~self.is_dot & (
            self.tone < 0.7
        )
        is_drawn = self._touches() | self._strokes_beside()
        is_furniture = (marks.rim >= FRAME_RIM) | (_lettering(marks, self.main) & ~is_drawn)
        return self.on_paper & ~is_remnant & ~is_furniture

    @cached_property
    def fits(self) -> Mask:
        broadest = np.where(self.is_dot, BROADEST_DOT, BROADEST_LINE)
        return self.eligible & (self.pen > FINEST) & (self.pen < broadest)

    @cached_property
    def encloses(self) -> Mask:
        """So far outside the main mark, and so large, as to be a sheet's or a window's edge."""
        marks, main = self.marks, self.main
        outer = (marks.span > 1.3 * marks.span[main]) & (marks.central < 0.6 * marks.central[main])
        if self.is_clean:
            outer[outer] = [marks.is_box(index) for index in np.flatnonzero(outer).tolist()]
        return outer

    @cached_property
    def suspect(self) -> Mask:
        """Lying where there are often marks that nobody drew."""
        return self.at_edge | _is_marginal(self.marks, self.main) | self.encloses

    @cached_property
    def same_ink(self) -> Mask:
        """The main line's colour, perhaps faded. A camera sees little of a dot's colour."""
        hues = self.colours / np.maximum(self.colours.max(axis=1, keepdims=True), 1e-6)
        is_speck = self.marks.area < 1.5 * self.marks.width[self.main] ** 2
        leeway = np.select([is_speck, self.is_dot], [0.7, 0.35], 0.25)
        return (np.abs(hues - hues[self.main]).max(axis=1) < leeway) & (self.tone < 1.7)

    @cached_property
    def same_width(self) -> Mask:
        return np.abs(np.log(self.pen)) < 0.4

    @cached_property
    def same_pen(self) -> Mask:
        as_dot = self.is_dot & (self.tone > 0.45)
        return self.same_ink & (as_dot | (self.same_width & (self.tone > 0.65)))

    def _reach(self) -> Floats:
        """The less a mark is like the main one, the closer it must lie."""
        marks, clear = self.marks, ~self.suspect
        is_large = ~self.is_dot & (marks.span > marks.span[self.main] / 3)
        is_slight = marks.area < 2 * marks.width[self.main] ** 2
        as_furniture = self.encloses | self.at_edge & self.is_clean
        reach = np.select(
            [
                (self.same_pen & (self.at_edge <= self.at_edge[self.main]) | clear) & self.is_clean,
                self.same_pen & ~self.at_edge,
                self.same_pen & (~as_furniture | (self.tone > 0.85)),
                clear & self.same_width & is_large,
                clear & self.same_ink & (self.is_dot | ~is_slight),
                self.same_ink & ~is_slight & ~self.encloses,
            ],
            [FAR, FAR, BESIDE, NEAR, BESIDE, 0 if self.is_clean else WITHIN],
        )
        reach = np.minimum(reach, np.where(is_large, FAR, NEAR))
        return np.where(self._on_a_blank_canvas(), ANYWHERE, self.fits * reach)

    def _on_a_blank_canvas(self) -> Mask:
        """With no bars, frames or rules in view, all of the pen's marks but small print."""
        marks, side = self.marks, max(self.marks.labels.shape)
        as_a_rule = (marks.span > 0.8 * side) & (marks.length < 1.1 * marks.span)
        is_plain = self.eligible & ~(self.at_edge | self.encloses | as_a_rule)
        is_blank = self.is_clean and not self.rule and is_plain.all()
        is_drawn = self.is_alone | (marks.span > LARGE * side)
        one_pen = self.same_ink & (np.abs(np.log(self.pen)) < np.log(ONE_PEN))
        return is_blank & is_drawn & one_pen

    def _gathered(self, kept: Mask, reach: Floats) -> Mask:
        if self.is_dot[kept].all():  # dots say little of how large their character is
            reach = 8 * reach
        while (more := ~kept & (self.marks.gaps(kept) < reach)).any():
            kept = kept | more
        return kept

    def _touches(self) -> Mask:
        """Dots of the main line's pen that stand alone, as that of a printed i does not."""
        marks = self.marks
        across = marks.span / marks.width[self.main]
        return marks.is_dot & self.same_pen & self.is_alone & (across > 0.6) & (across < 2.5)

    def _strokes_beside(self) -> Mask:
        """Long lines of the same pen, level with the main one, as a phone's bars are not."""
        marks, (top, _, bottom, _) = self.marks, self.marks.boxes[self.main]
        is_level = (marks.boxes[:, 0] < bottom) & (marks.boxes[:, 2] > top)
        return is_level & self.same_pen & ~self.at_edge & (marks.span > marks.span[self.main] / 2)

    def _holes(self, lines: Mask) -> Mask:
        if self.is_clean or self.is_dot[self.main]:
            return np.zeros(len(self.marks), bool)
        return punched(self.marks, lines, self.marks.width[self.main])

    def _stands_out(self, lines: Mask) -> Mask:
        """Whether each dot is heavier than the specks or printed dots on the rest of the paper."""
        marks, tone = self.marks, self.tone
        weight = marks.area * tone / marks.width[self.main] ** 2  # about 1, for a touch of the pen
        specks = self.on_paper & self.is_dot & (marks.gaps(lines) > 0.15) & ~self.suspect
        if specks.sum() < SPECKLED or self.is_dot[self.main]:
            return (tone > 0.3) & (weight > 0.15)
        as_the_pen = (tone > 0.8) & (weight > 0.4) & (specks.sum() < 3 * SPECKLED)
        darker = (tone > 1.35 * np.quantile(tone[specks], 0.85)) & (weight > 0.25)
        least = max(0.4, 2.5 * np.quantile(weight[specks], 0.9))
        return (tone > 0.35) & (as_the_pen | darker | (weight > least))

    def _disputed(self, kept: Mask) -> Mask:
        """What lies among the drawing's strokes, or could be a drawing itself."""
        marks, gaps = self.marks, self.marks.gaps(kept)
        length, merit = marks.length[kept].sum(), marks.merit[kept].sum()
        notable = self.eligible & ~self.is_dot & (marks.length > NOTABLE * length)
        among = (gaps < WITHIN) & ~self.encloses
        rival = ((marks.merit > 0.3 * merit) | self.same_pen) & ~self.at_edge
        rival |= self.same_pen & (gaps < NEAR)
        dark = self.fits & (self.tone > 0.45) & (marks.area > marks.width[self.main] ** 2 / 2)
        others = self.fits & ~kept & ~self.is_dot & ~self.suspect
        central = (marks.central > 2 * marks.central[self.main]) & (marks.merit > 0.1 * merit)
        writing = (
            self.eligible
            & ~kept
            & ~self.is_dot
            & ~self.suspect
            & (gaps < BESIDE)
            & (self.tone > 0.7)
        )
        return (
            (notable & (among | rival))
            | (dark & among)
            | (self.same_pen & ~self.is_dot & ~self.at_edge & ~self.encloses & (gaps < BESIDE))
            | (writing & (writing.sum() >= LETTERING))
            | (others & (marks.length[others].sum() > length / 2))
            | (central & ~self.is_dot)
        )


def is_one_drawing(marks: Marks) -> bool:
    """Whether these marks, in one ink on a program's blank paper, would all be kept."""
    every, one_ink = np.ones(len(marks), bool), np.ones((len(marks), 3))
    if len(marks) > MOST_MARKS or is_sheet(marks, every, every):
        return False
    main = int(marks.merit.argmax())
    return bool(
        Candidates(marks, main, every, ~every, ~every, 0, one_ink, True).choose().kept.all()
    )


def is_sheet(marks: Marks, kept: Mask, on_paper: Mask) -> bool:
    """Whether the winding marks stand in three or more rows of three or more."""
    is_large = marks.span > marks.span[kept].max() / 2
    winding = on_paper & is_large & (marks.length > 1.5 * marks.span)
    if winding.sum() < 9 or marks.area[winding].sum() < 0.4 * marks.area.sum():
        return False
    boxes = marks.boxes[winding][np.argsort(marks.boxes[winding, 0])]
    gaps = np.flatnonzero(boxes[1:, 0] > np.maximum.accumulate(boxes[:-1, 2]))
    return sum(len(row) >= 3 for row in np.split(boxes, gaps + 1)) >= 3


def _margins(marks: Marks, main: int) -> list[Mask]:
    """For each side of the image, the marks that lie in its margin, clear of the main mark."""
    size = np.array(marks.labels.shape)
    start, stop = marks.boxes[:, :2], marks.boxes[:, 2:]
    before = (stop < MARGIN * size) & (stop < start[main])
    after = (start > (1 - MARGIN) * size) & (start > stop[main])
    return [*before.T, *after.T]


def _is_marginal(marks: Marks, main: int) -> Mask:
    return np.any(_margins(marks, main), axis=0)


def _lettering(marks: Marks, main: int) -> Mask:
    """If a margin has a row of small print, then the margins hold a clock, a title or buttons."""
    heights = marks.boxes[:, 2] - marks.boxes[:, 0]
    small = (
        heights < min(SMALL_PRINT * max(marks.labels.shape), marks.span[main] / 3)
    ) & ~marks.is_dot
    for margin in _margins(marks, main):
        rows = np.sort(marks.boxes[margin & small, 2])
        if np.any(rows[LETTERING - 1 :] - rows[: max(0, len(rows) - LETTERING + 1)] <= 3):
            return _is_marginal(marks, main)
    return np.zeros(len(marks), bool)
