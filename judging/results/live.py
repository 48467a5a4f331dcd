"""A study's summary, recomputed only when it has changed and at most once a second."""

import threading
from dataclasses import dataclass, field
from functools import lru_cache
from time import monotonic

from django.db.models import Count, Max

from judging import presets
from judging.models import Item, Study, Trial
from judging.results import accuracy
from judging.results.accuracy import Accuracy
from judging.results.records import Records
from judging.results.summary import Summary, summarise

MIN_INTERVAL = 1.0  # s
INTERVAL_FACTOR = 4  # times the last computation, so that a large study cannot slow its judges
CACHED_STUDIES = 256


@dataclass
class _Cached:
    lock: threading.Lock = field(default_factory=threading.Lock)
    summary: Summary | Accuracy | None = None
    fingerprint: object = None
    fresh_until: float = 0.0


def latest(study: Study) -> tuple[Summary | Accuracy, bool]:
    """The summary, and whether it may lag the database, in which case ask again shortly."""
    cached = _cached(study.key)
    with cached.lock:
        started = monotonic()
        if cached.summary and started < cached.fresh_until:
            return cached.summary, True
        fingerprint = _fingerprint(study)
        if cached.summary is None or fingerprint != cached.fingerprint:
            cached.summary, cached.fingerprint = _summary(study), fingerprint
            cached.fresh_until = monotonic() + max(
                MIN_INTERVAL, INTERVAL_FACTOR * (monotonic() - started)
            )
        return cached.summary, False


def _summary(study: Study) -> Summary | Accuracy:
    test, records = presets.accuracy_test(study.preset), Records.of(study)
    return accuracy.summarise(study, test, records) if test else summarise(study, records)


@lru_cache(CACHED_STUDIES)
def _cached(key: str) -> _Cached:
    return _Cached()


def _fingerprint(study: Study) -> object:
    """Differs whenever the summary would."""
    trials = Trial.objects.filter(participant__study=study)
    return (
        trials.aggregate(Count("choice"), Max("answered_at")),
        sorted(study.participants.values_list("stage", "is_counted").annotate(Count("pk"))),
        Item.objects.filter(condition__study=study, is_retired=True).count(),
        list(study.conditions.values_list("pk", "examination")),
        study.design,
    )
