"""Which of a table's columns are variables, and why the others are not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats
from generation.ink.errors import InputError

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


def choose(columns: Mapping[str, ArrayLike], target: str, using: Sequence[str] | None) -> Choice:
    """The columns named in `using`, or else all that could explain the target."""
    if absent := [name for name in (target, *(using or ())) if name not in columns]:
        raise InputError(f"There is no column {absent[0]!r}. There are: {', '.join(columns)}.")
    if using and target in using:
        raise InputError(f"Column {target!r} is the target, so it cannot be a variable too.")
    y = _numbers(target, columns[target])
    if y is None or (fault := _fault(y[~np.isnan(y)])):
        raise InputError(f"Column {target!r} is {TEXT if y is None else fault}, so it has no law.")
    names = [name for name in using or columns if name != target]
    numbers = {name: x for name in names if (x := _numbers(name, columns[name])) is not None}
    for name, x in numbers.items():
        if len(x) != len(y):
            raise InputError(f"Column {name!r} has {len(x):,} rows, and {target!r} has {len(y):,}.")
    faults = {n: _fault(numbers[n][~np.isnan(y)]) if n in numbers else TEXT for n in names}
    if not using:
        faults |= {n: INDEX for n, x in numbers.items() if not faults[n] and _is_index(n, x)}
    variables = {name: x for name, x in numbers.items() if not faults[name]}
    counters = {} if using else {n: x for n, x in variables.items() if _is_counter(n, x)}
    aside = counters if len(counters) < len(variables) else {}
    skipped = {n: why for n, why in faults.items() if why} | dict.fromkeys(aside, INDEX)
    if not variables:
        raise _nothing_left(target, skipped)
    return Choice(y, {n: x for n, x in variables.items() if n not in aside}, skipped, counters)


def _numbers(name: str, column: ArrayLike) -> Floats | None:
    try:
        numbers = np.asarray(column, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        return None
    if (np.abs(numbers) > MAX_MAGNITUDE).any():
        raise InputError(f"Column {name!r} has a value beyond ±{MAX_MAGNITUDE:g}.")
    return numbers


def _fault(numbers: Floats) -> str | None:
    known = numbers[~np.isnan(numbers)]
    if len(known) <= MIN_FILLED * len(numbers):
        return EMPTY
    return CONSTANT if known.min() == known.max() else None


def _is_index(name: str, numbers: Floats) -> bool:
    """An index of refraction is not one, since it is not whole."""
    return bool(INDEX_NAME.fullmatch(_words(name))) and not np.nansum(numbers % 1)


def _is_counter(name: str, numbers: Floats) -> bool:
    """Whole numbers in steps of one, from 0, 1, 101 or the like, in any order."""
    levels = np.unique(numbers[~np.isnan(numbers)])
    is_start = levels[0] == 0 or (levels[0] % 100 == 1 and int(levels[0]) not in YEARS)
    runs_on = np.mean(np.diff(numbers) == 1) > 0.8  # as it does in a table pasted twice
    is_count = is_start and (np.diff(levels) == 1).all()
    is_quantity = name != "X" and QUANTITY_NAME.match(_words(name))  # X is R's row number
    return bool(is_count and (len(levels) == len(numbers) or runs_on) and not is_quantity)


def _words(name: str) -> str:
    return re.sub(r"[\s_-]+|(?<=[a-z])(?=[A-Z])|\.(?=\w)", " ", name).strip().casefold()


def _nothing_left(target: str, skipped: dict[str, str]) -> InputError:
    reasons = "".join(f" Column {name!r} is {reason}." for name, reason in skipped.items())
    hint = " To use an index, name it with --using." * (INDEX in skipped.values())
    return InputError(f"No column is left to explain {target!r}.{reasons}{hint}")
