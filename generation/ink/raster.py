"""Turns pen strokes into pixels."""

from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME, Drawing
from generation.ink.picture import Picture

PEN_WIDTH = 5.0  # px in the frame; gives the best overlap with Omniglot's own images


def rasterize(drawing: Drawing, size: int = FRAME, pen_width: float = PEN_WIDTH) -> Picture:
    """The frame as `size`×`size` pixels, drawn with a round pen, its edges antialiased."""
    return Picture(film(drawing, size, pen_width).pixels)


def film(drawing: Drawing, size: int = FRAME, pen_width: float = PEN_WIDTH) -> Picture:
    """As `rasterize`, but a movie: each pixel has its time and its stroke."""
    scale = size / FRAME
    points = drawing.points
    points[:, :2] = (points[:, :2] + 0.5) * scale - 0.5
    owners = np.repeat(np.arange(len(drawing.strokes)), [len(s) for s in drawing.strokes])
    pixels, stroke = np.zeros((2, size, size), np.uint8)
    arrival = np.zeros((size, size), np.float32)
    _compiled_draw()(points, owners, pen_width * scale / 2, pixels, arrival, stroke)
    return Picture(pixels, arrival, stroke)


@cache
def _compiled_draw() -> Callable[..., None]:
    """Made on first use: a web process seldom rasterizes, and starts sooner without numba."""
    from generation.ink.compiled import kernel

    return kernel(_draw)


def _draw(
    points: Floats,
    owners: NDArray[np.int64],
    radius: float,
    pixels: NDArray[np.uint8],
    arrival: NDArray[np.float32],
    stroke: NDArray[np.uint8],
) -> None:
    """Ink each pixel by its distance from the segment that ends at each point."""
    last, reach = pixels.shape[0] - 1.0, radius + 0.5
    for end in range(len(points)):
        start = end - 1 if end and owners[end - 1] == owners[end] else end
        x, y, t = points[start, 0], points[start, 1], points[start, 2]
        dx, dy, dt = points[end, 0] - x, points[end, 1] - y, points[end, 2] - t
        squared = max(dx * dx + dy * dy, 1e-12)
        top, bottom = max(y + min(dy, 0.0) - reach, 0.0), min(y + max(dy, 0.0) + reach, last)
        left, right = max(x + min(dx, 0.0) - reach, 0.0), min(x + max(dx, 0.0) + reach, last)
        for row in range(int(top), int(bottom) + 1):
            for column in range(int(left), int(right) + 1):
                along = min(max(((column - x) * dx + (row - y) * dy) / squared, 0.0), 1.0)
                gap = np.sqrt((column - x - along * dx) ** 2 + (row - y - along * dy) ** 2)
                darkness = int(min(max(reach - gap, 0.0), 1.0) * 255 + 0.5)
                if darkness > pixels[row, column]:
                    if pixels[row, column] < 128:
                        arrival[row, column] = t + along * dt
                        stroke[row, column] = owners[end]
                    pixels[row, column] = darkness
