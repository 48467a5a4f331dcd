"""Brings any ink to what the models see: one character, 105×105, in Omniglot's pen."""

import numpy as np
from PIL import Image
from scipy import ndimage
from skimage.morphology import skeletonize

from generation.ink.arrays import Mask
from generation.ink.drawing import FITTED_SPAN, FRAME, Drawing
from generation.ink.errors import InputError
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.raster import PEN_WIDTH, rasterize

DETAIL = 3  # a picture is thinned at this many times the frame's resolution
PEN_TOLERANCE = 0.2  # a line this close to the pen's width is kept as it is
HAIRLINE = 2.0  # px; a thinner line is pale wherever it falls between two pixels
DOT = 2.0  # line widths; a mark no longer than this is a dot, and is not enlarged
MOST_INK = 0.5  # of the frame; Omniglot's heaviest drawing covers less than a quarter


def as_character(ink: Ink) -> Picture:
    """Pure black on white. A drawing or a 105×105 picture keeps its frame; any other is fitted.

    Raises InputError if there is no ink, or too much to be a drawing.
    """
    picture = rasterize(ink) if isinstance(ink, Drawing) else ink
    if not picture.mask.any():
        if isinstance(ink, Drawing):
            raise InputError("The drawing lies outside the frame.")
        raise InputError("The image is blank or one solid colour: there is no drawing in it.")
    mask = picture.mask if picture.pixels.shape == (FRAME, FRAME) else _fitted(picture)
    if mask.mean() > MOST_INK:
        raise InputError("There is more ink than paper: this is too dense to be one character.")
    return Picture.from_mask(mask)


def line_width(mask: Mask) -> float:
    """The typical width of the lines in a mask that has ink, in its own pixels."""
    padded = np.pad(mask, 1)
    depth = ndimage.distance_transform_edt(padded)[skeletonize(padded)]
    return float(2 * depth.mean() - 0.5)  # depth runs to the centre of a pixel outside the line


def resized(picture: Picture, height: int, width: int | None = None) -> Picture:
    """The same still, with its greys, at another resolution."""
    image = Image.fromarray(picture.pixels)
    return Picture(np.asarray(image.resize((width or height, height), Image.Resampling.BILINEAR)))


def _fitted(picture: Picture) -> Mask:
    if (width := line_width(picture.mask)) < HAIRLINE and max(picture.pixels.shape) > FRAME:
        picture = Picture.from_mask(picture.pixels > FULL_INK // 4)
    [box] = ndimage.find_objects(picture.mask.astype(np.uint8))
    crop = Picture(picture.pixels[box])
    span = max(crop.pixels.shape)
    scale = FITTED_SPAN / span if span > DOT * width else PEN_WIDTH / width
    if abs(width * scale / PEN_WIDTH - 1) < PEN_TOLERANCE:
        return _centred(crop, scale, FRAME)
    # Fatten a hairline first, so that it survives being reduced.
    fat = ndimage.grey_dilation(np.pad(crop.pixels, 4), max(1, round(2 / (scale * DETAIL))))
    spine = skeletonize(_centred(Picture(fat), scale * DETAIL, FRAME * DETAIL))
    line = ndimage.distance_transform_edt(~spine) <= PEN_WIDTH * DETAIL / 2
    return line[DETAIL // 2 :: DETAIL, DETAIL // 2 :: DETAIL]


def _centred(picture: Picture, scale: float, side: int) -> Mask:
    height, width = (max(1, round(length * scale)) for length in picture.pixels.shape)
    canvas = Image.new("L", (side, side))
    corner = (side - width) // 2, (side - height) // 2
    canvas.paste(Image.fromarray(resized(picture, height, width).pixels), corner)
    return Picture(np.asarray(canvas)).mask
