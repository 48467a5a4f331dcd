"""Small handwriting of our own, for tests that must run without the public data."""

import io
from itertools import pairwise

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from generation.ink.drawing import Drawing
from generation.ink.picture import Picture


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


def word(text="PTNCFZPNTC", span=96):
    """Letters side by side, as small as they must be to fit the frame."""
    paths = [np.add(path, (78 * n, 0)) for n, name in enumerate(text) for path in LETTERS[name]]
    return Drawing.from_paths(paths).fitted(span)


def photographed(drawing, size=768, width=3):
    """The drawing as Pillow draws it."""
    image = Image.new("L", (size, size))
    for path in drawing.paths:
        ImageDraw.Draw(image).line([tuple(p) for p in (path + 0.5) * size / 105], 255, width)
    return Picture(np.asarray(image))


def marks(mask):
    """How many separate pieces the ink has, and how many closed loops."""
    return ndimage.label(mask, np.ones((3, 3)))[1], ndimage.label(~np.pad(mask, 1))[1] - 1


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
