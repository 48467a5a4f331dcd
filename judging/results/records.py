"""A study's answers, read from the database into arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from django.db.models.functions import Coalesce
from numpy.typing import NDArray

from judging.models import Item, Study, Trial
from judging.stats.answers import Answers
from judging.stats.exclusions import Reason, excluded

ROW = np.dtype(
    [
        ("participant_id", np.int64),
        ("item_id", np.int64),
        ("position", np.int32),
        ("choice", np.int8),
        ("correct", np.bool_),
        ("replays", np.int16),
        ("ms", np.int32),
    ]
)
ITEM_FIELDS = ("pk", "name", "cluster", "condition_id", "is_catch", "is_control")


@dataclass(frozen=True, eq=False)
class Records:
    """People's answers, by participant and position. Each array has an entry for each."""

    rows: NDArray  # of ROW
    answers: Answers
    judge_names: dict[int, str]  # pseudonyms, by participant
    item_names: tuple[str, ...]
    is_catch: NDArray[np.bool_]
    is_control: NDArray[np.bool_]  # these are catch trials too
    exclusions: dict[int, Reason]  # by participant

    @classmethod
    def of(cls, study: Study) -> Self:
        """The answers as they stand now."""
        rows = _rows(study)
        judge_names = dict(study.participants.counted().values_list("pk", "pseudonym"))
        items = Item.objects.filter(condition__study=study).order_by("pk")
        facts = list(zip(*items.values_list(*ITEM_FIELDS), strict=True)) or [()] * len(ITEM_FIELDS)
        keys, names, clusters, conditions, catches, controls = facts
        # An item or a participant may have been deleted between the queries.
        rows = rows[
            np.isin(rows["item_id"], keys) & np.isin(rows["participant_id"], [*judge_names])
        ]
        place = np.searchsorted(keys, rows["item_id"])
        (item, item_names), (cluster, cluster_names) = _encoded(names), _encoded(clusters)
        arms = dict(study.conditions.values_list("pk", "name"))
        answers = Answers(
            rows["correct"],
            rows["participant_id"],
            item[place],
            np.searchsorted(list(arms), conditions).astype(np.int8)[place],
            tuple(arms.values()),
            cluster[place],
            cluster_names,
        )
        is_catch, is_control = (np.array(flags, dtype=bool)[place] for flags in (catches, controls))
        exclusions = _exclusions(study, rows, is_catch, is_control)
        return cls(rows, answers, judge_names, item_names, is_catch, is_control, exclusions)

    @property
    def is_excluded(self) -> NDArray[np.bool_]:
        return np.isin(self.rows["participant_id"], list(self.exclusions))


def _rows(study: Study) -> NDArray:
    trials = (
        Trial.objects.answered()
        .filter(participant__in=study.participants.counted())
        .annotate(ms=Coalesce("response_ms", 0))
        .order_by("participant_id", "position")
    )
    return np.fromiter(trials.values_list(*ROW.names or ()).iterator(10_000), ROW)


def _encoded(labels: tuple[str, ...]) -> tuple[NDArray, tuple[str, ...]]:
    names, codes = np.unique(np.array(labels, dtype=str), return_inverse=True)
    return codes.astype(np.int32), tuple(names.tolist())


def _exclusions(
    study: Study, rows: NDArray, is_catch: NDArray[np.bool_], is_control: NDArray[np.bool_]
) -> dict[int, Reason]:
    if not study.rules.is_experiment or not len(rows):
        return {}
    return excluded(
        study.plan.exclusions,
        judge=rows["participant_id"],
        correct=rows["correct"],
        is_catch=is_catch,
        side=rows["choice"],
        response_ms=rows["ms"],
        is_control=is_control,
        control_trials=study.plan.control_trials,
    )
