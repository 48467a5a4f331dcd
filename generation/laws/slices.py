"""Slices, in which one variable changes and the rest are held, and the template that they share."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from generation.ink.arrays import Floats
from generation.laws import trees
from generation.laws.fitting import Data, Fit, fit
from generation.laws.search import Search
from generation.laws.trees import Sum

SLICES = 2  # for each variable
MIN_POINTS = 5  # distinct settings in a slice
MAX_POINTS = 48
SLICE_ROUNDS = 3
RIVALS = 3  # of each slice's formulas, those that the other slices try

SURROGATE_ROWS = 300
SURROGATE_WIDTHS = (1.5, 4.0)  # standard deviations
SURROGATE_RIDGES = (1e-8, 1e-6, 1e-4, 1e-2)
SURROGATE_MAX_ERROR = 0.05  # past this share of the results' spread, its slices would mislead
SURROGATE_POINTS = 16


@dataclass(frozen=True, eq=False)
class Slice:
    """One variable's settings and results, with the row of all variables that it runs through."""

    through: Floats
    data: Data


def shared_template(slices: list[Slice]) -> Sum | None:
    """The tree that describes all the slices most briefly, with the first slice's constants."""
    searches: list[Search] = []
    for piece in slices:
        search = Search(piece.data)
        search.open()
        search.offer(earlier.best.tree for earlier in searches)
        if not search.found:
            return None
        search.run(SLICE_ROUNDS)
        searches.append(search)
    rivals = {trees.shape(f.tree): f.tree for search in searches for f in search.ranked(RIVALS)}
    fits = [
        [search.found.get(shape) or fit(tree, search.data) for search in searches]
        for shape, tree in rivals.items()
    ]
    return min(fits, key=_joint_length)[0].tree


def _joint_length(fits: list[Fit]) -> float:
    """The template is paid for once, and its constants in every slice."""
    return sum(f.length - f.cost + trees.SCALE_COST * len(f.constants) for f in fits) + fits[0].cost


def slices_in(data: Data, variable: int) -> list[Slice]:
    """The fullest groups of rows that differ only in `variable`, as in a grid or a sweep."""
    others = np.delete(data.x, variable, axis=1)
    _, groups, counts = np.unique(others, axis=0, return_inverse=True, return_counts=True)
    strengths = np.bincount(groups, np.abs(data.y))  # a slice that is zero throughout says nothing
    order = np.lexsort((-strengths, -counts * (strengths > 0)))[:SLICES]
    found = []
    for rows in (np.flatnonzero(groups == group)[:MAX_POINTS] for group in order):
        x, y = data.x[rows], data.y[rows]
        if len(np.unique(x[:, variable])) >= MIN_POINTS:
            found.append(Slice(x[0], Data.of(x[:, [variable]], y)))
    return found


@dataclass(frozen=True, eq=False)
class Surrogate:
    """Kernel ridge regression, which stands in for the experiment where a table has no slices."""

    data: Data
    width: float
    weights: Floats
    error: float  # leave-one-out, root mean square

    @classmethod
    def of(cls, data: Data) -> "Surrogate":
        data = data.rows(slice(SURROGATE_ROWS))
        options = []
        for width in SURROGATE_WIDTHS:
            strengths, modes = np.linalg.eigh(_similarity(data, data.x, width))
            for ridge in SURROGATE_RIDGES:
                inverse = 1 / (strengths.clip(min=0) + ridge)
                weights = modes @ (inverse * (modes.T @ (data.y - data.y.mean())))
                error = np.median(np.abs(weights / (modes**2 @ inverse))) / 0.674
                options.append(cls(data, width, weights, float(error)))
        return min(options, key=lambda surrogate: surrogate.error)

    def slices(self, variable: int) -> list[Slice]:
        """One slice through the middle of the data, where the estimate is best."""
        data = self.data
        if not self.error < SURROGATE_MAX_ERROR * data.y.std():
            return []
        middle = np.quantile(np.abs(data.x), 0.5, axis=0)
        x = np.tile(middle, (SURROGATE_POINTS, 1))
        x[:, variable] = np.quantile(data.x[:, variable], np.linspace(0.05, 0.95, len(x)))
        y = _similarity(data, x, self.width) @ self.weights + data.y.mean()
        unit = np.full(len(y), np.abs(y).max())
        return [Slice(middle, Data(x[:, [variable]], y, unit, floor=self.error / unit[0]))]


def _similarity(data: Data, x: Floats, width: float) -> Floats:
    spread = np.where(np.ptp(data.x, axis=0) > 0, data.x.std(axis=0), 1.0) * width
    return np.exp(-cdist(x / spread, data.x / spread, "sqeuclidean") / 2)
