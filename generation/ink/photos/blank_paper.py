"""One pen on blank paper, as in data sets and models' output, which is taken pixel for pixel."""

from functools import reduce

import numpy as np
from PIL import Image, ImageChops
from scipy import ndimage

from generation.ink.arrays import Mask
from generation.ink.framing import around
from generation.ink.photos.choosing import is_one_drawing
from generation.ink.photos.filters import grown, shrunk
from generation.ink.photos.marks import TOUCHING, Marks
from generation.ink.photos.paper import WIDEST_PEN
from generation.ink.photos.rules import FAMILY
from generation.ink.photos.tracing import FADED, FADED_ON_SCREEN
from generation.ink.picture import FULL_INK, Picture

THUMBNAIL = 128  # px a side; there is no room in these for a desk or a toolbar
FLAT = 3  # levels; paper that varies less than this was made by a program, not a camera
FAINTEST = 25  # levels
BARE_RIM = 0.7  # of a thumbnail's outermost pixels; a larger image's must all be bare
DUSTY = 6  # marks under half a line's width across; fewer than this may be meant


def plain(image: Image.Image) -> tuple[Picture, bool] | None:
    """The ink and whether it is light, or None if this is not one pen on blank paper."""
    is_small, levels = max(image.size) <= THUMBNAIL, np.asarray(image)
    rim = np.concatenate([levels[0], levels[-1], levels[:, 0], levels[:, -1]]).astype(np.int16)
    paper = np.sort(rim, axis=0)[len(rim) // 2]
    if np.mean(np.abs(rim - paper).max(axis=1) < FLAT) < (BARE_RIM if is_small else 1):
        return None
    apart = ImageChops.difference(image, Image.new("RGB", image.size, tuple(paper.tolist())))
    contrast = reduce(np.maximum, map(np.asarray, apart.split()))
    if np.count_nonzero(contrast < FLAT) < contrast.size / 2:
        return None
    scale = np.float32(FULL_INK / contrast.max() if contrast.max() > FAINTEST else 0)
    picture = Picture(np.round(contrast * scale).astype(np.uint8))
    near, faded = grown(picture.mask, 2), FADED if is_small else FADED_ON_SCREEN
    if np.any((picture.pixels > round(faded * FULL_INK)) & ~near):  # a paler stroke
        return None
    lighter = levels[picture.mask].sum(axis=1) > paper.sum()
    if (is_light := bool(lighter.any())) and not lighter.all():  # a dark pen and a light one
        return None
    if is_light and _is_gap(picture.mask):
        return None
    if is_small:
        return _dusted(picture), is_light
    return (Picture(picture.pixels * near), is_light) if _is_bare_drawing(picture.mask) else None


def _is_gap(mask: Mask) -> bool:
    """One band from side to side, as between the bars of an "=" that has no margin."""
    return any(mask.all(axis).sum() > 0.7 * mask.any(axis).sum() for axis in (0, 1))


def _is_bare_drawing(mask: Mask) -> bool:
    """Not a panel, ruled paper or a sheet of characters, and with nothing beside it."""
    if not mask.any():
        return False
    ink = mask[around(mask, 1)]
    if ink.mean() > 0.5 or shrunk(ink, round(WIDEST_PEN * max(mask.shape) / 2)).any():
        return False
    if any(ndimage.label(ink.mean(axis) > 0.5)[1] >= FAMILY for axis in (0, 1)):
        return False
    is_whole = ndimage.label(ink, TOUCHING)[1] == 1
    return is_whole or is_one_drawing(Marks.of(mask, mask.astype(np.float32)))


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
