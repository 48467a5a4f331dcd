"""Which rows of a file are answers that count. Every other row is counted under its reason."""

import re
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from generation.ink.errors import InputError
from generation.tables import cells
from generation.tables.table import Table
from judging.stats.answers import Answers

# jsPsych leaves these null when a trial times out, and its usual scoring then writes false.
RESPONSES = ("response", "key_press", "button_pressed", "rt")
TRIAL_NUMBERS = ("trial_index", "trial")  # jsPsych's, and our export's
NO_ITEM = {"", "null", "undefined"}  # NA and None may be names
# What a link's unfilled variable leaves, as in {{%PROLIFIC_PID%}} or ${e://Field/id}.
PLACEHOLDER = re.compile(
    r".*(\{\{.*\}\}|\$\{.*\}|%7B).*|%\w+%|[{\[<]\D*[}\]>]|anon(ymous)?|unknown|missing|false"
    r"|(prolific_?p|worker_?|participant_?|subject_?)id|.*_not_available",
    re.IGNORECASE,
)
SHARED_RUNS = 2.5  # an id with this many differing answers to the average item is several people's


@dataclass(frozen=True)
class Selection:
    """The rows kept so far, and how many were left out for each reason."""

    table: Table
    left_out: dict[str, int] = field(default_factory=dict)

    def without(self, rows: NDArray[np.bool_], reason: str) -> Self:
        if not rows.any():
            return self
        if rows.all():
            raise InputError(f"{self.table.source} has no answers once {reason} rows are left out.")
        counts = {**self.left_out, reason: self.left_out.get(reason, 0) + int(rows.sum())}
        return type(self)(self.table.take(~rows), counts)


def differs(table: Table, name: str, value: str) -> NDArray[np.bool_]:
    return table.column(name).where(lambda cell: cell.casefold() != value.casefold())


def lacks_item(table: Table, name: str) -> NDArray[np.bool_]:
    return table.column(name).where(NO_ITEM.__contains__)


def is_unanswered(table: Table, correct: str) -> NDArray[np.bool_]:
    """Rows with no score, and rows scored as wrong that have no response, where others have."""
    is_unscored = table.column(correct).where(cells.is_missing)
    is_silent = np.ones(len(table), dtype=bool)
    for name in filter(table.__contains__, RESPONSES):
        is_silent &= table.column(name).where(cells.is_missing)
    is_right = table.truths(correct, empty=False)
    return is_unscored | (is_silent & ~is_right & (is_right & ~is_silent).any())


def with_ids(table: Table, judge: str, correct: str) -> Table:
    """An id that a result gives once, on a row that is no answer, is that of all its rows."""
    column, results = table.column(judge), table.results
    has_id = ~column.where(cells.is_missing)
    is_only = has_id & (np.bincount(results, has_id)[results] == 1)
    asked = np.flatnonzero(is_only & table.column(correct).where(cells.is_missing))
    codes = np.full(results.max() + 1, -1)
    codes[results[asked]] = column.codes[asked]
    filled = np.where(codes[results] < 0, column.codes, codes[results])
    if (filled == column.codes).all():
        return table
    note = (
        f"Took the judge from the one row that gives {column.name!r}, in {len(asked):,} result(s)."
    )
    return table.with_cells(judge, [column.values[code] for code in filled], note)


def judge_codes(table: Table, name: str) -> NDArray[np.intp]:
    """Rows without a real id are refused, since they may be any number of people's."""
    column = table.column(name)
    for value in column.values:
        if cells.is_missing(value) or PLACEHOLDER.fullmatch(value):
            wanted = (
                "the judge's own id, or different judges would be merged. Fill the ids in, or "
                "add --judge-per-result if each file or JATOS result is one judge's"
            )
            raise table.fault(column, value, wanted)
    return column.codes


def is_repeat(table: Table, answers: Answers) -> NDArray[np.bool_]:
    """Every answer after a judge's first to an item in a condition, from another run."""
    keys = ["judge", "item", "condition"]
    trials = pd.DataFrame({name: getattr(answers, name) for name in (*keys, "correct")})
    repeats = trials.duplicated(keys) & ~_is_one_run(table, answers)
    judges = pd.DataFrame({"first": ~repeats, "differs": repeats & ~trials.duplicated()})
    shares = judges.groupby(trials["judge"]).mean()
    if len(shared := shares.index[(shares["first"] <= 1 / SHARED_RUNS) & (shares["differs"] > 0)]):
        row = int(np.argmax(trials["judge"] == shared[0]))
        raise InputError(
            f"{table.place(row)}: this row's judge answers the same items again and again, and "
            "differently, so several people may share the id. Give each their own, or add "
            "--keep-repeats if the study repeats its items."
        )
    return repeats.to_numpy()


def _is_one_run(table: Table, answers: Answers) -> NDArray[np.bool_]:
    """The rows of judges who have no trial number twice, so that the study showed any repeats."""
    name = next(filter(table.__contains__, TRIAL_NUMBERS), None)
    numbers = table.column(name).codes if name else 0
    trials = pd.DataFrame({"judge": answers.judge, "number": numbers})
    return ~np.isin(answers.judge, answers.judge[trials.duplicated()])
