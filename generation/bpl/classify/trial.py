"""A trial as every classifier sees it: pixels alone, in a form that a cache can key on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from generation.ink.arrays import Floats, Mask
from generation.ink.drawing import FRAME
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_character
from generation.ink.picture import Ink, Picture

CACHE_SIZE = 2_048  # images; a run of more classes than this would be analysed anew for each test
MOST_CLOSE_CALLS = 4


@dataclass(frozen=True)
class Bitmap:
    """A character's pixels. Two are equal when their pixels are."""

    bits: bytes

    @classmethod
    def of(cls, ink: Ink) -> Self:
        return cls(np.packbits(as_character(ink).mask).tobytes())

    @property
    def mask(self) -> Mask:
        bits = np.unpackbits(np.frombuffer(self.bits, np.uint8), count=FRAME * FRAME)
        return bits.reshape(FRAME, FRAME).astype(bool)

    @property
    def picture(self) -> Picture:
        return Picture.from_mask(self.mask)


@dataclass(frozen=True, eq=False)
class Morph:
    """An example's strokes in the test's frame, before and after they are refitted to it."""

    before: list[Floats]
    after: list[Floats]


def bitmaps(test: Ink, classes: Sequence[Sequence[Ink]]) -> tuple[Bitmap, list[list[Bitmap]]]:
    """The test and each class's examples. Raises InputError, naming the one at fault."""
    if not len(classes):
        raise InputError("There are no classes to choose from.")
    examples = []
    for number, inks in enumerate(classes, 1):
        with naming(f"Class {number}"):
            if isinstance(inks, Ink) or not len(inks):
                raise InputError("Give a list of one or more examples.")
            examples.append([Bitmap.of(ink) for ink in inks])
    with naming("The test image"):
        return Bitmap.of(test), examples


def close_calls(scores: Floats, margin: float, most: int = MOST_CLOSE_CALLS) -> list[int]:
    """The best few classes within `margin` of the leader, or none if it stands alone."""
    best = np.argsort(-scores, kind="stable")[:most].tolist()
    close = [number for number in best if scores[number] > scores.max() - margin]
    return close if len(close) > 1 else []


def log_mean(logs: Sequence[float] | Floats) -> float:
    """The log of the mean of their exponentials."""
    return float(np.logaddexp.reduce(logs) - np.log(len(logs)))
