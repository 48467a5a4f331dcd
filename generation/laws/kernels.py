"""Compiled loops: a tree's values and derivatives, least squares, and rounding of exponents.

A tree comes as two arrays with a row for each node, parents first and the root's sum at 0.
`nodes` holds the parent and the function (TERM for a term). `numbers` holds a term's scale and
exponents, or a factor's power. `columns` is (3, variables, rows): each variable's log magnitude,
its sign, and its log less the mean. `work` is (4, nodes, rows), indexed by the constants below.
"""

import math

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats, Ints
from generation.ink.compiled import kernel
from generation.laws.functions import Function

TERM = -1
BASE, VALUE, SLOPE, ADJOINT = range(
    4
)  # monomial or sum; value; ∂value/∂base; ∂output/∂(term or sum)
LOG, SIGN, CENTRED = range(3)

MAX_EXPONENT_STEP = 1.0
MIN_GAIN = 2e-4  # a step that lowers the squared error by a smaller share ends the descent
MAX_DAMPING = 1e5


@kernel
def _apply(function: int, x: float) -> tuple[float, float]:
    """A function's value and derivative."""
    if function == Function.EXP:
        return math.exp(x), math.exp(x)
    if function == Function.LOG:
        return math.log(x), 1 / x
    if function == Function.SIN:
        return math.sin(x), math.cos(x)
    if function == Function.COS:
        return math.cos(x), -math.sin(x)
    if function == Function.TAN:
        return math.tan(x), 1 + math.tan(x) ** 2
    if function == Function.ASIN:
        return math.asin(x), 1 / math.sqrt(max(1 - x * x, 1e-12))
    if function == Function.ATAN:
        return math.atan(x), 1 / (1 + x * x)
    if function == Function.SINH:
        return math.sinh(x), math.cosh(x)
    if function == Function.COSH:
        return math.cosh(x), math.sinh(x)
    return math.tanh(x), 1 - math.tanh(x) ** 2


@kernel
def _factor(function: int, power: float, base: Floats, value: Floats, slope: Floats) -> None:
    for i in range(len(base)):
        value[i], slope[i] = (base[i], 1.0) if function == 0 else _apply(function, base[i])
    if power == 1:
        return
    for i in range(len(base)):
        x = value[i]
        if abs(power) == 0.5:
            value[i] = math.sqrt(x) if power > 0 else 1 / math.sqrt(x)
        else:
            value[i] = 1 / x if power == -1 else x * x if power == 2 else x**power
        slope[i] *= power * value[i] / x if x != 0 else 0.0


@kernel
def _monomial(numbers: Floats, columns: Floats, signed: NDArray[np.bool_], out: Floats) -> None:
    out[:] = 0.0
    varies = False
    for j in range(len(signed)):
        exponent = numbers[j + 1]
        if exponent != 0:
            varies = True
            for i in range(len(out)):
                out[i] += exponent * columns[LOG, j, i]
    for i in range(len(out)):
        out[i] = math.exp(out[i]) if varies else 1.0
    for j in range(len(signed)):
        if signed[j] and numbers[j + 1] % 2 != 0:
            whole = 1.0 if numbers[j + 1] % 1 == 0 else np.nan
            for i in range(len(out)):
                out[i] *= columns[SIGN, j, i] * whole


@kernel
def evaluate(
    nodes: Ints,
    numbers: Floats,
    stale: NDArray[np.bool_],
    columns: Floats,
    signed: NDArray[np.bool_],
    work: Floats,
) -> None:
    """Fill in every node's value. Only the `stale` terms' monomials are computed afresh."""
    rows = work.shape[2]
    for k in range(len(nodes)):
        if nodes[k, 1] != TERM:
            work[BASE, k, :] = 0.0
            continue
        if stale[k]:
            _monomial(numbers[k], columns, signed, work[BASE, k])
        for i in range(rows):
            work[VALUE, k, i] = numbers[k, 0] * work[BASE, k, i]
    for k in range(len(nodes) - 1, 0, -1):
        value = work[VALUE, k]
        if nodes[k, 1] == TERM:
            total = work[BASE, nodes[k, 0]]
            for i in range(rows):
                total[i] += value[i]
        else:
            _factor(nodes[k, 1], numbers[k, 0], work[BASE, k], value, work[SLOPE, k])
            product = work[VALUE, nodes[k, 0]]
            for i in range(rows):
                product[i] *= value[i]


@kernel
def _times_factors(nodes: Ints, term: int, but: int, work: Floats, out: Floats) -> None:
    for k in range(term + 1, len(nodes)):
        if nodes[k, 0] == term and k != but:
            value = work[VALUE, k]
            for i in range(len(out)):
                out[i] *= value[i]


@kernel
def differentiate(
    nodes: Ints, numbers: Floats, free: Ints, columns: Floats, weights: Floats, work: Floats
) -> Floats:
    """The weighted output's derivative by each `free` (node, column) of `numbers`, by row."""
    rows = len(weights)
    for k in range(len(nodes)):
        parent, adjoint = nodes[k, 0], work[ADJOINT, k]
        above = work[ADJOINT, parent] if k else weights
        for i in range(rows):
            adjoint[i] = above[i]
        if k and nodes[k, 1] != TERM:
            monomial, slope, scale = work[BASE, parent], work[SLOPE, k], numbers[parent, 0]
            for i in range(rows):
                adjoint[i] *= scale * monomial[i] * slope[i]
            _times_factors(nodes, parent, k, work, adjoint)
    jacobian = np.empty((len(free), rows))
    for p in range(len(free)):
        k, column, out = free[p, 0], free[p, 1], jacobian[p]
        adjoint, part = work[ADJOINT, k], work[VALUE if column else BASE, k]
        for i in range(rows):
            out[i] = adjoint[i] * part[i]
        if column:
            centred = columns[CENTRED, column - 1]
            for i in range(rows):
                out[i] *= centred[i]
        else:
            _times_factors(nodes, k, k, work, out)
    return jacobian


@kernel
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def _solve(gram: Floats, damping: float, gradient: Floats) -> Floats:
    """The Marquardt step, by Cholesky's method."""
    size = len(gradient)
    lower, step = np.empty((size, size)), np.empty(size)
    for a in range(size):
        for b in range(a):
            lower[a, b] = (gram[a, b] - _dot(lower[a, :b], lower[b, :b])) / lower[b, b]
        pivot = gram[a, a] * (1 + damping) - _dot(lower[a, :a], lower[a, :a])
        lower[a, a] = math.sqrt(max(pivot, gram[a, a] * damping, 1e-300))
        step[a] = (gradient[a] - _dot(lower[a, :a], step[:a])) / lower[a, a]
    for a in range(size - 1, -1, -1):
        for b in range(a + 1, size):
            step[a] -= lower[b, a] * step[b]
        step[a] /= lower[a, a]
    return step


@kernel
def move(numbers: Floats, free: Ints, step: Floats, centres: Floats) -> None:
    """Take a step. An exponent pivots on its variable's typical value, whatever the units."""
    for p in range(len(free)):
        k, column = free[p, 0], free[p, 1]
        numbers[k, column] += step[p]
        if column:
            numbers[k, 0] *= math.exp(-step[p] * centres[column - 1])


@kernel
def _mean_squared_error(output: Floats, target: Floats, weights: Floats, residual: Floats) -> float:
    for i in range(len(target)):
        residual[i] = (target[i] - output[i]) * weights[i]
    return _dot(residual, residual)


@kernel
def levenberg_marquardt(
    nodes: Ints,
    numbers: Floats,
    free: Ints,
    columns: Floats,
    signed: NDArray[np.bool_],
    centres: Floats,
    target: Floats,
    weights: Floats,
    steps: int,
) -> tuple[Floats, float]:
    """Levenberg–Marquardt on the `free` numbers: the best found, and their mean squared error."""
    size, rows = len(free), len(target)
    work, residual = np.empty((4, len(nodes), rows)), np.empty(rows)
    stale = np.ones(len(nodes), np.bool_)
    gram, gradient = np.empty((size, size)), np.empty(size)
    trial, best, damping = numbers, np.inf, 1e-3
    for taken in range(steps + 1):
        evaluate(nodes, trial, stale, columns, signed, work)
        error = _mean_squared_error(work[BASE, 0], target, weights, residual)
        if error < best:
            settled = error > best * (1 - MIN_GAIN) and damping < 1e-2
            numbers, best, damping = trial, error, max(damping / 8, 1e-14)
            if settled or taken == steps or best < 1e-29 * rows:
                break
            jacobian = differentiate(nodes, numbers, free, columns, weights, work)
            for a in range(size):
                gradient[a] = _dot(jacobian[a], residual)
                for b in range(a + 1):
                    gram[a, b] = _dot(jacobian[a], jacobian[b])
        else:
            damping = max(damping * 10, 1e-8)
            if not taken or damping > MAX_DAMPING or error < best * (1 + 1e-9):
                break
        step, longest = _solve(gram, damping, gradient), MAX_EXPONENT_STEP
        stale[:] = False
        for p in range(size):
            if free[p, 1]:
                stale[free[p, 0]], longest = True, max(longest, abs(step[p]))
        for p in range(size):
            step[p] *= MAX_EXPONENT_STEP / longest
        trial = numbers.copy()
        move(trial, free, step, centres)
    return numbers, best / rows


@kernel
def condition_on(covariance: Floats, step: Floats, p: int, change: float) -> None:
    """Condition a Gaussian estimate on its entry `p` moving by `change`."""
    column, variance = covariance[p].copy(), covariance[p, p]
    for a in range(len(step)):
        step[a] += column[a] / variance * change
        for b in range(len(step)):
            covariance[a, b] -= column[a] * column[b] / variance
