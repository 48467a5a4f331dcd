"""The ID level, with an interval that treats judges and items both as random.

The variance is two-way cluster-robust (Cameron, Gelbach and Miller, 2011), floored at the larger
one-way variance, and the interval uses t on one less than the smaller number of clusters.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special

from generation.ink.errors import InputError

Codes = NDArray[np.intp]

CHANCE = 0.5
ALPHA = 0.05
MIN_CLUSTERS = 10  # with fewer drawers or alphabets, their variance is too poorly known to use
NO_SPREAD = 1e-10  # a standard error below this is rounding


@dataclass(frozen=True)
class Level:
    """The share of right answers and its 95% interval, all as fractions."""

    level: float
    low: float
    high: float
    answers: int
    judges: int
    items: int
    clusters: int  # the drawers or alphabets that were clustered by; 0 when items were
    error: float  # the standard error; 0 when the interval is the exact binomial one
    df: int

    @property
    def general(self) -> bool:
        """Whether the level generalises to other judges and items."""
        return self.judges > 1 and self.items > 1

    def p_above(self, bound: float) -> float:
        """The one-sided p value for the true level being above `bound`."""
        if self.error:
            return float(special.stdtr(self.df, (bound - self.level) / self.error))
        right, wrong = self.level * (self.df + 1), (1 - self.level) * (self.df + 1)
        return float(special.betainc(right, wrong + 1, bound)) if right else 1.0

    def p_below(self, bound: float) -> float:
        """The one-sided p value for the true level being below `bound`."""
        if self.error:
            return 1 - self.p_above(bound)
        right, wrong = self.level * (self.df + 1), (1 - self.level) * (self.df + 1)
        return float(special.betainc(wrong, right + 1, 1 - bound)) if wrong else 1.0

    def p_differs(self, bound: float = CHANCE) -> float:
        """The two-sided p value: under 0.05 exactly when the interval excludes `bound`."""
        return min(1.0, 2 * min(self.p_above(bound), self.p_below(bound)))

    def p_within(self, margin: float, centre: float = CHANCE) -> float:
        """The larger p value of the two one-sided tests of equivalence."""
        return max(self.p_above(centre - margin), self.p_below(centre + margin))


def id_level(
    correct: ArrayLike,
    judges: ArrayLike | None = None,
    items: ArrayLike | None = None,
    clusters: ArrayLike | None = None,
    alpha: float = ALPHA,
) -> Level:
    """The level of some answers, given each one's judge, item, and drawer or alphabet.

    Labels are numbers or strings. Without `judges` one judge gave every answer, and without
    `items` each answer has its own. `clusters` replace the items when there are ten or more.
    Where the answers show no spread to measure, as when all are right, the interval is the exact
    binomial one, with each cluster of the scarcer kind counted as a single answer.
    """
    right = np.asarray(correct, dtype=bool)
    if not (count := len(right)):
        raise InputError("There are no answers to analyse.")
    judge = np.zeros(count, np.intp) if judges is None else coded(judges)
    item = np.arange(count) if items is None else coded(items)
    unit = item_units(item, clusters)
    level = int(right.sum()) / count
    error, df = clustered_error((right - level) / count, judge, unit)
    if error < NO_SPREAD or df + 1 == count:
        error, (low, high) = 0.0, _exact_interval(level, df + 1, alpha)
    else:
        reach = t_quantile(df, alpha / 2) * error
        low, high = max(0.0, level - reach), min(1.0, level + reach)
    grouped = 0 if unit is item else _size(unit)
    return Level(level, low, high, count, _size(judge), _size(item), grouped, error, df)


def coded(labels: ArrayLike) -> Codes:
    """Labels as 0, 1, 2…, with none skipped."""
    labels = np.asarray(labels)
    if labels.dtype.kind == "i" and labels.size and 0 <= labels.min() <= labels.max() < labels.size:
        # Counting takes a quarter of the memory that sorting does, and less time.
        return (np.cumsum(np.bincount(labels) > 0) - 1)[labels]
    return np.unique(labels, return_inverse=True)[1]


def item_units(item: Codes, clusters: ArrayLike | None) -> Codes:
    """The unit of clustering for items: their clusters if there are enough, or else themselves."""
    if clusters is not None and _size(cluster := coded(clusters)) >= MIN_CLUSTERS:
        return cluster
    return item


def clustered_error(influence: NDArray, judge: Codes, unit: Codes) -> tuple[float, int]:
    """An estimate's standard error and degrees of freedom, from each answer's influence.

    A way of clustering that has a single cluster is left out.
    """
    ways = [codes for codes in (judge, unit) if _size(codes) > 1]
    if not ways:
        return 0.0, 0
    variances = [_one_way(influence, codes) for codes in ways]
    if len(ways) == 2:
        variances.append(sum(variances) - _one_way(influence, coded(judge * _size(unit) + unit)))
    return math.sqrt(max(variances)), min(map(_size, ways)) - 1


def t_quantile(df: float, tail: float = ALPHA / 2) -> float:
    """The value that Student's t exceeds with probability `tail`."""
    return float(special.stdtrit(df, 1 - tail))


def _one_way(influence: NDArray, codes: Codes) -> float:
    sums = np.bincount(codes, influence)
    return float(np.sort(sums**2).sum()) * len(sums) / (len(sums) - 1)


def _exact_interval(level: float, count: int, alpha: float) -> tuple[float, float]:
    """Clopper and Pearson's interval."""
    right, wrong = level * count, (1 - level) * count
    low = special.betaincinv(right, wrong + 1, alpha / 2) if right else 0.0
    high = special.betaincinv(right + 1, wrong, 1 - alpha / 2) if wrong else 1.0
    return float(low), float(high)


def _size(codes: Codes) -> int:
    return int(codes.max()) + 1
