"""The five shapes: the ways to write each, and drawings of them by BPL and by people."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from generation.ink import datasets
from generation.ink.arrays import Floats
from generation.ink.drawing import CENTRE, FITTED_SPAN, Drawing
from generation.ink.geometry import resample
from generation.ink.omniglot import by_character
from generation.scenes.scene import Glyphs

if TYPE_CHECKING:
    from generation.abilities import Parser
    from generation.bpl.generative.program import Parse

LETTERS = {"circle": "o", "cross": "x", "zigzag": "z", "wedge": "v", "fork": "ψ"}
IN_OMNIGLOT = {
    "circle": ("Latin", "character15"),
    "cross": ("Latin", "character24"),
    "zigzag": ("Latin", "character26"),
    "wedge": ("Latin", "character22"),
    "fork": ("Greek", "character23"),
}
POINTS = 40  # in each stroke of a prototype


def _line(*corners: float) -> Floats:
    return np.reshape(corners, (-1, 2)).astype(float)


def _arc(x: float, y: float, width: float, height: float, start: float, stop: float) -> Floats:
    """Part of an ellipse, in degrees anticlockwise from three o'clock."""
    angles = np.radians(np.linspace(start, stop, POINTS))
    return np.column_stack([x + width * np.cos(angles), y - height * np.sin(angles)])


_ZED = _line(0, 0, 9, 0, 0, 10, 9, 10)
_CUP = _arc(5, 1, 4, 5, 180, 360)
# Strokes on a square of about ten units, y down. The plainest way to write a shape comes first.
_WAYS = {
    "circle": (
        [_arc(5, 5, 5, 5, 90, 450)],
        [_arc(5, 5, 4, 5, 70, 410)],
        [np.vstack([_arc(5, 5, 4.5, 5, 80, 420), _line(5.5, 1.5, 3.5, 2.5)])],
    ),
    "cross": (
        [_line(0, 0, 9, 10), _line(9, 0, 0, 10)],
        [_arc(0.5, 5, 4.5, 5, 100, -100), _arc(9.5, 5, 4.5, 5, 80, 280)],
        [_line(0, 1, 1.5, 0, 3, 1, 7, 9, 8.5, 10, 10, 9), _line(9, 0, 1, 10)],
    ),
    "zigzag": (
        [_ZED],
        [_ZED, _line(1.5, 5, 7.5, 5)],
        [_line(0, 2, 0.5, 0, 8, 0.3, 0.5, 9.7, 5, 9.3, 8, 10, 9, 8)],
    ),
    "wedge": (
        [_line(0, 0, 4.5, 10, 9, 0)],
        [_line(0, 1, 2, 6.5, 3.5, 9.5, 4.5, 10, 5.5, 9, 7, 5, 9, 0)],
        [_line(0, 1, 1.5, 0.5, 5, 10, 8, 0.5, 10, 0)],
    ),
    "fork": (
        [_CUP, _line(5, 0, 5, 11)],
        [np.vstack([_line(-0.5, 0.5), _CUP, _line(8.5, 0)]), _line(5, 2, 5, 12)],
        [_line(1, 1, 1, 4.5, 2, 6, 8, 6, 9, 4.5, 9, 1), _line(5, -2, 5, 12)],
        [_line(0, 0, 5, 6.5, 10, 0), _line(5, 0, 5, 11)],
    ),
}


def prototypes(shape: str) -> list[Drawing]:
    """Tidy drawings of the shape, one for each common way to write it."""
    ways = [[resample(path, POINTS) for path in way] for way in _WAYS[shape]]
    return [Drawing.from_paths([10 * path for path in way]).fitted() for way in ways]


def by_bpl(count: int, rng: np.random.Generator, plain: bool = False) -> Glyphs:
    """`count` new drawings of each shape."""
    return {shape: exemplars(shape, count, rng, plain) for shape in _WAYS}


def exemplars(shape: str, count: int, rng: np.random.Generator, plain: bool) -> list[Drawing]:
    """BPL's new examples of the shape's prototypes or, for people to read, of the plainest one."""
    ways = np.bincount(rng.integers(1 if plain else len(_WAYS[shape]), size=count))
    return [
        drawing
        for way in np.flatnonzero(ways).tolist()
        for drawing in _bpl().exemplars_from(_parses(shape, way), int(ways[way]), rng)
    ]


def by_people() -> Glyphs:
    """Omniglot's twenty drawings of each letter. No network trains on them."""
    records = by_character(datasets.background_strokes())
    return {shape: [record.ink for record in records[key]] for shape, key in IN_OMNIGLOT.items()}


def distorted(drawing: Drawing, rng: np.random.Generator) -> Drawing:
    """The drawing turned, slanted, stretched and bent, and with its strokes out of register.

    BPL's exemplars stay near their prototype, while a stranger with a mouse may not.
    """
    strength = rng.uniform(0, 1.3)
    turn, slant, stretch = strength * rng.normal(0, (0.15, 0.15, 0.17))
    linear = np.array([[np.exp(stretch), slant - turn], [turn, np.exp(-stretch)]])
    waves, phases = rng.normal(0, 3.5 / FITTED_SPAN, (2, 4)), rng.uniform(0, 2 * np.pi, 4)
    sways = strength * rng.normal(0, 3.0, (4, 2))  # px
    strokes = []
    for stroke in drawing.strokes:
        path = stroke[:, :2] - CENTRE + strength * rng.normal(0, 2.0, 2)
        bent = path @ linear.T + np.sin(path @ waves + phases) @ sways
        strokes.append(np.column_stack([bent + CENTRE, stroke[:, 2]]))
    return Drawing(tuple(strokes))


@cache
def _bpl() -> "Parser":
    from generation.bpl.model import load  # slow to import, and a given scene does not need it

    return load("bpl")


@cache
def _parses(shape: str, way: int) -> Sequence["Parse"]:
    return _bpl().parse(prototypes(shape)[way], np.random.default_rng(way))
