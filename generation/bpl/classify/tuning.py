"""The classifier's trained parameters, and their file."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from generation.ink.arrays import Floats
from generation.ink.weights import Provenance, read_weights, write_weights


@dataclass(frozen=True, eq=False)
class Tuning:
    """For one token model: the spread of each of `warp.TERMS`, and the weights of a score."""

    spreads: Floats
    weights: Floats

    @classmethod
    def read(cls, path: Path, token: str) -> Self:
        """The tuning for `token`, which is a value of `Settings.token`."""
        arrays = read_weights(path)
        return cls(arrays[f"{token}.spreads"], arrays[f"{token}.weights"])


def save(tunings: Mapping[str, Tuning], path: Path, provenance: Provenance) -> None:
    """Write each token model's tuning as plain arrays."""
    arrays = {
        f"{token}.{name}": array
        for token, tuning in tunings.items()
        for name, array in vars(tuning).items()
    }
    write_weights(path, arrays, provenance)
