"""A study's summary, recomputed only when it has changed and at most once a second."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache
from time import monotonic

from django.db.models import Count, Max

from judging.models import Study, Trial
from judging.results.records import Records
from judging.results.summary import Summary, summarise
from judging.runner.seats import PAST_TRIALS

REST = 1.0  # s
REST_FACTOR = 4  # a large study rests longer, so that its dashboard cannot starve its judges
REMEMBERED = 256  # studies


@dataclass
class _Memo:
    lock: threading.Lock = field(default_factory=threading.Lock)
    summary: Summary | None = None
    stamp: object = None
    rests_until: float = 0.0


def latest(study: Study) -> tuple[Summary, bool]:
    """The summary, and whether it may lag the database, in which case ask again shortly."""
    memo = _memo(study.key)
    with memo.lock:
        started = monotonic()
        if memo.summary and started < memo.rests_until:
            return memo.summary, True
        stamp = _stamp(study)
        if memo.summary is None or stamp != memo.stamp:
            memo.summary, memo.stamp = summarise(study, Records.of(study)), stamp
            memo.rests_until = monotonic() + max(REST, REST_FACTOR * (monotonic() - started))
        return memo.summary, False


@lru_cache(REMEMBERED)
def _memo(key: str) -> _Memo:
    return _Memo()


def _stamp(study: Study) -> object:
    """Differs whenever the summary would."""
    trials = Trial.objects.filter(participant__study=study)
    return (
        trials.aggregate(Count("choice"), Max("answered_at")),
        study.participants.filter(stage__in=PAST_TRIALS).count(),
        list(study.conditions.values_list("pk", "examination")),
        study.design,
    )
