"""Balanced assignment: who goes to which condition, and which items each of them sees."""

import random
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import count, islice
from typing import TypeVar

from django.db.models import Q, QuerySet
from django.utils import timezone

from judging.models import Condition, Participant, Study

T = TypeVar("T")

PAST_TRIALS = (Participant.Stage.SURVEY, Participant.Stage.DONE)


def holders(study: Study) -> QuerySet[Participant]:
    """Those who hold a place: they have finished their part, or have not yet lapsed."""
    recently = timezone.now() - timedelta(minutes=study.plan.lapse_minutes)
    finished = Q(stage__in=PAST_TRIALS)
    seated = study.participants.people().filter(seat__isnull=False)
    return seated.filter(finished | Q(seen_at__gte=recently))


def is_full(study: Study) -> bool:
    """Whether every planned place is held. Games always have room."""
    if not study.rules.recruits:
        return False
    return holders(study).count() >= study.plan.judges * max(study.conditions.count(), 1)


def free_seat(study: Study) -> tuple[Condition | None, int | None]:
    """The lowest free seat in the emptiest condition, or None if the study is full.

    Ties are broken by chance. Call it with the study's row locked. A collection has no conditions.
    """
    conditions = {condition.pk: condition for condition in study.conditions.all()}
    taken: dict[int | None, list[int | None]] = {pk: [] for pk in conditions} or {None: []}
    for pk, seat in holders(study).values_list("condition", "seat"):
        taken[pk].append(seat)
    emptiest = min(taken, key=lambda pk: (len(taken[pk]), random.random()))
    if study.rules.recruits and len(taken[emptiest]) >= study.plan.judges:
        return None, None
    held = set(taken[emptiest])
    return conditions.get(emptiest or 0), next(seat for seat in count() if seat not in held)


def share(pool: Sequence[T], seat: int, size: int, seed: int) -> Iterator[T]:
    """A permutation of the pool that begins with this seat's `size` entries.

    Seats take consecutive slices of repeated shuffles of the pool, so everything is dealt about
    equally often, and whoever refills a seat gets what its last holder would have seen.
    """
    if not pool:
        return
    first, skipped = divmod(seat * size, len(pool))
    sequence = (i for turn in (first, first + 1) for i in _shuffled(len(pool), f"{seed}:{turn}"))
    yield from (pool[i] for i in dict.fromkeys(islice(sequence, skipped, None)))


def _shuffled(size: int, seed: str) -> list[int]:
    return random.Random(seed).sample(range(size), size)
