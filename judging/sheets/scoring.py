"""Scores readers' picks against the key."""

from pathlib import Path

import numpy as np

from generation.ink.errors import InputError
from generation.tables.reading import read_table
from generation.tables.table import Table
from judging.sheets.pages import SIDES
from judging.stats import reading
from judging.stats.answers import Answers


def read_picks(form: Path, key: Path) -> tuple[Answers, int]:
    """The answers in a form of `trial`, `pick` and maybe `judge`, and how many were left blank.

    A row without a judge's name belongs to the judge named above it.
    """
    truth = read_table(key, ("trial", "machine", "condition"))
    picks = read_table(form, ("trial", "pick"))
    rows, picked = _key_rows(picks, truth), _sides(picks, "pick", may_be_blank=True)
    if not (answered := picked != "").any():
        raise InputError(f"{form.name} has no picks yet: put A or B beside each trial.")
    conditions, condition_names = reading.conditions(truth)
    clusters, cluster_names = reading.clusters(truth)
    answers = Answers(
        picked == _sides(truth, "machine")[rows],
        _judges(picks),
        rows,
        conditions[rows],
        condition_names,
        None if clusters is None else clusters[rows],
        cluster_names,
    ).take(answered)
    if len(np.unique(np.column_stack([answers.judge, answers.item]), axis=0)) < len(answers):
        raise InputError(f"{form.name} has a trial twice. If several read it, name each `judge`.")
    return answers, int((~answered).sum())


def _key_rows(picks: Table, truth: Table) -> np.ndarray:
    known, asked = truth.labels("trial"), picks.labels("trial")
    if len(known.values) < len(truth):
        raise InputError(f"{truth.source} has a trial twice, so it is not one test's key.")
    places = {trial: row for row, trial in enumerate(known.values)}
    for trial in asked.values:
        if trial not in places:
            raise picks.fault(asked, trial, f"the number of a trial in {truth.source}")
    return np.array([places[trial] for trial in asked.values])[asked.codes]


def _sides(table: Table, name: str, may_be_blank: bool = False) -> np.ndarray:
    column = table.column(name)
    for value in column.values:
        if value.upper() not in SIDES and (value or not may_be_blank):
            raise table.fault(column, value, "A or B")
    return np.array([value.upper() for value in column.values])[column.codes]


def _judges(picks: Table) -> np.ndarray:
    if "judge" not in picks:
        return np.zeros(len(picks), np.intp)
    column = picks.column("judge")
    is_named = column.where(bool)
    return column.codes[np.maximum.accumulate(np.arange(len(picks)) * is_named)]
