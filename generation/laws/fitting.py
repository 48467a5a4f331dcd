"""Observations, and trees fitted to them by least squares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats, Ints
from generation.laws import kernels, trees
from generation.laws.functions import Function
from generation.laws.kernels import TERM
from generation.laws.trees import Factor, Sum, Term

EXACT = 1e-12  # a smaller relative error is rounding in the arithmetic
STEPS = 40
ROWS_PER_NUMBER = 2.5  # with fewer rows for each fitted number, only an exact fit is believed


@dataclass(frozen=True, eq=False)
class Data:
    """Settings `x` (rows, variables) and results `y`. Errors are measured in units of `unit`.

    An error below `floor` counts as none.
    """

    x: Floats
    y: Floats
    unit: Floats
    floor: float = EXACT

    @classmethod
    def of(cls, x: Floats, y: Floats, floor: float = EXACT) -> Self:
        """Before the noise is known, weigh rows halfway between absolute and relative error."""
        typical = np.median(np.abs(y[y != 0])) if y.any() else 1.0
        return cls(x, y, np.hypot(y, 2 * typical), floor)

    def __len__(self) -> int:
        return len(self.y)

    def rows(self, which: slice | NDArray) -> Self:
        return replace(self, x=self.x[which], y=self.y[which], unit=self.unit[which])

    @property
    def width(self) -> int:
        return self.x.shape[1]

    @cached_property
    def weights(self) -> Floats:
        return 1 / self.unit

    @cached_property
    def target(self) -> Floats:
        return np.ascontiguousarray(self.y)

    @cached_property
    def signed(self) -> NDArray[np.bool_]:
        """Which variables go below zero, and so take only whole exponents."""
        return self.x.min(axis=0) < 0

    @cached_property
    def centres(self) -> Floats:
        """Each variable's mean log magnitude, zeros aside."""
        logs = np.log(np.abs(np.where(self.x == 0, 1.0, self.x)))
        return logs.sum(axis=0) / np.maximum((self.x != 0).sum(axis=0), 1)

    @cached_property
    def columns(self) -> Floats:
        with np.errstate(divide="ignore"):
            logs = np.log(np.abs(self.x))
        centred = np.where(self.x == 0, 0.0, logs - self.centres)
        return np.ascontiguousarray([logs.T, np.sign(self.x.T), centred.T])


@dataclass(frozen=True, eq=False)
class Fit:
    """A tree on some data, in the arrays that the kernels take."""

    data: Data
    nodes: Ints
    numbers: Floats
    error: float = math.inf  # root mean square, in the data's units

    @classmethod
    def of(cls, tree: Sum, data: Data) -> Self:
        """The tree as it stands, not yet fitted."""
        blank = (0.0,) * data.width
        nodes, numbers = [(0, 0)], [(1.0, *blank)]

        def add(terms: Sum, parent: int) -> None:
            for term in terms:
                place = len(nodes)
                nodes.append((parent, TERM))
                numbers.append((term.scale, *term.exponents))
                for factor in term.factors:
                    nodes.append((place, int(factor.function)))
                    numbers.append((factor.power, *blank))
                    add(factor.inner, len(nodes) - 1)

        add(tree, 0)
        return cls(data, np.array(nodes, dtype=np.int64), np.array(numbers, dtype=np.float64))

    @cached_property
    def tree(self) -> Sum:
        children: list[list] = [[] for _ in self.nodes]
        rows = list(enumerate(zip(self.nodes.tolist(), self.numbers.tolist(), strict=True)))
        for k, ((parent, function), (first, *exponents)) in reversed(rows[1:]):
            below = tuple(reversed(children[k]))
            if function == TERM:
                children[parent].append(Term(first, tuple(exponents), below))
            else:
                children[parent].append(Factor(Function(function), below, first))
        return tuple(reversed(children[0]))

    @cached_property
    def cost(self) -> float:
        return trees.cost(self.tree)

    @cached_property
    def log_error(self) -> float:
        """The log of the error: what each row costs to describe, in nats."""
        return math.log(max(self.error, self.data.floor))

    @cached_property
    def length(self) -> float:
        """The description length of the formula and the data together."""
        return self.length_at(self.cost, len(self.constants))

    def length_at(self, cost: float, fitted_numbers: int) -> float:
        """Each fitted number costs a degree of freedom, which matters in short tables."""
        spare = len(self.data) - fitted_numbers
        crowded = len(self.data) < ROWS_PER_NUMBER * fitted_numbers and not self.is_exact
        if spare < 2 or crowded or self.error == math.inf:
            return math.inf
        spread = max(self.error * math.sqrt(len(self.data) / spare), self.data.floor)
        crowding = fitted_numbers * (fitted_numbers + 1) / (spare - 1)  # as in the corrected AIC
        return cost + crowding + len(self.data) * math.log(spread)

    @property
    def is_exact(self) -> bool:
        return self.error <= self.data.floor

    def _adjustable_terms(self) -> Iterator[int]:
        """Every term but the first in a bracket, which only repeats the term outside."""
        nodes = self.nodes.tolist()
        for k, (parent, function) in enumerate(nodes):
            if function == TERM and not (parent and parent == k - 1 and nodes[parent][1] == 0):
                yield k

    @cached_property
    def scales(self) -> Ints:
        """The (node, column) of each scale."""
        return np.array([(k, 0) for k in self._adjustable_terms()], dtype=np.int64)

    @cached_property
    def everything(self) -> Ints:
        """The (node, column) of each scale, and of each exponent that may take any value."""
        free = np.zeros(self.numbers.shape, dtype=bool)
        free[self.scales[:, 0]] = np.append(True, ~self.data.signed)
        if not (whole := self.data.x.all(axis=0)).all():  # 0 ** e jumps as e leaves 0
            free[:, 1:] &= whole | (self.numbers[:, 1:] > 0)
        return np.ascontiguousarray(np.argwhere(free))

    @cached_property
    def outermost(self) -> Ints:
        """As `everything`, less the exponents inside factors."""
        free = self.everything
        return free[(free[:, 1] == 0) | (self.nodes[free[:, 0], 0] == 0)]

    @cached_property
    def constants(self) -> Ints:
        """The (node, column) of each scale, and of each exponent that has no simple value."""
        free = self.everything
        values = self.numbers[free[:, 0], free[:, 1]].tolist()
        return free[(free[:, 1] == 0) | [value not in trees.EXPONENT_COSTS for value in values]]

    def refit(self, free: Ints, steps: int = STEPS) -> "Fit":
        """The least-squares fit of the `free` numbers, from their present values."""
        data = self.data
        numbers, squared = kernels.levenberg_marquardt(
            *(self.nodes, self.numbers, free, data.columns, data.signed, data.centres),
            *(data.target, data.weights, steps),
        )
        fitted = Fit(data, self.nodes, numbers, math.sqrt(squared))
        fitted.__dict__["scales"] = self.scales  # the same nodes, so spare the walk
        return fitted

    @cached_property
    def work(self) -> Floats:
        """Each node's values by row; see `kernels`."""
        work = np.empty((4, len(self.nodes), len(self.data)))
        stale = np.ones(len(self.nodes), dtype=bool)
        kernels.evaluate(self.nodes, self.numbers, stale, self.data.columns, self.data.signed, work)
        return work

    @property
    def output(self) -> Floats:
        return self.work[kernels.BASE, 0]

    @property
    def residual(self) -> Floats:
        return (self.data.y - self.output) * self.data.weights

    def jacobian(self, free: Ints) -> Floats:
        """Derivatives of the weighted output, (free, rows). Also fills in `work[ADJOINT]`."""
        columns, weights = self.data.columns, self.data.weights
        slopes = kernels.differentiate(self.nodes, self.numbers, free, columns, weights, self.work)
        return np.where(np.abs(slopes) < 1e150, slopes, 0.0)

    def covariance(self, free: Ints) -> Floats:
        """The covariance of the `free` numbers. An undetermined one gets a large variance."""
        slopes = self.jacobian(free)
        norms = np.maximum(np.linalg.norm(slopes, axis=1), 1e-140)
        slopes = slopes / norms[:, None]
        inverse = np.linalg.inv(slopes @ slopes.T + 1e-13 * np.eye(len(free)))
        spare = max(len(self.data) - len(free), 1) / len(self.data)
        sizes = max(self.error, self.data.floor) / math.sqrt(spare) / norms
        return inverse * np.outer(sizes, sizes)


def fit(tree: Sum, data: Data) -> Fit:
    """The tree with its constants fitted."""
    start = Fit.of(tree, data)
    return start.refit(start.constants)


def values(tree: Sum, data: Data) -> Floats:
    """The tree's value in each row."""
    return Fit.of(tree, data).output
