"""Formulas of up to three catalogued pieces: products of their powers, and sums.

Editing a tree gets only to formulas that have good approximations on the way. These need none. If a
target is a mix of two vectors, they are parallel once the target is projected out of both, so one
sort finds them among all pairs. A product is such a mix of logs.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import null_space

from generation.ink.arrays import Floats, Ints
from generation.laws.catalogue import Catalogue, Family
from generation.laws.fitting import Data, values
from generation.laws.functions import Function
from generation.laws.initial_guesses import power_laws
from generation.laws.trees import Sum, Term, applied, constant

ROWS, MIN_ROWS = 40, 20
DIMENSIONS = 10  # vectors that are parallel in so many are parallel in all
TINY = 1e-8  # a share of a vector's length that rounding could make up
MATCH = 1e-5  # a mix that misses by less than this share is the formula, and not a likeness
KEPT = 3  # of the matches from one sort, and of the likenesses from all
NEIGHBOURS = 2  # in a table's rounding, other vectors may sort between two parallel ones
GREEDY = 4  # pieces tried as the first of three because they fit best alone
MAX_FIRSTS = 20  # and because they are the plainest
SUM_POWERS = (1.0, 2.0, -1.0)  # of the target

Mix = tuple[float, list[int]]  # the share of the target that it misses, and its pieces


def matches(data: Data) -> Iterator[Sum]:
    """Trees to fit, for as long as the caller wants more."""
    data = data.rows(np.flatnonzero(data.x.all(axis=1) & (data.y != 0))[:ROWS])
    if len(data) >= MIN_ROWS + data.width:
        catalogue = Catalogue(data)
        yield from _products(catalogue, data)
        yield from _sums(catalogue, data)


def _products(catalogue: Catalogue, data: Data) -> Iterator[Sum]:
    factors, target = catalogue.factors(), np.log(np.abs(data.y))
    monomial = np.vstack([np.ones(len(data)), np.log(np.abs(data.x.T))])
    logs = np.log(np.abs(factors.values))
    for chosen in _mixes(logs, target, monomial, len(catalogue.pairs)):
        powers = np.linalg.lstsq(np.vstack([logs[chosen], monomial]).T, target)[0].tolist()
        whole = constant(1.0, data.width)
        for n, power in zip(chosen, powers, strict=False):
            whole = whole.times(_raised(factors.term(n), power))
        yield from power_laws(data, data.y / values((whole,), data), whole)


def _raised(factor: Term, power: float) -> Term:
    """Only an exponential's power can be fitted later, so any other is rounded to a half."""
    if factor.factors[0].function == Function.EXP:
        return factor.raised(power)
    return factor.raised(round(2 * power) / 2 or float(np.sign(power)) / 2)


def _sums(catalogue: Catalogue, data: Data) -> Iterator[Sum]:
    summands = catalogue.summands()
    plainest = 1 + 4 * data.width  # a number, and each variable to ±1 and ±2
    for power in SUM_POWERS if (data.y > 0).all() or (data.y < 0).all() else (1.0, -1.0):
        shares, target = summands.values / data.y**power, np.ones(len(data))
        for chosen in _mixes(shares, target, np.empty((0, len(data))), plainest):
            inner = _sum_of(summands, chosen, shares[chosen])
            yield inner if power == 1 else (applied(Function.IDENTITY, inner, 1 / power),)


def _sum_of(summands: Family, chosen: list[int], shares: Floats) -> Sum:
    sizes = np.linalg.norm(shares, axis=1)
    scales = np.linalg.lstsq(shares.T / sizes, np.ones(shares.shape[1]))[0] / sizes
    return tuple(summands.term(n).scaled(float(s)) for n, s in zip(chosen, scales, strict=True))


def _mixes(vectors: Floats, target: Floats, free: Floats, plain: int) -> Iterator[list[int]]:
    """The places of up to three vectors that, with the `free` ones, make up the target: matches
    as they are found, and then the closest likenesses. The first `plain` are the plainest."""
    places, units = _distinct(vectors, rest := _complement(free))
    goal = target @ rest
    if not len(places) or not (size := np.linalg.norm(goal)) > 0:
        return
    goal, likenesses = goal / size, list[Mix]()
    firsts = np.argsort(-np.abs(units @ goal))[:GREEDY].tolist()
    firsts += np.flatnonzero(places < plain)[:MAX_FIRSTS].tolist()
    for first in [[], *([n] for n in dict.fromkeys(firsts))]:
        for miss, more in [_best_one(units, goal, first), *_best_pairs(units, goal, first)]:
            if miss < MATCH:
                yield places[first + more].tolist()
            else:
                likenesses.append((miss, places[first + more].tolist()))
    likenesses.sort(key=lambda mix: mix[0])
    for count in (1, 2):
        yield from [chosen for _, chosen in likenesses if len(chosen) == count][:KEPT]


def _distinct(vectors: Floats, axes: Floats) -> tuple[Ints, Floats]:
    """The place and the unit vector of the first in each direction along the axes."""
    along = vectors @ axes
    lengths = _lengths(along)
    usable = np.flatnonzero(lengths > TINY * _lengths(vectors))
    units = along[usable] / lengths[usable, None]
    firsts = np.sort(np.unique(np.abs(units[:, 0]).round(11), return_index=True)[1])
    return usable[firsts], units[firsts]


def _best_one(units: Floats, goal: Floats, first: list[int]) -> Mix:
    taken = units[first]
    rest = goal - taken.T @ (taken @ goal)
    new = np.maximum(1 - ((units @ taken.T) ** 2).sum(axis=1), TINY)
    best = int(np.argmax((units @ rest) ** 2 / new))
    return _miss(units[[*first, best]], goal), [best]


def _best_pairs(units: Floats, goal: Floats, first: list[int]) -> list[Mix]:
    """Sorted by direction across the goal, the two halves of a match lie side by side."""
    others = _complement(units[first])
    across = units @ _complement(np.vstack([units[first], goal]))[:, :DIMENSIONS]
    lengths = np.copysign(np.maximum(_lengths(across), TINY**2), across[:, 0])
    order = np.argsort(across[:, 0] / lengths)
    order = order[np.abs(lengths[order]) > TINY]
    across = across[order] / lengths[order, None]
    heights = (units @ (others @ (goal @ others)) / lengths)[order]
    found = []
    for step in range(1, NEIGHBOURS + 1):
        gaps = _lengths(across[step:] - across[:-step]) + TINY
        close = np.flatnonzero(gaps < MATCH * np.abs(heights[step:] - heights[:-step]))
        found += np.column_stack([order[close], order[close + step]]).tolist()
    return [(_miss(units[first + pair], goal), pair) for pair in sorted(found, key=max)[:KEPT]]


def _miss(chosen: Floats, goal: Floats) -> float:
    return float(np.linalg.norm(goal @ _complement(chosen)))


def _complement(vectors: Floats) -> Floats:
    """Orthonormal columns across the vectors, turned so that each one draws on every row."""
    axes = null_space(vectors) if len(vectors) else np.eye(vectors.shape[1])
    size = axes.shape[1]
    return axes @ np.linalg.qr(np.random.default_rng(0).normal(size=(size, size)))[0]


def _lengths(vectors: Floats) -> Floats:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
