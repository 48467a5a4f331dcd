"""The studies that set themselves up: demonstrations, duels, practice and classes."""

from contextlib import suppress
from itertools import chain

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from generation import registry
from generation.ink import public_data
from generation.ink.errors import InputError, MissingDataError
from generation.jobs import jobs
from generation.models import Job, Sample, Visitor
from judging import kinds, notifications, presets
from judging.design import Arm, Design, Exclusions
from judging.items import turing
from judging.models import Item, Participant, Study, Trial
from judging.runner import drawing_tasks, scores, trials
from judging.studies import build, lifecycle, withdrawal

Phase = Study.Phase

GAME = Design(
    conditions=(Arm(name="BPL", machine="bpl"),),
    trials=presets.GAME_TRIALS,
    feedback_every=0,
    movie_ms=3_000,
    exclusions=Exclusions(min_catch_accuracy=None, min_median_ms=None, max_same_side=None),
)
DEMO_ITEMS = 60
MACHINE_JUDGE = "machine judge"


def demonstration(preset: str) -> Study:
    """The public game of a preset. The first call creates it and starts its build."""
    study = _demonstrations().filter(preset=preset).first()
    if study and not study.problem:
        return study
    try:
        with transaction.atomic():
            study = study or _new_demonstration(presets.find(preset))
            build.start(study)
    except IntegrityError:  # another request made it first
        return _demonstrations().get(preset=preset)
    return study


def can_demonstrate(preset: presets.Preset) -> bool:
    """Whether the public data that the preset needs is here."""
    return preset.needs is None or bool(public_data.present(preset.needs))


@jobs.job("game.demonstration", jobs.BULK)
def prepare_demonstration(job: Job) -> None:
    """At each start, once the data is here: so that the first visitor finds trials waiting.

    A demonstration that an earlier version of its model drew is made again.
    """
    with suppress(MissingDataError):
        public_data.locate(public_data.STIMULI)
        for study in filter(_is_outdated, _demonstrations()):
            _replace(study)
        demonstration(presets.EXEMPLARS.name)


@transaction.atomic
def start(kind: kinds.Rules, host: Visitor, owner: User | None = None) -> Study:
    """A game in which the players draw. A job first invents the characters that they copy."""
    assert kind.game
    design = _game_design(**kind.game.design)
    study = lifecycle.create(owner, kind.game.title, presets.EXEMPLARS.name, design, kind, host)
    build.invent_subjects.submit(study=study.pk)
    return study


def after_drawing(participant: Participant) -> None:
    """End the phase after a lone drawer's last drawing, or else start on the items so far."""
    study = participant.study
    if study.phase != Phase.DRAWING:
        return
    if not study.rules.has_projector and drawing_tasks.next_task(participant) is None:
        end_drawing(study)
    elif study.plan.cells == 1:
        build.start_early(study)


@transaction.atomic
def end_drawing(study: Study) -> None:
    if not drawing_tasks.drawings_in(study.collection_id).exists():
        raise InputError("Nobody has drawn yet, so there would be nothing to judge.")
    if build.move(study, Phase.DRAWING, Phase.BUILDING):
        build.start(study)


@transaction.atomic
def retry(study: Study) -> None:
    """Carry on with a game whose job failed."""
    study.lock()
    if not study.problem or study.rules.is_managed:
        return
    study.problem = ""
    study.save(update_fields=["problem"])
    match study.phase:
        case Phase.DRAFT:
            build.invent_subjects.submit(study=study.pk)
        case Phase.DRAWING:
            build.start_early(study)
        case Phase.BUILDING:
            build.start(study)
        case Phase.REVEALED if study.rules.machine_judges_at_reveal:
            guess_duel.submit(topic=study.results_topic, study=study.pk)
        case _ if study.rules.has_projector:
            build.start_early(study)
    notifications.study_changed(study)


@transaction.atomic
def reveal(study: Study) -> None:
    """End the judging of a duel or a class, and let its pages name the sources."""
    if not build.move(study, Phase.OPEN, Phase.REVEALED):
        return
    if study.rules.machine_judges_at_reveal:
        guess_duel.submit(topic=study.results_topic, study=study.pk)
    if study.rules.has_projector:
        items = Item.objects.filter(condition__study=study)
        shown = [tally.item for tally in chain(*scores.extremes(items))]
        items.filter(pk__in=shown).update(is_revealed=True)


@transaction.atomic
def undo_reveal(study: Study) -> None:
    """Let a class judge on. Waiting trials are dealt afresh, without those on the projector."""
    if build.move(study, Phase.REVEALED, Phase.OPEN):
        Trial.objects.filter(participant__study=study, choice=None).delete()


@jobs.job("game.guess", jobs.LIVE)
def guess_duel(job: Job, study: int) -> None:
    """Record the machine judge's pick as a participant's, with its reason."""
    from judging.machine.guessing import guess

    for item in Item.objects.filter(condition__study=study, is_retired=False):
        [target], *sides = turing.inks(item)
        picked = guess(target, *sides)
        with transaction.atomic():
            judge = trials.answer_as_model(item.condition, MACHINE_JUDGE, {item: picked.side})
            judge.survey = {"reason": picked.reason}
            judge.save(update_fields=["survey"])


@transaction.atomic
def hide(study: Study, sample: int) -> None:
    """Take one of the players' drawings out of the game."""
    study.lock()
    drawing = drawing_tasks.handed_in(study.collection_id).filter(pk=sample)
    drawing.update(hidden=True)
    withdrawal.retire(drawing)
    notifications.study_changed(study)


@transaction.atomic
def unhide(study: Study, sample: int) -> None:
    """Put a hidden drawing back, with the answers that it had."""
    study.lock()
    if not drawing_tasks.handed_in(study.collection_id).filter(pk=sample).update(hidden=False):
        return
    for item in Item.objects.filter(condition__study=study, cells__sample=sample, is_retired=True):
        turing.restore(item)
    build.start_early(study)  # it may have been hidden before the machine had drawn beside it
    notifications.study_changed(study)


def delete(study: Study) -> None:
    """Delete a game, with its players, their drawings and their answers. Safe to repeat."""
    with suppress(Study.DoesNotExist), transaction.atomic():
        study.lock()
        notifications.study_changed(study)
        lifecycle.erase(study)


def _demonstrations() -> QuerySet[Study]:
    """The current one of each preset. Earlier ones are closed."""
    return Study.objects.filter(kind=kinds.DEMO.name).exclude(phase=Phase.CLOSED)


def _is_outdated(study: Study) -> bool:
    shown = Sample.objects.filter(cells__item__condition__study=study)
    drawn = shown.filter(model__in=[arm.machine for arm in study.plan.conditions])
    sources = set(drawn.values_list("model", "version"))
    if presets.accuracy_test(study.preset):
        sources |= trials.model_versions(study).items()
    return any(
        not registry.find(model).lacking and version != registry.load(model).version
        for model, version in sources
    )


@transaction.atomic
def _replace(study: Study) -> None:
    """Close it with its answers and drawings, or delete it if nobody came, and start its heir."""
    title = f"{study.title} (until {timezone.now():%Y-%m-%d %H:%M})"
    if not _demonstrations().filter(pk=study.pk).update(phase=Phase.CLOSED, title=title):
        return
    notifications.study_changed(study)
    if not study.participants.filter(model="").exists():
        lifecycle.erase(study)
    demonstration(study.preset)


def _new_demonstration(preset: presets.Preset) -> Study:
    design = preset.demonstration_design(_game_design(items=DEMO_ITEMS))
    return lifecycle.create(None, f"Demonstration: {preset.title}", preset.name, design, kinds.DEMO)


def _game_design(**differences: object) -> Design:
    return GAME.but(seed=Design().seed, **differences)
