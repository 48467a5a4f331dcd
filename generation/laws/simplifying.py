"""Shorten a fitted tree: round its exponents, and drop the terms that the data do not need."""

import numpy as np

from generation.ink.arrays import Floats, Ints
from generation.laws import kernels, trees
from generation.laws.fitting import Data, Fit, fit

SIMPLE_EXPONENTS = np.array(list(trees.EXPONENT_COSTS))
EXPONENT_COSTS = np.array(list(trees.EXPONENT_COSTS.values()))
BLUR = 0.13  # how far a nearly right tree's exponents stray from the true ones
VAGUE = 0.3  # rounding an exponent less certain than this calls for a fresh fit
NEEDLESS = 12.0  # a term whose loss costs the data fewer nats than this is tried without


def simplified(loose: Fit, force: bool) -> Fit:
    """Round exponents where the data allow or, if `force`, everywhere; then prune."""
    rounded = _round_exponents(loose, loose.everything, force)
    if not np.isfinite(rounded.error):
        return rounded
    return settled(rounded.tree, loose.data)


def settled(tree: trees.Sum, data: Data) -> Fit:
    """Fit and prune a tree. Exponents that this brings close to simple values are rounded."""
    fitted = _pruned(fit(trees.tidy(tree), data))
    if len(fitted.constants) > len(fitted.scales) and np.isfinite(fitted.error):
        rounded = _round_exponents(fitted, fitted.constants, force=False)
        if len(rounded.constants) < len(fitted.constants) and np.isfinite(rounded.error):
            shorter = _pruned(fit(trees.tidy(rounded.tree), data))
            return min(shorter, fitted, key=lambda option: option.length)
    return fitted


def _round_exponents(loose: Fit, free: Ints, force: bool) -> Fit:
    """Round the best known exponent first: holding it makes the others better known."""
    waiting = free[:, 1] > 0
    while waiting.any() and np.isfinite(loose.error):
        numbers, held = _round_some(loose, free, waiting, force)
        free, waiting = free[~held], waiting[~held]
        loose = Fit(loose.data, loose.nodes, numbers).refit(free, steps=8)
    return loose


def _round_some(
    loose: Fit, free: Ints, waiting: np.ndarray, force: bool
) -> tuple[Floats, np.ndarray]:
    """Round those for which the linearisation holds, and remove them from `waiting`."""
    covariance, start = loose.covariance(free), loose.numbers[free[:, 0], free[:, 1]]
    step, chosen = np.zeros(len(free)), np.full(len(free), np.nan)
    variances, vague = covariance.diagonal(), 0
    while waiting.any() and vague < 3:
        p = int(np.flatnonzero(waiting)[variances[waiting].argmin()])  # all may be infinite
        waiting[p], estimate = False, start[p] + step[p]
        variance = min(max(variances[p], BLUR**2 if force else 1e-20), VAGUE**2)
        lengths = (SIMPLE_EXPONENTS - estimate) ** 2 / (2 * variance) + EXPONENT_COSTS
        if force or lengths.min() < trees.OPEN_EXPONENT_COST + 1:
            chosen[p] = SIMPLE_EXPONENTS[lengths.argmin()]
            vague += abs(chosen[p] - estimate) > VAGUE / 2
            kernels.condition_on(covariance, step, p, chosen[p] - estimate)
    held, numbers = ~np.isnan(chosen), loose.numbers.copy()
    # A scale that would change by more than half is better left to the fit that follows.
    outlying = (free[:, 1] == 0) & ~(np.abs(step) < np.abs(start) / 2)
    kernels.move(numbers, free, np.where(outlying, 0.0, step), loose.data.centres)
    numbers[free[held, 0], free[held, 1]] = chosen[held]
    return numbers, held


def _pruned(whole: Fit) -> Fit:
    """Drop the least needed term for as long as that shortens the description."""
    while np.isfinite(whole.error) and (path := _least_needed(whole)):
        shorter = fit(trees.tidy(trees.replaced(whole.tree, path)), whole.data)
        if shorter.length >= whole.length:
            break
        whole = shorter
    return whole


def _least_needed(whole: Fit) -> trees.Path | None:
    """By Wald's test, among the terms that are not alone in their sums."""
    parents, terms = whole.nodes[:, 0], whole.scales[:, 0]
    shared = np.bincount(parents[1:])[parents[terms]] > 1
    if not shared.any():
        return None
    free = whole.constants
    variances = np.abs(whole.covariance(free).diagonal()[free[:, 1] == 0])
    losses = np.where(shared, whole.numbers[terms, 0] ** 2 / (2 * variances), np.inf)
    if not losses.min() < NEEDLESS:
        return None
    return list(trees.walk(whole.tree))[terms[losses.argmin()] - 1][0]
