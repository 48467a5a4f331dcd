"""Who holds a place in a study, and who may have one. All else counts people from `standing`.

A place is a seat in a condition. It is held for good on finishing, and until then only while its
holder is active. A condition is complete when its planned places are all held for good.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from itertools import count

from django.db.models import (
    Case,
    CharField,
    Count,
    Exists,
    F,
    Max,
    OuterRef,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.utils import timezone

from generation.models import Sample
from judging.models import Participant, Study
from judging.models.participant import PAID

Stage = Participant.Stage

TURNED_AWAY = (Stage.FULL, Stage.CLOSED, Stage.DREW)
EXITS = (*PAID, Stage.DECLINED, Stage.FAILED_QUIZ, *TURNED_AWAY)

# A status is one of the exits, or one of these.
ACTIVE, LAPSED, AT_SURVEY, REJECTED = "active", "dropped_out", "at_survey", "rejected"
STATUSES = {
    Stage.DONE.value: "Finished",
    AT_SURVEY: "Finished, but for the survey",
    REJECTED: "Finished, with every drawing rejected",
    ACTIVE: "Taking part now",
    LAPSED: "Dropped out",
    Stage.STOPPED.value: "Stopped early by the study, with full pay",
    Stage.DECLINED.value: "Declined consent",
    Stage.FAILED_QUIZ.value: "Failed the quiz twice",
    Stage.FULL.value: "Found the study full",
    Stage.CLOSED.value: "Found the study closed",
    Stage.DREW.value: "Turned away, having drawn for it",
}
FINISHED = Q(status__in=(Stage.DONE, AT_SURVEY))
WORKING = Q(status=ACTIVE, seat__isnull=False)


@dataclass(frozen=True)
class Place:
    condition: int | None  # a collection has none
    seat: int


def standing(study: Study) -> QuerySet:
    """The study's people, each with a `status` that is a key of STATUSES."""
    cases = [
        When(stage__in=EXITS, then=F("stage")),
        When(stage=Stage.SURVEY, is_counted=True, then=Value(AT_SURVEY)),
        When(seen_at__lt=timezone.now() - _idle_limit(study), then=Value(LAPSED)),
    ]
    if not study.rules.has_trials:
        drawn = Sample.objects.filter(visitor=OuterRef("visitor"), drawer=OuterRef("pseudonym"))
        has_none_kept = Exists(drawn) & ~Exists(drawn.exclude(review=Sample.Review.REJECTED))
        has_drawn_all = Q(stage__in=(Stage.SURVEY, Stage.DONE), is_counted=True)
        cases.insert(0, When(has_drawn_all & has_none_kept, then=Value(REJECTED)))
    status = Case(*cases, default=Value(ACTIVE), output_field=CharField())
    return study.participants.people().annotate(status=status)


def finishers(study: Study) -> QuerySet[Participant]:
    return standing(study).filter(FINISHED)


def holders(study: Study) -> QuerySet[Participant]:
    return standing(study).filter(FINISHED | WORKING)


def has_lapsed(participant: Participant) -> bool:
    return participant.seen_at < timezone.now() - _idle_limit(participant.study)


def is_complete(study: Study, condition: int | None) -> bool:
    """Whether the condition's result is final. A game's never is."""
    finished = finishers(study).filter(condition=condition)
    return study.rules.recruits and finished.count() >= study.plan.judges


def still_finishing(kinds: tuple[str, ...]) -> list[str]:
    """The keys of the studies of these kinds that have closed, with a judge still at work."""
    now = timezone.now()
    since = now - _longest_idle_limit(kinds, now.replace(minute=0, second=0, microsecond=0))
    judges = Participant.objects.people().filter(stage=Stage.TRIALS, seen_at__gte=since)
    latest = dict(judges.order_by("seen_at").values_list("study", "seen_at"))
    studies = Study.objects.filter(pk__in=latest)
    return [
        key
        for pk, key, kind, phase, idle in studies.values_list(
            "pk", "key", "kind", "phase", "design__lapse_minutes"
        )
        if kind in kinds
        and phase == Study.Phase.CLOSED
        and latest[pk] >= now - timedelta(minutes=idle)
    ]


def shortage(study: Study) -> str:
    """Why a condition can no longer give a judge every trial; empty if each can."""
    plan, usable = study.plan, Q(items__is_retired=False)
    for condition in study.conditions.annotate(
        trials=Count("items", filter=usable & Q(items__is_catch=False)),
        controls=Count("items", filter=usable & Q(items__is_control=True)),
    ):
        for noun, left, needed in (
            ("items", condition.trials, plan.trials),
            ("control items", condition.controls, plan.control_trials),
        ):
            if left < needed:
                return f"“{condition}” has {left} of the {needed} {noun} that each judge needs."
    return ""


def find(participant: Participant) -> Place | Stage:
    """A place for this person, or the stage that turns them away. Call it with the study locked.

    Someone who has lapsed needs a place in the condition that they began.
    """
    study = participant.study
    conditions: list[int | None] = list(study.conditions.values_list("pk", flat=True)) or [None]
    if participant.is_preview:
        return Place(random.choice(conditions), 0)
    if study.rules.is_managed and (study.phase != Study.Phase.OPEN or shortage(study)):
        return Stage.CLOSED
    if study.rules.recruits and _has_drawn_for(participant):
        return Stage.DREW
    if participant.seat is not None:
        conditions = [participant.condition_id]
    if study.rules.is_public:
        return _next(conditions)
    return _free(study, conditions) or _shared(participant, conditions) or Stage.FULL


def _idle_limit(study: Study) -> timedelta:
    return timedelta(minutes=study.plan.lapse_minutes)


@lru_cache(maxsize=1)
def _longest_idle_limit(kinds: tuple[str, ...], hour: datetime) -> timedelta:
    """Read once an hour. In a study that has opened since, nobody can have been idle for longer."""
    opened = Study.objects.filter(kind__in=kinds, opened_at__isnull=False)
    return timedelta(minutes=max([60, *opened.values_list("design__lapse_minutes", flat=True)]))


def _has_drawn_for(participant: Participant) -> bool:
    collection = participant.study.plan.people_collection or 0
    everyone = Participant.objects.people().filter(study__collection=collection)
    drawers = everyone.in_browser(participant.visitor_id)
    if participant.recruiter_id:
        drawers |= everyone.filter(recruiter_id=participant.recruiter_id)
    drawn = Sample.objects.filter(collection=collection, drawer__in=drawers.values("pseudonym"))
    return drawn.exists()


def _next(conditions: Sequence[int | None]) -> Place:
    """The seat after the last. A public game's players pile up for ever, so none is read."""
    seated = Participant.objects.filter(seat__isnull=False).order_by("-seat")
    last = {
        pk: seated.filter(condition=pk).values_list("seat", flat=True).first() for pk in conditions
    }
    found = [Place(pk, 0 if seat is None else seat + 1) for pk, seat in last.items()]
    return min(found, key=lambda place: place.seat)


def _free(study: Study, conditions: Sequence[int | None]) -> Place | None:
    """The lowest free seat in the emptiest condition. Ties are broken by chance."""
    taken: dict[int | None, list[int | None]] = defaultdict(list)
    for condition, seat in holders(study).values_list("condition", "seat"):
        taken[condition].append(seat)
    emptiest = min(conditions, key=lambda pk: (len(taken[pk]), random.random()))
    if study.rules.recruits and len(taken[emptiest]) >= study.plan.judges:
        return None
    held = set(taken[emptiest])
    return Place(emptiest, next(seat for seat in count() if seat not in held))


def _shared(participant: Participant, conditions: Sequence[int | None]) -> Place | None:
    """For a recruit, the place of the unfinished recruit who has been idle longest.

    Prolific sends one more only when one has left, and does not tell us who. If the guess is
    wrong, the first to finish counts and the other is stopped, with full pay.
    """
    if not participant.recruiter_id:
        return None
    study = participant.study
    unsettled = [pk for pk in conditions if not is_complete(study, pk)]
    recruits = standing(study).filter(WORKING).exclude(recruiter_id="")
    by_idleness = recruits.annotate(last=Coalesce(Max("trials__answered_at"), "seen_at"))
    idle = by_idleness.order_by("last", "pk").values_list("condition", "seat")
    sharers = Counter(holders(study).values_list("condition", "seat"))
    found = min((row for row in idle if row[0] in unsettled), key=sharers.__getitem__, default=None)
    return Place(*found) if found else None
