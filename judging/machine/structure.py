"""What a figure is made of, whatever its size, and how much of that a copy keeps.

Everything is read from the finished ink, so the order and number of strokes play no part.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.distance import cdist
from skimage.morphology import skeletonize

from generation.ink.arrays import Floats, Ints, Mask, Points
from generation.ink.compiled import kernel
from generation.ink.drawing import FRAME, Drawing
from generation.ink.framing import around
from generation.ink.geometry import respaced
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.smoothing import smoothed
from judging.machine.glyph import EIGHT_CONNECTED, fitted, normalised
from judging.machine.memory import remembered
from judging.machine.reinking import pen_width, reinked, squared

SIZE, SPAN = 256, 208  # px: the canvas, and the figure's longer side on it
PEN = 3.0  # px; 1.4% of the figure, so the eye of an e survives in a word of ten letters
SMALLEST_LOOP = 8  # px² of paper; less is a sliver where two lines cross or run together
CORNER_REACH, STRAIGHT_REACH = 8.0, 20.0  # px along the line, each way
CORNER = np.radians(50)
STRAIGHT = np.radians(7)  # a circle as large as the figure turns 11° over this reach
WIDEST_CROSSING = 1.3 * PEN  # a wider one is two lines together, or one that is only grazed
EDGE = 0.2  # of full ink; a line's pale edge places it to a fraction of a pixel
OUTLINE_STEP, OUTLINE_POINTS = 6, 200  # px, and the most; sparser points show as shared drift
TOLERANCE = 0.25
MOST_SAMPLES = 300  # points at which straightness is measured


@dataclass(frozen=True, eq=False)
class Structure:
    pieces: int  # that do not touch each other
    loops: int  # closed areas of paper
    corners: int  # sharp bends, apart from junctions
    straightness: float  # the share of the line that is straight
    outline: Floats  # a few points of the line, centred and of unit radius

    def keeps(self, target: "Structure", tolerance: float = TOLERANCE) -> bool:
        """Whether pieces and loops each differ from the target's by at most that share of them."""
        counts = (self.pieces, target.pieces), (self.loops, target.loops)
        return all(abs(own - wanted) <= tolerance * wanted for own, wanted in counts)


def keeps(copy: Ink, target: Ink, tolerance: float = TOLERANCE) -> bool:
    """Whether a copy has the target's separate pieces and closed loops, to within a quarter."""
    return measure(copy).keeps(measure(target), tolerance)


@remembered
def measure(ink: Ink) -> Structure:
    """The ink is enlarged to one size, and redrawn with a fine pen."""
    picture = reinked(enlarged := _enlarged(ink), SIZE, PEN)
    mask = picture.mask
    if not len(points := _centre_line(enlarged, mask)):
        return Structure(0, 0, 0, 0.0, np.zeros((1, 2)))
    close = mask[around(mask, 0)]
    areas = np.bincount(ndimage.label(~np.pad(close, 1))[0].ravel())
    paper = areas[2:]  # less the ink, and the outside
    turns = _turns(picture, points[:: 1 + len(points) // MOST_SAMPLES], STRAIGHT_REACH)
    return Structure(
        pieces=ndimage.label(close, EIGHT_CONNECTED)[1],
        loops=int((paper >= SMALLEST_LOOP).sum()),
        corners=_corners(picture, points, _corner_reach(enlarged)),
        straightness=float((turns < STRAIGHT).sum() / max(np.isfinite(turns).sum(), 1)),
        outline=normalised(_evenly_spaced(points), OUTLINE_POINTS),
    )


def shared_drift(copies: Sequence[Structure], target: Structure) -> float:
    """How much of the copies' bending away from the target is common to them all.

    It is the size of their mean displacement over that of a single one: 1 if all are bent alike,
    and about 1/√n for n copies that stray independently.
    """
    shifts = np.array([_shift(copy, target) for copy in copies])
    each = np.square(shifts).mean()
    return float(np.sqrt(np.square(shifts.mean(axis=0)).mean() / each)) if each else 0.0


@remembered
def _shift(copy: Structure, target: Structure) -> Floats:
    return fitted(target.outline, copy.outline, 3) - target.outline


def _enlarged(ink: Ink) -> Ink:
    """In a frame of which its longer side takes SPAN in SIZE."""
    if isinstance(ink, Drawing):
        return smoothed(ink.fitted(SPAN)).fitted(FRAME * SPAN / SIZE)
    if not ink.mask.any():
        return ink
    crop = ink.pixels[around(ink.mask, 0)]
    return squared(Picture(np.pad(crop, round(max(crop.shape) * (SIZE / SPAN - 1) / 2))), SIZE)


def _centre_line(enlarged: Ink, mask: Mask) -> Ints:
    """The row and column of each pixel along the line. Strokes need no thinning, which is slow."""
    if isinstance(enlarged, Picture):
        return np.column_stack(np.divmod(np.flatnonzero(skeletonize(mask)), SIZE))
    paths = [respaced((path + 0.5) * SIZE / FRAME - 0.5, 1.0) for path in enlarged.paths]
    x, y = np.concatenate(paths).round().astype(int).T
    return np.column_stack(np.divmod(np.unique(y * SIZE + x), SIZE))


def _evenly_spaced(points: Ints) -> Floats:
    """The mean x and y of the points in each square of a grid."""
    _, square = np.unique(points // OUTLINE_STEP @ (SIZE, 1), return_inverse=True)
    sums = np.column_stack([np.bincount(square, points[:, axis]) for axis in (1, 0)])
    return sums / np.bincount(square)[:, None]


def _corner_reach(enlarged: Ink) -> float:
    """A broad pen rounds an image's corners, over about its own width."""
    if isinstance(enlarged, Drawing):
        return CORNER_REACH
    return float(np.clip(pen_width(enlarged), CORNER_REACH, STRAIGHT_REACH))


def _corners(picture: Picture, points: Ints, reach: float) -> int:
    """Places where the line turns sharply, and about as much over a short reach as a long one.

    An arc turns twice as much over twice the reach.
    """
    points = points[(near := _turns(picture, points, reach)) > CORNER]
    sharp = ~(_turns(picture, points, 2 * reach) > 1.6 * near[near > CORNER])
    close = cdist(points[sharp], points[sharp]) < reach
    return int((~np.tril(close, -1).any(axis=1)).sum())  # the first point of each cluster


def _turns(picture: Picture, points: Ints, reach: float) -> Floats:
    """Radians that the line turns at each point, from where it crosses a circle of radius `reach`.

    NaN where it does not cross exactly twice: near an end, a junction or another line.
    """
    ring = np.exp(2j * np.pi * np.linspace(0, 1, round(2 * np.pi * reach), endpoint=False))
    return _turns_on_ring(picture.pixels, np.ascontiguousarray(points), np.round(reach * ring))


@kernel
def _turns_on_ring(pixels: NDArray[np.uint8], points: Ints, steps: Points) -> Floats:
    turns = np.full(len(points), np.nan)
    for n in range(len(points)):
        arms, one, other, total, was_inked = 0, 0j, 0j, 0.0, False
        for k in range(-1, len(steps)):  # the last step comes first too, to close the ring
            row = min(max(points[n, 0] + int(steps[k].imag), 0), SIZE - 1)
            column = min(max(points[n, 1] + int(steps[k].real), 0), SIZE - 1)
            is_inked = pixels[row, column] > EDGE * FULL_INK
            if k >= 0 and pixels[row, column]:
                darkness = pixels[row, column] / FULL_INK
                arms, total = arms + (is_inked and not was_inked), total + darkness
                one += darkness * steps[k] * (is_inked and arms % 2 == 0)
                other += darkness * steps[k] * (is_inked and arms % 2 == 1)
            was_inked = is_inked
        if arms == 2 and total < 2 * WIDEST_CROSSING:
            turns[n] = abs(np.angle(-other * np.conj(one)))
    return turns
