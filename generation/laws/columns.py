"""Which of a table's columns are variables, and why the others are not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats
from generation.ink.errors import InputError
from generation.tables.dates import DateError, Order
from generation.tables.times import elapsed

MAX_MAGNITUDE = 1e100  # keeps squares and products finite
MIN_FILLED = 0.5  # of the rows that have a target
INDEX_NAME = re.compile(
    r"(#|n[or°º]|num(ber)?|i?ndex|idx|rownames?|unnamed.*|level 0|(.* )?id"
    r"|(row|line|trial|obs(ervation)?|subj(ect)?|participant|sample|run|record|serial|case|item)"
    r" ?(#|id|n[or]|num(ber)?|index|names?)?)\.?"
)
# A column so named measures something, even where its values are 1, 2, 3.
QUANTITY_NAME = re.compile(
    r"[tx]\b|(.*\b)?(time|year|month|week|day|hour|min(ute)?|sec(ond)?|age|step|generation)s?\b"
)
YEARS = range(1500, 2200)

TEXT, EMPTY, CONSTANT, INDEX = "text", "mostly empty", "constant", "an index"


@dataclass(frozen=True, eq=False)
class Choice:
    """The target's and the variables' numbers, and the reason for each column that is skipped.

    `counters` count the rows, and their names do not say what they are. They are skipped, unless
    there is no other variable.
    """

    target: Floats
    variables: dict[str, Floats]
    skipped: dict[str, str]
    counters: dict[str, Floats]
    times: dict[str, str]  # the unit and origin of each column that held dates


@dataclass(frozen=True, eq=False)
class Reading:
    """A column's numbers, and their unit if they are times; or else what it is."""

    numbers: Floats | None
    unit: str = ""
    instead: str = TEXT


def choose(
    columns: Mapping[str, ArrayLike],
    target: str,
    using: Sequence[str] | None,
    order: Order | None = None,
) -> Choice:
    """The columns named in `using`, or else all that could explain the target."""
    if absent := [name for name in (target, *(using or ())) if name not in columns]:
        raise InputError(f"There is no column {absent[0]!r}. There are: {', '.join(columns)}.")
    if using and target in using:
        raise InputError(f"Column {target!r} is the target, so it cannot be a variable too.")
    names = [name for name in using or columns if name != target]
    read = {name: _reading(name, columns[name], order) for name in (target, *names)}
    for name in (target, *(using or ())):
        if read[name].numbers is None:
            raise _not_numbers(name, columns[name], read[name].instead)
    y = np.asarray(read[target].numbers)
    if fault := _fault(y[~np.isnan(y)]):
        raise InputError(f"Column {target!r} is {fault}, so it has no law.")
    faults = {name: _unusable(name, read[name], target, y, is_named=bool(using)) for name in names}
    variables = {n: x for n in names if not faults[n] and (x := read[n].numbers) is not None}
    times = {name: unit for name in (target, *variables) if (unit := read[name].unit)}
    counters = {n: x for n, x in variables.items() if not (using or n in times) and _counts(n, x)}
    aside = counters if len(counters) < len(variables) else {}
    skipped = {n: why for n, why in faults.items() if why} | dict.fromkeys(aside, INDEX)
    if not variables:
        raise _nothing_left(target, skipped)
    kept = {name: x for name, x in variables.items() if name not in aside}
    return Choice(y, kept, skipped, counters, times)


def _reading(name: str, column: ArrayLike, order: Order | None) -> Reading:
    numbers = _numbers(name, column)
    if numbers is not None and not _is_packed(numbers):
        return Reading(numbers)
    try:
        time = elapsed(column if numbers is None else [f"{n:.0f}" for n in numbers], order)
    except DateError as error:
        return Reading(None, instead=str(error)) if numbers is None else Reading(numbers)
    return Reading(time.values, time.unit) if time else Reading(numbers)


def _numbers(name: str, column: ArrayLike) -> Floats | None:
    if str(getattr(column, "dtype", "")).startswith(("datetime", "timedelta")):
        return None  # NumPy would give nanoseconds
    try:
        numbers = np.asarray(column, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        return None
    if (np.abs(numbers) > MAX_MAGNITUDE).any():
        raise InputError(f"Column {name!r} has a value beyond ±{MAX_MAGNITUDE:g}.")
    return numbers


def _is_packed(numbers: Floats) -> bool:
    """Whether they could be dates, as in 20200301."""
    known = numbers[~np.isnan(numbers)]
    return bool(((known > 19e6) & (known < 21e6) & (known % 1 == 0)).all())


def _unusable(name: str, read: Reading, target: str, y: Floats, is_named: bool) -> str | None:
    if (x := read.numbers) is None:
        return read.instead
    if len(x) != len(y):
        raise InputError(f"Column {name!r} has {len(x):,} rows, and {target!r} has {len(y):,}.")
    return _fault(x[~np.isnan(y)]) or (INDEX if not is_named and _is_index(name, x) else None)


def _fault(numbers: Floats) -> str | None:
    known = numbers[~np.isnan(numbers)]
    if len(known) <= MIN_FILLED * len(numbers):
        return EMPTY
    return CONSTANT if known.min() == known.max() else None


def _is_index(name: str, numbers: Floats) -> bool:
    """An index of refraction is not one, since it is not whole."""
    return bool(INDEX_NAME.fullmatch(_words(name))) and not np.nansum(numbers % 1)


def _counts(name: str, numbers: Floats) -> bool:
    """Whole numbers in steps of one, from 0, 1, 101 or the like, in any order."""
    levels = np.unique(numbers[~np.isnan(numbers)])
    is_start = levels[0] == 0 or (levels[0] % 100 == 1 and int(levels[0]) not in YEARS)
    runs_on = np.mean(np.diff(numbers) == 1) > 0.8  # as it does in a table pasted twice
    is_count = is_start and (np.diff(levels) == 1).all()
    is_quantity = name != "X" and QUANTITY_NAME.match(_words(name))  # X is R's row number
    return bool(is_count and (len(levels) == len(numbers) or runs_on) and not is_quantity)


def _words(name: str) -> str:
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=[A-Z])|\.(?=\w)", " ", name).strip().casefold()


def _not_numbers(name: str, column: ArrayLike, instead: str) -> InputError:
    example = f", such as {str(np.ravel(column)[0])[:40]!r}" if instead == TEXT else ""
    return InputError(f"Column {name!r} is {instead}{example}. It must hold numbers or dates.")


def _nothing_left(target: str, skipped: dict[str, str]) -> InputError:
    reasons = "".join(f" Column {name!r} is {reason}." for name, reason in skipped.items())
    hint = " To use an index, name it with --using." * (INDEX in skipped.values())
    return InputError(f"No column is left to explain {target!r}.{reasons}{hint}")
