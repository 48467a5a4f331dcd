"""Ink as pixels: a character, a grid or a movie."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Self

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Mask
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError

FULL_INK = 255


@dataclass(frozen=True, eq=False)
class Picture:
    """Darkness by row and column, from 0 for paper to 255 for ink, at any size.

    A movie also says, for each inked pixel, when it appears (`arrival`, in ms) and which stroke
    makes it (`stroke`, from 0).
    """

    pixels: NDArray[np.uint8]
    arrival: NDArray[np.float32] | None = None
    stroke: NDArray[np.uint8] | None = None

    def __post_init__(self) -> None:
        pixels = self.pixels
        if not isinstance(pixels, np.ndarray) or pixels.ndim != 2 or _is_fraction(pixels):
            raise InputError(
                "A Picture is rows of darkness from 0 to 255. `inkling.read` takes any other image."
            )

    @classmethod
    def from_mask(cls, mask: Mask) -> Self:
        """A still that is fully inked where `mask` is true."""
        return cls(np.multiply(mask.astype(bool, copy=False), FULL_INK, dtype=np.uint8))

    @property
    def mask(self) -> Mask:
        """True where there is more ink than paper."""
        return self.pixels > FULL_INK // 2

    def _repr_svg_(self) -> str:
        """For a notebook. The module that draws is built on this one, so it is found by name."""
        return resolve_name("generation.ink.preview:sheet")([self])


Ink = Drawing | Picture


def _is_fraction(pixels: NDArray) -> bool:
    """A mask, or levels up to 1, which would pass for blank paper."""
    return pixels.dtype != np.uint8 and 0 < pixels.max(initial=0) <= 1
