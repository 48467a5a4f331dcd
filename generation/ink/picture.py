"""Ink as pixels: a character, a grid or a movie."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Mask
from generation.ink.drawing import Drawing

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

    @classmethod
    def from_mask(cls, mask: Mask) -> Self:
        """A still that is fully inked where `mask` is true."""
        return cls(mask.astype(np.uint8) * np.uint8(FULL_INK))

    @property
    def mask(self) -> Mask:
        """True where there is more ink than paper."""
        return self.pixels > FULL_INK // 2


Ink = Drawing | Picture
