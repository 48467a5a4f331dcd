"""Jobs that find the law of the pen: for people, for a generator, or in a collection."""

from collections.abc import Sequence
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import numpy as np
from django.db.models import Count, Max, QuerySet
from django.utils import timezone

from generation import registry
from generation.ink import datasets
from generation.ink.drawing import Drawing
from generation.ink.picture import Ink
from generation.jobs import jobs
from generation.models import Collection, Job, Sample
from judging.runner import drawing_tasks

TOPIC = "pen-laws"
PEOPLE_DRAWINGS = 1200
TARGETS, COPIES = 120, 3  # for each generator
MAX_DRAWINGS = 1200  # of one pointer type: the newest
UNSEEN_EVERY = 4
KEPT = {Job.State.FAILED: timedelta(minutes=5), Job.State.DONE: timedelta(days=1)}


def of_people() -> Job:
    return _latest(people, "pen.people")


def of_generators() -> dict[str, Job]:
    drawers = [e.name for e in registry.entries() if {"exemplars", "invent"} & set(e.abilities)]
    return {name: _latest(generator, f"pen.model.{name}", name=name) for name in drawers}


def of_pointers(collection: Collection) -> dict[str, Job]:
    """A drawing added or withdrawn calls for a new search, so it changes the job's key."""
    pk, by_pointer = collection.pk, _drawn(collection.pk).values_list("pointer").order_by("pointer")
    return {
        kind: _latest(pointer, f"pen.{pk}.{kind}.{count}.{newest}", pk=pk, kind=kind)
        for kind, count, newest in by_pointer.annotate(Count("pk"), Max("pk"))
    }


def _drawn(collection: int) -> QuerySet[Sample]:
    return drawing_tasks.counted(collection).filter(model="").exclude(pointer="")


def _latest(work: jobs.Kind, key: str, **arguments: Any) -> Job:
    job = Job.objects.filter(key=key).order_by("pk").last()
    if job and not (job.finished and timezone.now() - job.finished > KEPT[Job.State(job.state)]):
        return job
    return work.submit(topic=TOPIC, key=key, **arguments)


@jobs.job("pen_law.people", jobs.BULK)
def people(job: Job) -> dict[str, Any]:
    return _law_in(_omniglot(PEOPLE_DRAWINGS))


@jobs.job("pen_law.generator", jobs.BULK)
def generator(job: Job, name: str) -> dict[str, Any]:
    targets, rng = _omniglot(TARGETS), np.random.default_rng(0)
    if "exemplars" in registry.find(name).abilities:
        model = registry.load(name, "exemplars")
        return _law_in([ink for target in targets for ink in model.exemplars(target, COPIES, rng)])
    return _law_in(registry.load(name, "invent").invent(targets[:10], TARGETS, rng))


@jobs.job("pen_law.pointer", jobs.BULK)
def pointer(job: Job, pk: int, kind: str) -> dict[str, Any]:
    samples = _drawn(pk).filter(pointer=kind).order_by("-pk")[:MAX_DRAWINGS]
    return _law_in([sample.ink for sample in samples])


def _omniglot(count: int) -> list[Drawing]:
    records = datasets.background_strokes()
    chosen = np.random.default_rng(0).permutation(len(records))[:count]
    return [records[n].ink for n in chosen]


def _law_in(inks: Sequence[Ink]) -> dict[str, Any]:
    from generation.laws.pen import pen_law

    drawings = [ink for ink in inks if isinstance(ink, Drawing)]
    cut = len(drawings) - len(drawings) // UNSEEN_EVERY
    law = pen_law(drawings[:cut], drawings[cut:])
    return {**asdict(law), "formula": str(law.formula), "drawings": len(drawings)}
