"""The rows of the download's tables. `codebook` names their columns."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from judging.downloads import CSV_BATCH, in_batches
from judging.models import Participant, Study
from judging.results.codebook import RECRUITER_COLUMNS
from judging.results.records import Records
from judging.runner import places

Rows = Iterator[Sequence[object]]

SIDES = ("left", "right")


def answers(study: Study, records: Records) -> Rows:
    """People's answers, in the order in which the dashboard adds them up."""
    order = np.argsort(records.answers.condition, kind="stable")
    is_excluded, margin = records.is_excluded, study.plan.margin
    for start in range(0, len(order), CSV_BATCH):
        picked = order[start : start + CSV_BATCH]
        part, rows = records.answers.take(picked), records.rows[picked]
        assert part.cluster is not None
        yield from zip(
            _named(records.judge_names, part.judge),
            _named(records.item_names, part.item),
            _named(part.condition_names, part.condition),
            part.correct.astype(int).tolist(),
            _named(part.cluster_names, part.cluster),
            (rows["position"] + 1).tolist(),
            _named(SIDES, rows["choice"]),
            rows["ms"].tolist(),
            rows["replays"].tolist(),
            records.is_catch[picked].astype(int).tolist(),
            is_excluded[picked].astype(int).tolist(),
            [margin] * len(picked),
            records.is_control[picked].astype(int).tolist(),
            strict=True,
        )


def participants(study: Study, records: Records, with_ids: bool) -> Rows:
    conditions = dict(study.conditions.values_list("pk", "name"))
    for person in in_batches(places.standing(study).filter(is_counted=True)):
        yield (
            person.pseudonym,
            conditions.get(person.condition_id),
            person.status,
            person.stage,
            records.exclusions.get(person.pk),
            person.quiz_failures,
            person.created_at.isoformat(timespec="seconds"),
            minutes(person),
            *(getattr(person, column) for column in RECRUITER_COLUMNS if with_ids),
        )


def survey(study: Study) -> Rows:
    for person in in_batches(study.participants.counted()):
        yield from ((person.pseudonym, *pair) for pair in person.survey.items())


def _named(names: Sequence[str] | Mapping[int, str], codes: NDArray) -> list[str]:
    return [names[code] for code in codes.tolist()]


def minutes(person: Participant) -> float | None:
    if person.finished_at is None:
        return None
    return round((person.finished_at - person.created_at).total_seconds() / 60, 1)
