"""A study's life cycle: draft, make the stimuli, open, close, and copy."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from generation.ink.errors import InputError
from generation.models import Collection, Sample, Visitor
from judging import kinds, notifications, presets
from judging.design import Codes, Design
from judging.models import Condition, Item, Study
from judging.studies import build

Phase = Study.Phase

SMALLEST_BLOCK = 5  # trials; a score over fewer would give away single trials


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
    return study


@transaction.atomic
def revise(study: Study, design: Design) -> None:
    """Change the design of a study that has not opened. Its stimuli must then be made again."""
    _lock_unfrozen(study)
    study.participants.all().delete()
    made_for_it = Sample.objects.filter(cells__item__condition__study=study, collection=None)
    Sample.objects.filter(pk__in=made_for_it).delete()
    if study.collection:
        study.collection.samples.all().delete()
    study.phase, study.problem = Phase.DRAFT, ""
    _save_design(study, design)


@transaction.atomic
def make_stimuli(study: Study) -> None:
    """Have the workers make whatever stimuli are missing."""
    _lock_unfrozen(study)
    drawers = collections().filter(collection=study.plan.people_collection or 0)
    if still_open := drawers.filter(phase=Phase.OPEN).first():
        raise InputError(f"Close “{still_open}” first: people are still drawing for it.")
    build.start(study)


def collections() -> QuerySet[Study]:
    """The studies that collect drawings for others to judge."""
    return Study.objects.filter(kind__in=kinds.where(lambda rules: not rules.has_trials))


def redraft_studies_using(rejected: QuerySet[Sample]) -> None:
    """Return to draft any unopened study whose stimuli hold one of these drawings."""
    showing = Study.objects.filter(opened_at=None, conditions__items__cells__sample__in=rejected)
    reason = "Some of its drawings have since been rejected. Make the stimuli again."
    showing.update(phase=Phase.DRAFT, problem=reason)


def progress(study: Study) -> tuple[int, int]:
    """Items made, and items planned."""
    made = Item.objects.filter(condition__study=study, is_catch=False).count()
    return made, study.conditions.aggregate(total=Sum("planned_items", default=0))["total"]


@transaction.atomic
def open_study(study: Study) -> None:
    """Admit participants, and freeze the design, the stimuli and the analysis plan for good."""
    study.refresh_from_db(from_queryset=Study.objects.select_for_update())
    if study.phase not in (Phase.READY, Phase.OPEN, Phase.CLOSED):
        raise InputError("Make the stimuli before opening the study.")
    study.phase, study.opened_at = Phase.OPEN, study.opened_at or timezone.now()
    study.save()
    notifications.study_changed(study)


def close(study: Study) -> None:
    """Admit nobody new. Those who have begun their trials may finish."""
    if not build.move(study, Phase.OPEN, Phase.CLOSED):
        raise InputError("Only an open study can be closed.")


@transaction.atomic
def copy(study: Study, owner: User) -> Study:
    """A draft with the same design and uploads, and completion codes of its own."""
    title = f"Copy of {study.title}"[:200]
    draft = create(owner, title, study.preset, study.plan.but(codes=Codes()), study.rules)
    for condition in study.conditions.exclude(outputs=None):
        draft.conditions.filter(name=condition.name).update(outputs=condition.outputs)
    return draft


def _lock_unfrozen(study: Study) -> None:
    study.refresh_from_db(from_queryset=Study.objects.select_for_update())
    if study.is_frozen:
        raise InputError("This study was frozen when it opened. To change it, copy it.")


def _save_design(study: Study, design: Design) -> None:
    """Save `design`, with fresh condition rows, so that queued jobs skip the old ones."""
    _check(study, design)
    study.design = design.model_dump(mode="json")
    study.save()
    uploads = dict(study.conditions.values_list("name", "outputs"))
    study.conditions.all().delete()
    Condition.objects.bulk_create(
        Condition(study=study, name=arm.name, machine=arm.machine, outputs_id=uploads.get(arm.name))
        for arm in design.conditions
    )


def _check(study: Study, design: Design) -> None:
    preset = presets.find(study.preset)
    if not study.rules.has_trials:
        if design.conditions or design.people == "collection":
            raise InputError("A collection has no conditions, and takes prompts from a data set.")
        return
    if not design.conditions:
        raise InputError("A study needs at least one condition.")
    if study.rules.is_experiment and 0 < design.feedback_every < SMALLEST_BLOCK:
        raise InputError(f"Feedback comes in blocks of at least {SMALLEST_BLOCK} trials.")
    preset.check(design)
