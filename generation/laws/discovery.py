"""The two ways to find a law: by experimenting on a function, or from a table."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats
from generation.ink.errors import InputError
from generation.ink.progress import Progress, silent
from generation.laws.columns import MAX_MAGNITUDE, Choice, choose
from generation.laws.evidence import Evidence
from generation.laws.fitting import Data
from generation.laws.law import Law
from generation.laws.offsets import length, origins_to_try, rounds_after
from generation.laws.reporting import reported
from generation.laws.slices import MAX_POINTS, MIN_POINTS, SLICES, Slice, Surrogate, slices_in
from generation.laws.solving import Solution, solve
from generation.laws.verdict import STEADY, objection
from generation.tables.dates import Order

MAX_VARIABLES = 20
MAX_ROWS = 20_000  # of a longer table, a random sample of this many is used
MIN_ROWS = 8  # for one variable
ROWS_PER_VARIABLE = 2  # for each further one
MIN_SAMPLES = 50
SLICED_SHARE = 0.4  # the most of an experiment's samples that goes on slices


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
    evidence = _evidence(x, y, names, target, rng)
    seen = evidence.seen
    # Slices through large results have the best signal-to-noise ratio.
    strong = seen.x[np.argsort(-np.abs(seen.y))[len(seen) // 20 :][:SLICES]]
    sweeps = np.linspace(low, high, points).T
    slices = [
        [piece for row in strong if (piece := _sweep(measure, row, variable, sweep))]
        for variable, sweep in enumerate(sweeps)
    ]
    steps = [f"Chose {sliced:,} samples along slices, and {samples - sliced:,} at random."]
    solution = solve(evidence, slices, steps, progress)
    return reported(solution, objection(solution.fitted, evidence), samples)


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
    using: Sequence[str] | None = None,
    dates: Order | None = None,
    rng: np.random.Generator | None = None,
    progress: Progress = silent,
) -> Law:
    """The law that gives the `target` column from those in `using`, or else from all that are not
    text, constant or an index. Rows with a NaN are left out, and a repeated row counts once.

    Dates become elapsed time. `dates` gives the order of day, month and year where it is unclear.
    """
    choice, rng = choose(columns, target, using, dates), rng or np.random.default_rng(0)
    law = _from_table(choice.variables, target, choice, rng, progress)
    skipped, all_of = choice.skipped, choice.variables | choice.counters
    has_more = len(all_of) > len(choice.variables)
    if law.objection and has_more and law.samples >= _rows_needed(len(all_of)):
        # Only a close law shows that a column of 1, 2, 3 measures something.
        counted = _from_table(all_of, target, choice, rng, progress)
        if not counted.objection and counted.error <= STEADY:
            law, skipped = counted, {n: why for n, why in skipped.items() if n not in all_of}
    return replace(law, skipped=skipped, times=choice.times)


def _from_table(
    variables: dict[str, Floats],
    target: str,
    choice: Choice,
    rng: np.random.Generator,
    progress: Progress,
) -> Law:
    _check_count(len(variables))
    names, steps = list(variables), list[str]()
    rows = _distinct_rows(np.column_stack([*variables.values(), choice.target]), rng, steps)
    table = _evidence(rows[:, :-1], rows[:, -1], names, target, rng)
    solutions: list[Solution] = []
    for origins in origins_to_try(table.data.x):
        evidence, told = table.measured_from(origins), list(steps)
        slices = _table_slices(evidence.seen, names, told)
        solutions.append(solve(evidence, slices, told, progress, rounds_after(solutions)))
    best = min(solutions, key=length)
    counters = [place for place, name in enumerate(names) if name in choice.counters]
    return reported(best, objection(best.fitted, best.evidence, counters), len(rows))


def _distinct_rows(table: Floats, rng: np.random.Generator, steps: list[str]) -> Floats:
    """The complete rows, each once, in their order."""
    whole = table[~np.isnan(table).any(axis=1)]
    rows = whole[np.sort(np.unique(whole, axis=0, return_index=True)[1])]
    if len(whole) < len(table):
        steps.append(f"Left out {len(table) - len(whole):,} row(s) with an empty cell.")
    if len(rows) < len(whole):
        steps.append(f"Left out {len(whole) - len(rows):,} row(s) that repeat an earlier one.")
    if len(rows) <= MAX_ROWS:
        return rows
    steps.append(f"Took {MAX_ROWS:,} of the {len(rows):,} rows at random.")
    return rows[np.sort(rng.choice(len(rows), MAX_ROWS, replace=False))]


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


def _evidence(
    x: Floats, y: Floats, names: list[str], target: str, rng: np.random.Generator
) -> Evidence:
    if len(y) < (needed := _rows_needed(len(names))):
        raise InputError(
            f"Too few rows: there are {len(y)} complete, distinct ones, and a law in "
            f"{len(names)} variable(s) needs at least {needed}."
            + " Name fewer variables with --using."
            * (len(names) > 1 and len(y) >= MIN_ROWS)
        )
    if not 0 < np.ptp(y) <= 2 * MAX_MAGNITUDE:
        raise InputError(f"{target!r} is constant or beyond ±{MAX_MAGNITUDE:g}, so it has no law.")
    return Evidence.of(target, names, x, y, rng)


def _rows_needed(variables: int) -> int:
    return MIN_ROWS + ROWS_PER_VARIABLE * (variables - 1)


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
