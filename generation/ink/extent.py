"""Where some ink lies in the frame, and whether it is a character, a word or something finer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from skimage.measure import find_contours

from generation.ink.arrays import Floats
from generation.ink.detail import PLAIN_INK, SMALLEST, character_size
from generation.ink.drawing import FITTED_SPAN, FRAME, Drawing
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink, Picture

FULL_SPAN = 94.0  # px; the frame, less room for the pen
SMALL_CHARACTER = 42.0  # px; 93% of Omniglot's drawings are larger
DOT_SPAN = 6.0  # px
# A word is this many times wider than it is tall, and than one character. So is 1% of Omniglot.
WORD_ASPECT, WORD_CHARACTERS = 1.7, 1.5
LONG_ASPECT = 4.0  # in a longer line of writing, no character is larger than the line is tall
OUTLINE_PIECES = 200


@dataclass(frozen=True)
class Extent:
    """The ink's bounding box, and the span of one character within it, in px of the frame."""

    left: float
    top: float
    width: float
    height: float
    character: float
    is_plain: bool  # a dot, a dash or a tick: it has no detail to lose

    @classmethod
    def of(cls, ink: Ink) -> Self:
        """A picture's longer side is taken to fill the frame."""
        paths = ink.paths if isinstance(ink, Drawing) else _half_outline(ink)
        points = np.concatenate(paths)
        (left, top), (width, height) = points.min(axis=0).tolist(), np.ptp(points, axis=0).tolist()
        span = max(width, height)
        is_plain = span < DOT_SPAN or ink_length(paths) <= PLAIN_INK * span
        largest = height if width > LONG_ASPECT * height and not is_plain else span
        character = min(character_size(paths), max(largest, SMALLEST))
        return cls(left, top, width, height, character, is_plain)

    @classmethod
    def median(cls, extents: Sequence[Self]) -> Self:
        """What is typical of several, whatever their order."""
        *lengths, plain = np.median([list(vars(each).values()) for each in extents], axis=0)
        left, top, width, height, character = map(float, lengths)
        return cls(left, top, width, height, character, bool(plain > 0.5))

    @property
    def span(self) -> float:
        return max(self.width, self.height, SMALLEST)

    @property
    def is_word(self) -> bool:
        least = max(WORD_ASPECT * self.height, WORD_CHARACTERS * self.character)
        return not self.is_plain and self.width >= least

    @property
    def fitted_span(self) -> float:
        """How large to show it: as a character is shown, or larger if its detail needs that."""
        if self.is_plain:
            return FITTED_SPAN
        needed = FULL_SPAN if self.is_word else SMALL_CHARACTER * self.span / self.character
        return float(np.clip(needed, FITTED_SPAN, FULL_SPAN))


def _half_outline(picture: Picture) -> list[Floats]:
    """An outline runs along both sides of each line, so every other piece is as long as they."""
    scale = FRAME / max(picture.pixels.shape)
    contours = find_contours(np.pad(picture.mask, 1), 0.5)
    step = max(2, sum(map(len, contours)) // OUTLINE_PIECES)
    pieces = [c[n : n + step + 1] for c in contours for n in range(0, len(c) - 1, 2 * step)]
    return [(piece[:, ::-1] - 0.5) * scale - 0.5 for piece in pieces] or [np.zeros((1, 2))]
