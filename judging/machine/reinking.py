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
    line = stamped(_centre_line(resized(_square(ink), size)), nib)
    return Picture(ndimage.gaussian_filter(Picture.from_mask(line).pixels, ANTIALIAS))


def _square(picture: Picture) -> Picture:
    spare = max(picture.pixels.shape) - np.array(picture.pixels.shape)
    return Picture(np.pad(picture.pixels, np.column_stack([spare // 2, spare - spare // 2])))


def _centre_line(picture: Picture) -> Mask:
    if not (darkest := picture.pixels.max()):
        return picture.mask
    darkness = picture.pixels / np.float32(darkest)
    outline = np.hypot(*np.gradient(darkness)).sum()
    width = min(2 * darkness.sum() / max(outline, 1), len(darkness) / 10)
    return skeletonize(ndimage.gaussian_filter(darkness, BLUR * width) > 0.45)
