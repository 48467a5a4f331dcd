"""The law of the pen: speed as a function of curvature, stroke length and position.

Single readings are mostly the drawer's tempo and the clock's jitter. So they are averaged on a
grid, whose rows are slices, and the law is sought in the averages of log speed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import sympy

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.progress import Progress, silent
from generation.laws.fitting import Data, Fit, values
from generation.laws.motion import SHAPE, stations
from generation.laws.search import Search
from generation.laws.slices import slices_in
from generation.laws.solving import merge_slices
from generation.laws.writing import rounded_form

LETTERS = ("k", "L", "p")  # as in SHAPE
TWO_THIRDS_EXPONENT = -1 / 3  # Lacquaniti, Terzuolo and Viviani (1983)
POSITION_EDGES = (0.04, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.96)  # finer at the ends, where speed bends
CURVATURE_BINS, LENGTH_BINS, PLOTTED_BINS = 7, 5, 12
MIN_DRAWINGS = 8
MIN_CELLS = 20
MIN_CELL = 4  # stations
ROUNDS = 14
MAX_COST = 45.0  # a longer formula would not be read
NATS_PER_POINT = 8.0  # of formula that one more percent of variance explained is worth


@dataclass(frozen=True)
class Profile:
    """Geometric mean speeds (px/s) in bins of one variable: measured, and by each law."""

    variable: str
    settings: list[float]
    measured: list[float]
    law: list[float]
    two_thirds: list[float]


@dataclass(frozen=True)
class PenLaw:
    """`formula` gives ln(speed in px/s). Shares of its variance explained are for unseen drawings.

    `exponent` is the slope of log speed on log curvature, which the two-thirds law puts at −1/3.
    """

    formula: sympy.Expr
    explained: float
    two_thirds_explained: float
    power_law_explained: float
    exponent: float
    profiles: list[Profile]
    steps: list[str]


@np.errstate(all="ignore")
def pen_law(
    seen: Sequence[Drawing], unseen: Sequence[Drawing], progress: Progress = silent
) -> PenLaw:
    """Find the law in some drawings, and test it on others."""
    if (count := len(seen) + len(unseen)) < MIN_DRAWINGS:
        raise InputError(f"A law of the pen needs {MIN_DRAWINGS} drawings, and has {count}.")
    known, test = _readings(seen), _readings(unseen)
    steps: list[str] = []
    chosen = _best_law(known, steps, progress)
    bend, test_bend = np.log(known.x[:, 0]), np.log(test.x[:, 0])
    exponent, level = np.linalg.lstsq(np.column_stack([bend, np.ones(len(bend))]), known.y)[0]
    two_thirds = known.y.mean() + TWO_THIRDS_EXPONENT * (test_bend - bend.mean())
    predicted = values(chosen.tree, test)
    return PenLaw(
        formula=rounded_form(chosen.tree, LETTERS),
        explained=_explained(test, predicted),
        two_thirds_explained=_explained(test, two_thirds),
        power_law_explained=_explained(test, level + exponent * test_bend),
        exponent=float(exponent),
        profiles=[_profile(test, j, predicted, two_thirds) for j in range(len(SHAPE))],
        steps=steps,
    )


def _readings(drawings: Sequence[Drawing]) -> Data:
    table = stations(drawings)
    if not len(table):
        raise InputError("Too few of these drawings have timed strokes longer than a dot.")
    return Data(table[:, :-1], np.log(table[:, -1]), np.ones(len(table)))


def _best_law(readings: Data, steps: list[str], progress: Progress) -> Fit:
    """Of the formulas found on the grid, the one that best serves single readings, for its size."""
    grid = _grid(readings)
    search = Search(grid)
    merge_slices(LETTERS, [slices_in(grid, j) for j in range(grid.width)], search, steps)
    search.open()
    search.run(ROUNDS, progress)
    sample = readings.rows(slice(None, None, max(len(readings) // 10_000, 1)))
    short = sorted((f for f in search.found.values() if f.cost <= MAX_COST), key=lambda f: f.error)

    def worth(fitted: Fit) -> float:
        share = _explained(sample, values(fitted.tree, sample))
        return 100 * NATS_PER_POINT * share - fitted.cost if np.isfinite(share) else -np.inf

    return max(short, key=worth)


def _grid(readings: Data) -> Data:
    """Mean log speed in each cell that has enough readings, weighed by their number."""
    curvature, length, position = readings.x.T
    bins = [_bins(curvature, CURVATURE_BINS), _bins(length, LENGTH_BINS)]
    bins.append(np.digitize(position, POSITION_EDGES))
    sizes = [column.max() + 1 for column in bins]
    cells = np.ravel_multi_index(bins, sizes)
    counts = np.bincount(cells)
    full = np.flatnonzero(counts >= MIN_CELL)
    if len(full) < MIN_CELLS:
        raise InputError("These drawings are too few or too alike to show a law of the pen.")
    places = zip(bins, np.log(readings.x.T), np.unravel_index(full, sizes), strict=True)
    x = np.column_stack([np.exp(_means(which, logs))[place] for which, logs, place in places])
    return Data(x, _means(cells, readings.y)[full], (counts[full].mean() / counts[full]) ** 0.25)


def _profile(readings: Data, variable: int, law: Floats, two_thirds: Floats) -> Profile:
    settings = readings.x[:, variable]
    which = np.unique(_bins(settings, PLOTTED_BINS), return_inverse=True)[1]
    series = (np.log(settings), readings.y, law, two_thirds)
    return Profile(SHAPE[variable], *(np.exp(_means(which, logs)).tolist() for logs in series))


def _bins(settings: Floats, count: int) -> np.ndarray:
    """Equally full bins."""
    return np.digitize(settings, np.quantile(settings, np.linspace(0, 1, count + 1)[1:-1]))


def _means(which: np.ndarray, numbers: Floats) -> Floats:
    return np.bincount(which, numbers) / np.maximum(np.bincount(which), 1)


def _explained(readings: Data, predicted: Floats) -> float:
    return float(1 - np.mean((readings.y - predicted) ** 2) / max(readings.y.var(), 1e-12))
