"""Rows to learn from and rows to test on, with all copies of a row on one side."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from generation.ink.arrays import Floats, Ints

UNSEEN_SHARE = 0.2
MIN_GROUPS = 8
# Two values are one, rounded differently, if their gap is under this share of their size and of
# the column's range, and under this share of the mean gap.
ROUNDING, ROUNDING_OF_GAP = 0.005, 0.05


def settings(x: Floats) -> Ints:
    """A label for each row, the same for rows that are equal but for rounding."""
    levels = np.column_stack([_levels(column) for column in x.T])
    return np.unique(levels, axis=0, return_inverse=True)[1]


def unseen_rows(x: Floats, y: Floats, rng: np.random.Generator) -> NDArray[np.bool_]:
    """About a fifth of the rows, taken in whole groups."""
    groups = _groups(x, y)
    count = int(groups.max()) + 1
    return rng.permutation(count)[groups] < round(count * UNSEEN_SHARE)


def _groups(x: Floats, y: Floats) -> Ints:
    """Rows with one setting go together. So do rows with one result, since a copy may differ in
    a column such as its batch. Where that leaves too few groups, repeats are measurements."""
    by_setting, by_result = settings(x), np.unique(y, return_inverse=True)[1]
    links = coo_array((np.ones(len(y)), (by_setting, len(y) + by_result)), (2 * len(y),) * 2)
    by_either = connected_components(links, directed=False)[1][by_setting]
    for labels in (by_either, by_setting):
        _, groups, sizes = np.unique(labels, return_inverse=True, return_counts=True)
        if len(sizes) >= MIN_GROUPS and sizes.max() <= 2 * UNSEEN_SHARE * len(y):
            return groups
    return np.arange(len(y))


def _levels(column: Floats) -> Ints:
    values, which = np.unique(column, return_inverse=True)
    span = np.ptp(values) * min(ROUNDING, ROUNDING_OF_GAP / len(values))
    is_new = np.diff(values) > np.minimum(span, ROUNDING * np.abs(values[1:]))
    return np.append(0, np.cumsum(is_new))[which]
