"""Merge templates in different variables by aligning their trees.

A scale in one variable's template is some function of the other variables. So two sums merge term
by term, aligned terms multiply, and two factors with the same function may be one factor, whose
sums merge in turn. The slices cannot say which reading is right, so each is offered for fitting.
"""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations, product

import numpy as np

from generation.ink.arrays import Floats
from generation.laws import trees
from generation.laws.fitting import Data, values
from generation.laws.functions import Function
from generation.laws.trees import Factor, Sum, Term

MAX_READINGS = 12
MAX_TERMS = 24


def merged(templates: Sequence[Sum], through: Floats) -> list[Sum]:
    """The shortest trees that reduce to each template. Scales suit slices that meet `through`."""
    point = Data.of(through[None], np.ones(1))
    readings = [templates[0]]
    for template in templates[1:]:
        found = (tree for reading in readings for tree in _crossed(reading, template, point))
        readings = sorted(found, key=trees.cost)[:MAX_READINGS]
    return readings


def _crossed(first: Sum, second: Sum, point: Data) -> Iterator[Sum]:
    """Every term of one sum times every term of the other. Pruning drops the false pairs."""
    if len(first) * len(second) <= MAX_TERMS:
        share = 1 / _at(second, point)
        choices = [list(_aligned(a, b.scaled(share), point)) for a, b in product(first, second)]
        yield from islice(product(*choices), MAX_READINGS)


def _aligned(first: Term, second: Term, point: Data) -> Iterator[Term]:
    """Two terms as one: a like factor from each made into one factor, or all side by side."""
    both = first.times(second)
    for (i, a), (j, b) in product(enumerate(first.factors), enumerate(second.factors)):
        if (a.function, a.power) == (b.function, b.power):
            rest = tuple(
                f for k, f in enumerate(both.factors) if k not in (i, len(first.factors) + j)
            )
            scale = both.scale * _at((trees.applied(*b),), point)
            for inner in _inner_sums(a, b, point):
                yield Term(scale, both.exponents, (*rest, a._replace(inner=inner)))
    yield both


def _inner_sums(first: Factor, second: Factor, point: Data) -> Iterator[Sum]:
    a, b = first.inner, second.inner
    if len(a) == 1 or len(b) == 1:
        yield from islice(_crossed(a, b, point), 1)
        return
    if first.function == Function.IDENTITY:  # a bracket is known only up to a scale
        b = tuple(term.scaled(_at(a, point) / _at(b, point)) for term in b)
    if len(a) == len(b) <= 3:  # the same terms, each seen in both variables
        for order in permutations(b):
            yield tuple(
                next(_aligned(s, t.scaled(1 / _at((t,), point)), point))
                for s, t in zip(a, order, strict=True)
            )
    # Different terms: each variable's were part of the other's constant.
    yield trees.tidy((*a, *b, trees.constant(-_at(b, point), point.width)))


def _at(tree: Sum, point: Data) -> float:
    return float(values(tree, point)[0]) or 1.0
