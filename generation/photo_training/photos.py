"""Made-up photos of part of a page, and where the ink is in each.

The ranges are meant to be wider than those of real pens, papers and cameras. Lengths are in px, and
colours are shares of white, by channel, row and column.
"""

import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from generation.ink.arrays import Floats, Mask, Points, Singles
from generation.ink.drawing import Drawing
from generation.ink.geometry import as_points, as_xy, gaussian_smoothed, respaced
from generation.ink.photos.filters import enlarged

Rng = np.random.Generator

SIDE = 256
FINE = 2  # lines are drawn at this many times the resolution
PLACES = (np.arange(SIDE) + 1j * np.arange(SIDE)[:, None]).astype(np.complex64)
MIDDLE = SIDE * (0.5 + 0.5j)
THINNEST = 2.2  # a finer line is to be read as this wide, so that it does not break up
INKS = [
    (0.08, 0.08, 0.1),
    (0.15, 0.2, 0.58),
    (0.1, 0.15, 0.45),
    (0.45, 0.45, 0.47),
    (0.75, 0.2, 0.2),
]
PRINTS = [(0.3, 0.55, 0.85), (0.35, 0.65, 0.5), (0.4, 0.4, 0.45), (0.85, 0.35, 0.4)]


@dataclass(frozen=True)
class Photo:
    image: Image.Image
    ink: Singles  # the share of each pixel that should be read as ink
    line: Mask  # the firmer part of the main pen's line
    light_ink: bool


def photo(drawing: Drawing, other: Drawing, rng: Rng) -> Photo:
    """Of `drawing`, perhaps with `other` rubbed out or on the back of the page."""
    light_ink = rng.random() < 0.12
    page = _printed(_paper(light_ink, rng), rng)
    colour, width = _ink_colour(page, light_ink, rng), _spread(1.1, 9, rng)
    if rng.random() < 0.3:
        ghost = _drawn(_strokes(other, rng), width * rng.uniform(1, 2.5))
        page = _laid(page, colour, ghost * rng.uniform(0.02, 0.09) * min(1, width / 3), rng)
    page, strokes = _littered(page, rng), _strokes(drawing, rng)
    second = rng.integers(1, len(strokes) + 1) if rng.random() < 0.15 else len(strokes)
    if strokes[second:]:
        flow = _inked(strokes[second:], max(1.5, width * _spread(0.6, 1.6, rng)), rng)
        page = _laid(page, _ink_colour(page, light_ink, rng), flow, rng)
    page = _laid(page, colour, flow := _inked(strokes[:second], width, rng), rng)
    ink = _drawn(strokes, max(width, THINNEST))
    image = _shot(_lit(_on_a_table(page, ink > 0, rng), rng), rng)
    return Photo(image, ink, flow >= flow.max() / 2, light_ink)


def _paper(is_dark: bool, rng: Rng) -> Singles:
    tint = rng.uniform(0, 0.5 if rng.random() < 0.45 else 0.08, 3)
    colour = (1 - tint + tint.min()) * (rng.uniform(0.1, 0.4) if is_dark else rng.uniform(0.75, 1))
    return _column(colour) * (1 - _spread(0.005, 0.1, rng) * _clouds(_spread(1.5, 30, rng), rng))


def _ink_colour(page: Singles, is_light: bool, rng: Rng) -> Singles:
    if is_light:
        return _column(1 - rng.uniform(0, rng.choice([0.1, 0.5]), 3))
    colour = rng.choice(INKS) + rng.normal(0, 0.04, 3) if rng.random() < 0.8 else rng.random(3)
    return _column(colour.clip(0) * min(1, 0.68 * page[:, 0].mean() / colour.mean()))


def _printed(page: Singles, rng: Rng) -> Singles:
    """With rules, squares or dots, and perhaps a margin."""
    if rng.random() < 0.25:
        return page
    gap, width = _spread(8, 90, rng), _spread(0.5, 2.6, rng)
    turn = np.exp(1j * (rng.normal(0, 0.12) if rng.random() < 0.8 else rng.uniform(0, np.pi)))
    places = (PLACES - MIDDLE) * np.complex64(turn)
    places += np.complex64(complex(*rng.normal(0, 1e-4, 2))) * places**2  # perspective and curl
    heavy, kind = rng.choice([1, 1, 4, 5]), rng.choice(4, p=[0.45, 0.35, 0.12, 0.08])
    across, down = (
        _rules(axis, gap, width * (1.7 if kind == 2 else 1), heavy if kind == 1 else 1, rng)
        for axis in (places.imag, places.real)
    )
    dashed = across * (places.real % rng.uniform(4, 12) > 2.5)
    cover = (across, np.maximum(across, down), across * down, dashed)[kind]
    colour = _column(rng.choice(PRINTS) + rng.normal(0, 0.06, 3))
    page = _laid(page, colour, cover * _spread(0.15, 0.9, rng), rng)
    if rng.random() < 0.3:
        margin = _rules(rng.choice([places.real, places.imag]), 2 * SIDE, 1.3 * width, 1, rng)
        page = _laid(page, _column(PRINTS[-1]), margin * rng.uniform(0.3, 0.9), rng)
    return page


def _rules(axis: Singles, gap: float, width: float, heavy: int, rng: Rng) -> Singles:
    """Every `heavy`th is broader."""
    steps = axis / np.float32(gap) + np.float32(rng.uniform(0, 5))
    nearest = np.round(steps)
    is_light = nearest.astype(np.int32) % heavy > 0
    widths = np.where(is_light, np.float32(width / 2), np.float32(width))
    return np.clip(widths / 2 + 0.5 - np.abs(steps - nearest) * gap, 0, np.minimum(widths, 1))


def _littered(page: Singles, rng: Rng) -> Singles:
    """With print that shows through, specks, or a crease."""
    draw = ImageDraw.Draw(litter := Image.new("L", (SIDE, SIDE)))
    if rng.random() < 0.15:
        lines = ["".join(rng.choice(list("aeghknorstw  "), 40)) for _ in range(10)]
        draw.text(
            (0, 0), "\n".join(lines), int(rng.integers(8, 35)), font_size=rng.integers(14, 36)
        )
    for _ in range(rng.choice([0, 0, 3, 20])):
        draw.circle(rng.uniform(0, SIDE, 2).tolist(), rng.uniform(0.3, 1.3), int(rng.integers(70)))
    if rng.random() < 0.12:
        ends = MIDDLE + _offset(80, rng) + np.array([-1, 1]) * SIDE * _direction(rng)
        draw.line(as_xy(ends).ravel().tolist(), int(rng.integers(50)), int(rng.integers(1, 6)))
    cover = np.asarray(litter.filter(ImageFilter.BoxBlur(rng.uniform(0, 0.7)))) / np.float32(255)
    return _laid(page, _column(rng.uniform(0.15, 0.3, 3)), cover, rng)


def _strokes(drawing: Drawing, rng: Rng) -> list[Points]:
    """Passing near the middle, perhaps with dots and with a stroke that is nearly straight."""
    paths = [gaussian_smoothed(respaced(path, 1), _spread(0.2, 3, rng)) for path in drawing.paths]
    strokes = [as_points(path) for path in paths]
    scale = _spread(1.2, 8, rng) * np.exp(1j * rng.normal(0, 0.15))
    start = rng.choice(np.concatenate(strokes))
    strokes = [(stroke - start) * scale + MIDDLE for stroke in strokes]
    if rng.random() < 0.3:
        wobble = rng.normal(0, _spread(0.1, 1.5, rng), 12).cumsum()
        bar = np.linspace(0, rng.uniform(30, 220), 12) + 1j * wobble
        strokes.append(MIDDLE + _offset(50, rng) + bar * 1j ** rng.normal(rng.integers(4), 0.07))
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        strokes.append(
            MIDDLE + _offset(60, rng) + np.array([0, _offset(_spread(0.2, 3, rng), rng)])
        )
    return sorted(strokes, key=lambda stroke: np.abs(stroke - MIDDLE).min())


def _drawn(strokes: list[Points], width: float) -> Singles:
    draw = ImageDraw.Draw(image := Image.new("L", (FINE * SIDE,) * 2))
    for stroke in strokes:
        points = as_xy(stroke * FINE)
        draw.line(points.ravel().tolist(), 255, round(FINE * width))
        for point in points.tolist():
            draw.circle(point, FINE * width / 2 - 0.4, 255)
    return np.divide(np.asarray(image.reduce(FINE)), 255, dtype=np.float32)


def _inked(strokes: list[Points], width: float, rng: Rng) -> Singles:
    """A line that grows pale and thin in places, and that the paper's tooth breaks up."""
    palest = rng.uniform(0.15, 0.5) if rng.random() < 0.55 else rng.uniform(0.5, 1)
    pressure = (2.2 * _clouds(_spread(12, 110, rng), rng) - 0.5).clip(0, 1)
    pressure = np.maximum(pressure, 1 - np.abs(PLACES - MIDDLE) / 15)
    thin = _drawn(strokes, max(1, width * rng.uniform(0.6, 1)))
    cover = thin + (_drawn(strokes, width) - thin) * pressure
    tooth = 1 - rng.uniform(0, 0.8) * rng.random() * _clouds(_spread(1, 3, rng), rng)
    return cover * (palest + (1 - palest) * pressure) * tooth


def _laid(page: Singles, colour: Singles, cover: NDArray, rng: Rng) -> Singles:
    """A dye darkens what is under it, and a pigment hides it."""
    is_dye = rng.random() < 0.5 and colour.mean() < page[:, 0].mean()
    return page + cover * ((page * colour if is_dye else colour) - page)


def _on_a_table(page: Singles, inked: Mask, rng: Rng) -> Singles:
    """Perhaps with the page's edge in view, and a board's frame."""
    if rng.random() < 0.7:
        return page
    beyond: NDArray = ((PLACES - MIDDLE) * np.complex64(_direction(rng))).real
    beyond -= beyond[inked].max() + _spread(4, 60, rng)
    for _ in range(rng.integers(1, 3)):
        colour = _column(rng.uniform(0.1, 0.9) * rng.uniform(0.6, 1, 3))
        grain: NDArray = 1 - rng.random() * _clouds(_spread(2, 30, rng), rng)
        page = page + beyond.clip(0, 1) * (colour * grain - page)
        beyond -= _spread(2, 25, rng)
    return page


def _lit(page: Singles, rng: Rng) -> Singles:
    light = 1 - rng.uniform(0, 0.3) * _clouds(200, rng)
    for _ in range(rng.choice([0, 1, 1, 2])):
        radius = _spread(25, 600, rng)
        centre = MIDDLE + _offset(50, rng) + radius * _direction(rng)
        depth = (radius - np.abs(PLACES - np.complex64(centre))) / _spread(1.5, 40, rng)
        light *= 1 - rng.uniform(0, 0.25) * (1 + np.tanh(depth))
    return page * light * _column(rng.uniform(0.6, 1.05) * rng.uniform(0.85, 1, 3))


def _shot(page: Singles, rng: Rng) -> Image.Image:
    """Blurred, noisy, sharpened and compressed, as a phone would leave it."""
    sharp = _image(255 * page.transpose(1, 2, 0))
    levels = np.asarray(sharp.filter(ImageFilter.GaussianBlur(_spread(0.25, 1.3, rng))))
    noise = rng.standard_normal((SIDE, SIDE, rng.choice([1, 3])), np.float32)
    image = _image(levels + _spread(0.7, 7, rng) * noise)
    if rng.random() < 0.5:
        image = image.filter(
            ImageFilter.UnsharpMask(rng.uniform(0.6, 2), int(rng.integers(120)), 0)
        )
    side = round(SIDE * rng.choice([1, rng.uniform(1, 1.6)]))
    image.resize((side, side)).save(
        content := io.BytesIO(), "JPEG", quality=int(rng.integers(55, 98))
    )
    return Image.open(content).resize((SIDE, SIDE), Image.Resampling.HAMMING)


def _image(levels: Singles) -> Image.Image:
    return Image.fromarray(levels.clip(0, 255).astype(np.uint8))


def _clouds(across: float, rng: Rng) -> Singles:
    """Smooth noise from 0 to 1."""
    return enlarged(rng.random((int(SIDE / across) + 1,) * 2, np.float32), (SIDE, SIDE))


def _column(colour: Floats | tuple[float, ...]) -> Singles:
    return np.array(colour, np.float32)[:, None, None]


def _spread(low: float, high: float, rng: Rng) -> float:
    """Uniform in its logarithm."""
    return float(low * (high / low) ** rng.random())


def _offset(spread: float, rng: Rng) -> complex:
    return complex(*rng.normal(0, spread, 2))


def _direction(rng: Rng) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))
