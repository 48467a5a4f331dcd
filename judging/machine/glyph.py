"""What the judge sees of one character: its pixels, and their skeleton."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial.distance import cdist
from skimage.morphology import skeletonize

from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import FRAME, Drawing
from generation.ink.framing import resized
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.raster import rasterize

EIGHT_CONNECTED = np.ones((3, 3), bool)
BLUR = 1.6  # px of blur, which hides how a line's edge was rasterised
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

    @property
    def centre(self) -> Floats:
        return self.points.mean(axis=0)

    @property
    def radius(self) -> float:
        return _radius(self.points)

    @property
    def outline(self) -> Floats:
        """A few points of the skeleton, centred and of unit radius."""
        return normalised(self.points)


def look(ink: Ink) -> Glyph:
    """Strokes are drawn first, so that the judge has only what a screen would show."""
    picture = rasterize(ink) if isinstance(ink, Drawing) else ink
    if picture.pixels.shape != (FRAME, FRAME):
        picture = resized(Picture(picture.pixels), FRAME)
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
    return Glyph(mask, skeleton, corner, subsampled(points.astype(np.float64), MOST_POINTS))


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
    distances = cdist(one, other)
    return np.concatenate([distances.min(axis=1), distances.min(axis=0)])


def fitted(source: Floats, target: Floats, degree: int) -> Floats:
    """`source` under the polynomial warp (1 is affine) that lays it best over `target`."""
    x, y = source.T
    terms = [x**i * y**j for i in range(degree + 1) for j in range(degree + 1 - i)]
    basis, moved = np.column_stack(terms), source
    for _ in range(FITTING_ROUNDS):
        distances = cdist(moved, target)
        pulled = distances.argmin(axis=0)
        design = np.concatenate([basis, basis[pulled]])
        wanted = np.concatenate(
            [target[distances.argmin(axis=1)] - source, target - source[pulled]]
        )
        normal = design.T @ design + np.eye(len(terms))  # the ridge keeps a line from collapsing
        moved = source + basis @ np.linalg.solve(normal, design.T @ wanted)
    return moved
