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
    Subquery,
    Value,
    When,
)
from django.db.models.functions import Coalesce
from django.utils import timezone

from generation.models import Sample
from judging.design import Design
from judging.models import Condition, Participant, Study, prepared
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
    return _with_status(study.participants.people(), _lapse(study), study.rules.has_trials)


def _with_status(people: QuerySet, lapse: datetime, has_trials: bool) -> QuerySet:
    cases = [
        When(stage__in=EXITS, then=F("stage")),
        When(stage=Stage.SURVEY, is_counted=True, then=Value(AT_SURVEY)),
        When(seen_at__lt=lapse, then=Value(LAPSED)),
    ]
    if not has_trials:
        drawn = Sample.objects.filter(visitor=OuterRef("visitor"), drawer=OuterRef("pseudonym"))
        has_none_kept = Exists(drawn) & ~Exists(drawn.exclude(review=Sample.Review.REJECTED))
        has_drawn_all = Q(stage__in=(Stage.SURVEY, Stage.DONE), is_counted=True)
        cases.insert(0, When(has_drawn_all & has_none_kept, then=Value(REJECTED)))
    status = Case(*cases, default=Value(ACTIVE), output_field=CharField())
    return people.annotate(status=status)


def finishers(study: Study) -> QuerySet[Participant]:
    return standing(study).filter(FINISHED)


def holders(study: Study) -> QuerySet[Participant]:
    return standing(study).filter(FINISHED | WORKING)


def has_lapsed(participant: Participant, within: timedelta = timedelta()) -> bool:
    """Whether they have been idle for too long, or will have been `within` this time."""
    return participant.seen_at < _lapse(participant.study) + within


def is_complete(study: Study, condition: int | None) -> bool:
    """Whether the condition's result is final. A game's never is."""
    if not study.rules.recruits:
        return False
    found = _finished(study.pk, condition, _lapse(study), has_trials=study.rules.has_trials)
    return bool(found) and found[0][1] >= study.plan.judges


def still_finishing(kinds: tuple[str, ...]) -> list[str]:
    """The keys of the studies of these kinds that have closed, with a judge still at work."""
    now = timezone.now()
    since = now - _longest_idle_limit(kinds, now.replace(minute=0, second=0, microsecond=0))
    found = _closed_but_judged(since, kinds=kinds)
    return [key for key, idle, latest in found if latest >= now - timedelta(minutes=idle)]


def shortage(study: Study) -> str:
    """Why a condition can no longer give a judge every trial; empty if each can."""
    return _shortage(study.plan, _usable_items(study.pk))


def _shortage(plan: Design, usable: list[tuple[int, str, int, int]]) -> str:
    for _, condition, trials, controls in usable:
        for noun, left, needed in (
            ("items", trials, plan.trials),
            ("control items", controls, plan.control_trials),
        ):
            if left < needed:
                return f"“{condition}” has {left} of the {needed} {noun} that each judge needs."
    return ""


def find(participant: Participant) -> Place | Stage:
    """A place for this person, or the stage that turns them away. Call it with the study locked.

    Someone who has lapsed needs a place in the condition that they began.
    """
    study = participant.study
    usable = _usable_items(study.pk)
    conditions: list[int | None] = [pk for pk, *_ in usable] or [None]
    if participant.is_preview:
        return Place(random.choice(conditions), 0)
    if study.rules.is_managed and (
        study.phase != Study.Phase.OPEN or _shortage(study.plan, usable)
    ):
        return Stage.CLOSED
    if study.rules.recruits and _has_drawn_for(participant):
        return Stage.DREW
    if participant.seat is not None:
        conditions = [participant.condition_id]
    if study.rules.is_public:
        return _next(conditions)
    return _free(study, conditions) or _shared(participant, conditions) or Stage.FULL


def _lapse(study: Study) -> datetime:
    """Whoever was last seen before this has lapsed."""
    return timezone.now() - timedelta(minutes=study.plan.lapse_minutes)


@lru_cache(maxsize=1)
def _longest_idle_limit(kinds: tuple[str, ...], hour: datetime) -> timedelta:
    """Read once an hour. In a study that has opened since, nobody can have been idle for longer."""
    opened = Study.objects.filter(kind__in=kinds, opened_at__isnull=False)
    return timedelta(minutes=max([60, *opened.values_list("design__lapse_minutes", flat=True)]))


def _has_drawn_for(participant: Participant) -> bool:
    if not (collection := participant.study.plan.people_collection):
        return False
    everyone = Participant.objects.people().filter(study__collection=collection)
    drawers = everyone.in_browser(participant.visitor_id)
    if participant.recruiter_id:
        drawers |= everyone.filter(recruiter_id=participant.recruiter_id)
    drawn = Sample.objects.filter(collection=collection, drawer__in=drawers.values("pseudonym"))
    return drawn.exists()


def _next(conditions: Sequence[int | None]) -> Place:
    """The seat after the last. A public game's players pile up for ever, so none is read."""
    found = [Place(pk, max(_last_seat(pk), default=[-1])[0] + 1) for pk in conditions]
    return min(found, key=lambda place: place.seat)


def _free(study: Study, conditions: Sequence[int | None]) -> Place | None:
    """The lowest free seat in the emptiest condition. Ties are broken by chance."""
    held: dict[int | None, tuple[int, int, int]] = defaultdict(lambda: (0, 0, -1))
    for condition, *counts in _held(study.pk, _lapse(study), has_trials=study.rules.has_trials):
        held[condition] = tuple(counts)
    emptiest = min(conditions, key=lambda pk: (held[pk][0], random.random()))
    people, seats, last = held[emptiest]
    if study.rules.recruits and people >= study.plan.judges:
        return None
    if seats == last + 1:  # no gap
        return Place(emptiest, seats)
    taken = set(holders(study).filter(condition=emptiest).values_list("seat", flat=True))
    return Place(emptiest, next(seat for seat in count() if seat not in taken))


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


@prepared.rows
def _usable_items(study: int) -> QuerySet:
    """Each condition's id and name, with its counts of items and of control items."""
    usable = Q(items__is_retired=False)
    return (
        Condition.objects.filter(study=study)
        .order_by("pk")
        .values_list("pk", "name")
        .annotate(
            trials=Count("items", filter=usable & Q(items__is_catch=False)),
            controls=Count("items", filter=usable & Q(items__is_control=True)),
        )
    )


@prepared.rows
def _finished(study: int, condition: int | None, lapse: datetime, *, has_trials: bool) -> QuerySet:
    people = Participant.objects.people().filter(study=study, condition=condition)
    finished = _with_status(people, lapse, has_trials).filter(FINISHED)
    return finished.values_list("study").annotate(Count("pk"))


@prepared.rows
def _held(study: int, lapse: datetime, *, has_trials: bool) -> QuerySet:
    """For each condition: how many people hold a place, how many seats they hold, and the last."""
    people = _with_status(Participant.objects.people().filter(study=study), lapse, has_trials)
    last = Coalesce(Max("seat"), -1)
    by_condition = people.filter(FINISHED | WORKING).values_list("condition")
    return by_condition.annotate(Count("pk"), Count("seat", distinct=True), last=last)


@prepared.rows
def _last_seat(condition: int | None) -> QuerySet:
    seated = Participant.objects.filter(condition=condition, seat__isnull=False)
    return seated.order_by("-seat").values_list("seat")[:1]


@prepared.rows
def _closed_but_judged(since: datetime, *, kinds: tuple[str, ...]) -> QuerySet:
    """Each study's key and idle limit, and when it last saw a judge."""
    judges = Participant.objects.people().filter(stage=Stage.TRIALS, seen_at__gte=since)
    latest = judges.filter(study=OuterRef("pk")).values("study").annotate(at=Max("seen_at"))
    # Tested inside a CASE, or else the planner would begin from all the studies ever closed.
    is_closed = Case(When(kind__in=kinds, phase=Study.Phase.CLOSED, then=True), default=False)
    closed = Study.objects.filter(is_closed, pk__in=judges.values("study"))
    return closed.values_list("key", "design__lapse_minutes", Subquery(latest.values("at")))
