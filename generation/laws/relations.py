"""Formulas that become a polynomial equation once their denominators and roots are cleared.

y = P/Q is Qy - P = 0, which is linear in the coefficients of P and Q. With the terms as columns,
lowest degree first, one QR factorisation finds the first that depends on those before it. The same
goes for a quadratic in y, for a function of y, and for coefficients that hold a function or two.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement, islice

import numpy as np
from scipy.linalg import solve_triangular

from generation.ink.arrays import Floats
from generation.laws.catalogue import Catalogue, Family, listed
from generation.laws.fitting import Data, Fit, values
from generation.laws.functions import Function
from generation.laws.trees import Sum, Term, applied, constant, tidy, widened

MAX_DEGREE = 8
COLUMNS, COLUMNS_WITH_FUNCTIONS = 240, 84
SPARE_ROWS = 8
DEPENDENT = 1e-6  # the share of a column's length that a table's rounding may leave
FEW_DIGITS = 5
DROP = 1e3  # an approximation improves column by column, and a true relation all at once
MIN_Z = 20.0  # standard errors, for a coefficient to count
MAX_TERMS = 12
STEADY_SLOPE = 0.04  # a variable whose slope on log axes strays less may be a plain power
NUDGE = 1e-6

# A function of the target, and the tree that undoes it.
Transform = tuple[Callable[[Floats], Floats], Callable[[Term], Sum]]
PLAIN: Transform = (np.positive, lambda term: (term,))
COMMON: tuple[Transform, ...] = (
    PLAIN,
    (np.square, lambda term: (term.of(Function.IDENTITY, 0.5),)),
    (np.log, lambda term: (term.of(Function.EXP),)),
    (lambda y: np.log1p(-y), lambda term: _difference(1.0, term.of(Function.EXP))),
)
TRANSFORMS: tuple[Transform, ...] = (
    *COMMON,
    (np.exp, lambda term: (term.of(Function.LOG),)),
    (np.tan, lambda term: (term.of(Function.ATAN),)),
    (np.sin, lambda term: (term.of(Function.ASIN),)),
    (np.cos, lambda term: _difference(math.pi / 2, term.of(Function.ASIN))),
)


@dataclass(frozen=True, eq=False)
class Relations:
    """A target divided by the power law `outside`, in the variables at `places` that remain."""

    data: Data
    places: list[int]
    outside: Term

    def rational(self) -> Iterator[Sum]:
        """A ratio of polynomials, or a function of one."""
        return self._ratios(TRANSFORMS, self._monomials.first(1), COLUMNS)

    def quadratic(self) -> Iterator[Sum]:
        """The roots of a quadratic whose coefficients are polynomials."""
        return self._quadratics(self._monomials.first(1), COLUMNS)

    def transcendental(self) -> Iterator[Sum]:
        """Either, where the polynomials' terms may hold a function or two."""
        catalogue = Catalogue(self.data)
        for functions in catalogue.plain_groups():
            yield from self._ratios(COMMON, functions, COLUMNS_WITH_FUNCTIONS)
            yield from self._quadratics(functions, COLUMNS_WITH_FUNCTIONS)
        for functions in catalogue.further_groups():
            yield from self._ratios([PLAIN], functions, COLUMNS_WITH_FUNCTIONS)

    @cached_property
    def _monomials(self) -> Family:
        width = self.data.width
        exponents = (
            tuple(float(chosen.count(j)) for j in range(width))
            for degree in range(MAX_DEGREE + 1)
            for chosen in combinations_with_replacement(range(width), degree)
        )
        # On n settings of a variable, its powers up to n - 1 can imitate any function of it.
        highest = [max(len(np.unique(column)) - 2, 1) for column in self.data.x.T]
        kept = (row for row in islice(exponents, COLUMNS) if np.less_equal(row, highest).all())
        return listed([Term(1.0, row) for row in kept], self.data)

    def _ratios(
        self, transforms: Sequence[Transform], functions: Family, columns: int
    ) -> Iterator[Sum]:
        for forward, back in transforms:
            powers = np.array([np.ones(len(self.data)), forward(self.data.y)])
            if (found := self._relation(powers, functions, columns)) and all(found):
                yield self._whole(back(_quotient(*found).scaled(-1)))

    def _quadratics(self, functions: Family, columns: int) -> Iterator[Sum]:
        if found := self._relation(self.data.y ** np.arange(3)[:, None], functions, columns):
            yield from map(self._whole, _roots(*found))

    def _relation(self, powers: Floats, functions: Family, columns: int) -> list[Sum] | None:
        """A coefficient for each of the target's powers, such that they add up to zero."""
        columns = min(columns, len(self.data) - SPARE_ROWS)
        terms = self._monomials.first(columns // (len(powers) * len(functions))).times(functions)
        design = (terms.values[:, None] * powers).reshape(-1, len(self.data))
        if (scales := _dependence(design[:, : columns + SPARE_ROWS].T)) is None:
            return None
        return [
            tuple(terms.term(int(n)).scaled(float(row[n])) for n in np.flatnonzero(row))
            for row in scales.reshape(-1, len(powers)).T
        ]

    def _whole(self, tree: Sum) -> Sum:
        full = widened(tree, self.places, len(self.outside.exponents))
        return (_bracket(full).times(self.outside),)


def is_rounded(y: Floats) -> bool:
    """To too few digits to show a relation with a function in it, as measurements are."""
    return all(float(f"{value:.{FEW_DIGITS}g}") == value for value in y.tolist())


def relations(best: Fit) -> list[Relations]:
    """First without the variables that the best fit takes as plain powers, since that lowers the
    degree; then with all."""
    data, width = best.data, best.data.width
    if len(data) < 2 * SPARE_ROWS:
        return []
    whole = Relations(data, list(range(width)), constant(1.0, width))
    nudged = (replace(data, x=data.x * (1 + NUDGE * row)) for row in np.eye(width))
    slopes = np.array([(values(best.tree, rows) / best.output - 1) / NUDGE for rows in nudged])
    exponents = np.round(2 * np.median(slopes, axis=1)) / 2
    is_power = np.median(np.abs(slopes - exponents[:, None]), axis=1) < STEADY_SLOPE
    if is_power.all() or not is_power.any():
        return [whole]
    outside = Term(1.0, tuple((np.where(is_power, exponents, 0.0) + 0.0).tolist()))
    rest = replace(data, x=data.x[:, ~is_power], y=data.y / values((outside,), data))
    return [Relations(rest, np.flatnonzero(~is_power).tolist(), outside), whole]


def _dependence(design: Floats) -> Floats | None:
    """A few columns' coefficients with which they cancel, and zeros for the rest."""
    sizes = np.abs(design).mean(axis=0)
    if len(sizes) < 2 or not (np.isfinite(sizes) & (sizes > 0)).all():
        return None
    design = design / sizes
    design /= np.abs(design).max(axis=1, keepdims=True)
    triangle = np.asarray(np.linalg.qr(design, mode="r"))
    new = (np.abs(triangle.diagonal()) / np.linalg.norm(triangle, axis=0)).clip(min=1e-16)
    drops = np.minimum.accumulate(new)[:-1] / new[1:]
    last = int(drops.argmax()) + 1
    if not (new[last] < DEPENDENT and drops[last - 1] > DROP):
        return None
    inverse = solve_triangular(triangle[:last, :last], np.eye(last))
    shares = inverse @ triangle[:last, last]
    noise = new[last] * np.linalg.norm(triangle[:, last]) / math.sqrt(len(design) - last)
    used = np.flatnonzero(np.abs(shares) > MIN_Z * noise * np.linalg.norm(inverse, axis=1))
    if not 0 < len(used) < MAX_TERMS:
        return None
    scales = np.zeros(len(sizes))
    scales[used], scales[last] = np.linalg.lstsq(design[:, used], design[:, last])[0], -1.0
    is_whole = np.linalg.norm(design @ scales) < DEPENDENT * np.linalg.norm(design[:, last])
    return scales / sizes if is_whole else None


def _roots(c: Sum, b: Sum, a: Sum) -> Iterator[Sum]:
    """Both solutions of ay² + by + c = 0."""
    if a and b and c:
        squares = [p.times(q) for p in b for q in b] + [p.times(q).scaled(-4) for p in a for q in c]
        root = applied(Function.IDENTITY, tidy(tuple(squares)), 0.5)
        yield from ((_quotient((*b, root.scaled(sign)), a).scaled(-0.5),) for sign in (1, -1))


def _difference(number: float, term: Term) -> Sum:
    return constant(number, len(term.exponents)), term.scaled(-1)


def _quotient(top: Sum, bottom: Sum) -> Term:
    return _bracket(top).times(_bracket(bottom).raised(-1))


def _bracket(terms: Sum) -> Term:
    return terms[0] if len(terms) == 1 else applied(Function.IDENTITY, terms)
