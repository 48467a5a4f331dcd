"""Grids of characters as PNG, and as GIF with the strokes in the order made."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from generation.ink.drawing import FRAME, Drawing
from generation.ink.framing import resized
from generation.ink.look import Look
from generation.ink.picture import FULL_INK, Ink, Picture
from generation.ink.raster import film
from generation.ink.svg import STROKE_COLOURS

CELL, WIDE_CELL = 2 * FRAME, 3 * FRAME  # px across
MOST_PIXELS = 16_000_000  # a sheet of more than 360 cells gets smaller ones
MOST_MOVIE_PIXELS = 1_500_000
SHADES = 16  # of each colour, between paper and full ink
RULE_SHADE = 3
FRAME_MS = 50
LONGEST_MS = 5_000  # a slower drawing is speeded up to this, about the length of a 2015 movie
LAST_FRAME_MS = 1_500


def png(
    inks: Sequence[Ink | None],
    columns: int | None = None,
    *,
    look: Look | None = None,
    coloured: bool = False,
    cell: int | None = None,
) -> bytes:
    """A ruled grid, dark on white, square unless `columns` is given."""
    look = look or Look.of_sheet(inks)
    cell = _affordable(cell, look, len(inks), MOST_PIXELS)
    shades, _ = _layout(inks, columns, look, coloured, cell)
    buffer = io.BytesIO()
    _image(shades).save(buffer, "PNG")
    return buffer.getvalue()


def gif(
    inks: Sequence[Ink | None],
    columns: int | None = None,
    *,
    look: Look | None = None,
    coloured: bool = True,
    cell: int | None = None,
) -> bytes:
    """The same grid as a looping movie, every cell being drawn at once."""
    look = look or Look.of_sheet(inks)
    cell = _affordable(cell, look, len(inks), MOST_MOVIE_PIXELS)
    shades, arrival = _layout(inks, columns, look, coloured, cell)
    times = np.arange(0, arrival.max() + FRAME_MS, FRAME_MS)
    first, *rest = (_image(shades * (arrival <= time)) for time in times)
    durations = [FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    buffer = io.BytesIO()
    first.save(buffer, "GIF", append_images=rest, duration=durations, loop=0, optimize=False)
    return buffer.getvalue()


def plain_png(picture: Picture) -> bytes:
    """One picture, pixel for pixel, dark on white."""
    buffer = io.BytesIO()
    Image.fromarray(FULL_INK - picture.pixels).save(buffer, "PNG")
    return buffer.getvalue()


def _affordable(cell: int | None, look: Look, count: int, pixels: int) -> int:
    widest = int((pixels / max(count, 1) * FRAME / look.height) ** 0.5)
    return max(1, min(cell or (WIDE_CELL if look.is_wide else CELL), widest))


def _layout(
    inks: Sequence[Ink | None], columns: int | None, look: Look, coloured: bool, cell: int
) -> tuple[NDArray[np.uint8], NDArray[np.float32]]:
    """Each pixel's place in the palette, and when it appears."""
    rows, columns = look.grid(len(inks), columns)
    top = look.top * cell // FRAME
    tall = cell - 2 * top
    shades = np.zeros((rows * tall, columns * cell), np.uint8)
    arrival = np.zeros(shades.shape, np.float32)
    looks = look.by_row(inks, columns)
    for index, ink in enumerate(inks):
        if ink is None:
            continue
        row, column = divmod(index, columns)
        picture, band = _filled(ink, looks[row], cell), np.s_[top : top + tall]
        height, width = picture.pixels[band].shape
        box = np.s_[row * tall : row * tall + height, column * cell : column * cell + width]
        shades[box] = picture.pixels[band] // (256 // SHADES)
        if coloured and picture.stroke is not None:
            colours = 1 + picture.stroke[band] % len(STROKE_COLOURS)
            shades[box] += SHADES * colours * (shades[box] > 0)
        if picture.arrival is not None:
            pace = min(1, LONGEST_MS / max(picture.arrival.max(), 1))
            arrival[box] = picture.arrival[band] * pace
    for rules in (np.s_[tall::tall], np.s_[:, cell::cell]):
        shades[rules], arrival[rules] = RULE_SHADE, 0
    return shades, arrival


def _filled(ink: Ink, look: Look, cell: int) -> Picture:
    """The ink in a frame as wide as a cell."""
    if isinstance(ink, Drawing):
        drawing, pen = look.inked(ink)
        return film(drawing, cell, pen)
    shape = ink.pixels.shape
    height, width = (max(1, side * cell // max(shape)) for side in shape)
    if ink.arrival is None or ink.stroke is None:
        return resized(ink, height, width)
    nearest = np.ix_(np.arange(height) * shape[0] // height, np.arange(width) * shape[1] // width)
    return Picture(ink.pixels[nearest], ink.arrival[nearest], ink.stroke[nearest])


def _image(shades: NDArray[np.uint8]) -> Image.Image:
    inks = np.array([ImageColor.getrgb(colour) for colour in ("black", *STROKE_COLOURS)])
    strength = np.linspace(0, 1, SHADES)[None, :, None]
    palette = FULL_INK + strength * (inks[:, None] - FULL_INK)
    image = Image.fromarray(shades)
    image.putpalette(palette.round().astype(np.uint8).tobytes())
    return image
