"""Whether a measured number is a simple one, such as 2, 1/600 or 1/(4π), or merely near one."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import sympy

from generation.ink.arrays import Floats

# What a fraction may be multiplied or divided by, and the nats that this costs.
IRRATIONALS = {
    sympy.S.One: 0.0,
    sympy.pi: 2.0,
    2 * sympy.pi: 1.0,
    4 * sympy.pi: 1.0,
    sympy.pi**2: 3.0,
    4 * sympy.pi**2: 3.0,
    sympy.sqrt(2 * sympy.pi): 2.5,
    sympy.sqrt(sympy.pi): 4.0,
    sympy.sqrt(2): 2.0,
    sympy.sqrt(3): 4.5,
}
WHOLES = (*range(1, 11), 12, 15, 16, 18, 20, 24, 32)  # what geometry and integration leave behind
BASES = (2, 3, 5, 6, 7, 10, 11, 13)  # a rate of growth may be the log of one of these
DECIBELS = (10, 20)
MAX_WHOLE = 1_000_000  # up to this, any whole number or its reciprocal is simple, as in t/600
# A fraction p/q costs nats for being other than 1, for each 2 in pq, and for the log of the rest.
ANY_FACTOR, NATS_PER_TWO, NATS_PER_LOG = 1.5, 0.8, 1.7
# The share of constants that are simple; the rest are spread evenly over FREE_SPAN. A law in few
# variables hides units and materials in its constants, and one in many has named them.
SIMPLE_SHARES, MANY_VARIABLES = (0.7, 0.92), 3
FREE_SPAN = 10.0  # e-folds
USUAL_SPAN = math.log(100)  # from 0.1 to 10, where simple values are thickest
MIN_ODDS = 20.0  # against a free constant and all other simple values together
MAX_Z = 3.5

Entry = tuple[int, int, sympy.Expr]  # a numerator, a denominator and an irrational factor
Priced = tuple[Entry, float]

# What changing base leaves in an exponent, as in 2 ** t, and before a log, as in 20 log10(x).
RATES: list[Priced] = [((1, 1, sympy.log(base)), math.log(base)) for base in BASES]
RATES += [((1, n, sympy.log(10)), 1.0) for n in DECIBELS]
LOG_SCALES: list[Priced] = [((n, 1, 1 / sympy.log(10)), 1.0) for n in (1, 5, *DECIBELS)]
LOG_SCALES += [((1, 1, 1 / sympy.log(2)), 1.0)]


@dataclass(frozen=True)
class Simple:
    """A simple value, the nats that it takes to name, the odds that it is the true one, and the
    estimate and standard error that it replaces. `chance` is how often an arbitrary constant would
    make as good a case for some simple value."""

    value: sympy.Expr
    cost: float
    odds: float
    chance: float
    estimate: float
    error: float


def likeliest(
    number: float, error: float, spare: int, further: list[Priced], variables: int
) -> Simple | None:
    """The simple value, if the odds favour one, of an estimate with a standard error on `spare`
    degrees of freedom. `further` has values that are simple only in its place."""
    if not 0 < error < abs(number) < math.inf:
        return None
    listed, listed_sizes, listed_costs = _listed()
    more, more_sizes, more_costs = _described(further + _unlisted(abs(number)))
    sizes, costs = np.append(listed_sizes, more_sizes), np.append(listed_costs, more_costs)
    z = (sizes - abs(number)) / error
    width = error / abs(number) * (1 + 2 / math.sqrt(max(spare, 1)))  # the error is a guess too
    simple_share = SIMPLE_SHARES[variables >= MANY_VARIABLES]
    priors = simple_share * np.exp(-costs) / np.exp(-listed_costs).sum()
    shares = priors * np.exp(-(z**2) / 2) / (math.sqrt(math.tau) * width)
    best = int(shares.argmax())
    odds = shares[best] / (np.delete(shares, best).sum() + (1 - simple_share) / FREE_SPAN)
    if odds < MIN_ODDS or abs(z[best]) > MAX_Z:
        return None
    reaches = np.sqrt((z[best] ** 2 + 2 * (costs[best] - costs)).clip(min=0))  # in errors
    chance = 2 * reaches.sum() * error / abs(number) / USUAL_SPAN
    top, bottom, irrational = [*listed, *more][best]
    value = sympy.Rational(top if number > 0 else -top, bottom) * irrational
    return Simple(value, *map(float, (costs[best], odds, chance, number, error)))


@cache
def _listed() -> tuple[list[Entry], Floats, Floats]:
    """Each value once, written in its cheapest way."""
    pairs = [(p, q) for p, q in product(WHOLES, WHOLES) if math.gcd(p, q) == 1 and min(p, q) < 10]
    pairs += [(1, 90), (1, 180), (1, 360)]  # degrees
    factors = {value**way: cost for value, cost in IRRATIONALS.items() for way in (1, -1)}
    priced = [((p, q, value), cost) for value, cost in factors.items() for p, q in pairs]
    entries, sizes, costs = _described(priced)
    order = np.argsort(costs)
    kept = order[np.unique(np.log(sizes[order]).round(9), return_index=True)[1]]
    return [entries[n] for n in kept], sizes[kept], costs[kept]


def _unlisted(size: float) -> list[Priced]:
    """The nearest whole number or reciprocal."""
    entries: list[Priced] = []
    if 1 / MAX_WHOLE <= size <= MAX_WHOLE:
        whole = round(max(size, 1 / size))
        entry = (whole, 1, sympy.S.One) if size > 1 else (1, whole, sympy.S.One)
        entries += [(entry, 0.0)] * (
            not np.isclose(_listed()[1], entry[0] / entry[1], 1e-12, 0).any()
        )
    return entries


def _described(priced: list[Priced]) -> tuple[list[Entry], Floats, Floats]:
    """The entries, their sizes and their costs."""
    sizes = [p / q * _size(value) for (p, q, value), _ in priced]
    costs = [
        _cost(p * q) + cost + ANY_FACTOR * ((p, q, v) != (1, 1, 1)) for (p, q, v), cost in priced
    ]
    return [entry for entry, _ in priced], np.array(sizes), np.array(costs)


def _cost(whole: int) -> float:
    twos = (whole & -whole).bit_length() - 1
    return NATS_PER_TWO * twos + NATS_PER_LOG * math.log(whole >> twos)


@cache
def _size(irrational: sympy.Expr) -> float:
    return float(irrational)
