"""The small parts that an edit can add to a tree, ranked by how much of a residual they explain."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, combinations, islice, permutations, product

import numpy as np

from generation.ink.arrays import Floats
from generation.laws.fitting import Data, values
from generation.laws.functions import Function
from generation.laws.trees import Sum, Term, applied

MAX_MONOMIALS = 1500
MAX_ANGLES = 260
NATURAL_RATES = (0.5, 1.0, 2.0, math.pi, 2 * math.pi, math.pi / 180)  # the last is for degrees
RATE_STEP = 0.6  # radians for each standard deviation of the angle: no peak falls between steps
RATES_SCANNED = (48, 20, 14)  # for angles of one, two, and more variables


@dataclass(frozen=True, eq=False)
class Dictionary:
    """Parts of one kind: their values (parts, rows), and each one's term, made on demand."""

    values: Floats
    sizes: Floats  # what each row of `values` was divided by, to keep clear of overflow
    term: Callable[[int], Term]

    @classmethod
    def of(cls, raw: Floats, term: Callable[[int], Term]) -> "Dictionary":
        sizes = np.abs(raw).max(axis=1, initial=0.0)
        usable = np.flatnonzero(np.isfinite(sizes) & (sizes > 0))
        return cls(raw[usable] / sizes[usable, None], sizes[usable], lambda n: term(usable[n]))

    @cached_property
    def squares(self) -> Floats:
        return self.values**2

    def best(self, adjoint: Floats, basis: Floats, residual: Floats, count: int) -> list[Term]:
        """The parts that, times `adjoint`, best explain the residual beyond what `basis` spans.

        `basis` has orthonormal columns, and each part comes with its least-squares scale.
        """
        size = np.abs(adjoint).max()
        if not 0 < size < np.inf:
            return []
        adjoint, kind = adjoint / size, self.values.dtype
        residual = residual - basis @ (basis.T @ residual)
        dots = self.values @ (np.column_stack([residual, basis]) * adjoint[:, None]).astype(kind)
        whole = self.squares @ (adjoint**2).astype(kind)
        new = whole - np.einsum("ij,ij->i", dots[:, 1:], dots[:, 1:])
        new = np.where(new > 300 * np.finfo(kind).eps * whole, new, np.inf)
        gains = dots[:, 0] ** 2 / new
        order = np.argsort(-gains)[:count]
        scales = dots[order, 0] / new[order] / (size * self.sizes[order])
        return [self.term(n).scaled(float(s)) for n, s in zip(order, scales, strict=True) if s]


@dataclass(frozen=True, eq=False)
class Parts:
    """The dictionaries for one set of data, made when first needed."""

    data: Data

    @cached_property
    def monomials(self) -> Dictionary:
        exponents = _exponents(self.data.width)
        return Dictionary.of(
            self._powers(exponents), lambda n: Term(1.0, tuple(exponents[n].tolist()))
        )

    @cached_property
    def specials(self) -> Dictionary:
        """Powers of a sum or difference, logs of a ratio, one variable to the power of another,
        and functions of one variable."""
        terms = [applied(Function.IDENTITY, pair, p) for pair in self.pairs for p in (2, -1, -2)]
        for a, b in combinations(self.variables, 2):
            terms += [a.times(b.raised(-1)).of(Function.LOG, p) for p in (1, -1)]
        for (a, b), sign in product(permutations(self.variables, 2), (1, -1)):
            terms.append(b.times(a.of(Function.LOG)).scaled(sign).of(Function.EXP))
        for variable in self.variables:
            terms.append(variable.of(Function.LOG))
            for function, rate in product((Function.SIN, Function.COS), NATURAL_RATES[:2]):
                terms += [variable.scaled(rate).of(function, p) for p in (2, -1, -2)]
        return Dictionary.of(
            np.array([values((term,), self.data) for term in terms]), terms.__getitem__
        )

    @cached_property
    def waves(self) -> Dictionary:
        """Sines and cosines of simple angles, at natural rates and at a scan of others."""
        exponents = [e for e in _exponents(self.data.width) if np.abs(e).max() == 1]
        simple = [(Term(1.0, tuple(e.tolist())),) for e in exponents if not (e % 1).any()]
        angles = sorted([*simple[:MAX_ANGLES], *self.pairs], key=_variable_count)[:MAX_ANGLES]
        stock, phases = [], [np.empty((0, len(self.data)))]
        for angle in angles:
            turns = values(angle, self.data)
            rates = _rates(turns, _variable_count(angle))
            stock += [(angle, rate) for rate in rates]
            phases.append(np.outer(rates, turns))
        radians = np.concatenate(phases, dtype=np.float32)

        def wave(n: int) -> Term:
            cosine, place = divmod(n, len(stock))
            angle, rate = stock[place]
            inner = tuple(term.scaled(rate) for term in angle)
            return applied(Function.COS if cosine else Function.SIN, inner)

        return Dictionary.of(np.concatenate([np.sin(radians), np.cos(radians)]), wave)

    @cached_property
    def variables(self) -> list[Term]:
        return [Term(1.0, tuple(row)) for row in np.eye(self.data.width).tolist()]

    @cached_property
    def pairs(self) -> list[Sum]:
        return [(a, b.scaled(s)) for a, b in combinations(self.variables, 2) for s in (-1, 1)]

    def _powers(self, exponents: Floats) -> Floats:
        powers = np.ones((len(exponents), len(self.data)))
        for column, used in zip(self.data.x.T, exponents.T, strict=True):
            distinct, which = np.unique(used, return_inverse=True)
            powers *= (column ** distinct[:, None])[which]
        return powers


def orthonormal(slopes: Floats) -> Floats:
    """Orthonormal columns that span the same directions as the rows of `slopes`."""
    slopes = slopes / np.maximum(np.linalg.norm(slopes, axis=1, keepdims=True), 1e-140)
    strengths, directions = np.linalg.eigh(slopes @ slopes.T)
    kept = strengths > 1e-11
    return slopes.T @ (directions[:, kept] / np.sqrt(strengths[kept]))


def _variable_count(angle: Sum) -> int:
    return sum(e != 0 for term in angle for e in term.exponents)


def _rates(turns: Floats, variables: int) -> list[float]:
    spread = float(np.std(turns))
    if not 0 < spread < math.inf:
        return []
    scanned = min(RATES_SCANNED[min(variables, len(RATES_SCANNED)) - 1], len(turns) // 3)
    natural = [rate for rate in NATURAL_RATES if 0.1 < rate * spread < len(turns) / 4]
    return natural + [n * RATE_STEP / spread for n in range(1, scanned + 1)]


@cache
def _exponents(width: int) -> Floats:
    """The simplest monomials' exponents, the constant among them."""
    patterns = [(), (1,), (2,), (0.5,), (3,), (1, 1), (1, 1, 1), (2, 1), (2, 2), (0.5, 0.5), (4,)]
    patterns += [(1, 1, 1, 1), (2, 1, 1), (1,) * 5, (2, 2, 1), (2, 2, 2), (3, 1), (2, 1, 1, 1)]
    found = chain.from_iterable(_placements(pattern, width) for pattern in patterns)
    return np.array(list(islice(found, MAX_MONOMIALS)))


def _placements(sizes: tuple[float, ...], width: int) -> Iterator[Floats]:
    orders = sorted(set(permutations(sizes)))
    signs = list(product((1, -1), repeat=len(sizes)))
    for places, order, sign in product(combinations(range(width), len(sizes)), orders, signs):
        exponents = np.zeros(width)
        exponents[list(places)] = np.multiply(order, sign)
        yield exponents
