"""How many judges and items a verdict takes, before a study and during it."""

import math
from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from judging.design import CONTROL_TRIALS
from judging.stats.answers import Answers
from judging.stats.attention import MIN_SHARE_OF_JUDGES, chance_to_beat
from judging.stats.level import ALPHA, CHANCE, MIN_CLUSTERS, Codes, Level, coded, t_quantile

POWER = 0.8
CONTROL_LEVEL = 0.95  # an assumption: how often an attentive judge gets a control trial right
MAX_JUDGES = 100_000
POOL_MULTIPLES = (1, 1.5, 2, 3, 4, 6, 8, 12, 16)  # of the fewest items that could be enough
_NODES = (np.arange(200) + 0.5) / 200  # quantiles at which the estimated variance is averaged


@dataclass(frozen=True)
class Spread:
    """Standard deviations of the true level between judges, items, and drawers or alphabets.

    The defaults are assumptions, not measurements: a pilot study gives better ones.
    """

    judges: float = 0.065
    items: float = 0.125
    clusters: float = 0.04


@dataclass(frozen=True)
class Controls:
    """Each judge's control trials, and the share of them that an attentive judge gets right."""

    trials: int = CONTROL_TRIALS
    level: float = CONTROL_LEVEL


DEFAULT_CONTROLS = Controls()
DEFAULT_CLUSTERS = 20  # Omniglot's evaluation alphabets


@dataclass(frozen=True)
class Plan:
    """A sample for one condition. `clusters` counts the drawers or alphabets behind the items.

    With 0 the items are independent of each other.
    """

    judges: int
    items: int
    trials: int
    clusters: int = DEFAULT_CLUSTERS
    controls: Controls = DEFAULT_CONTROLS


@dataclass(frozen=True)
class Needed:
    """Judges and items to add."""

    judges: int
    items: int


def chance_to_pass(plan: Plan, margin: float, spread: Spread, level: float = CHANCE) -> float:
    """The probability that attentive judges pass a machine whose true level is `level`.

    Some of them miss too many control trials, and are excluded.
    """
    if not plan.controls.trials:
        return _chance_within(plan, plan.judges, margin, spread, level)
    kept = chance_to_beat(plan.controls.trials, plan.controls.level)
    enough = special.bdtrc(math.ceil(MIN_SHARE_OF_JUDGES * plan.judges) - 1, plan.judges, kept)
    return float(enough) * _chance_within(plan, kept * plan.judges, margin, spread, level)


def _chance_within(plan: Plan, judges: float, margin: float, spread: Spread, level: float) -> float:
    """The power of the equivalence test. Too few clusters move the level, but not its interval."""
    units = plan.clusters if plan.clusters >= MIN_CLUSTERS else plan.items
    if (df := min(judges, plan.items, units) - 1) < 1:
        return 0.0
    between = spread.clusters**2 if plan.clusters else 0.0
    luck = max(0.0, level * (1 - level) - spread.judges**2 - spread.items**2 - between)
    rest = (
        spread.judges**2 / judges
        + spread.items**2 / plan.items
        + luck / (judges * min(plan.trials, plan.items))
    )
    error, estimated = (math.sqrt(rest + between / n) for n in (plan.clusters or 1, units))
    reach = t_quantile(df, ALPHA) * np.sqrt(special.chdtri(df, _NODES) / df) * estimated / error
    above, below = (CHANCE + margin - level) / error, (CHANCE - margin - level) / error
    return float(np.maximum(special.ndtr(above - reach) - special.ndtr(below + reach), 0).mean())


def judges_for(
    items: int,
    trials: int,
    margin: float,
    spread: Spread,
    power: float = POWER,
    clusters: int = DEFAULT_CLUSTERS,
    controls: Controls = DEFAULT_CONTROLS,
) -> int | None:
    """The fewest judges with whom a perfect machine passes that often; None if none are enough."""

    def enough(judges: int) -> bool:
        plan = Plan(judges, items, trials, clusters, controls)
        return chance_to_pass(plan, margin, spread) >= power

    judges = bisect_left(range(MAX_JUDGES + 1), True, lo=2, key=enough)
    return judges if judges <= MAX_JUDGES else None


def plans_for(
    trials: int,
    margin: float,
    spread: Spread,
    power: float = POWER,
    clusters: int = DEFAULT_CLUSTERS,
    controls: Controls = DEFAULT_CONTROLS,
) -> list[Plan]:
    """Samples that reach `power`, from few items and many judges to the reverse."""
    z = special.ndtri(1 - ALPHA) + special.ndtri((1 + power) / 2)
    fewest = max(trials, 1.25 * (z * spread.items / margin) ** 2)
    plans: list[Plan] = []
    for multiple in POOL_MULTIPLES:
        items = math.ceil(fewest * multiple)
        judges = judges_for(items, trials, margin, spread, power, clusters, controls)
        if judges and judges * trials >= items and (not plans or judges < plans[-1].judges):
            plans.append(Plan(judges, items, trials, clusters, controls))
    return plans


def measured_spread(answers: Answers) -> Spread:
    """Estimated from the covariance of answers that share a judge, or an item.

    The spread between items then includes that between their drawers or alphabets.
    """
    residuals = answers.correct - answers.correct.mean()
    judges, items = (_shared_deviation(residuals, by) for by in (answers.judge, answers.item))
    return Spread(judges, items, clusters=0.0)


def _shared_deviation(residuals: NDArray[np.float64], labels: Codes) -> float:
    codes = coded(labels)
    sums, counts = np.bincount(codes, residuals), np.bincount(codes)
    products, pairs = np.sort(sums**2).sum() - (residuals**2).sum(), (counts * (counts - 1)).sum()
    return math.sqrt(max(0.0, products / pairs)) if pairs else 0.0


def still_needed(level: Level, margin: float, conditions: int = 1) -> Needed | None:
    """The extra sample for 80% power to reach either verdict, if the level stays where it is.

    Judges, items and clusters grow by one factor, which divides every part of the variance.
    """
    distance = abs(level.level - CHANCE)
    error = level.error or CHANCE / math.sqrt(level.df + 1)

    def enough(judges: int) -> bool:
        factor = judges / level.judges
        df, smaller = factor * (level.df + 1) - 1, error / math.sqrt(factor)
        to_tell = distance / smaller - t_quantile(df, ALPHA / 2 / conditions)
        passing = t_quantile(df, ALPHA)
        to_pass = special.ndtr((margin - distance) / smaller - passing) - special.ndtr(
            passing - (margin + distance) / smaller
        )
        return max(special.ndtr(to_tell), to_pass) >= POWER

    most = level.judges + MAX_JUDGES
    judges = bisect_left(range(most), True, lo=level.judges + 1, key=enough)
    if judges == most:
        return None
    return Needed(judges - level.judges, math.ceil(level.items * (judges / level.judges - 1)))
