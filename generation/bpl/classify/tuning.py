"""The fitted score's trained parameters, and their file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generation.ink.arrays import Floats
from generation.ink.weights import Provenance, read_weights, write_weights


@dataclass(frozen=True, eq=False)
class Tuning:
    """The spread of each of `warp.TERMS`, and the weights of a score."""

    spreads: Floats
    weights: Floats

    @classmethod
    def read(cls, path: Path) -> Self:
        arrays = read_weights(path)
        return cls(arrays["learned.spreads"], arrays["learned.weights"])

    def save(self, path: Path, provenance: Provenance) -> None:
        arrays = {"learned.spreads": self.spreads, "learned.weights": self.weights}
        write_weights(path, arrays, provenance)
