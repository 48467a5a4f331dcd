"""What the judge sees of one character: its pixels, and their skeleton."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from skimage.morphology import skeletonize

from generation.ink.arrays import Floats, Ints, Mask
from generation.ink.compiled import kernel
from generation.ink.drawing import FRAME, Drawing
from generation.ink.framing import resized
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.raster import PEN_WIDTH, rasterize
from judging.machine.memory import remembered
from judging.machine.reinking import pen_width, reinked

EIGHT_CONNECTED = np.ones((3, 3), bool)
BLUR = 1.6  # px of blur, which hides how a line's edge was rasterised
THIN = 4.0  # px; the blur would break a thinner line wherever it is uneven, so it is redrawn
MARGIN = 10  # px of paper kept around the ink
MOST_POINTS = 320
OUTLINE_POINTS = 64  # for comparing two shapes
FITTING_ROUNDS = 5


@dataclass(frozen=True, eq=False)
class Glyph:
    """A character cropped to its ink. A blank one is seen as a dot in the middle."""

    mask: Mask
    skeleton: Mask
    corner: NDArray[np.int64]  # x and y of the crop in the frame
    points: Floats  # (n, 2) x and y along the skeleton, in the frame

    @cached_property
    def centre(self) -> Floats:
        return self.points.mean(axis=0)

    @cached_property
    def radius(self) -> float:
        return _radius(self.points)

    @cached_property
    def outline(self) -> Floats:
        """A few points of the skeleton, centred and of unit radius."""
        return normalised(self.points)


@remembered
def look(ink: Ink) -> Glyph:
    """Strokes are drawn first, so that the judge has only what a screen would show."""
    picture = rasterize(ink) if isinstance(ink, Drawing) else ink
    if picture.pixels.shape != (FRAME, FRAME):
        picture = resized(Picture(picture.pixels), FRAME)
    if isinstance(ink, Picture) and pen_width(picture) < THIN:
        picture = resized(reinked(ink, 2 * FRAME, 2 * PEN_WIDTH), FRAME)
    pixels = picture.pixels.copy()
    if not picture.mask.any():
        pixels[FRAME // 2, FRAME // 2] = FULL_INK
    [(rows, columns)] = ndimage.find_objects((pixels > FULL_INK // 2).astype(np.uint8))
    crop = np.pad(pixels[rows, columns], MARGIN)
    blurred = ndimage.gaussian_filter(crop, BLUR, output=np.float32)
    mask = blurred >= min(FULL_INK / 2, blurred.max() / 2)
    skeleton = skeletonize(mask)
    corner = np.array([columns.start, rows.start]) - MARGIN
    points = np.argwhere(skeleton)[:, ::-1] + corner
    return Glyph(mask, skeleton, corner, subsampled(points.astype(np.float64, "C"), MOST_POINTS))


def normalised(points: Floats, most: int = OUTLINE_POINTS) -> Floats:
    """A few of the points, centred and of unit radius."""
    return (subsampled(points, most) - points.mean(axis=0)) / _radius(points)


def _radius(points: Floats) -> float:
    return max(float(np.sqrt(points.var(axis=0).sum())), 1.0)


def subsampled(points: Floats, most: int) -> Floats:
    """At most `most` of the points. The golden ratio spreads them without favouring any rows."""
    if len(points) <= most:
        return points
    return points[np.argsort(np.arange(len(points)) * 0.6180339887 % 1)[:most]]


def gaps(one: Floats, other: Floats) -> Floats:
    """From each point of either set to the nearest of the other."""
    return np.sqrt(nearest(one, other)[1])


@kernel
def nearest(one: Floats, other: Floats) -> tuple[Ints, Floats]:
    """For the points of both sets in turn, the nearest in the other, and its squared distance."""
    count = len(one)
    index, squared = np.zeros(count + len(other), np.int64), np.full(count + len(other), np.inf)
    for i in range(count):
        for j in range(len(other)):
            gap = (one[i, 0] - other[j, 0]) ** 2 + (one[i, 1] - other[j, 1]) ** 2
            if gap < squared[i]:
                index[i], squared[i] = j, gap
            if gap < squared[count + j]:
                index[count + j], squared[count + j] = i, gap
    return index, squared


def fitted(source: Floats, target: Floats, degree: int) -> Floats:
    """`source` under the polynomial warp (1 is affine) that lays it best over `target`."""
    x, y = (np.vander(axis, degree + 1, increasing=True) for axis in source.T)
    basis, moved = (
        np.hstack([x[:, [i]] * y[:, : degree + 1 - i] for i in range(degree + 1)]),
        source,
    )
    ridge = np.eye(basis.shape[1])  # keeps a line from collapsing
    for _ in range(FITTING_ROUNDS):
        counts, pulls = _pulls(source, target, nearest(moved, target)[0])
        moved = source + basis @ np.linalg.solve(basis.T * counts @ basis + ridge, basis.T @ pulls)
    return moved


@kernel
def _pulls(source: Floats, target: Floats, matches: Ints) -> tuple[Floats, Floats]:
    """How many matches each point of `source` is in, and the sum of the steps to them."""
    counts, pulls = np.zeros(len(source)), np.zeros((len(source), 2))
    for n in range(len(matches)):
        i, j = (n, matches[n]) if n < len(source) else (matches[n], n - len(source))
        counts[i] += 1
        pulls[i, 0] += target[j, 0] - source[i, 0]
        pulls[i, 1] += target[j, 1] - source[i, 1]
    return counts, pulls
