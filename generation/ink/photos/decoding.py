"""Turns an image file into a small, upright, opaque picture, in bounded memory."""

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from itertools import product

import numpy as np
from PIL import ExifTags, Image, ImageSequence, ImageStat
from PIL.JpegImagePlugin import JpegImageFile
from pillow_heif import register_heif_opener

from generation.ink.errors import InputError

register_heif_opener()
# Or else Pillow would import all of its plugins, at every start.
for plugin in "Avif Bmp Gif Jpeg2K Pcx Png Ppm Psd Tga Tiff WebP".split():  # noqa: SIM905
    import_module(f"PIL.{plugin}ImagePlugin")

Box = tuple[float, float, float, float]  # left, top, right and bottom, as shares of the image

WHOLE: Box = (0, 0, 1, 1)
MAX_SIDE = 1024  # px; larger images are reduced to this
MAX_PIXELS = 110_000_000  # a phone's 108-megapixel photo
TOO_LARGE = f"The image has too many pixels; reduce it to {MAX_PIXELS // 10**6} megapixels."
MAX_FRAMES, MAX_ANIMATION_PIXELS = 2_000, 500_000_000
MEMORY, WEB_MEMORY = 1_000, 200  # MB that a decoder may take, in a command and in a web process
# Peak bytes for each pixel, from benchmarks/decoding.py. Left out: formats that run another
# program (EPS), and those that are decoded before their size is known (ICO).
COSTS = {
    **dict.fromkeys(("PNG", "JPEG", "MPO", "GIF", "BMP", "PCX", "TGA"), 5),
    "HEIF": 8,
    "TIFF": 12,
    "PPM": 12,
    "PSD": 12,
    "WEBP": 17,
    "AVIF": 17,
    "JPEG2000": 25,
}
FORMATS = tuple(name for name in COSTS if name != "MPO")  # which the JPEG plugin opens
ANIMATED = ("GIF", "PNG", "WEBP", "AVIF")  # in the others, frames are pages or alternatives
ANIMATION_COST = 16  # more bytes a pixel, for the frames that are being combined
FINISHED = 0.8  # of the fullest frame's contrast; an animation may end by wiping itself out
TILE = 1024  # px
LABEL_LEVELS = 16  # an image with no level above this holds a program's numbers, such as 0 and 1
WHITE_INK = 215  # no channel of a white pen is darker
FAULTS = (OSError, SyntaxError, ValueError, EOFError, IndexError, RuntimeError, TypeError)
# How to undo each EXIF orientation: whether to mirror, and then the quarter turns anticlockwise.
ORIENTATIONS = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 1), 6: (0, 3), 7: (1, 3), 8: (0, 1)}


@dataclass(frozen=True)
class Decoded:
    image: Image.Image  # RGB
    pages: int = 1


def is_image(content: bytes) -> bool:
    """Whether the bytes begin as an image that can be read does, whatever their file is called."""
    try:
        _identified(content)
    except Image.DecompressionBombError:
        return True
    except FAULTS:
        return False
    return True


def decode(content: bytes, crop: Box = WHOLE, memory: int = MEMORY) -> Decoded:
    """The image, or an animation's finished frame. It is cropped before it is reduced."""
    with opened(content, memory, crop) as image:
        frames = getattr(image, "n_frames", 1)
        if frames > 1 and image.format in ANIMATED:
            return Decoded(_finished(image, frames, crop))
        return Decoded(still(image, crop), frames if image.format == "TIFF" else 1)


@contextmanager
def opened(content: bytes, memory: int = MEMORY, crop: Box = WHOLE) -> Iterator[Image.Image]:
    """An image that can be decoded in `memory` MB. Damage found within raises InputError."""
    try:
        image = _identified(content)
    except Image.DecompressionBombError as error:
        raise InputError(TOO_LARGE) from error
    except FAULTS as error:
        raise InputError(
            "This is not a PNG, JPEG, HEIC or other image that Inkling reads, or it is damaged."
        ) from error
    try:
        _plan(image, content, memory, crop)
        yield image
    except InputError:
        raise
    except (*FAULTS, Image.DecompressionBombError) as error:
        raise InputError("The image is damaged or cut short.") from error


def _identified(content: bytes) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):  # of its size, which `_plan` checks
        return Image.open(io.BytesIO(content), formats=FORMATS)


def _plan(image: Image.Image, content: bytes, memory: int, crop: Box) -> None:
    """Ask the decoder for no more pixels than are needed, and refuse what would not fit."""
    pixels, budget = image.width * image.height, memory * 10**6
    if pixels > MAX_PIXELS:
        raise InputError(TOO_LARGE)
    cost, buffered = COSTS[image.format or ""], _buffered(image, content)
    if image.format in ANIMATED and getattr(image, "is_animated", False):
        cost += ANIMATION_COST
    needed = 0.7 * MAX_SIDE / max(image.size) / max(crop[2] - crop[0], crop[3] - crop[1])
    scale = min(needed, (budget / 8 / cost / pixels) ** 0.5)  # a draft may be twice as wide
    image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    if (peak := cost * image.width * image.height + buffered * pixels) > budget:
        kind = "progressive JPEG" if buffered else image.format
        raise InputError(
            f"This {kind} has too many pixels to decode in {memory:,} MB: {pixels / 1e6:.0f} "
            f"megapixels, where the limit is {pixels * budget / peak // 1e6:.0f}. "
            "Reduce it, or save it as an ordinary JPEG."
        )


def _buffered(image: Image.Image, content: bytes) -> float:
    """Bytes a pixel that a JPEG in several scans holds, however small it is decoded."""
    if not isinstance(image, JpegImageFile) or image.fp is None:
        return 0
    layers = image.layer
    scan = content[: image.fp.tell()][-8 - 2 * len(layers) :]  # the first scan's header
    if scan.startswith(b"\xff\xda") and not image.info.get("progressive"):
        return 0
    samples = [across * down for _, across, down, _ in layers]
    return 2 * sum(samples) / max(*samples, 1)


def _finished(image: Image.Image, frames: int, crop: Box) -> Image.Image:
    """The last frame that has about as much in it as any."""
    if frames > MAX_FRAMES or frames * image.width * image.height > MAX_ANIMATION_PIXELS:
        raise InputError("The animation is too long to read. Save its last frame as an image.")
    step = max(1, max(image.size) // 256)
    size = max(1, image.width // step), max(1, image.height // step)
    contrasts = [
        sum(ImageStat.Stat(frame.resize(size, Image.Resampling.NEAREST).convert("RGBA")).stddev)
        for frame in ImageSequence.Iterator(image)
    ]
    image.seek(int(np.flatnonzero(np.array(contrasts) >= FINISHED * max(contrasts))[-1]))
    return still(image, crop)


def still(image: Image.Image, crop: Box = WHOLE) -> Image.Image:
    """Its current frame as RGB, the right way up."""
    image.load()
    mirrored, turns = ORIENTATIONS.get(image.getexif().get(ExifTags.Base.Orientation, 1), (0, 0))
    left, top, right, bottom = crop
    for _ in range(turns):
        left, top, right, bottom = 1 - bottom, left, 1 - top, right
    if mirrored:
        left, right = 1 - right, 1 - left
    small = _opaque(_reduced(image, (left, top, right, bottom)))
    if mirrored:
        small = small.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    return small.rotate(90 * turns, expand=True)


def _reduced(image: Image.Image, crop: Box) -> Image.Image:
    left, top = int(crop[0] * image.width), int(crop[1] * image.height)
    right, bottom = math.ceil(crop[2] * image.width), math.ceil(crop[3] * image.height)
    factor = max(1, round(max(right - left, bottom - top) / MAX_SIDE))
    mode = "F" if image.mode[0] in "IF" else "RGBA" if image.has_transparency_data else "RGB"
    box = left, top, right, bottom
    small = (
        image.reduce(factor, box)
        if image.mode == mode == "RGB"
        else _by_tiles(image, box, factor, mode)
    )
    small.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.HAMMING)
    return small


def _by_tiles(image: Image.Image, box: tuple[int, ...], factor: int, mode: str) -> Image.Image:
    """Converted and reduced a tile at a time, as the whole would take as much memory again."""
    left, top, right, bottom = box
    small = Image.new(
        mode, (math.ceil((right - left) / factor), math.ceil((bottom - top) / factor))
    )
    step = factor * max(1, TILE // factor)
    for x, y in product(range(left, right, step), range(top, bottom, step)):
        tile = image.crop((x, y, min(x + step, right), min(y + step, bottom))).convert(mode)
        small.paste(tile.reduce(factor), ((x - left) // factor, (y - top) // factor))
    return small


def _opaque(image: Image.Image) -> Image.Image:
    """In eight bits. What is transparent becomes white, or black if all of the ink is white."""
    levels = np.nan_to_num(np.asarray(image), posinf=0, neginf=0)
    if image.mode == "RGBA":
        alpha = levels[..., 3]
        is_white = levels[alpha >= alpha.max() / 2][:, :3].min() >= WHITE_INK
        paper = Image.new("RGBA", image.size, "black" if is_white else "white")
        return Image.alpha_composite(paper, image).convert("RGB")
    if image.mode == "F" or levels.max() <= LABEL_LEVELS:
        levels = levels.astype(np.float64) - min(levels.min(), 0)
        image = Image.fromarray((levels * 255 / (levels.max() or 1)).round().astype(np.uint8))
    return image.convert("RGB")
