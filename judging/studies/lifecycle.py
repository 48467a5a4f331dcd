"""A study's life cycle: draft, make the stimuli, open, close, and copy."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from generation.ink.errors import InputError
from generation.models import Collection, Visitor
from judging import kinds, notifications, presets
from judging.design import CONTROL_TRIALS, Codes, Design
from judging.models import Condition, Item, Study, TextPrompt
from judging.runner import places, stages
from judging.studies import build, checks, conditions

Phase = Study.Phase

# The settings that the stimuli are made from. A change to any other keeps them.
SHAPES_STIMULI = (
    "people",
    "people_collection",
    "prompt",
    "words",
    "omniglot_prompt",
    "items",
    "cells",
    "seed",
    "movie_ms",
    "catch_trials",
    "control_trials",
)


@transaction.atomic
def create(
    owner: User | None,
    title: str,
    preset: str,
    design: Design,
    kind: kinds.Rules = kinds.STUDY,
    host: Visitor | None = None,
) -> Study:
    """A draft, with a row for each condition."""
    study = Study(owner=owner, host=host, title=title, preset=preset, kind=kind.name)
    if kind.collects_drawings:
        study.collection = Collection.objects.create(
            kind=Collection.Kind.STUDY, name=title, owner=owner, host=host
        )
        if kind.has_drawing_phase:
            design = design.but(people="collection", people_collection=study.collection_id)
    _save_design(study, design)
    conditions.renew(study, keep_stimuli=False)
    return study


@transaction.atomic
def revise(study: Study, design: Design, former: Mapping[str, str] | None = None) -> None:
    """Change the design of a study that has not opened, keeping the stimuli that still fit it.

    An own model keeps its upload if it keeps its name or, given `former`, has an earlier one there.
    """
    lock_unfrozen(study)
    before, uploads = study.plan, uploads_of(study)
    _save_design(study, design)
    for preview in study.participants.all():
        stages.erase(preview)
    same_stimuli = all(getattr(design, name) == getattr(before, name) for name in SHAPES_STIMULI)
    if study.collection and not same_stimuli:
        study.collection.samples.all().delete()
        TextPrompt.objects.filter(collection=study.collection).delete()
    if not same_stimuli or design.conditions != before.conditions or former is not None:
        conditions.renew(study, same_stimuli, former)
    is_made = same_stimuli and design.prompts <= before.prompts and not places.shortage(study)
    if not (study.phase == Phase.READY and is_made):
        redraft(study)
    discard_unused(uploads)


def redraft(study: Study) -> None:
    """Note that stimuli are missing, and stop making them."""
    study.phase, study.problem = Phase.DRAFT, ""
    study.save(update_fields=["phase", "problem"])


@transaction.atomic
def delete(study: Study) -> None:
    """Only a study that never opened, and so holds nobody's answers or drawings."""
    lock_unfrozen(study)
    users = Study.objects.filter(kind__in=kinds.where(lambda rules: rules.is_managed))
    if user := users.filter(design__people_collection=study.collection_id or 0).first():
        raise InputError(
            f"“{user}” takes its people from this collection. Change its design first."
        )
    for preview in study.participants.all():
        stages.erase(preview)
    uploads = uploads_of(study)
    erase(study)
    discard_unused(uploads)


def erase(study: Study) -> None:
    """Delete a study's rows, its stimuli and its collection. Call it in a transaction."""
    build.discard(Item.objects.filter(condition__study=study))
    if study.collection:
        study.collection.delete()
    study.delete()


def uploads_of(study: Study) -> list[int | None]:
    return [study.uploaded_people_id, *study.conditions.values_list("outputs", flat=True)]


def discard_unused(uploads: Sequence[int | None]) -> None:
    """Delete those of the `uploads` that no study uses; a copy shares its original's."""
    outputs = Condition.objects.filter(outputs__in=uploads).values_list("outputs", flat=True)
    people = Study.objects.filter(uploaded_people__in=uploads)
    used = {*outputs, *people.values_list("uploaded_people", flat=True)}
    Collection.objects.filter(pk__in=set(uploads) - used).delete()


@transaction.atomic
def make_stimuli(study: Study) -> None:
    """Have the workers make whatever stimuli are missing."""
    lock_unfrozen(study)
    drawers = collections().filter(collection=study.plan.people_collection or 0)
    if still_open := drawers.filter(phase=Phase.OPEN).first():
        raise InputError(f"Close “{still_open}” first: people are still drawing for it.")
    build.start(study)


def collections() -> QuerySet[Study]:
    """The studies that collect drawings for others to judge."""
    return Study.objects.filter(kind__in=kinds.where(lambda rules: not rules.has_trials))


def collections_for(owner: User | None, preset: str) -> dict[int, str]:
    """The titles of the researcher's collections that suit a test, by `people_collection`."""
    task = presets.find_test(preset).task
    alike = [name for name, other in presets.turing_tests().items() if other.task == task]
    collected = collections().filter(owner=owner, preset__in=alike).exclude(collection=None)
    return dict(collected.values_list("collection", "title"))


def progress(study: Study) -> tuple[int, int]:
    """Items made, and items planned."""
    made = Item.objects.filter(condition__study=study, is_catch=False).count()
    return made, study.conditions.aggregate(total=Sum("planned_items", default=0))["total"]


@transaction.atomic
def open_study(study: Study) -> None:
    """Admit participants, and freeze the design, the stimuli and the analysis plan for good."""
    study.lock()
    if study.phase not in (Phase.READY, Phase.OPEN, Phase.CLOSED):
        raise InputError("Make the stimuli before opening the study.")
    if short := places.shortage(study):
        raise InputError(f"{short} Copy the study, to make its stimuli again.")
    study.phase, study.opened_at = Phase.OPEN, study.opened_at or timezone.now()
    study.save()
    notifications.study_changed(study)


def close(study: Study) -> None:
    """Admit nobody new. Those at work on their trials may finish, unless they lapse."""
    if not build.move(study, Phase.OPEN, Phase.CLOSED):
        raise InputError("Only an open study can be closed.")


@transaction.atomic
def copy(study: Study, owner: User) -> Study:
    """A draft with the same design and uploads, its own codes, and a new study's safeguards."""
    title = f"Copy of {study.title}"[:200]
    design = study.plan.but(codes=Codes(), count_unfinished_recruits=False)
    is_turing_test = not presets.accuracy_test(study.preset)
    if is_turing_test and study.rules.has_trials and not design.control_trials:
        design = design.but(control_trials=CONTROL_TRIALS)
    draft = create(owner, title, study.preset, design, study.rules)
    draft.uploaded_people = study.uploaded_people
    draft.save()
    for condition in study.conditions.exclude(outputs=None):
        draft.conditions.filter(name=condition.name).update(outputs=condition.outputs)
    return draft


def lock_unfrozen(study: Study) -> None:
    study.lock()
    if study.is_frozen:
        raise InputError("This study was frozen when it opened. To change it, copy it.")


def _save_design(study: Study, design: Design) -> None:
    checks.check(study, design)
    study.design = presets.find(study.preset).with_true_instructions(design).model_dump(mode="json")
    study.save()
