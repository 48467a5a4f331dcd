"""First guesses: linear fits on plain, logarithmic and reciprocal axes."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from generation.ink.arrays import Floats
from generation.laws.fitting import Data, values
from generation.laws.functions import Function
from generation.laws.parts import Parts, orthonormal
from generation.laws.trees import Sum, Term, applied, constant

MAX_EXPONENT = 6
STRAIGHTENING_POWERS = (-1.0, 2.0)
MAX_SUMMANDS = 6
RATES = (-8, -3, -1, 1, 3)  # e-folds over a variable's range


def initial_guesses(parts: Parts) -> Iterator[Sum]:
    """A constant, power laws, a plane, exponentials, and sums for 1/y and y²."""
    data = parts.data
    one = constant(1.0, data.width)
    yield (one.scaled(float(data.y.mean())),)
    yield from power_laws(data, data.y, one)
    yield (one, *parts.variables)
    yield from _exponentials(parts)
    yield from _approaches(parts)
    if data.x.all() and data.y.all():
        for exponent in _exponents_of_e(parts)[:1]:
            growth = exponent.of(Function.EXP)
            yield from power_laws(data, data.y / values((growth,), data), growth)
    if (data.y > 0).all():
        for power in STRAIGHTENING_POWERS:
            if len(inner := _sparse_sum(parts, power)) > 1:
                yield (applied(Function.IDENTITY, inner, 1 / power),)


def _exponentials(parts: Parts) -> Iterator[Sum]:
    """The regression of log |y| on the variables: steady growth or decay in each."""
    data = parts.data
    if (data.y > 0).all() or (data.y < 0).all():
        heights, centre, spread = np.log(np.abs(data.y)), data.x.mean(axis=0), data.x.std(axis=0)
        spread = np.where(spread > 0, spread, 1.0)
        rates = np.linalg.lstsq((data.x - centre) / spread, heights - heights.mean())[0] / spread
        exponent = tuple(x.scaled(float(r)) for x, r in zip(parts.variables, rates, strict=True))
        size = math.copysign(np.exp(heights.mean() - centre @ rates), data.y[0])
        yield (applied(Function.EXP, exponent).scaled(size),)


def _approaches(parts: Parts) -> Iterator[Sum]:
    """A level plus an exponential in one variable, as in cooling or charging."""
    data, one = parts.data, constant(1.0, parts.data.width)
    options = []
    for (variable, span), rate in product(
        zip(parts.variables, np.ptp(data.x, axis=0), strict=True), RATES
    ):
        growth = variable.scaled(float(rate / (span or 1.0))).of(Function.EXP)
        column = values((growth,), data)
        if 0 < (size := column.max()) < np.inf:
            design = np.column_stack([np.ones(len(data)), column / size])
            level, scale = np.linalg.lstsq(design, data.y)[0].tolist()
            left_over = np.linalg.norm(data.y - design @ (level, scale))
            options.append((left_over, (one.scaled(level), growth.scaled(scale / size))))
    yield from (tree for _, tree in sorted(options, key=lambda option: option[0])[:1])


def _exponents_of_e(parts: Parts) -> list[Term]:
    """Terms that explain what a power law leaves of log |y|, best first."""
    data = parts.data
    basis = orthonormal(np.vstack([np.log(np.abs(data.x.T)), np.ones(len(data))]))
    heights = np.log(np.abs(data.y))
    bases = [constant(1.0, data.width), *(x.of(Function.LOG) for x in parts.variables)]
    guesses = [
        part.times(base)
        for base in bases
        for part in parts.monomials.best(values((base,), data), basis, heights, 1)
    ]

    def left_over(guess: Term) -> float:
        rest = heights - values((guess,), data)
        return float(np.linalg.norm(rest - basis @ (basis.T @ rest)))

    return sorted(guesses, key=left_over)


def _sparse_sum(parts: Parts, power: float) -> Sum:
    """y ** power as a few parts, chosen one at a time, with the weightiest first."""
    data = parts.data
    adjoint = data.weights * data.y ** (1 - power)  # so that errors count as they do in y
    target = adjoint * data.y**power
    chosen, columns = [constant(1.0, data.width)], [adjoint]
    if not np.isfinite(target @ target + adjoint @ adjoint):
        return ()

    def left_over(part: Term) -> float:
        basis = orthonormal(np.array([*columns, adjoint * values((part,), data)]))
        return float(np.linalg.norm(target - basis @ (basis.T @ target)))

    for _ in range(min(data.width + 1, MAX_SUMMANDS, len(data) // 5)):
        basis = orthonormal(np.array(columns))
        dictionaries = (parts.monomials, parts.specials)
        if found := [
            part
            for dictionary in dictionaries
            for part in dictionary.best(adjoint, basis, target, 1)
        ]:
            chosen.append(min(found, key=left_over))
            columns.append(adjoint * values((chosen[-1],), data))
    sizes = np.linalg.norm(columns, axis=1).clip(min=1e-140)
    shares = np.linalg.lstsq(np.transpose(columns) / sizes, target)[0]
    return tuple(chosen[n].scaled(float(shares[n] / sizes[n])) for n in np.argsort(-abs(shares)))


def power_laws(data: Data, y: Floats, factor: Term) -> Iterator[Sum]:
    """The regression of log |y| on each log |x|, in whole numbers and as it comes out."""
    usable = np.isfinite(y) & (y != 0) & data.x.all(axis=1)
    if usable.sum() <= data.width + 1:
        return
    logs, heights = np.log(np.abs(data.x[usable])), np.log(np.abs(y[usable]))
    slopes = np.linalg.lstsq(logs - logs.mean(axis=0), heights - heights.mean())[0]
    slopes = slopes.clip(np.where(data.x.all(axis=0), -MAX_EXPONENT, 0), MAX_EXPONENT)
    for exponents in (slopes.round(), np.where(data.signed, slopes.round(), slopes)):
        size = math.copysign(np.exp(np.mean(heights - logs @ exponents)), np.median(y[usable]))
        yield (Term(size, tuple((exponents + 0.0).tolist())).times(factor),)
