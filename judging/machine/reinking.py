"""Redraws strokes and images with one pen, so that only the line's course is left to judge."""

import numpy as np
from scipy import ndimage
from skimage.morphology import disk, skeletonize

from generation.ink.arrays import Mask
from generation.ink.drawing import FRAME, Drawing
from generation.ink.framing import resized, stamped
from generation.ink.picture import Ink, Picture
from generation.ink.raster import rasterize

BLUR = 0.3  # of an image's line width; hides its pixel steps before it is thinned
ANTIALIAS = 0.6  # px


def reinked(ink: Ink, size: int, pen: float) -> Picture:
    """The ink's whole frame at `size` px a side, in a pen `pen` px wide."""
    if isinstance(ink, Drawing):
        return rasterize(ink, size, pen * FRAME / size)
    nib = disk(round((pen - 1) / 2), strict_radius=False)
    line = stamped(_centre_line(squared(ink, size)), nib)
    return Picture(ndimage.gaussian_filter(Picture.from_mask(line).pixels, ANTIALIAS))


def squared(picture: Picture, size: int) -> Picture:
    """In the middle of a square of `size` px a side."""
    spare = max(picture.pixels.shape) - np.array(picture.pixels.shape)
    padded = np.pad(picture.pixels, np.column_stack([spare // 2, spare - spare // 2]))
    return resized(Picture(padded), size)


def pen_width(picture: Picture) -> float:
    """Twice the ink's area over its outline, in px, and at most a tenth of the picture."""
    darkness = picture.pixels / np.float32(max(picture.pixels.max(), 1))
    rows, columns = np.gradient(darkness)
    outline = np.sqrt(rows * rows + columns * columns).sum()
    return float(min(2 * darkness.sum() / max(outline, 1), len(darkness) / 10))


def _centre_line(picture: Picture) -> Mask:
    if not (darkest := picture.pixels.max()):
        return picture.mask
    blur = BLUR * pen_width(picture)
    # Blank paper stays blank, so only the ink's box is worked on.
    [tight] = ndimage.find_objects((picture.pixels > 0).view(np.uint8))
    margin, line = int(2 * blur) + 2, np.zeros(picture.pixels.shape, bool)
    box = tuple(slice(max(each.start - margin, 0), each.stop + margin) for each in tight)
    darkness = picture.pixels[box] / np.float32(darkest)
    line[box] = skeletonize(ndimage.gaussian_filter(darkness, blur) > 0.45)
    return line
