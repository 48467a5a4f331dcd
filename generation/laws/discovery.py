"""The two ways to find a law: by experimenting on a function, or from a table."""

import math
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats
from generation.ink.errors import InputError
from generation.ink.progress import Progress, silent
from generation.laws.fitting import Data
from generation.laws.slices import MAX_POINTS, MIN_POINTS, SLICES, Slice, Surrogate, slices_in
from generation.laws.solving import Evidence, Law, solve

MAX_VARIABLES = 20
MAX_ROWS = 20_000  # of a longer table, a random sample of this many is used
MIN_ROWS = 8  # for one variable
ROWS_PER_VARIABLE = 2  # for each further one
MIN_SAMPLES = 50
UNSEEN_SHARE = 0.2
SLICED_SHARE = 0.4  # the most of an experiment's samples that goes on slices
MAX_MAGNITUDE = 1e100  # keeps squares and products finite


@np.errstate(all="ignore")
def experiment(
    function: Callable[..., float],
    ranges: Mapping[str, tuple[float, float]],
    *,
    target: str = "y",
    samples: int = 1000,
    rng: np.random.Generator | None = None,
    progress: Progress = silent,
) -> Law:
    """The law behind `function`, which is called at most `samples` times, with keywords.

    A call that returns NaN or an infinity is left out.
    """
    names, (low, high) = list(ranges), _checked_ranges(ranges).T
    if samples < MIN_SAMPLES:
        raise InputError(f"{samples} samples are too few; allow at least {MIN_SAMPLES}.")
    rng = rng or np.random.default_rng(0)

    def measure(x: Floats) -> tuple[Floats, Floats]:
        y = np.array([function(**dict(zip(names, row, strict=True))) for row in x.tolist()], float)
        return x[np.isfinite(y)], y[np.isfinite(y)]

    points = min(int(samples * SLICED_SHARE) // (SLICES * len(names)), MAX_POINTS)
    points *= points >= MIN_POINTS
    sliced = points * SLICES * len(names)
    x, y = measure(rng.uniform(low, high, (samples - sliced, len(names))))
    seen, unseen = _split(x, y, names, target)
    # Slices through large results have the best signal-to-noise ratio.
    strong = seen.x[np.argsort(-np.abs(seen.y))[len(seen) // 20 :][:SLICES]]
    sweeps = np.linspace(low, high, points).T
    slices = [
        [piece for row in strong if (piece := _sweep(measure, row, variable, sweep))]
        for variable, sweep in enumerate(sweeps)
    ]
    steps = [f"Chose {sliced:,} samples along slices, and {samples - sliced:,} at random."]
    return solve(Evidence(target, names, seen, unseen, slices, samples), steps, progress)


def _sweep(measure: Callable, through: Floats, variable: int, settings: Floats) -> Slice | None:
    rows = np.tile(through, (len(settings), 1))
    rows[:, variable] = settings
    x, y = measure(rows)
    return Slice(through, Data.of(x[:, [variable]], y)) if len(y) >= MIN_POINTS else None


@np.errstate(all="ignore")
def discover(
    columns: Mapping[str, ArrayLike],
    target: str,
    *,
    rng: np.random.Generator | None = None,
    progress: Progress = silent,
) -> Law:
    """The law that gives the `target` column from the others. Rows with a NaN are left out."""
    names = [name for name in columns if name != target]
    table = _checked_table(columns, names, target)
    whole = table[~np.isnan(table).any(axis=1)]
    steps = []
    if len(whole) < len(table):
        steps.append(f"Left out {len(table) - len(whole):,} row(s) with an empty cell.")
    if len(whole) > MAX_ROWS:
        steps.append(f"Took {MAX_ROWS:,} of the {len(whole):,} rows at random.")
    chosen = (rng or np.random.default_rng(0)).permutation(whole)[:MAX_ROWS]
    seen, unseen = _split(chosen[:, :-1], chosen[:, -1], names, target)
    slices = _table_slices(seen, names, steps)
    return solve(Evidence(target, names, seen, unseen, slices, len(chosen)), steps, progress)


def _table_slices(seen: Data, names: list[str], steps: list[str]) -> list[list[Slice]]:
    slices = [slices_in(seen, variable) for variable in range(len(names))]
    if real := [name for name, found in zip(names, slices, strict=True) if found]:
        steps.append(f"The table has slices in {', '.join(real)}.")
    if rest := [name for name in names if name not in real]:
        surrogate = Surrogate.of(seen)
        slices = [found or surrogate.slices(variable) for variable, found in enumerate(slices)]
        done = "Approximated" if all(slices) else "The rows are too sparse or noisy to approximate"
        steps.append(f"{done} slices in {', '.join(rest)}.")
    return slices


def _split(x: Floats, y: Floats, names: list[str], target: str) -> tuple[Data, Data]:
    """Rows to learn from, and rows to test on."""
    if len(y) < (needed := MIN_ROWS + ROWS_PER_VARIABLE * (len(names) - 1)):
        raise InputError(
            f"Too few rows: there are {len(y)} complete ones, and a law in "
            f"{len(names)} variable(s) needs at least {needed}."
        )
    for name, column in zip([target, *names], [y, *x.T], strict=True):
        if np.abs(column).max() > MAX_MAGNITUDE:
            raise InputError(f"Column {name!r} has a value beyond ±{MAX_MAGNITUDE:g}.")
        if column.min() == column.max():
            raise InputError(f"Column {name!r} is constant, so it can show no law.")
    data, held = Data.of(x, y), round(len(y) * UNSEEN_SHARE)
    return data.rows(slice(held, None)), data.rows(slice(held))


def _checked_table(columns: Mapping[str, ArrayLike], names: list[str], target: str) -> Floats:
    if target not in columns:
        raise InputError(f"There is no column {target!r}. There are: {', '.join(names)}.")
    _check_count(len(names))
    table = [_numbers(name, columns[name]) for name in (*names, target)]
    for name, column in zip(names, table, strict=False):
        if len(column) != len(table[-1]):
            raise InputError(
                f"Column {name!r} has {len(column):,} rows, and {target!r} has {len(table[-1]):,}."
            )
    return np.column_stack(table)


def _numbers(name: str, column: ArrayLike) -> Floats:
    try:
        numbers = np.asarray(column, dtype=np.float64).ravel()
    except (TypeError, ValueError) as error:
        raise InputError(f"Column {name!r} is not numeric: {error}.") from error
    if np.isnan(numbers).all():
        raise InputError(f"Column {name!r} is empty.")
    return numbers


def _checked_ranges(ranges: Mapping[str, tuple[float, float]]) -> Floats:
    _check_count(len(ranges))
    for name, (low, high) in ranges.items():
        if not -math.inf < low < high < math.inf:
            raise InputError(f"The range of {name!r} must run from a lower number to a higher.")
    return np.array(list(ranges.values()), dtype=np.float64)


def _check_count(variables: int) -> None:
    if not 1 <= variables <= MAX_VARIABLES:
        raise InputError(
            f"A law needs 1 to {MAX_VARIABLES} variables besides its target; there are {variables}."
        )
