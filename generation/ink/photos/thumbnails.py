"""Small images on blank paper, as in data sets, which are taken pixel for pixel."""

import numpy as np
from PIL import Image
from scipy import ndimage

from generation.ink.arrays import Mask
from generation.ink.photos.filters import grown
from generation.ink.photos.marks import TOUCHING
from generation.ink.picture import FULL_INK, Picture

LARGEST = 128  # px a side; there is no room in these for a desk or a toolbar
FLAT = 3  # levels; paper that varies less than this was made by a program, not a camera
FAINTEST = 25  # levels
BARE_RIM = 0.7  # of the outermost pixels
DUSTY = 6  # marks under half a line's width across; fewer than this may be meant


def plain(image: Image.Image) -> tuple[Picture, bool] | None:
    """The ink and whether it is light, or None if this is not one pen on blank paper."""
    if max(image.size) > LARGEST:
        return None
    levels = np.stack([np.asarray(band) for band in image.split()]).astype(np.int16)
    rim = np.concatenate([levels[:, 0], levels[:, -1], levels[..., 0], levels[..., -1]], axis=1)
    paper = np.sort(rim)[:, rim.shape[1] // 2, None]
    contrast = np.abs(levels - paper[..., None]).max(axis=0)
    if np.mean(np.abs(rim - paper).max(axis=0) < FLAT) < BARE_RIM or np.mean(contrast < FLAT) < 0.5:
        return None
    scale = FULL_INK / contrast.max() if contrast.max() > FAINTEST else 0
    picture = Picture(np.round(contrast * scale).astype(np.uint8))
    if np.any((picture.pixels > FULL_INK // 5) & ~grown(picture.mask, 2)):  # a paler stroke
        return None
    return _dusted(picture), bool(levels.mean() > paper.mean())


def _dusted(picture: Picture) -> Picture:
    """Without a scan's dust, each speck of which would be drawn as a dot."""
    labels, count = ndimage.label(picture.mask, TOUCHING)
    if count < DUSTY:
        return picture
    areas = np.bincount(labels[picture.mask])
    largest: Mask = labels == areas.argmax()
    line = 2 * areas.max() / (largest & ~ndimage.binary_erosion(largest)).sum()
    is_dust = (areas > 0) & (areas < (line / 2) ** 2)
    return Picture(picture.pixels * ~is_dust[labels]) if is_dust.sum() >= DUSTY else picture
