"""The jobs that make a study's stimuli, in short chunks that any number of workers can share."""

import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from generation.ink.errors import InputError
from generation.jobs import jobs
from generation.jobs.worker import DATABASE_DOWN
from generation.models import Job, Sample
from judging import notifications, presets
from judging.items import controls, makers, prompts, turing
from judging.items.makers import Makers
from judging.models import Condition, Item, Study
from judging.runner import drawing_tasks

Phase = Study.Phase

CHUNK_SECONDS = 1.0
SHARDS = 8  # jobs for each condition of a study, and so the most workers that it keeps busy
BACKLOG = 100  # a class's drawings that await items; for fewer, a second worker starts too late


def start(study: Study) -> None:
    """Queue the jobs that make the study's missing stimuli."""
    study.phase, study.problem = Phase.BUILDING, ""
    study.save(update_fields=["phase", "problem"])
    notifications.study_changed(study)
    if study.rules.is_managed:
        plan_study.submit(study=study.pk)
        return
    make = make_game_items if study.rules.has_drawing_phase else make_study_items
    for condition in study.conditions.all():
        make.submit(condition=condition.pk)
        if study.rules.has_projector and _backlog(condition) > BACKLOG:
            make_study_items.submit(condition=condition.pk, backwards=True)


def jobs_of(study: Study) -> Q:
    """Picks out the jobs that make a managed study's stimuli."""
    pks = list(study.conditions.values_list("pk", flat=True))
    planning = Q(kind=plan_study.name, arguments__study=study.pk)
    return planning | Q(kind=make_study_items.name, arguments__condition__in=pks)


def remake(study: Study, outdated: QuerySet[Item]) -> None:
    """Drop some of an unopened study's items, and carry on building if it had begun."""
    discard(outdated)
    if study.phase != Phase.DRAFT:
        start(study)


def discard(items: QuerySet[Item]) -> None:
    """Delete items, with the samples that were made for them alone."""
    doomed = list(items.values_list("pk", flat=True))
    made_for_them = Sample.objects.filter(cells__item__in=doomed, collection=None)
    Sample.objects.filter(pk__in=made_for_them).only("pk").delete()
    Item.objects.filter(pk__in=doomed).only("pk").delete()


@transaction.atomic
def fail(study: Study, reason: str) -> None:
    """Tell the study's pages why its work stopped. They offer to try again."""
    Study.objects.filter(pk=study.pk).update(problem=reason)
    if study.rules.is_managed:
        move(study, Phase.BUILDING, Phase.DRAFT)
    notifications.study_changed(study)


def start_early(study: Study) -> None:
    """Make items from the drawings so far, so that little is left when drawing ends."""
    for condition in study.conditions.all():
        make_game_items.submit(key=f"ahead.{condition.pk}", condition=condition.pk)


def move(study: Study, before: str, after: str) -> bool:
    """Change the phase if it is still `before`, and say whether it was."""
    changed: dict[str, object] = {"phase": after}
    if after == Phase.OPEN:
        changed["opened_at"] = timezone.now()
    if not Study.objects.filter(pk=study.pk, phase=before).update(**changed):
        return False
    study.phase = after
    notifications.study_changed(study)
    return True


@jobs.job("study.plan", jobs.BULK)
def plan_study(job: Job, study: int) -> None:
    """Check that every condition can be made, and then share out the work."""
    found = Study.objects.filter(pk=study, phase=Phase.BUILDING).first()
    if found is None:
        return
    with _reporting_failure(found):
        if found.rules.collects_drawings:
            prompts.store_subjects(found)
            _check_subjects(found)
        conditions = list(found.conditions.all())
        for condition in conditions:
            _drop_outdated(condition)
            _check_enough(found, condition)
            turing.make_catches(condition)
        for shard in range(SHARDS):
            for condition in conditions:
                make_study_items.submit(condition=condition.pk, shard=shard, shards=SHARDS)
        _finish_if_complete(found)


@jobs.job("study.prompts", jobs.LIVE)
def invent_subjects(job: Job, study: int) -> None:
    """Give a game characters to copy, which takes no data."""
    if found := Study.objects.filter(pk=study, phase=Phase.DRAFT).first():
        with _reporting_failure(found):
            prompts.invent_subjects(found)
            move(found, Phase.DRAFT, Phase.DRAWING)


@jobs.job("study.items", jobs.BULK)
def make_study_items(
    job: Job, condition: int, shard: int = 0, shards: int = 1, backwards: bool = False
) -> jobs.Outcome:
    """`backwards` lets it share a game's items with the live job, until the two meet."""
    return _make_chunk(condition, shard, shards, backwards)


@jobs.job("game.items", jobs.LIVE)
def make_game_items(job: Job, condition: int) -> jobs.Outcome:
    return _make_chunk(condition, 0, 1)


def _make_chunk(pk: int, shard: int, shards: int, backwards: bool = False) -> jobs.Outcome:
    condition = Condition.objects.select_related("study").filter(pk=pk).first()
    if condition is None or not _takes_items(condition.study):
        return None
    deadline = time.monotonic() + CHUNK_SECONDS
    with _reporting_failure(condition.study):
        for name, make in list(_missing(condition).items())[:: -1 if backwards else 1]:
            if zlib.crc32(name.encode()) % shards != shard:
                continue
            with suppress(IntegrityError):  # made by another worker, or no longer wanted
                make()
            if time.monotonic() > deadline:
                _announce_progress(condition.study)
                return jobs.AGAIN
        _finish_if_complete(condition.study)
    # A game has one job, and a drawing may have come in while it worked.
    return jobs.AGAIN if shards == 1 and _missing(condition) else None


def _backlog(condition: Condition) -> int:
    drawn = drawing_tasks.drawings_in(condition.study.collection_id)
    return drawn.count() - condition.items.count()


def _takes_items(study: Study) -> bool:
    """A class does at any time, since its teacher may put a hidden drawing back."""
    return study.phase in (Phase.DRAWING, Phase.BUILDING) or study.rules.has_projector


def _makers(condition: Condition) -> Makers:
    found = makers.of_condition(condition)
    if condition.planned_items != len(found):
        condition.planned_items = len(found)
        Condition.objects.filter(pk=condition.pk).update(planned_items=len(found))
    return {**found, **controls.makers(condition)}


def _missing(condition: Condition) -> Makers:
    made = set(condition.items.values_list("name", flat=True))
    return {name: make for name, make in _makers(condition).items() if name not in made}


def _check_enough(study: Study, condition: Condition) -> None:
    if (count := condition.planned_items) < study.plan.trials:
        raise InputError(
            f"“{condition.name}” would have {count} items, and each judge is to have "
            f"{study.plan.trials} trials without seeing one twice. "
            + (prompts.leftovers(study) or "Lower the number of trials.")
        )


def _check_subjects(study: Study) -> None:
    count = len(drawing_tasks.subjects(study.collection_id))
    if presets.find_test(study.preset).prompt != "none" and count < study.plan.prompts:
        raise InputError(
            f"The data has {count} prompts, and each drawer is to have {study.plan.prompts}. "
            "Lower “Prompts for each drawer”."
        )


def _announce_progress(study: Study) -> None:
    """With a projector, only it shows progress, and the phones wait for the next phase."""
    if study.rules.has_projector:
        notifications.results_changed(study)
    else:
        notifications.study_changed(study)


def _finish_if_complete(study: Study) -> None:
    _announce_progress(study)
    if study.phase == Phase.BUILDING and not any(map(_missing, study.conditions.all())):
        for condition in study.conditions.all() if study.rules.is_managed else ():
            _drop_outdated(condition)
        move(study, Phase.BUILDING, Phase.READY if study.rules.is_managed else Phase.OPEN)


def _drop_outdated(condition: Condition) -> None:
    """Losing a drawing regroups the others, and an older grid would show some of them twice."""
    current = list(_makers(condition))
    unopened = condition.items.filter(condition__study__opened_at=None)
    discard(unopened.exclude(is_catch=True, is_control=False).exclude(name__in=current))


@contextmanager
def _reporting_failure(study: Study) -> Iterator[None]:
    """If the work fails, tell the study's pages why. The job fails too."""
    try:
        yield
    except DATABASE_DOWN:  # the job will be run again
        raise
    except Exception as error:
        fail(
            study, str(error) if isinstance(error, InputError) else "A model failed while drawing."
        )
        raise
