"""Small handwriting of our own, for tests that must run without the public data."""

import io
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw

from generation.ink.drawing import Drawing


def arc(x, y, radius, start, end):
    angles = np.radians(np.linspace(start, end, 30))
    return np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)])


def line(*corners):
    return np.concatenate([np.linspace(start, end, 15) for start, end in pairwise(corners)])


LETTERS = {
    "F": [line((35, 18), (35, 86)), line((35, 18), (74, 18)), line((35, 50), (64, 50))],
    "P": [line((38, 18), (38, 86)), arc(42, 38, 20, -100, 100)],
    "Z": [line((25, 22), (78, 22), (25, 82), (80, 82))],
    "C": [arc(55, 52, 32, -50, -310)],
    "T": [line((22, 22), (82, 22)), line((52, 22), (52, 85))],
    "N": [line((28, 84), (28, 20), (76, 84), (76, 20))],
}


def letter(name="F"):
    return Drawing.from_paths(LETTERS[name])


def handwritten(name, rng, wobble=3.0):
    """The letter under a random smooth warp."""
    waves, phases = rng.normal(0, 0.05, (2, 4)), rng.uniform(0, 2 * np.pi, 4)
    pushes = rng.normal(0, wobble, (4, 2))
    return Drawing.from_paths(p + np.sin(p @ waves + phases) @ pushes for p in LETTERS[name])


def painted(name="F", size=600, width=14, ink="black", paper="white", mode="RGB"):
    """The letter as Pillow draws it, which shares no code with our rendering."""
    image = Image.new(mode, (size, size), paper)
    pen = ImageDraw.Draw(image)
    for path in LETTERS[name]:
        points = [tuple(point) for point in (path + 0.5) * size / 105]
        pen.line(points, ink, width, joint="curve")
        for end in (points[0], points[-1]):
            pen.circle(end, width / 2 - 0.5, ink)
    return image


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def overlap(one, other):
    return (one & other).sum() / (one | other).sum()
