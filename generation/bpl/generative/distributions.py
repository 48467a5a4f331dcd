"""The distributions that the prior is made of. Each samples, scores and is fitted in one place."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME

Option = TypeVar("Option")

TABLED_COUNTS = 10  # as in 2015, where a larger count was impossible
TAIL_RATIO = 0.5  # beyond the table, each count is this much rarer than the last
PSEUDO_COUNT = 0.5  # this and the next two are the 2015 model's validated choices
CELLS = 25
HISTOGRAMS = 3
CELL = FRAME / CELLS


def choose(probabilities: Floats, rng: np.random.Generator) -> int:
    """An index, drawn in proportion to its entry."""
    totals = np.cumsum(probabilities)
    return int(np.searchsorted(totals, rng.random() * totals[-1], side="right"))


def pick(options: Sequence[Option], rng: np.random.Generator) -> Option:
    """One of the options, each as likely as the next."""
    return options[int(rng.integers(len(options)))]


def normal_log_prob(residuals: ArrayLike, spread: ArrayLike) -> float:
    """The joint log density of independent normal residuals."""
    standard = np.divide(residuals, spread)
    return float(np.sum(-0.5 * (standard**2 + np.log(2 * np.pi)) - np.log(spread)))


@dataclass(frozen=True)
class TruncatedNormal:
    """Independent normals about `mean`, renormalised between `low` and `high`."""

    mean: Floats | float
    spread: float
    low: float
    high: float

    def sample(self, rng: np.random.Generator) -> Floats:
        return self.mean + self.spread * ndtri(rng.uniform(*self._quantiles()))

    def log_prob(self, values: Floats | float) -> float:
        if np.min(values) < self.low or np.max(values) > self.high:
            return -np.inf
        below, above = self._quantiles()
        return normal_log_prob(values - self.mean, self.spread) - np.log(above - below).sum()

    def _quantiles(self) -> tuple[Floats, Floats]:
        low, high = ((bound - self.mean) / self.spread for bound in (self.low, self.high))
        return ndtr(low), ndtr(high)


@dataclass(frozen=True, eq=False)
class Count:
    """A count from 1 up. The table's last entry stands for that many or more."""

    table: Floats

    @classmethod
    def fit(cls, counts: ArrayLike) -> Self:
        capped = np.minimum(np.asarray(counts, dtype=int), TABLED_COUNTS)
        tally = np.bincount(capped - 1, minlength=TABLED_COUNTS) + PSEUDO_COUNT
        return cls(tally / tally.sum())

    def sample(self, rng: np.random.Generator) -> int:
        count = choose(self.table, rng) + 1
        return count if count < TABLED_COUNTS else count - 1 + int(rng.geometric(1 - TAIL_RATIO))

    def log_prob(self, count: int) -> float:
        if count < TABLED_COUNTS:
            return self._logs[count - 1]
        return (
            self._logs[-1] + np.log(1 - TAIL_RATIO) + (count - TABLED_COUNTS) * np.log(TAIL_RATIO)
        )

    @cached_property
    def _logs(self) -> list[float]:
        return np.log(self.table).tolist()


@dataclass(frozen=True, eq=False)
class Positions:
    """Where strokes begin: densities per px², by x and y, for stroke 1, stroke 2 and the rest.

    A point outside the frame scores as the nearest cell.
    """

    densities: Floats

    @classmethod
    def fit(cls, starts: Floats, ranks: ArrayLike, weights: ArrayLike) -> Self:
        tally = np.full((HISTOGRAMS, CELLS, CELLS), PSEUDO_COUNT)
        np.add.at(tally, (np.minimum(ranks, HISTOGRAMS - 1), *_cells(starts).T), weights)
        return cls(tally / tally.sum(axis=(1, 2), keepdims=True) / CELL**2)

    def sample(self, rank: int, rng: np.random.Generator) -> tuple[float, float]:
        column, row = divmod(choose(self.densities[min(rank, HISTOGRAMS - 1)].ravel(), rng), CELLS)
        return (column + rng.random()) * CELL, (row + rng.random()) * CELL

    def log_prob(self, position: ArrayLike, rank: int) -> float:
        return float(np.log(self.at(position)[min(rank, HISTOGRAMS - 1)]))

    def at(self, position: ArrayLike) -> Floats:
        """Each histogram's density at one position."""
        column, row = _cells(position)
        return self.densities[:, column, row]


def _cells(positions: ArrayLike) -> np.ndarray:
    return np.minimum(np.maximum(np.divide(positions, CELL), 0), CELLS - 1).astype(int)
