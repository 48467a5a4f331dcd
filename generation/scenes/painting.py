"""Renders scenes as pixels, the networks' only view of them."""

import io
from collections.abc import Sequence
from dataclasses import fields

import numpy as np
import torch
from numpy.typing import NDArray
from PIL import Image
from torch import Tensor

from generation.ink.drawing import FRAME, Drawing
from generation.ink.picture import FULL_INK
from generation.ink.raster import rasterize
from generation.scenes.scene import PALETTE, PEN_WIDTH, Glyphs, Scene, layouts_of, span_of
from generation.scenes.shapes import distorted
from generation.scenes.world import COLORS, MOST, SHAPES, SIDE, SIZES, SPANS, Layouts

STAMP = 32  # px, the side of the square that holds one character


class Painter(torch.nn.Module):
    """Composites coloured character images on white, on whichever device it has been moved to."""

    absorption: Tensor
    offsets: Tensor

    def __init__(self) -> None:
        super().__init__()
        inks = torch.tensor([PALETTE[name] for name in COLORS]) / FULL_INK
        along = torch.arange(STAMP) - STAMP // 2
        self.register_buffer("absorption", 1 - inks)
        self.register_buffer("offsets", (along[:, None] * SIDE + along).flatten())

    def forward(self, stamps: Tensor, layout: dict[str, Tensor]) -> Tensor:
        """(scenes, MOST, STAMP, STAMP) darkness → (scenes, 3, SIDE, SIDE) red, green and blue."""
        darkness = stamps.flatten(2) * (layout["present"] / FULL_INK)[..., None]
        absorbed = darkness[:, None] * self.absorption[layout["color"]].transpose(1, 2)[..., None]
        pixels = (layout["y"] * SIDE + layout["x"])[..., None] + self.offsets
        paper = absorbed.new_ones(len(stamps), 3, SIDE * SIDE)
        paper.scatter_add_(2, pixels.flatten(1)[:, None].expand(-1, 3, -1), -absorbed.flatten(2))
        return paper.clamp(min=0).unflatten(2, (SIDE, SIDE))


def stamp(drawing: Drawing, span: float, pen_width: float = PEN_WIDTH) -> NDArray[np.uint8]:
    """The drawing, `span` px long, in the middle of a stamp."""
    scale = FRAME / STAMP
    return rasterize(drawing.fitted(span * scale), STAMP, pen_width * scale).pixels


def as_tensors(layouts: Layouts) -> dict[str, Tensor]:
    """Each field as (scenes, MOST)."""
    return {f.name: torch.from_numpy(getattr(layouts, f.name).T).long() for f in fields(layouts)}


def paint(scenes: Sequence[Scene]) -> Tensor:
    """(scenes, 3, SIDE, SIDE), from 0 to 1."""
    stamps = np.zeros((len(scenes), MOST, STAMP, STAMP), dtype=np.uint8)
    for row, scene in zip(stamps, scenes, strict=True):
        for slot, character in enumerate(scene.characters):
            row[slot] = stamp(character.drawing, span_of(character.size))
    return Painter()(torch.from_numpy(stamps), as_tensors(layouts_of(scenes)))


def png(scene: Scene) -> bytes:
    """The scene, pixel for pixel."""
    pixels, file = (paint([scene])[0].permute(1, 2, 0) * FULL_INK).round().byte(), io.BytesIO()
    Image.fromarray(pixels.numpy()).save(file, "PNG")
    return file.getvalue()


def stamp_bank(glyphs: Glyphs, count: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """(shapes, sizes, count, STAMP, STAMP) to train on: drawings distorted, in pens that vary."""
    bank = np.zeros((len(SHAPES), len(SIZES), count, STAMP, STAMP), dtype=np.uint8)
    for shape, size, number in np.ndindex(bank.shape[:3]):
        drawings = glyphs[SHAPES[shape]]
        drawing = distorted(drawings[number % len(drawings)], rng)
        span, pen = SPANS[size] + rng.uniform(-1.5, 1), PEN_WIDTH * rng.uniform(0.85, 1.2)
        bank[shape, size, number] = stamp(drawing, span, pen)
    return bank
