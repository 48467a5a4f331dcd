"""Tens of thousands of small expressions, evaluated together, to look a formula's pieces up in."""

import math
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations, islice, product

import numpy as np

from generation.ink.arrays import Floats
from generation.laws.fitting import Data, values
from generation.laws.functions import Function
from generation.laws.parts import Parts
from generation.laws.trees import Term, applied, constant

RATES = (1.0, 0.5, 2.0, math.pi, math.tau)
WEIGHTS = (1.0, 2.0, 3.0, 4.0)  # of a bracket's second term
MAX_SIMPLE = 250  # monomials whose exponents are all ±1
MAX_CROSSED = 60_000  # monomials times functions
MAX_SHORT = 50  # of those, the ones in one or two variables
MAX_GROUPS = 1500  # of functions, of each kind, for a relation to hold
COMMON = (Function.SIN, Function.COS, Function.TAN, Function.LOG, Function.EXP)
UFUNCS = {
    function: getattr(np, function.name.lower()) if function else np.positive
    for function in Function
}


@dataclass(frozen=True, eq=False)
class Family:
    """Expressions, the plainest first: their values (expressions, rows), and each one's term."""

    values: Floats
    term: Callable[[int], Term]

    def __len__(self) -> int:
        return len(self.values)

    def take(self, which: Sequence[int] | np.ndarray) -> "Family":
        return Family(self.values[which], lambda n: self.term(which[n]))

    def first(self, count: int) -> "Family":
        return Family(self.values[:count], self.term)

    def scaled(self, by: float) -> "Family":
        return Family(self.values * by, lambda n: self.term(n).scaled(by))

    def of(self, function: Function, power: float = 1.0) -> "Family":
        results = UFUNCS[function](self.values) ** power
        return Family(results, lambda n: self.term(n).of(function, power))

    def times(self, other: "Family") -> "Family":
        """Each of these times each of the others."""
        products = (self.values[:, None] * other.values).reshape(-1, self.values.shape[1])
        count = len(other)
        return Family(products, lambda n: self.term(n // count).times(other.term(n % count)))

    def beside_one(self) -> "Family":
        """1 + each and 1 - each, turned round where that is negative, so that it has a root."""
        both = joined([self, self.scaled(-1)])
        signs = np.where(both.values[:, 0] < -1, -1.0, 1.0)

        def bracket(n: int) -> Term:
            part = both.term(n).scaled(float(signs[n]))
            return applied(
                Function.IDENTITY, (constant(float(signs[n]), len(part.exponents)), part)
            )

        return Family((1 + both.values) * signs[:, None], bracket)


def joined(families: Iterable[Family]) -> Family:
    families = list(families)
    starts, terms = [0, *accumulate(map(len, families))], [family.term for family in families]

    def term(n: int) -> Term:
        place = bisect(starts, n) - 1
        return terms[place](n - starts[place])

    return Family(np.concatenate([family.values for family in families]), term)


def listed(terms: Sequence[Term], data: Data) -> Family:
    rows = np.array([values((term,), data) for term in terms]).reshape(len(terms), len(data))
    return Family(rows, terms.__getitem__)


class Catalogue:
    """The families for one set of data."""

    def __init__(self, data: Data) -> None:
        parts = Parts(data)
        powers = parts.monomials
        self.monomials = Family(powers.values * powers.sizes[:, None], powers.term)
        exponents = (self.monomials.term(n).exponents for n in range(len(self.monomials)))
        simple = [n for n, row in enumerate(exponents) if set(map(abs, row)) - {0} == {1}]
        self.simple = self.monomials.take(simple[:MAX_SIMPLE])
        self.variables = listed(parts.variables, data)
        pairs = [applied(Function.IDENTITY, pair) for pair in parts.pairs[:MAX_SIMPLE]]
        self.pairs = listed(pairs, data)
        self.one = listed([constant(1.0, data.width)], data)
        self.short = self.simple.first(min(2 * data.width**2, MAX_SHORT))
        self.shifted = self.simple.first(2 * data.width).times(self.pairs).first(MAX_SIMPLE)

    def factors(self) -> Family:
        """What a product may hold besides a monomial. With that, 1 + u is any binomial."""
        arguments = joined([self.simple, self.pairs])
        scaled = joined(arguments.scaled(rate) for rate in RATES)
        calls = joined(scaled.of(function) for function in Function if function)
        weighted = joined(self.monomials.scaled(weight) for weight in WEIGHTS)
        roots = joined(self.monomials.first(MAX_SIMPLE).scaled(k) for k in WEIGHTS).beside_one()
        shifted = joined(self.shifted.of(f) for f in (Function.SIN, Function.COS, Function.TANH))
        exponents = joined([self.shifted, self._logs(self.variables)])
        nested = [
            *(shifted, exponents.of(Function.EXP), exponents.scaled(-1).of(Function.EXP)),
            *(calls, scaled.scaled(-1).of(Function.EXP)),
            self._crossed(self.simple, self._common((1, -1)), MAX_CROSSED // 4),
            *(roots.of(Function.IDENTITY, power) for power in (0.5, -0.5)),
        ]
        growths = joined([self.monomials, self._logs(self.short)]).of(Function.EXP)
        binomials = [self.pairs, weighted.beside_one()]
        return joined([*binomials, growths, calls, shifted, joined(nested).beside_one()])

    def summands(self) -> Family:
        """Monomials, alone and times a function of a variable or a wave in two."""
        waves = (self.pairs.of(function) for function in (Function.COS, Function.SIN))
        functions = joined([self._common((1, -1, 2, -2)), *waves])
        return joined([self.monomials, self._crossed(self.monomials, functions, MAX_CROSSED)])

    def plain_groups(self) -> Iterator[Family]:
        """1 with a common function, or with two of the commonest."""
        waves = [Function.SIN, Function.COS]
        ones = [self._common((1,)), self.variables.of(Function.IDENTITY, 0.5)]
        logs = joined([self.short, self.simple.first(2 * MAX_SHORT).beside_one()]).of(Function.LOG)
        powers = self.variables.times(self.short.of(Function.LOG)).of(Function.EXP)
        yield from self._groups(joined([*ones, *map(self.pairs.of, waves), logs, powers]), 1)
        yield from self._groups(joined(self.variables.of(f) for f in [*waves, Function.LOG]), 2)

    def further_groups(self) -> Iterator[Family]:
        """1 with a rarer function, or with two decays. A ratio that holds exp(-u) can also make up
        exp(u) and tanh(u/2)."""
        rates = [self.simple, *(self.short.scaled(rate) for rate in (2.0, 0.5, math.log(2)))]
        decays = joined([*rates, self.shifted, self._logs(self.variables)]).scaled(-1)
        calls = [self.short.of(f) for f in (Function.SIN, Function.COS, Function.TAN)]
        yield from self._groups(joined([*calls, decays.of(Function.EXP)]), 1)
        yield from self._groups(self.short.scaled(-1).of(Function.EXP), 2)

    def _groups(self, functions: Family, size: int) -> Iterator[Family]:
        all_of = joined([self.one, functions])
        usable = np.flatnonzero(np.isfinite(all_of.values).all(axis=1))[1:].tolist()
        chosen = islice(combinations(usable, size), MAX_GROUPS // size**2)
        return (all_of.take([0, *places]) for places in chosen)

    def _logs(self, exponents: Family) -> Family:
        """The logs of powers such as b ** t, (a/b) ** t and (1 + r/n) ** (n t)."""
        return exponents.times(joined([self.short, self.short.beside_one()]).of(Function.LOG))

    def _common(self, powers: Sequence[float]) -> Family:
        return joined(self.variables.of(f, float(p)) for p, f in product(powers, COMMON))

    @staticmethod
    def _crossed(monomials: Family, functions: Family, most: int) -> Family:
        return monomials.first(most // len(functions)).times(functions)
