"""A participant's stages: joining, and then each in turn. Every step is taken under `locked`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from generation.ink.errors import InputError
from generation.models import Visitor
from generation.web.payloads import DrawingPayload
from judging import notifications
from judging.models import Participant, Study, Trial, prepared
from judging.models.participant import PAID
from judging.runner import drawing_tasks, identity, places, trials
from judging.runner.identity import Recruit

Stage, Phase = Participant.Stage, Study.Phase

SEATED = (Stage.DRAWING, Stage.TRIALS)  # the stages that need a place
QUIZ_ATTEMPTS = 2
SEEN_INTERVAL = timedelta(minutes=1)  # `seen_at` is written no more often than this
SLOWEST_WRITE = timedelta(seconds=30)
SEEN = "UPDATE judging_participant SET seen_at = %s WHERE id = %s"


@transaction.atomic
def join(study: Study, visitor: Visitor, recruit: Recruit | None = None) -> Participant:
    """This person's one record in the study, made on their first visit, and advanced."""
    study.lock()
    recruit = recruit or Recruit()
    for known in identity.records_of(study, visitor, recruit):
        with locked(known):
            _note_recruit(known, recruit)
            known.save()
            if known.visitor_id != visitor.pk:
                known.other_browsers.add(visitor)
            _start_round(known)
            _advance(known)
        return known
    if identity.has_withdrawn(study, visitor, recruit):
        raise InputError(f"You withdrew from this {study.kind}, so you cannot take part again.")
    if study.rules.is_managed and not study.is_frozen:
        raise InputError("This study is not open yet.")
    if not study.rules.admits_guests and visitor.pk != study.host_id:
        raise InputError(f"This is someone else's {study.kind}. Start one of your own.")
    participant = Participant(study=study, visitor=visitor)
    _note_recruit(participant, recruit)
    return _begin(participant)


@transaction.atomic
def preview(study: Study, visitor: Visitor) -> Participant:
    """A fresh record for a researcher, which is left out of the results and holds no place."""
    study.lock()
    if study.phase in (Phase.DRAFT, Phase.BUILDING):
        raise InputError("There is nothing to preview until the stimuli have been made.")
    for earlier in study.participants.filter(visitor=visitor, is_preview=True):
        erase(earlier)
    return _begin(Participant(study=study, visitor=visitor, is_preview=True))


def erase(participant: Participant) -> None:
    """Delete a record, with its answers and drawings."""
    drawing_tasks.drawings_by(participant).delete()
    participant.delete()


@contextmanager
def locked(participant: Participant) -> Iterator[str]:
    """Lock the study, reread the participant, see that they still have a place, and give the stage.

    Raises Participant.DoesNotExist if they have withdrawn meanwhile.
    """
    study = participant.study
    with transaction.atomic():
        study.lock()
        prepared.refresh(participant, _with_key(participant.key))
        participant.study = study
        if _has_lost_place(participant):
            _enter(participant, Stage.STOPPED)
        elif timezone.now() - participant.seen_at > SEEN_INTERVAL:
            participant.seen_at = timezone.now()
            participant.save(update_fields=["seen_at", "seat"])
        yield participant.stage


def check_in(key: str) -> Participant:
    """The participant with this key, whose place is kept from lapsing."""
    if not (found := _with_key(key)):
        raise Participant.DoesNotExist
    [participant] = found
    if timezone.now() - participant.seen_at > SEEN_INTERVAL:
        _keep_place(participant)
    return participant


def give_consent(participant: Participant, agreed: bool) -> None:
    with locked(participant) as stage:
        if stage == Stage.CONSENT:
            _enter(participant, _next(participant) if agreed else Stage.DECLINED)


def read_instructions(participant: Participant) -> None:
    with locked(participant) as stage:
        if stage == Stage.INSTRUCTIONS:
            _enter(participant, _next(participant))


def take_quiz(participant: Participant, answers: Sequence[int], attempt: int) -> None:
    """Mark the quiz. `attempt` counts from 0, so that a form sent twice fails only once."""
    with locked(participant) as stage:
        if stage != Stage.QUIZ or attempt != participant.quiz_failures:
            return
        if list(answers) == [question.answer for question in participant.study.plan.quiz]:
            _enter(participant, _next(participant))
            return
        participant.quiz_failures += 1
        is_out = participant.quiz_failures >= QUIZ_ATTEMPTS
        again = Stage.INSTRUCTIONS if participant.study.plan.instructions else Stage.QUIZ
        _enter(participant, Stage.FAILED_QUIZ if is_out else again)


def hand_in(participant: Participant, task: int, drawing: DrawingPayload) -> None:
    with locked(participant) as stage:
        if stage == Stage.DRAWING:
            drawing_tasks.keep(participant, task, drawing)


def answer_survey(participant: Participant, answers: Sequence[str]) -> None:
    with locked(participant) as stage:
        if stage == Stage.SURVEY:
            cleaned = [answer.replace("\0", "") for answer in answers]  # PostgreSQL refuses NUL
            participant.survey = dict(zip(participant.study.plan.survey, cleaned, strict=False))
            _enter(participant, Stage.DONE)


def advance(participant: Participant) -> None:
    """Move on if nothing is left to do at this stage, and deal whatever trials are now due."""
    if participant.stage in (*SEATED, *places.TURNED_AWAY):
        with locked(participant):
            _advance(participant)


@prepared.records
def _with_key(key: str) -> QuerySet:
    return Participant.objects.filter(key=key).select_related("study")


def _keep_place(participant: Participant) -> None:
    """A judge who is far from lapsing changes nobody's place, so need not wait for the study."""
    if participant.stage != Stage.TRIALS or places.has_lapsed(participant, within=SLOWEST_WRITE):
        with locked(participant):
            return
    participant.seen_at = timezone.now()
    prepared.write(SEEN, participant.seen_at, participant.pk)


def _begin(participant: Participant) -> Participant:
    _admit(participant, _stages(participant)[0])
    if participant.stage in SEATED:
        _advance(participant)
    return participant


def _start_round(participant: Participant) -> None:
    """For a finisher who comes back to a game with rounds, another, if any item is unseen."""
    has_finished = participant.stage == Stage.DONE
    if has_finished and participant.study.rules.has_rounds and trials.has_more(participant):
        if (last := participant.trials.aggregate(last=Max("position"))["last"]) is not None:
            participant.round_starts.append(last + 1)
        _enter(participant, Stage.TRIALS)


def _advance(participant: Participant) -> None:
    if participant.stage in places.TURNED_AWAY:
        _admit(participant, participant.due_stage or _stages(participant)[0])
    if participant.stage == Stage.DRAWING and _has_finished_drawing(participant):
        _enter(participant, _next(participant))
    if participant.stage == Stage.TRIALS and _is_judging(participant):
        _deal_or_finish(participant)


def _note_recruit(participant: Participant, recruit: Recruit) -> None:
    """Prolific does not say who returns a study, so a recruit's work counts only once done."""
    if participant.recruiter_id or not recruit.person:
        return
    participant.recruiter_id = recruit.person
    participant.recruiter_study, participant.recruiter_session = recruit.study, recruit.session
    if participant.stage not in (Stage.SURVEY, *PAID):
        participant.is_counted = participant.study.plan.count_unfinished_recruits


def _has_lost_place(participant: Participant) -> bool:
    """Whether their condition was completed without them, or they lapsed and find no room."""
    study, stage = participant.study, participant.stage
    is_unfinished = stage in SEATED or (stage == Stage.SURVEY and not participant.is_counted)
    if not (is_unfinished and study.rules.recruits) or participant.is_preview:
        return False
    if not places.has_lapsed(participant):
        return places.is_complete(study, participant.condition_id)
    if not isinstance(place := places.find(participant), places.Place):
        return True
    if study.rules.has_trials:  # a drawer's seat picks their prompts, so it must not change
        participant.seat = place.seat
    return False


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


def _admit(participant: Participant, stage: str) -> None:
    """Enter `stage` if there is room. This is asked before consent, and again to take the place."""
    place = places.find(participant)
    if not isinstance(place, places.Place):
        participant.due_stage, stage = stage, place
    elif stage in SEATED:
        participant.condition_id, participant.seat = place.condition, place.seat
    _enter(participant, stage)


def _enter(participant: Participant, stage: str) -> None:
    if stage in SEATED and participant.seat is None:
        _admit(participant, stage)
        return
    if stage == Stage.TRIALS:
        participant.quota += participant.study.plan.all_trials
    participant.stage, participant.seen_at = stage, timezone.now()
    participant.finished_at = timezone.now() if stage in PAID else None
    participant.is_counted |= stage == Stage.DONE
    participant.save()
    if stage in (Stage.SURVEY, *PAID):
        _take_back_trials(participant)
    notifications.results_changed(participant.study)


def _take_back_trials(ended: Participant) -> None:
    """Leave nothing to answer, so that no later answer can move a final result."""
    ended.trials.filter(choice=None).delete()
    if places.is_complete(ended.study, ended.condition_id):
        others = ended.study.participants.people().filter(condition=ended.condition_id)
        Trial.objects.filter(participant__in=others, choice=None).delete()


def _has_finished_drawing(participant: Participant) -> bool:
    study = participant.study
    if study.rules.has_drawing_phase and study.phase != Phase.DRAWING:
        return study.phase != Phase.DRAFT
    return drawing_tasks.next_task(participant) is None


def _is_judging(participant: Participant) -> bool:
    """A reveal leaves the unfinished where they are: they did not finish, and it may be undone."""
    study = participant.study
    return not study.rules.has_drawing_phase or study.phase == Phase.OPEN


def _deal_or_finish(participant: Participant) -> None:
    study = participant.study
    trials.drop_withheld(participant)
    dealt, answered = trials.deal(participant)
    if dealt < participant.quota:
        if study.phase in (Phase.DRAFT, Phase.BUILDING):
            return
        if study.rules.recruits and not participant.is_preview:  # a drawer has withdrawn
            _enter(participant, Stage.STOPPED)
            return
        participant.quota = dealt
        participant.save(update_fields=["quota"])
    if answered == dealt:
        _enter(participant, _next(participant))
