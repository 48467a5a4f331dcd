"""A participant's stages: joining, each stage in turn, and withdrawing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from generation.ink.errors import InputError
from generation.models import Sample, Visitor
from judging import notifications
from judging.models import Item, Participant, Study, Trial
from judging.models.withdrawal import identity_hash
from judging.runner import drawing_tasks, seats, trials

Stage, Phase = Participant.Stage, Study.Phase

SEATED = (Stage.DRAWING, Stage.TRIALS)  # the stages that need a place
QUIZ_ATTEMPTS = 2
SEEN_INTERVAL = timedelta(minutes=1)  # `seen_at` is written no more often than this
BY_KEY = 'SELECT * FROM judging_participant WHERE "key" = %s'
STUDY_BY_ID = "SELECT * FROM judging_study WHERE id = %s"


@dataclass(frozen=True)
class Recruit:
    """What Prolific adds to a study's link."""

    person: str = ""
    study: str = ""
    session: str = ""


@transaction.atomic
def join(study: Study, visitor: Visitor, recruit: Recruit | None = None) -> Participant:
    """This person's one record in the study, made on their first visit."""
    study = _locked(study)
    recruit = recruit or Recruit()
    if known := _returning(study, visitor, recruit):
        return known
    if _has_withdrawn(study, visitor, recruit):
        raise InputError("You withdrew from this study, so you cannot take part in it again.")
    if not admits(study):
        raise InputError("This study is not open just now.")
    if not study.rules.admits_guests and visitor.pk != study.host_id:
        raise InputError(f"This is someone else's {study.kind}. Start one of your own.")
    participant = Participant(
        study=study,
        visitor=visitor,
        recruiter_id=recruit.person,
        recruiter_study=recruit.study,
        recruiter_session=recruit.session,
    )
    first = _stages(participant)[0]
    # Check for room before consent. A stage that needs a seat makes its own check.
    _enter(participant, Stage.FULL if first not in SEATED and seats.is_full(study) else first)
    return participant


@transaction.atomic
def preview(study: Study, visitor: Visitor) -> Participant:
    """A fresh record for a researcher, which is left out of the results and holds no place."""
    if study.phase in (Phase.DRAFT, Phase.BUILDING):
        raise InputError("There is nothing to preview until the stimuli have been made.")
    for earlier in study.participants.filter(visitor=visitor, is_preview=True):
        withdraw(earlier)
    participant = Participant(study=study, visitor=visitor, is_preview=True)
    _enter(participant, _stages(participant)[0])
    return participant


def admits(study: Study) -> bool:
    """Whether newcomers may join. A game admits them in any phase, to wait if need be."""
    return not study.rules.is_managed or study.phase == Phase.OPEN


def give_consent(participant: Participant, agreed: bool) -> None:
    with _locked_at(participant, Stage.CONSENT) as is_due:
        if is_due:
            _enter(participant, _next(participant) if agreed else Stage.DECLINED)


def read_instructions(participant: Participant) -> None:
    with _locked_at(participant, Stage.INSTRUCTIONS) as is_due:
        if is_due:
            _enter(participant, _next(participant))


def take_quiz(participant: Participant, answers: Sequence[int], attempt: int) -> None:
    """Mark the quiz. `attempt` counts from 0, so that a form sent twice fails only once."""
    with _locked_at(participant, Stage.QUIZ) as is_due:
        if not is_due or attempt != participant.quiz_failures:
            return
        if list(answers) == [question.answer for question in participant.study.plan.quiz]:
            _enter(participant, _next(participant))
            return
        participant.quiz_failures += 1
        is_out = participant.quiz_failures >= QUIZ_ATTEMPTS
        again = Stage.INSTRUCTIONS if participant.study.plan.instructions else Stage.QUIZ
        _enter(participant, Stage.FAILED_QUIZ if is_out else again)


def answer_survey(participant: Participant, answers: Sequence[str]) -> None:
    with _locked_at(participant, Stage.SURVEY) as is_due:
        if is_due:
            cleaned = [answer.replace("\0", "") for answer in answers]  # PostgreSQL refuses NUL
            participant.survey = dict(zip(participant.study.plan.survey, cleaned, strict=False))
            _enter(participant, Stage.DONE)


def start_round(participant: Participant) -> None:
    """Another round, on items not yet seen."""
    with _locked_at(participant, Stage.DONE) as is_due:
        if is_due and participant.study.rules.has_rounds:
            _enter(participant, Stage.TRIALS)


def advance(participant: Participant) -> None:
    """Move on if nothing is left to do at this stage, and deal whatever trials are now due."""
    if participant.stage == Stage.DRAWING and _has_finished_drawing(participant):
        with _locked_at(participant, Stage.DRAWING) as is_due:
            if is_due:
                _enter(participant, _next(participant))
    if participant.stage == Stage.TRIALS and _is_judging(participant):
        with _locked_at(participant, Stage.TRIALS) as is_due:
            if is_due:
                _deal_or_finish(participant)


def check_in(key: str) -> Participant | None:
    """The participant with this key. Updates `seen_at`, so that their place does not lapse.

    Every answer begins here, so the queries are raw SQL, which saves the ORM's time.
    """
    for participant in Participant.objects.raw(BY_KEY, [key]):
        [participant.study] = Study.objects.raw(STUDY_BY_ID, [participant.study_id])
        if (now := timezone.now()) - participant.seen_at > SEEN_INTERVAL:
            Participant.objects.filter(pk=participant.pk).update(seen_at=now)
        return participant
    return None


@transaction.atomic
def withdraw(participant: Participant) -> None:
    """Delete a participant with their answers and drawings, wherever those are shown.

    A study remembers that they left. Else they could retake its quiz, or judge its items twice.
    """
    study = participant.study
    if study.rules.recruits and not participant.is_preview:
        browser, recruit = participant.visitor_id, participant.recruiter_id
        study.withdrawals.get_or_create(
            browser=identity_hash(study, browser), recruit=identity_hash(study, recruit)
        )
    drawings = drawing_tasks.drawings_by(participant)
    retire(drawings)
    drawings.delete()
    notifications.results_changed(study)
    participant.delete()


@transaction.atomic
def retire(samples: QuerySet[Sample]) -> None:
    """Stop showing every item that holds one of `samples`. Answers already given stay."""
    items = list(Item.objects.filter(cells__sample__in=samples).values_list("pk", flat=True))
    Trial.objects.filter(item__in=items, choice=None).delete()
    Item.objects.filter(pk__in=items).update(is_retired=True, prompt="", options=["", ""])


def _locked(study: Study) -> Study:
    return Study.objects.select_for_update(no_key=True).get(pk=study.pk)


def _returning(study: Study, visitor: Visitor, recruit: Recruit) -> Participant | None:
    people = study.participants.filter(is_preview=False)
    if not recruit.person:
        return people.filter(visitor=visitor).last()
    known = people.filter(recruiter_id=recruit.person).first()
    if known and known.visitor_id != visitor.pk and known.recruiter_session != recruit.session:
        raise InputError("Someone with this id has already taken part, in another browser.")
    return known


def _has_withdrawn(study: Study, visitor: Visitor, recruit: Recruit) -> bool:
    if not study.rules.recruits:
        return False
    if recruit.person:
        return study.withdrawals.filter(recruit=identity_hash(study, recruit.person)).exists()
    return study.withdrawals.filter(browser=identity_hash(study, visitor.pk)).exists()


@contextmanager
def _locked_at(participant: Participant, stage: str) -> Iterator[bool]:
    """Lock and reread the participant, and say whether they are still at `stage`."""
    study = participant.study
    with transaction.atomic():
        participant.refresh_from_db(from_queryset=Participant.objects.select_for_update())
        participant.study = study
        yield participant.stage == stage


def _stages(participant: Participant) -> list[str]:
    rules, plan = participant.study.rules, participant.study.plan
    wanted = {
        Stage.CONSENT: plan.consent,
        Stage.INSTRUCTIONS: plan.instructions,
        Stage.QUIZ: plan.quiz,
        Stage.DRAWING: rules.drawers.includes(participant.is_host),
        Stage.TRIALS: rules.judges.includes(participant.is_host),
        Stage.SURVEY: plan.survey,
        Stage.DONE: True,
    }
    return [stage for stage, is_wanted in wanted.items() if is_wanted]


def _next(participant: Participant) -> str:
    stages = _stages(participant)
    return stages[stages.index(participant.stage) + 1]


def _enter(participant: Participant, stage: str) -> None:
    if stage in SEATED and not _take_seat(participant):
        stage = Stage.FULL
    if stage == Stage.TRIALS:
        participant.quota += participant.study.plan.trials + participant.study.plan.catch_trials
    participant.stage, participant.seen_at = stage, timezone.now()
    participant.finished_at = timezone.now() if stage == Stage.DONE else None
    participant.save()
    notifications.results_changed(participant.study)


def _take_seat(participant: Participant) -> bool:
    if participant.seat is None:
        study = _locked(participant.study) if participant.pk else participant.study  # `join` locks
        if participant.is_preview:
            participant.condition, participant.seat = study.conditions.order_by("?").first(), 0
        elif admits(study):
            participant.condition, participant.seat = seats.free_seat(study)
    return participant.seat is not None


def _has_finished_drawing(participant: Participant) -> bool:
    study = participant.study
    if study.rules.has_drawing_phase and study.phase != Phase.DRAWING:
        return study.phase != Phase.DRAFT
    return drawing_tasks.next_task(participant) is None


def _is_judging(participant: Participant) -> bool:
    study = participant.study
    return not study.rules.has_drawing_phase or study.phase in (Phase.OPEN, Phase.REVEALED)


def _deal_or_finish(participant: Participant) -> None:
    waiting = participant.trials.filter(choice=None)
    if participant.study.phase == Phase.REVEALED:
        waiting.delete()
    else:
        trials.drop_withheld(participant)
        trials.deal(participant)
    if participant.study.phase in (Phase.DRAFT, Phase.BUILDING):
        if participant.trials.count() < participant.quota:
            return
    elif (dealt := participant.trials.count()) < participant.quota:
        participant.quota = dealt
        participant.save(update_fields=["quota"])
    if not waiting.exists():
        _enter(participant, _next(participant))
