"""Reads an image of a drawing, however it was made, as dark ink on clean paper."""

import io
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, ImageSequence
from scipy import ndimage

from generation.ink.arrays import Mask, Singles
from generation.ink.errors import InputError
from generation.ink.picture import FULL_INK, Picture

FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
MAX_PIXELS = 110_000_000  # a phone's 108-megapixel photo; a JPEG is decoded at an eighth of that
MAX_MEGAPIXELS = 40  # decoded; each can take 12 MB while it is read
MAX_SIDE = 768  # px; larger images are reduced to this
MAX_MOVIE_FRAMES = 1_000
FLAT = 3 / 255  # paper that varies less than this was made by a program, not a camera
FAINTEST = 0.1  # the least contrast with the paper that counts as ink
GRAIN = 8  # ink stands out by this many times the paper's median grain; noise reaches 5
WIDEST_PEN = 1 / 10  # of a photo's side; anything broader is a shadow or the table
SPECK = 1 / 50  # of the largest mark's area
DUSTY = 6  # marks under half a line's width across; fewer than this may be meant
CARD = 0.75  # of their bounding box, which opaque pixels fill if they are paper and not ink
IMAGE_FAULTS = (OSError, SyntaxError, ValueError, EOFError, IndexError)


def read_image(content: bytes, megapixels: int = MAX_MEGAPIXELS) -> Picture:
    """The ink in a PNG or JPEG: dark on light, light on dark, transparent, or photographed.

    The picture keeps the image's size, up to MAX_SIDE, and its greys. It may be blank.
    """
    return from_image(_open(content, megapixels))


def from_image(image: Image.Image) -> Picture:
    """As `read_image`, for an image that is open. It may be changed."""
    try:
        if image.mode == "1" and max(image.size) <= MAX_SIDE:
            white = np.asarray(image)
            if (on_white := white.mean() > 0.5) == (_margin(white).mean() > 0.5):
                return _dusted(Picture.from_mask(white ^ on_white))
        colours = _colours(image)
    except IMAGE_FAULTS as error:
        raise InputError("The image is damaged or cut short.") from error
    return _dusted(Picture(np.round(_ink(colours) * FULL_INK).astype(np.uint8)))


def read_movie(content: bytes) -> Picture:
    """An animated GIF on white, in which each stroke has a colour of its own."""
    image = _open(content)
    arrival = np.full(image.size[::-1], np.nan, np.float32)
    colour = np.zeros(arrival.shape, np.int64)
    clock = 0.0
    for frame, _ in zip(ImageSequence.Iterator(image), range(MAX_MOVIE_FRAMES), strict=False):
        rgb = np.asarray(frame.convert("RGB"))
        fresh = (rgb.min(axis=2) < FULL_INK // 2) & np.isnan(arrival)
        arrival[fresh] = clock
        colour[fresh] = (rgb[fresh] // 64) @ (16, 4, 1)
        clock += frame.info.get("duration", 0)
    inked = ~np.isnan(arrival)
    stroke = np.zeros(arrival.shape, np.uint8)
    pens = sorted(set(colour[inked]), key=lambda pen: arrival[inked & (colour == pen)].min())
    for number, pen in enumerate(pens):
        stroke[inked & (colour == pen)] = number
    return Picture(Picture.from_mask(inked).pixels, np.nan_to_num(arrival), stroke)


def _open(content: bytes, megapixels: int = MAX_MEGAPIXELS) -> Image.Image:
    too_large = InputError(f"The image has too many pixels; reduce it to {megapixels} megapixels.")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(content), formats=FORMATS)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except IMAGE_FAULTS as error:
        raise InputError("This is not a PNG or JPEG image, or it is damaged.") from error
    if image.width * image.height > MAX_PIXELS:
        raise too_large
    image.draft(None, (MAX_SIDE, MAX_SIDE))
    if image.width * image.height > megapixels * 10**6:
        raise too_large
    return image


def _colours(image: Image.Image) -> Singles:
    """Upright, reduced and opaque, with a last axis of three levels from 0 to 1."""
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16 bits, which convert() would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data or image.mode != "L":
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.BOX)
    rgba = np.asarray(image.convert("RGBA"), np.float32) / np.float32(FULL_INK)
    rgb, alpha = rgba[..., :3], rgba[..., 3:]
    if alpha.min() == alpha.max():
        return rgb
    opaque = alpha[..., 0] > alpha.max() / 2
    solid, box = rgb[opaque], opaque.any(axis=0).sum() * opaque.any(axis=1).sum()
    usual = np.median(solid, axis=0)
    is_sheet = len(solid) > min(alpha.size / 2, CARD * box)
    on_paper = is_sheet and np.abs(solid - usual).max() > FAINTEST
    return alpha * rgb + (1 - alpha) * usual if on_paper else 1 - alpha.repeat(3, axis=2)


def _margin(values: NDArray) -> NDArray:
    """The pixels of the outer tenth, which are mostly paper."""
    rows, columns = (max(1, side // 10) for side in values.shape[:2])
    bands = (values[:rows], values[-rows:], values[:, :columns], values[:, -columns:])
    return np.concatenate([band.reshape(-1, *values.shape[2:]) for band in bands])


def _ink(colours: Singles) -> Singles:
    contrast = _contrast(colours, _margin(colours))
    if np.mean(contrast < FLAT) < 0.5 or np.mean(_margin(contrast) < FLAT) < 0.6:
        contrast = _contrast(colours, colours[::2, ::2].reshape(-1, 3))
        if not _is_cropped_close(contrast):
            return _photographed_ink(colours)
    darkest = contrast.max()
    return contrast / darkest if darkest > FAINTEST else np.zeros_like(contrast)


def _contrast(colours: Singles, mostly_paper: Singles) -> Singles:
    return np.abs(colours - np.median(mostly_paper, axis=0)).max(axis=2)


def _is_cropped_close(contrast: Singles) -> bool:
    """Whether the margin of clean paper is taken by the drawing, and not by bars or a surround."""
    mask = contrast > contrast.max() / 2
    if np.mean(contrast < FLAT) < 0.5 or not mask.any() or _rim(mask).all():
        return False
    labels, areas = _pieces(mask)
    largest = labels == areas.argmax()
    return bool(min(largest.any(axis=0).mean(), largest.any(axis=1).mean()) > 0.5)


def _photographed_ink(colours: Singles) -> Singles:
    """Ink under uneven light: whatever is narrow, and unlike the paper around it."""
    grey = ndimage.gaussian_filter(colours.mean(axis=2), max(colours.shape) / 1000)
    window = max(3, int(max(grey.shape) * WIDEST_PEN)) | 1
    thumbnail = grey[:: max(1, window // 7), :: max(1, window // 7)]
    if np.mean((thumbnail - ndimage.median_filter(thumbnail, 7)) ** 3) > 0:  # chalk on a board
        grey = 1 - grey
    paper = ndimage.grey_closing(grey, window)
    contrast = (paper - grey) / np.maximum(paper, 0.3)  # shadows dim ink and paper alike
    contrast -= np.median(contrast)
    darkest = np.quantile(contrast, 0.9995)
    if darkest < max(FAINTEST, GRAIN * np.median(np.abs(contrast))):
        return np.zeros_like(contrast)
    ink = np.clip(contrast / darkest * 1.25, 0, 1)  # a pen's line is paler than its darkest spot
    return ink * _marks(ink)


def _marks(ink: Singles) -> NDArray[np.bool_]:
    """Where the drawing is: not specks, nor the page's edges and rules, which leave the photo."""
    labels, areas = _pieces(ink > 0.5)
    inner = areas.copy()
    inner[_rim(labels)] = 0
    if inner.max() > areas.max() / 4:
        areas = inner
    return ndimage.binary_dilation((areas > areas.max() * SPECK)[labels])


def _dusted(picture: Picture) -> Picture:
    """Without a scan's dust, each speck of which would be drawn as a dot."""
    labels, areas = _pieces(picture.mask)
    if len(areas) <= DUSTY:
        return picture
    largest = labels == areas.argmax()
    line = 2 * areas.max() / (largest & ~ndimage.binary_erosion(largest)).sum()
    is_dust = (areas > 0) & (areas < (line / 2) ** 2)
    return Picture(picture.pixels * ~is_dust[labels]) if is_dust.sum() >= DUSTY else picture


def _pieces(mask: Mask) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """Each pixel's mark, numbered from 1, and each number's area. The paper's counts as none."""
    labels, count = ndimage.label(mask, np.ones((3, 3)))
    return labels, np.bincount(labels[mask], minlength=count + 1)


def _rim(values: NDArray) -> NDArray:
    return np.concatenate([values[0], values[-1], values[:, 0], values[:, -1]])
