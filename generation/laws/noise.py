"""Telling noise from structure in what a formula leaves unexplained."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from generation.ink.arrays import Floats
from generation.laws.fitting import Data, Fit, fit
from generation.laws.trees import Sum

NEIGHBOURS = 3
PATTERN_Z = 3.5
OUTLIER_ERRORS = 12.0  # median absolute errors: eight standard deviations
MAX_OUTLIER_SHARE = 0.05
ROWS_FOR_ONE_OUTLIER = 10  # or a short table's one slip would be fitted by a spike
# Noise grows with the result above some level: from always (purely relative) to never.
LEVELS = (1e-6, 1e-3, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 1e3)  # as shares of the results' RMS


def has_pattern(x: Floats, residual: Floats) -> bool:
    """Whether nearby rows err in the same direction more often than chance would have it."""
    ranks = np.column_stack([np.searchsorted(np.sort(column), column) for column in x.T])
    _, nearest = KDTree(ranks).query(ranks, min(NEIGHBOURS + 1, len(x)))
    rows = np.broadcast_to(np.arange(len(x))[:, None], nearest.shape)
    pairs = np.unique(
        (np.minimum(rows, nearest) * len(x) + np.maximum(rows, nearest))[rows != nearest]
    )
    limit = 2 * np.median(np.abs(residual))  # so that a few outliers do not decide
    first, second = residual.clip(-limit, limit)[np.array(np.divmod(pairs, len(x)))]
    products = first * second
    return bool(products.sum() > PATTERN_Z * np.linalg.norm(products))


def reweighted(fitted: Fit) -> Data:
    """The data, weighed by the mix of absolute and relative noise that is likeliest."""
    data = fitted.data
    output = np.where(np.isfinite(fitted.output), fitted.output, data.y)
    size = np.sqrt(np.mean(data.y**2)) or 1.0

    def length(unit: Floats) -> float:
        misses = np.abs(data.y - output) / unit
        capped = misses.clip(
            max=OUTLIER_ERRORS * np.median(misses)
        )  # outliers say nothing about the noise
        return np.mean(np.log(unit)) + np.log(np.mean(capped**2)) / 2

    unit = min((np.hypot(output, level * size) for level in LEVELS), key=length)
    return replace(data, unit=unit * min(size / unit.min(), 1.0))


def outliers(fitted: Fit) -> np.ndarray:
    """A few rows far from the fit, such as typing slips. Many such rows are the fit's fault."""
    misses = np.abs(fitted.residual)
    outlying = misses > OUTLIER_ERRORS * max(float(np.median(misses)), fitted.data.floor)
    most = max(MAX_OUTLIER_SHARE * len(misses), len(misses) >= ROWS_FOR_ONE_OUTLIER)
    return outlying & (outlying.sum() <= most)


def weighted(tree: Sum, data: Data) -> Data:
    """The rows that are not outliers, each in units of its likely noise."""
    weighed = reweighted(Fit.of(tree, data))
    return weighed.rows(~outliers(Fit.of(tree, weighed)))


def unswayed(fitted: Fit) -> Fit:
    """On the same rows, with the constants that the tree takes without its outliers."""
    if not (outlying := outliers(fitted)).any():
        return fitted
    return Fit.of(fit(fitted.tree, fitted.data.rows(~outlying)).tree, fitted.data)


def robust_length(fitted: Fit) -> float:
    """A description length by the median error, so that chasing outliers earns nothing."""
    typical = max(float(np.median(np.abs(fitted.residual))), fitted.data.floor)
    return fitted.cost + len(fitted.data) / 4 * np.log(typical)  # a median is less efficient
