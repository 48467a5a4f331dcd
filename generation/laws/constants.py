"""Snap a fit's constants to simple values, where the data single those out."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import sympy

from generation.ink.arrays import Floats, Ints
from generation.laws import trees
from generation.laws.fitting import Fit
from generation.laws.functions import Function
from generation.laws.simple_values import LOG_SCALES, RATES, Simple, likeliest
from generation.laws.writing import fraction, to_sympy

FREE_NATS = 1.5  # a free constant costs this, plus the log of its precision
MAX_Z = 4.0
MAX_CHANCE = 0.01  # the share of arbitrary constants that may be snapped
SPARE_DIGITS = 4  # so many zeros or nines in a row are no accident

Place = tuple[int, int]  # a node, and 0 for its scale or j for its exponent of the jth variable


@dataclass(frozen=True, eq=False)
class Snapped:
    """A fit, its simple constants, the others' errors, and its description length.

    `near` has the simple values that are likely, but that the data do not single out.
    """

    fitted: Fit
    simple: dict[Place, Simple]
    errors: dict[Place, float]
    length: float
    near: tuple[Simple, ...] = ()

    def expression(self, symbols: Sequence[sympy.Symbol]) -> sympy.Expr:
        return to_sympy(self.fitted.tree, symbols, self._number)

    def _number(self, value: float, node: int, column: int) -> sympy.Expr:
        """With the digits that the data support, and enough more that rounding does no harm."""
        if (node, column) in self.simple:
            return self.simple[node, column].value
        if (error := self.errors.get((node, column))) is None:
            return fraction(value)
        precision = max(abs(value) / error, 1 / max(self.fitted.error, self.fitted.data.floor))
        digits = min(max(math.ceil(math.log10(precision)) + 1, 4), 11)
        short = float(f"{value:.{max(digits - SPARE_DIGITS, 1)}g}")  # 9.81, not 9.8100000004
        is_short = digits > 2 * SPARE_DIGITS and abs(short - value) < abs(value) / precision * MAX_Z
        return sympy.Float(f"{short if is_short else value:.{digits}g}", 15)


def unsnapped(fitted: Fit) -> Snapped:
    """The fit with every constant as it came out."""
    return _described(fitted, fitted.constants, {})


def snapped(fitted: Fit) -> Snapped:
    """Snap the surest constant, refit the rest around it, and repeat."""
    free, simple = fitted.constants, dict[Place, Simple]()
    while True:
        offers = sorted(_offers(fitted, free), key=lambda offer: -offer[1].odds)
        for p, choice in (offer for offer in offers if offer[1].chance <= MAX_CHANCE):
            trial, rest = fitted.numbers.copy(), np.delete(free, p, axis=0)
            trial[place := tuple(free[p].tolist())] = float(choice.value)
            held = Fit(fitted.data, fitted.nodes, trial).refit(rest)
            if len(fitted.data) * (held.log_error - fitted.log_error) < MAX_Z**2 / 2:
                simple[place] = choice
                fitted, free = held, rest
                break
        else:
            near = tuple(choice for _, choice in offers if choice.chance > MAX_CHANCE)
            return replace(_described(fitted, free, simple), near=near)


def _offers(fitted: Fit, free: Ints) -> Iterator[tuple[int, Simple]]:
    """Each constant that has a likely simple value, by its place in `free`."""
    errors, spare = _errors(fitted, free), len(fitted.data) - len(free)
    variables = len(trees.variables(fitted.tree))
    for p, (node, column) in enumerate(free):
        is_rate = fitted.nodes[fitted.nodes[node, 0], 1] == Function.EXP
        has_log = Function.LOG in fitted.nodes[fitted.nodes[:, 0] == node, 1]
        further = RATES * bool(is_rate) + LOG_SCALES * has_log
        choice = likeliest(fitted.numbers[node, column], errors[p], spare, further, variables)
        if choice and (column == 0 or _is_further_exponent(choice.value)):
            yield p, choice


def _is_further_exponent(value: sympy.Expr) -> bool:
    """Such as 12 or 7/5. The search has already rounded the commonest."""
    return bool(value.is_Rational) and float(value) not in trees.EXPONENT_COSTS


def _described(fitted: Fit, free: Ints, simple: dict[Place, Simple]) -> Snapped:
    exponents = sum(column > 0 for _, column in (*free.tolist(), *simple))
    cost = fitted.cost - trees.SCALE_COST * len(fitted.scales)
    cost -= (trees.OPEN_EXPONENT_COST - trees.SCALE_COST) * exponents
    cost += sum(choice.cost for choice in simple.values())
    cost += FREE_NATS * len(free) + _precision_cost(fitted, free)
    known = dict(zip(map(tuple, free.tolist()), _errors(fitted, free).tolist(), strict=True))
    return Snapped(fitted, simple, known, fitted.length_at(cost, len(free)))


def _precision_cost(fitted: Fit, free: Ints) -> float:
    """The nats to state the constants as precisely as the data fix them (the Occam factor).

    Taken one by one, two constants that cancel would each look vague, and so cheap.
    """
    sizes = np.abs(fitted.numbers[free[:, 0], free[:, 1]])
    slopes = fitted.jacobian(free) * sizes[:, None] / max(fitted.error, fitted.data.floor)
    return float(np.log(np.hypot(1, np.linalg.svdvals(np.nan_to_num(slopes)))).sum())


def _errors(fitted: Fit, free: Ints) -> Floats:
    return np.sqrt(np.abs(fitted.covariance(free).diagonal()))
