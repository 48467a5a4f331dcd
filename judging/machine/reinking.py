"""Redraws strokes and images with one pen, so that only the line's course is left to judge."""

import numpy as np
from numpy.typing import NDArray
from skimage.morphology import disk, skeletonize

from generation.ink.arrays import Mask, Singles
from generation.ink.compiled import kernel
from generation.ink.drawing import FRAME, Drawing
from generation.ink.framing import around, resized, stamped
from generation.ink.picture import Ink, Picture
from generation.ink.raster import rasterize

BLUR = 0.3  # of an image's line width; hides its pixel steps before it is thinned
ANTIALIAS = 0.6  # px
TRUNCATE = 4  # sigmas that a blur reaches, as in scipy


def reinked(ink: Ink, size: int, pen: float) -> Picture:
    """The ink's whole frame at `size` px a side, in a pen `pen` px wide."""
    if isinstance(ink, Drawing):
        return rasterize(ink, size, pen * FRAME / size)
    nib = disk(round((pen - 1) / 2), strict_radius=False)
    line = stamped(_centre_line(squared(ink, size)), nib)
    return Picture(blurred(Picture.from_mask(line).pixels, ANTIALIAS).astype(np.uint8))


def squared(picture: Picture, size: int) -> Picture:
    """In the middle of a square of `size` px a side."""
    if picture.pixels.shape == (size, size):
        return picture
    spare = max(picture.pixels.shape) - np.array(picture.pixels.shape)
    padded = np.pad(picture.pixels, np.column_stack([spare // 2, spare - spare // 2]))
    return resized(Picture(padded), size)


def pen_width(picture: Picture) -> float:
    """Twice the ink's area over its outline, in px, and at most a tenth of the picture."""
    pixels = picture.pixels.astype(np.uint8, "C")
    area, outline = _area_and_outline(pixels)
    return float(min(2 * area / max(outline, int(pixels.max()), 1), len(pixels) / 10))


@kernel
def _area_and_outline(pixels: NDArray[np.uint8]) -> tuple[float, float]:
    """The sums of darkness, and of the length of its gradient."""
    height, width = pixels.shape
    area = outline = 0.0
    for row in range(height):
        above, below = max(row - 1, 0), min(row + 1, height - 1)
        for column in range(width):
            left, right = max(column - 1, 0), min(column + 1, width - 1)
            down = np.int64(pixels[below, column]) - np.int64(pixels[above, column])
            across = np.int64(pixels[row, right]) - np.int64(pixels[row, left])
            area += pixels[row, column]
            if down or across:
                outline += np.sqrt((down / (below - above)) ** 2 + (across / (right - left)) ** 2)
    return area, outline


def blurred(pixels: NDArray, sigma: float) -> Singles:
    """As scipy's `gaussian_filter`, whose loops are not vectorised and take most of reinking."""
    reach = int(TRUNCATE * sigma + 0.5)
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma) ** 2)
    padded = np.pad(pixels, reach, "symmetric").astype(np.float32, "C")
    return _convolved(padded, (weights / weights.sum()).astype(np.float32))


@kernel
def _convolved(padded: Singles, weights: Singles) -> Singles:
    """Down the columns and then along the rows, wherever all the weights fit."""
    height, width = padded.shape[0] - len(weights) + 1, padded.shape[1] - len(weights) + 1
    result = np.zeros((height, width), np.float32)
    for row in range(height):
        line = np.zeros(padded.shape[1], np.float32)
        for k in range(len(weights)):
            _add(line, weights[k], padded[row + k])
        for k in range(len(weights)):
            _add(result[row], weights[k], line[k:])
    return result


@kernel
def _add(total: Singles, weight: float, values: Singles) -> None:
    for n in range(len(total)):
        total[n] += weight * values[n]


def _centre_line(picture: Picture) -> Mask:
    if not (darkest := picture.pixels.max()):
        return picture.mask
    blur = BLUR * pen_width(picture)
    # Blank paper stays blank, so only the ink's box is worked on.
    box, line = around(picture.pixels > 0, int(2 * blur) + 2), np.zeros(picture.pixels.shape, bool)
    line[box] = skeletonize(blurred(picture.pixels[box], blur) > 0.45 * darkest)
    return line
