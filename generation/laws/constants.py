"""Snap a fit's constants to simple values where the data allow."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np
import sympy

from generation.ink.arrays import Floats
from generation.laws import trees
from generation.laws.fitting import Fit
from generation.laws.writing import fraction, to_sympy

# What a fraction may be multiplied by, and the nats that this costs.
IRRATIONALS = (
    (sympy.S.One, 0.0),
    *((sympy.pi**power, 1.5) for power in (1, -1)),
    *((sympy.pi**power, 3.0) for power in (2, -2)),
    *((sympy.sqrt(2 * sympy.pi) ** power, 3.5) for power in (1, -1)),
    *((sympy.sqrt(sympy.pi) ** power, 4.5) for power in (1, -1)),
    *((sympy.sqrt(whole), 5.0) for whole in (2, 3)),
)
WHOLES = (*range(1, 11), 12, 15, 16, 18, 20, 24, 32)  # what geometry and integration leave behind
NATS_PER_LOG = 1.5  # a fraction p/q costs this times log(pq)
FREE_NATS = 1.5  # a free constant costs this, plus the log of its precision
MARGIN = 1.0  # nats that a simple value must win by, since some are near any number by chance
MAX_Z = 4.0


@dataclass(frozen=True, eq=False)
class Snapped:
    """A fit, its simple constants by node, the others' errors, and its description length."""

    fitted: Fit
    simple: dict[int, sympy.Expr]
    errors: dict[tuple[int, int], float]
    length: float

    def expression(self, symbols: Sequence[sympy.Symbol]) -> sympy.Expr:
        return to_sympy(self.fitted.tree, symbols, self._number)

    def _number(self, value: float, node: int, column: int) -> sympy.Expr:
        """With the digits that the data support, and enough more that rounding does no harm."""
        if column == 0 and node in self.simple:
            return self.simple[node]
        if (error := self.errors.get((node, column))) is None:
            return fraction(value)
        precision = max(abs(value) / error, 1 / max(self.fitted.error, self.fitted.data.floor))
        digits = min(max(math.ceil(math.log10(precision)) + 2, 4), 11)
        return sympy.Float(f"{value:.{digits}g}", 15)


def snapped(fitted: Fit) -> Snapped:
    """Snap the constant that gains most, refit the rest around it, and repeat."""
    free, cost = fitted.constants, fitted.cost - trees.SCALE_COST * len(fitted.scales)
    cost -= (trees.OPEN_EXPONENT_COST - trees.SCALE_COST) * (len(free) - len(fitted.scales))
    simple: dict[int, sympy.Expr] = {}
    while True:
        errors = np.sqrt(np.abs(fitted.covariance(free).diagonal()))
        numbers = fitted.numbers[free[:, 0], free[:, 1]]
        for gain, p, choice in sorted(_offers(numbers, errors, free[:, 1] == 0), reverse=True):
            trial = fitted.numbers.copy()
            trial[free[p, 0], 0] = math.copysign(_simple_values()[0][choice], numbers[p])
            held = Fit(fitted.data, fitted.nodes, trial).refit(np.delete(free, p, axis=0))
            if len(fitted.data) * (held.log_error - fitted.log_error) < min(gain, MAX_Z**2 / 2):
                simple[int(free[p, 0])] = _exact_value(choice) * int(np.sign(numbers[p]))
                fitted, free = held, np.delete(free, p, axis=0)
                cost += _simple_values()[1][choice]
                break
        else:
            cost += _free_costs(numbers, errors).sum()
            known = dict(zip(map(tuple, free.tolist()), errors.tolist(), strict=True))
            return Snapped(fitted, simple, known, fitted.length_at(cost, len(free)))


def _offers(
    numbers: Floats, errors: Floats, scales: np.ndarray
) -> Iterator[tuple[float, int, int]]:
    """For each scale near a simple value: the nats that it would save, its place, and the value."""
    sizes, costs, _ = _simple_values()
    free_costs = _free_costs(numbers, errors) - MARGIN
    for p in np.flatnonzero(scales):
        lengths = ((sizes - abs(numbers[p])) / errors[p]) ** 2 / 2 + costs
        if lengths[choice := int(lengths.argmin())] < free_costs[p]:
            yield free_costs[p] - costs[choice], int(p), choice


def _free_costs(numbers: Floats, errors: Floats) -> Floats:
    return FREE_NATS + np.log1p(np.abs(numbers) / errors)


@cache
def _simple_values() -> tuple[Floats, Floats, list[tuple[int, int, sympy.Expr]]]:
    """Positive simple values, their costs, and their numerators, denominators and irrationals."""
    pairs = [(p, q) for p, q in product(WHOLES, WHOLES) if math.gcd(p, q) == 1 and min(p, q) < 10]
    pairs += [(1, 90), (1, 180), (1, 360)]  # degrees
    tops, bottoms = np.array(pairs).T
    sizes = np.concatenate([tops / bottoms * float(value) for value, _ in IRRATIONALS])
    costs = np.concatenate([NATS_PER_LOG * np.log(tops * bottoms) + c for _, c in IRRATIONALS])
    return sizes, costs, [(p, q, value) for value, _ in IRRATIONALS for p, q in pairs]


def _exact_value(choice: int) -> sympy.Expr:
    top, bottom, irrational = _simple_values()[2][choice]
    return sympy.Rational(top, bottom) * irrational
