"""Answers from files: our own export, or what jsPsych, JATOS or a spreadsheet wrote."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from generation.ink.errors import InputError
from generation.tables.reading import read_table
from generation.tables.table import Column, MissingColumnError, Table
from judging.stats import selection
from judging.stats.answers import Answers
from judging.stats.level import Codes
from judging.stats.selection import Selection
from judging.stats.verdict import MARGIN

MAX_CONDITIONS = 200
ONLY_CONDITION = "all"
ACCURACY_ONLY = ("option", "place", "catch", "excluded")  # together in no other export of ours
ESCAPED_PREFIXES = tuple(
    f"'{sign}" for sign in "=+-@|%"
)  # how the export keeps text from being a formula


@dataclass(frozen=True)
class Format:
    """Which columns hold what, and which rows are meant.

    With no `judge`, each file or JATOS result is one judge's. With no `condition` or `cluster`,
    a column of that name is used if there is one.
    """

    judge: str | None = "judge"
    item: str = "item"
    correct: str = "correct"
    condition: str | None = None
    cluster: str | None = None
    where: Sequence[tuple[str, str]] = ()  # columns, and the value that each must hold
    keep_repeats: bool = False


OUR_FORMAT = Format()


@dataclass(frozen=True)
class AnswerFile:
    """The answers that count, and what else the file says about their analysis."""

    answers: Answers
    margin: float
    left_out: dict[str, int]  # rows, by reason
    controls: Answers | None = None
    notes: tuple[str, ...] = ()


def read_answers(
    paths: Path | Sequence[Path],
    keep_excluded: bool = False,
    margin: float | None = None,
    form: Format = OUR_FORMAT,
) -> AnswerFile:
    """The answers in files that have a row for each trial."""
    kept = _answered(_table(paths, form), form)
    if all(name in kept.table for name in ACCURACY_ONLY):
        raise InputError(
            f"{kept.table.source} is from a one-shot or question test, where chance is not 50%, "
            "so it has no ID level. Its accuracies are in the download's results.json."
        )
    table, answers = kept.table, _answers(kept.table, form)
    if not form.keep_repeats:
        is_repeat = selection.is_repeat(table, answers)
        kept, answers = kept.without(is_repeat, "repeated"), answers.take(~is_repeat)
    table = kept.table
    is_aside = _is_catch(table) | (_flag(table, "excluded") & (not keep_excluded))
    left_out = kept.without(is_aside, "catch, control or excluded").left_out
    controls = answers.take(_flag(table, "control"))
    margin = margin or _margin(table)
    return AnswerFile(answers.take(~is_aside), margin, left_out, controls, table.notes)


def _table(paths: Path | Sequence[Path], form: Format) -> Table:
    roles = ("judge", "item", "correct", "condition", "cluster")
    named = {name: role for role in roles if (name := getattr(form, role))}
    try:
        return read_table(paths, list(named))
    except MissingColumnError as error:
        flags = " ".join(f"--{named[name]} COLUMN" for name in error.absent)
        hint = ", or add --judge-per-result if there are no ids" * (form.judge in error.absent)
        raise InputError(f"{error} Say which to use with {flags}{hint}.") from error


def _answered(table: Table, form: Format) -> Selection:
    kept = Selection(selection.with_ids(table, form.judge, form.correct) if form.judge else table)
    for name, value in form.where:
        kept = kept.without(selection.differs(kept.table, name, value), f"not “{name}={value}”")
    kept = kept.without(selection.lacks_item(kept.table, form.item), "filler (no item)")
    kept = kept.without(selection.is_unanswered(kept.table, form.correct), "unanswered")
    if condition := _condition_column(kept.table, form):
        kept = kept.without(~kept.table.column(condition).where(bool), "filler (no condition)")
    return kept


def _condition_column(table: Table, form: Format) -> str | None:
    is_filled = "condition" in table and any(table.column("condition").values)
    return form.condition or ("condition" if is_filled else None)


def _answers(table: Table, form: Format) -> Answers:
    name = _condition_column(table, form)
    return Answers(
        table.truths(form.correct),
        selection.judge_codes(table, form.judge) if form.judge else table.results,
        table.column(form.item).codes,
        *(conditions(table, name) if name else (np.zeros(len(table), np.intp), (ONLY_CONDITION,))),
        *clusters(table, form.cluster or "cluster"),
    )


def _is_catch(table: Table) -> NDArray[np.bool_]:
    return _flag(table, "catch") | _flag(table, "control")


def _flag(table: Table, name: str) -> NDArray[np.bool_]:
    return table.truths(name, empty=False) if name in table else np.zeros(len(table), dtype=bool)


def conditions(table: Table, name: str = "condition") -> tuple[Codes, tuple[str, ...]]:
    """Each row's condition, and their names."""
    column = table.labels(name)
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


def clusters(table: Table, name: str = "cluster") -> tuple[Codes | None, tuple[str, ...]]:
    """Each row's cluster, if the table has any, and their names. A catch trial needs none."""
    if name not in table:
        return None, ()
    column, needs_one = table.column(name), ~_is_catch(table)
    is_empty = ~column.where(bool)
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
