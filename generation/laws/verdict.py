"""Whether a fit is a law. It must predict unseen rows, leave only noise, and beat the explanations
that need no law: chance, a random walk, and a drift over the rows."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats, Ints
from generation.laws import trees
from generation.laws.evidence import Evidence
from generation.laws.fitting import EXACT, Data, Fit, values
from generation.laws.noise import has_pattern, outliers, reweighted, weighted
from generation.laws.search import SHORT
from generation.laws.splitting import settings

MIN_EXPLAINED = 0.8  # of the variance
CLOSE = 0.01  # a formula that leaves a pattern must be short, and this close
STEADY = 0.04  # a walk that strays less than this from a formula is as good as following it
SORTED = 0.15  # the same for a table sorted by its target, whose order says little
STEP_MISS = 0.25  # of a step; steps between sorted draws are exponential, and miss by about 0.6
ROUNDING = 2e-14  # the relative error that the arithmetic leaves in a true formula
MAX_POWER = 20  # Lennard-Jones forces have 13
LONG, LONG_PER_VARIABLE = 60.0, 5.0  # nats; three waves in one variable take 57
MIN_UNSEEN = 2  # rows, besides slips
PATTERN_ROWS = 1000
MARGIN = 4.0  # nats by which a law must beat each rival: odds of 55 to 1
ROUGH_MARGIN = 60.0  # times the error, if that is more: short walks often look like rough lines
DRIFT_GAIN = 0.15  # nats a row, as from a correlation of 0.5 between neighbours
WALK_COST = 18.0  # a walk can imitate a line or an exponential, so it is charged as one


def objection(fitted: Fit, evidence: Evidence, counters: Sequence[int] = ()) -> str | None:
    """Why the fit is no law, or None if it is one. The variables at `counters` may be an index."""
    tree, used = fitted.tree, trees.variables(fitted.tree)
    seen, unseen = (_tame_error(tree, rows, evidence) for rows in (evidence.seen, evidence.unseen))
    if (is_slip := unseen_slips(tree, evidence)).any():
        unseen = min(unseen, evidence.error(tree, evidence.unseen.rows(~is_slip)))
    if not used or (error := max(seen, unseen)) >= 1:
        return "no formula predicts the rows better than one number does"
    if 1 - error**2 < MIN_EXPLAINED:
        rows = "rows fitted" if seen > unseen else "unseen rows"
        return f"it explains only {1 - error**2:.0%} of the variance in the {rows}"
    whole = _whole(tree, evidence.data)
    if not _beats_chance(whole, used):
        return "there are too few distinct rows to tell this fit from chance"
    if np.abs(fitted.numbers[:, 1:]).max() > MAX_POWER:
        return "it needs an extreme power, which only imitates a step or a spike"
    if fitted.cost > LONG + LONG_PER_VARIABLE * len(used):
        return "it is so long that it could imitate any smooth function"
    if leaves_pattern(fitted) and not (fitted.cost <= SHORT and error <= CLOSE):
        return "it leaves a pattern in its errors, so it only approximates"
    if error > STEADY and not _beats_drift(whole, used, error):
        return "the rows drift, and a drift that has nothing to do with the variables fits as well"
    if any(_only_ranks(whole, variable) for variable in used if variable in counters):
        return "the rows are numbered in order of their results, so any results would fit a curve"
    return None


def leaves_pattern(fitted: Fit) -> bool:
    if fitted.error < (EXACT if fitted.cost <= SHORT else ROUNDING):
        return False
    rows, used = slice(PATTERN_ROWS), trees.variables(fitted.tree) or slice(None)
    return has_pattern(fitted.data.x[rows][:, used], fitted.residual[rows])


def unseen_slips(tree: trees.Sum, evidence: Evidence) -> NDArray[np.bool_]:
    """The unseen rows that are outliers in the whole table, which a few rows alone cannot show."""
    is_slip = outliers(Fit.of(tree, reweighted(Fit.of(tree, evidence.data))))[evidence.is_unseen]
    return is_slip & ((~is_slip).sum() >= MIN_UNSEEN)


def _tame_error(tree: trees.Sum, rows: Data, evidence: Evidence) -> float:
    """The error, with outliers set aside if that helps."""
    return min(evidence.error(tree, rows), evidence.error(tree, weighted(tree, rows)))


def _whole(tree: trees.Sum, data: Data) -> Fit:
    """The tree on all the rows in their order, but for outliers and those where it is undefined."""
    return Fit.of(tree, weighted(tree, data.rows(np.isfinite(values(tree, data)))))


def _beats_chance(whole: Fit, used: list[int]) -> bool:
    """By description length against one number, where each setting counts once."""
    labels = settings(whole.data.x[:, used])
    sizes = np.bincount(labels)
    y, misses, unit = (
        np.bincount(labels, column) / sizes
        for column in (whole.data.y, whole.data.y - whole.output, whole.data.unit)
    )
    spare = len(sizes) - len(whole.constants)
    if spare < 2:
        return False
    ours = _row_length(misses, unit, len(whole.constants), whole.data.floor)
    return spare * (_rival(y, [], unit) - ours) > whole.cost - trees.SCALE_COST + MARGIN


def _beats_drift(whole: Fit, used: list[int], error: float) -> bool:
    """Two columns that wander or trend will fit each other, though neither affects the other."""
    data, needed = whole.data, max(whole.cost - WALK_COST, 0) + max(MARGIN, ROUGH_MARGIN * error)
    for order in _orders(data.x[:, used]):
        rows = data.rows(order[1:])
        ours = _row_length(rows.y - whole.output[order[1:]], rows.unit, len(whole.constants))
        is_sweep = _is_sorted(whole.output[order]) or all(map(_is_sorted, rows.x.T[used]))
        if _is_sorted(rows.y) and not is_sweep and (error <= SORTED or len(used) > 1):
            continue
        place = np.linspace(-1, 1, len(rows))
        rivals = [[data.y[order[:-1]]], *([] if is_sweep else [[place], [place, place**2]])]
        theirs = min(_rival(rows.y, columns, rows.unit) for columns in rivals)
        drifts = theirs < _rival(rows.y, [], rows.unit) - DRIFT_GAIN
        if drifts and len(rows) * (theirs - ours) < needed:
            return False
    return True


def _only_ranks(whole: Fit, variable: int) -> bool:
    """Sorted noise is a smooth curve in its rank, but that curve does not predict its steps."""
    order = np.argsort(whole.data.x[:, variable])
    steps, predicted = np.diff(whole.data.y[order]), np.diff(whole.output[order])
    misses = np.abs(steps - predicted) / np.abs(predicted).clip(min=1e-300)
    return _is_sorted(whole.data.y[order]) and bool(misses.clip(max=1).mean() > STEP_MISS)


def _orders(x: Floats) -> Iterator[Ints]:
    """The table's own order, and that of any variable which steps evenly, as time does."""
    yield np.arange(len(x))
    for column in x.T:
        steps = np.diff(np.sort(column))
        if steps.min() > np.median(steps) / 2:
            yield np.argsort(column)


def _is_sorted(column: Floats) -> bool:
    return bool((np.diff(column) >= 0).all() or (np.diff(column) <= 0).all())


def _rival(y: Floats, columns: list[Floats], unit: Floats) -> float:
    """The nats a row of a linear fit, with the formula's noise or with even noise."""
    design = np.column_stack([np.ones(len(y)), *((c - c.mean()) / (c.std() or 1) for c in columns)])
    lengths = []
    for noise in (unit, np.ones(len(y))):
        slopes = np.linalg.lstsq(design / noise[:, None], y / noise)[0]
        lengths.append(_row_length(y - design @ slopes, noise, design.shape[1]))
    return min(lengths)


def _row_length(misses: Floats, unit: Floats, constants: int, floor: float = 1e-300) -> float:
    spread = math.sqrt(np.sum((misses / unit) ** 2) / max(len(misses) - constants, 1))
    return math.log(max(spread, floor)) + float(np.mean(np.log(unit)))
