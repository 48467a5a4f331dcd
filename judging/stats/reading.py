"""Answers from a CSV: our own export, or one from elsewhere."""

import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generation.ink.errors import InputError
from generation.tables import Column, Table, read_table
from judging.stats.answers import Answers
from judging.stats.level import Codes
from judging.stats.verdict import MARGIN

REQUIRED = ("judge", "item", "condition", "correct")
OPTIONAL = ("cluster", "catch", "control", "excluded", "margin")
MAX_CONDITIONS = 200
ESCAPED_PREFIXES = tuple(
    f"'{sign}" for sign in "=+-@|%"
)  # how the export keeps text from being a formula


@dataclass(frozen=True)
class AnswerFile:
    """The answers that count, and what else the file says about their analysis."""

    answers: Answers
    margin: float
    left_out: int  # catch and control trials, and answers of excluded judges
    controls: Answers | None = None


def read_answers(
    path: Path, keep_excluded: bool = False, margin: float | None = None
) -> AnswerFile:
    """The answers in a file with the columns judge, item, condition and correct."""
    table = read_table(path, REQUIRED, OPTIONAL)
    answers = Answers(
        table.truths("correct"),
        table.labels("judge").codes,
        table.labels("item").codes,
        *conditions(table),
        *clusters(table),
    )
    counts = ~_is_catch(table)
    if not keep_excluded:
        counts &= ~_flag(table, "excluded")
    if not counts.any():
        raise InputError(f"Every answer in {path.name} is a catch trial or marked as excluded.")
    controls = answers.take(_flag(table, "control"))
    return AnswerFile(
        answers.take(counts), margin or _margin(table), int((~counts).sum()), controls
    )


def _is_catch(table: Table) -> NDArray[np.bool_]:
    return _flag(table, "catch") | _flag(table, "control")


def _flag(table: Table, name: str) -> NDArray[np.bool_]:
    return table.truths(name, empty=False) if name in table else np.zeros(len(table), dtype=bool)


def conditions(table: Table) -> tuple[Codes, tuple[str, ...]]:
    """Each row's condition, and their names."""
    column = table.labels("condition")
    if len(column.values) > MAX_CONDITIONS:
        raise InputError(
            f"{table.source} has {len(column.values):,} conditions; the limit is {MAX_CONDITIONS}."
        )
    spellings: dict[str, str] = {}
    for value in column.values:
        plain = unicodedata.normalize("NFKC", value).casefold().rstrip(".")
        if (first := spellings.setdefault(plain, value)) != value:
            raise table.fault(column, value, f"spelled {first!r} as above, or named differently")
    return column.codes, _names(column)


def clusters(table: Table) -> tuple[Codes | None, tuple[str, ...]]:
    """Each row's cluster, if the table has any, and their names. A catch trial needs none."""
    if "cluster" not in table:
        return None, ()
    column, needs_one = table.column("cluster"), ~_is_catch(table)
    is_empty = np.array([not value for value in column.values])[column.codes]
    if is_empty[needs_one].all():
        return None, ()
    if (is_empty & needs_one).any():
        needed = replace(column, codes=np.where(needs_one, column.codes, -1))
        raise table.fault(needed, "", "a name or a number")
    return column.codes, _names(column)


def _names(column: Column) -> tuple[str, ...]:
    return tuple(
        value[1:].replace("\\|", "|") if value.startswith(ESCAPED_PREFIXES) else value
        for value in column.values
    )


def _margin(table: Table) -> float:
    if "margin" not in table:
        return MARGIN
    margins = np.unique(table.numbers("margin"))
    if len(margins) > 1 or not 0 < margins[0] < 0.5:
        raise InputError(
            f"{table.source}: column 'margin' should hold one fraction, such as 0.05, in every row."
        )
    return float(margins[0])
