"""Expression trees in one normal form: sums of terms, each a monomial times functions of sums.

In this form a template is a tree whose scales are open, two trees can be aligned level by level,
and exponents are numbers that can be fitted like any other.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from generation.laws.functions import Function


class Factor(NamedTuple):
    """function(inner) ** power."""

    function: Function
    inner: "Sum"
    power: float = 1.0


class Term(NamedTuple):
    """scale × Π variable ** exponent × Π factors."""

    scale: float
    exponents: tuple[float, ...]
    factors: tuple[Factor, ...] = ()

    def times(self, other: "Term") -> "Term":
        exponents = tuple(a + b for a, b in zip(self.exponents, other.exponents, strict=True))
        return Term(self.scale * other.scale, exponents, self.factors + other.factors)

    def scaled(self, by: float) -> "Term":
        return Term(self.scale * by, self.exponents, self.factors)

    def raised(self, power: float) -> "Term":
        """The term to a power. Its sign is dropped unless the power is whole."""
        scale = self.scale if power % 1 == 0 else abs(self.scale)
        factors = tuple(factor._replace(power=factor.power * power) for factor in self.factors)
        return Term(
            float(np.power(scale, power)), tuple(e * power for e in self.exponents), factors
        )

    def of(self, function: Function, power: float = 1.0) -> "Term":
        """function(term) ** power."""
        return applied(function, (self,), power)

    @property
    def is_constant(self) -> bool:
        return not self.factors and not any(self.exponents)


Sum = tuple[Term, ...]
Path = tuple[int, ...]  # a term's place in its sum, a factor's place in that term, and so on

# Description lengths in nats: roughly, minus the log of how often a formula makes each choice.
SCALE_COST = 4.0
OPEN_EXPONENT_COST = 8.0
FUNCTION_COSTS = {
    **dict.fromkeys(Function, 5.0),
    **dict.fromkeys((Function.EXP, Function.SIN, Function.COS), 2.5),
    **dict.fromkeys((Function.LOG, Function.TANH, Function.ASIN), 3.5),
    Function.IDENTITY: 0.0,
}
_SIZES = {0: 0, 1: 1.5, 2: 2.2, 3: 3.5, 4: 4, 1 / 2: 3.5, 3 / 2: 5, 5: 5.5, 6: 5.5, 5 / 2: 6.5}
_SIZES |= {1 / 3: 6.5, 2 / 3: 6.5, 1 / 4: 7, 3 / 4: 7, 4 / 3: 7, 5 / 3: 7}
EXPONENT_COSTS = {sign * float(size): cost for size, cost in _SIZES.items() for sign in (1, -1)}


def constant(value: float, width: int) -> Term:
    """A number, in a formula of `width` variables."""
    return Term(value, (0.0,) * width)


def applied(function: Function, inner: Sum, power: float = 1.0) -> Term:
    """The term function(inner) ** power."""
    return Term(1.0, (0.0,) * len(inner[0].exponents), (Factor(function, inner, power),))


def walk(tree: Sum, path: Path = ()) -> Iterator[tuple[Path, Term | Factor]]:
    """Every term and factor with its path, parents first."""
    for place, term in enumerate(tree):
        yield (*path, place), term
        for slot, factor in enumerate(term.factors):
            yield (*path, place, slot), factor
            yield from walk(factor.inner, (*path, place, slot))


def variables(tree: Sum) -> list[int]:
    """The places of the variables that the tree uses."""
    terms = [node.exponents for _, node in walk(tree) if isinstance(node, Term)]
    return np.flatnonzero(np.any(terms, axis=0)).tolist()


def replaced(tree: Sum, path: Path, *nodes: Term | Factor) -> Sum:
    """The tree with `nodes` (none, one or more) in place of the node at `path`."""
    place, *rest = path
    terms: tuple = nodes
    if rest:
        term, slot = tree[place], rest[0]
        factors: tuple = nodes
        if below := tuple(rest[1:]):
            factor = term.factors[slot]
            factors = (factor._replace(inner=replaced(factor.inner, below, *nodes)),)
        terms = (term._replace(factors=term.factors[:slot] + factors + term.factors[slot + 1 :]),)
    return tree[:place] + terms + tree[place + 1 :]


def widened(tree: Sum, places: Sequence[int], width: int) -> Sum:
    """The tree with its variables at `places` among `width` variables."""

    def moved(term: Term) -> Term:
        exponents = dict(zip(places, term.exponents, strict=True))
        factors = (f._replace(inner=widened(f.inner, places, width)) for f in term.factors)
        return Term(term.scale, tuple(exponents.get(j, 0.0) for j in range(width)), tuple(factors))

    return tuple(map(moved, tree))


def shape(tree: Sum) -> tuple:
    """What two fits of one template share: all but their scales, in any order."""
    return tuple(sorted(map(_term_shape, tree)))


def _term_shape(term: Term) -> tuple:
    factors = sorted((f.function, f.power, shape(f.inner)) for f in term.factors)
    return tuple([round(e, 1) for e in term.exponents]), tuple(factors)


def cost(tree: Sum) -> float:
    """The tree's description length."""
    total = 0.0
    for term in tree:
        total += SCALE_COST + sum([_exponent_cost(e) for e in term.exponents])
        for factor in term.factors:
            total += FUNCTION_COSTS[factor.function] + _exponent_cost(factor.power)
            total += cost(factor.inner) - SCALE_COST * (factor.function == Function.IDENTITY)
    return total


def _exponent_cost(exponent: float) -> float:
    return EXPONENT_COSTS.get(exponent, OPEN_EXPONENT_COST)


def tidy(tree: Sum) -> Sum:
    """The same function, without needless brackets, and with like terms collected."""
    collected: dict[tuple, Term] = {}
    for term in chain.from_iterable(map(_tidy_term, tree)):
        like = collected.get(term[1:])
        collected[term[1:]] = term._replace(scale=term.scale + like.scale) if like else term
    return tuple(collected.values())


def _tidy_term(term: Term) -> Sum:
    product = Term(term.scale, term.exponents)
    for factor in term.factors:
        product = product.times(_tidy_factor(factor._replace(inner=tidy(factor.inner))))
    product = product._replace(factors=_collected(product.factors))
    if len(product.factors) == 1:
        function, inner, power = product.factors[0]
        if function == Function.IDENTITY and power == 1:
            return tuple(part.times(product._replace(factors=())) for part in inner)
    return (product,)


def _collected(factors: tuple[Factor, ...]) -> tuple[Factor, ...]:
    """With a factor that comes twice as one power."""
    if len(factors) < 2:
        return factors
    powers: dict[tuple[Function, Sum], float] = {}
    for function, inner, power in factors:
        powers[function, inner] = powers.get((function, inner), 0.0) + power
    return tuple(Factor(*base, power) for base, power in powers.items() if power)


def _tidy_factor(factor: Factor) -> Term:
    function, inner, power = factor
    if all(term.is_constant for term in inner):  # a number, which the term's scale absorbs
        return constant(1.0, len(inner[0].exponents))
    if function == Function.EXP:
        shift = sum(term.scale for term in inner if term.is_constant) * power
        rest = tuple(term.scaled(power) for term in inner if not term.is_constant)
        return applied(function, rest).scaled(math.exp(min(shift, _MAX_LOG)))
    if function == Function.LOG and len(inner) == 1 and not inner[0].factors:
        root = min(abs(e) for e in inner[0].exponents if e)  # log(x²) is 2 log(x)
        if root in (0.5, 2, 3, 4) and _TINY < inner[0].scale < 1 / _TINY:
            return inner[0].raised(1 / root).of(function, power).scaled(root**power)
    if function in (Function.SIN, Function.COS):
        inner = tuple(t._replace(scale=t.scale % math.tau) if t.is_constant else t for t in inner)
    if function != Function.IDENTITY:
        return applied(function, inner, power)
    common = _common_part(inner)
    if len(inner) == 1 and (power % 1 == 0 or not inner[0].factors):
        return inner[0].raised(power) if _TINY < abs(inner[0].scale) < 1 / _TINY else common
    rest = tuple(term.times(common.raised(-1)) for term in inner)
    return applied(function, rest, power).times(common.raised(power))


_MAX_LOG = 700.0
_TINY = 1e-70  # no power that a factor takes can overflow this


def _common_part(inner: Sum) -> Term:
    """What to take out of a bracket, to leave a polynomial whose first scale is ±1."""
    columns = zip(*(term.exponents for term in inner), strict=True)
    lowest = [min(column) if min(column) < 0 or min(column) % 1 == 0 else 0.0 for column in columns]
    whole = all(e % 0.5 == 0 for term in inner for e in term.exponents)
    exponents = tuple(lowest) if whole else (0.0,) * len(lowest)
    return Term(min(max(abs(inner[0].scale), _TINY), 1 / _TINY), exponents)
