"""Origins for variables that lie far from zero, such as years and Unix time."""

import math

import numpy as np

from generation.ink.arrays import Floats
from generation.laws.fitting import Fit
from generation.laws.noise import OUTLIER_ERRORS
from generation.laws.search import SHORT
from generation.laws.solving import ROUNDS, Solution
from generation.laws.verdict import leaves_pattern

# A variable's range as a share of its least value: a century of years, and then 300 to 400 K.
NARROW = (0.06, 0.4)
STEEP = 4  # on a narrow variable, a power above this may only be imitating growth
STEEP_COST = 10.0  # nats
FEW_ROUNDS = 4
TIE = 2.0  # nats: a line reads better from its origin


def origins_to_try(x: Floats) -> list[Floats]:
    """Origins for the narrowest variables, then for none, then for all that are narrow."""
    low, span = x.min(axis=0), np.ptp(x, axis=0)
    round_lows = np.array([_round_down(*pair) for pair in zip(low, span, strict=True)])
    shares = (NARROW[0], 0, NARROW[1])
    tries = {tuple(np.where(span < share * low, round_lows, 0.0)): 0 for share in shares}
    return [np.array(origins) for origins in tries]


def rounds_after(solutions: list[Solution]) -> int:
    """Once a short formula leaves only noise, other origins are tried only for a shorter one."""
    fits = (solution.fitted for solution in solutions)
    return FEW_ROUNDS if any(f.cost <= SHORT and not leaves_pattern(f) for f in fits) else ROUNDS


def length(solution: Solution) -> float:
    """A description length by which solutions from different origins compare."""
    seen, result = solution.evidence.seen, solution.snapped
    misses = np.abs(Fit.of(result.fitted.tree, seen).residual)
    capped = np.fmin(misses, OUTLIER_ERRORS * np.nanmedian(misses))
    spread = max(math.sqrt(np.mean(capped**2)), seen.floor)
    cost = result.fitted.cost + STEEP_COST * _is_steep(solution)
    return cost - TIE * solution.evidence.origins.any() + len(seen) * math.log(spread)


def _is_steep(solution: Solution) -> bool:
    x = solution.evidence.data.x
    is_narrow = np.ptp(x, axis=0) < NARROW[0] * x.min(axis=0)
    return bool((np.abs(solution.fitted.numbers[:, 1:][:, is_narrow]) > STEEP).any())


def _round_down(low: float, span: float) -> float:
    """The roundest number within a tenth of the range below `low`."""
    if not (low > 0 and span > 0):
        return 0.0
    place = math.floor(math.log10(span / 10))
    return round(math.floor(low / 10.0**place + 1e-9) * 10.0**place, -place)
