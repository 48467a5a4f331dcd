"""The rows that a law is sought in, and how well a tree predicts them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats, Ints
from generation.laws.fitting import Data, values
from generation.laws.splitting import unseen_rows
from generation.laws.trees import Sum


@dataclass(frozen=True, eq=False)
class Evidence:
    """All the rows in their given order, with each variable measured from its origin."""

    target: str
    names: Sequence[str]
    data: Data
    origins: Floats
    is_unseen: NDArray[np.bool_]
    shuffle: Ints

    @classmethod
    def of(
        cls, target: str, names: Sequence[str], x: Floats, y: Floats, rng: np.random.Generator
    ) -> Self:
        split = unseen_rows(x, y, rng), rng.permutation(len(y))
        return cls(target, names, Data.of(x, y), np.zeros(len(names)), *split)

    def measured_from(self, origins: Floats) -> Self:
        return replace(self, data=replace(self.data, x=self.data.x - origins), origins=origins)

    @cached_property
    def seen(self) -> Data:
        """The rows to learn from, in random order."""
        return self.data.rows(self.shuffle[~self.is_unseen[self.shuffle]])

    @cached_property
    def unseen(self) -> Data:
        return self.data.rows(self.is_unseen)

    def error(self, tree: Sum, rows: Data) -> float:
        """As a share of the error of guessing one number, which a row with no value counts as."""
        guesses = np.array([[self.seen.y.mean()], [np.median(self.seen.y)]])
        spread = np.sqrt(np.mean((rows.y - guesses) ** 2, axis=1)).min() or self.data.y.std()
        misses = (rows.y - values(tree, rows)) / spread
        return float(np.sqrt(np.mean(np.where(np.abs(misses) < 1e100, misses, 1.0) ** 2)))
