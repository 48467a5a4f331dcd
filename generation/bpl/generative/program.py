"""A character as a program: its type ψ, a token θ of it, and a parse that holds both.

Coordinates are a `Drawing`'s: x right and y down, in px. A sub-stroke is a spline whose control
points are its shape times its scale.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np

from generation.bpl.generative import spline
from generation.ink import preview
from generation.ink.arrays import Floats, Ints
from generation.ink.drawing import Drawing

SHARP_BLUR = 0.5  # px; this and the next are the 2015 model's least pixel noise
RARE_FLIP = 1e-4


class Attachment(IntEnum):
    """Where a stroke begins: anywhere, or at the start, at the end or along an earlier stroke."""

    INDEPENDENT = 0
    START = 1
    END = 2
    ALONG = 3


@dataclass(frozen=True)
class Relation:
    """How a stroke's start relates to the earlier strokes.

    An independent stroke has a `position`. Any other names an earlier `stroke`, and one that
    begins along it also names a `substroke` and a `spot` on that, from 0 to 1.
    """

    kind: Attachment
    position: tuple[float, float] = (0.0, 0.0)
    stroke: int = 0
    substroke: int = 0
    spot: float = 0.0


@dataclass(frozen=True, eq=False)
class StrokeType:
    """A stroke of n sub-strokes: (n,) primitives, (n, 5, 2) shapes and (n,) scales.

    The one-spline lesion has a single shape, with as many control points as it needs.
    """

    primitives: Ints
    shapes: Floats
    scales: Floats
    relation: Relation


@dataclass(frozen=True, eq=False)
class CharacterType:
    """The concept: what all examples of a character share."""

    strokes: tuple[StrokeType, ...]

    def _repr_svg_(self) -> str:
        """Its token with no noise."""
        drawn: list[StrokeToken] = []
        for stroke in self.strokes:
            start = anchor(stroke.relation, stroke.relation.spot, drawn)
            drawn.append(StrokeToken(stroke.shapes, stroke.scales, start, stroke.relation.spot))
        return Token(tuple(drawn))._repr_svg_()


@dataclass(frozen=True, eq=False)
class StrokeToken:
    """A stroke as drawn once. `spot` is where it attaches, if it begins along another."""

    shapes: Floats
    scales: Floats
    start: Floats
    spot: float = 0.0

    @cached_property
    def controls(self) -> Floats:
        """The (n, 5, 2) control points in the frame, before the token's affine."""
        return spline.chain(self.shapes * self.scales[:, None, None], self.start)

    @cached_property
    def curves(self) -> list[Floats]:
        """Each sub-stroke's points, before the token's affine."""
        return [spline.curve(controls) for controls in self.controls]


@dataclass(frozen=True, eq=False)
class Token:
    """One example of a character: its strokes, an affine about their centre, and pixel noise."""

    strokes: tuple[StrokeToken, ...]
    stretch: Floats = field(default_factory=lambda: np.ones(2))
    shift: Floats = field(default_factory=lambda: np.zeros(2))
    blur: float = SHARP_BLUR
    flip: float = RARE_FLIP

    @cached_property
    def substrokes(self) -> list[list[Floats]]:
        """For each stroke, the (m, 2) points of each sub-stroke, as they lie on the page."""
        centre = np.concatenate([c for stroke in self.strokes for c in stroke.curves]).mean(axis=0)
        offset = centre + self.shift - self.stretch * centre
        return [[c * self.stretch + offset for c in stroke.curves] for stroke in self.strokes]

    @cached_property
    def paths(self) -> list[Floats]:
        """Each stroke's (m, 2) points, as they lie on the page."""
        return [
            np.concatenate([first, *(curve[1:] for curve in rest)])
            for first, *rest in self.substrokes
        ]

    @cached_property
    def drawing(self) -> Drawing:
        """The strokes in their order and direction, at an even speed."""
        return Drawing.from_paths(self.paths)

    def _repr_svg_(self) -> str:
        return preview.sheet([self.drawing], coloured=True)


@dataclass(frozen=True, eq=False)
class Parse:
    """One account of how some ink was drawn.

    `joint` is log P(type, token, image), the paper's ℓ. It counts every pixel as independent
    evidence, and so ranks parses by the luck of their fit. `score` ranks them instead: it is the
    strokes' log probability, with the type integrated out and the pixels' evidence tempered.
    """

    type: CharacterType
    token: Token
    score: float
    joint: float

    @property
    def relations(self) -> list[Relation]:
        """Each stroke's relation to the earlier ones."""
        return [stroke.relation for stroke in self.type.strokes]

    @property
    def drawing(self) -> Drawing:
        """The token's strokes."""
        return self.token.drawing

    def _repr_svg_(self) -> str:
        return self.token._repr_svg_()


def anchor(relation: Relation, spot: float, earlier: Sequence[StrokeToken]) -> Floats:
    """The point that a stroke aims to begin at, given the token's own `spot`."""
    if relation.kind is Attachment.INDEPENDENT:
        return np.array(relation.position)
    stroke = earlier[relation.stroke]
    if relation.kind is Attachment.START:
        return stroke.start
    if relation.kind is Attachment.END:
        return stroke.curves[-1][-1]
    controls = stroke.controls[relation.substroke]
    return spline.weights(np.array([spot]), len(controls))[0] @ controls
