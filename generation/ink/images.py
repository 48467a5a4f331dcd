"""Reads an image of a drawing, however it was made, as dark ink on clean paper."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageSequence

from generation.ink.drawing import FRAME
from generation.ink.errors import InputError, warn
from generation.ink.extent import SMALL_CHARACTER
from generation.ink.framing import around, line_width
from generation.ink.photos import decoding
from generation.ink.picture import FULL_INK, Picture

if TYPE_CHECKING:
    from generation.ink.photos.reading import Reading

MAX_MOVIE_FRAMES = 1_000
FINEST_PEN = 2.6  # px, by `line_width`; none of Omniglot's images has a finer one


def read_image(content: bytes) -> Picture:
    """The ink in a photo, scan, screenshot or animation. It may be blank.

    The picture keeps the image's size, up to 1,024 px. A doubtful reading gives an InputWarning.
    """
    return _accepted(examine(decoding.decode(content)))


def from_image(image: Image.Image) -> Picture:
    """As `read_image`, for an image that is open."""
    return _accepted(examine(decoding.Decoded(decoding.still(image))))


def examine(decoded: decoding.Decoded, light_ink: bool | None = None) -> "Reading":
    """The reading with its doubt, for a page to show. `light_ink` overrules the reader's guess."""
    from generation.ink.photos import reading  # strokes are read sooner without it

    found = reading.read(decoded.image, light_ink)
    if decoded.pages > 1:
        found = replace(found, doubt=f"Only the first of its {decoded.pages} pages was read.")
    return replace(found, picture=_unframed(found.picture))


def read_movie(content: bytes) -> Picture:
    """An animated GIF on white, in which each stroke has a colour of its own."""
    with decoding.opened(content) as image:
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


def _accepted(found: "Reading") -> Picture:
    if found.refusal:
        raise InputError(found.refusal)
    if found.doubt:
        warn(f"{found.doubt} Check the result, and crop the image if it is wrong.")
    return found.picture


def _unframed(picture: Picture) -> Picture:
    """A small character in a fine pen is in no frame of Omniglot's, and is let be enlarged."""
    if picture.pixels.shape != (FRAME, FRAME) or not picture.mask.any():
        return picture
    ink = picture.mask[around(picture.mask, 0)]
    if max(ink.shape) >= SMALL_CHARACTER or line_width(ink) >= FINEST_PEN:
        return picture
    return Picture(np.pad(picture.pixels, (0, 1)))
