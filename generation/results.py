"""Keeping what the machine made for a visitor: inventions, parses, recognised signs and answers."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q

from generation.jobs import jobs
from generation.models import Job, Result, Sample, Visitor, withheld
from generation.models.sample import digest

BORROWED, INVENTED = "examples", "inventions"  # where a job's result lists the samples it saved


def keep(
    visitor: Visitor,
    kind: jobs.Kind,
    drawings: Sequence[Sample] = (),
    submission: str = "",
    **arguments: Any,
) -> Result:
    """Queue a job once, however often the same `submission`, or else the same arguments, arrive."""
    asked = digest(json.dumps([kind.name, submission or arguments], sort_keys=True).encode())
    same = Result.objects.filter(visitor=visitor, submission=asked)
    if found := same.first():
        if found.job.state == Job.State.FAILED:
            jobs.retry(found.job)
        return same.get()
    try:
        with transaction.atomic():
            result = same.create(visitor=visitor, submission=asked, job=kind.submit(**arguments))
            result.drawings.set(drawings)
    except IntegrityError:  # the same request, at the same moment
        return same.get()
    return result


def saved_by(job: Job, part: str) -> list[Sample]:
    """The samples that a job borrowed from a data set, or invented; none until it has finished."""
    return list(Sample.objects.filter(pk__in=_listed(job, part)).order_by("pk"))


def drawn_for(result: Result, numbers: Sequence[int]) -> list[Sample]:
    """Those of the visitor's drawings that a job's argument lists, in its order."""
    drawings = result.drawings.in_bulk(numbers)
    return [drawings[number] for number in numbers if number in drawings]


def is_withheld(result: Result) -> bool:
    """Whether it shows a data set's drawing that an open study has since begun to use."""
    digests = [sample.digest for sample in saved_by(result.job, BORROWED)]
    return bool(digests and withheld.among(digests))


@transaction.atomic
def delete(result: Result) -> None:
    """Delete it with its job and its samples, but for drawings that another result uses."""
    job, drawn = result.job, list(result.drawings.values_list("pk", flat=True))
    saved = [*_listed(job, BORROWED), *_listed(job, INVENTED)]
    job.delete()
    Sample.objects.filter(Q(pk__in=saved) | Q(pk__in=drawn, results=None)).delete()


def _listed(job: Job, part: str) -> list[int]:
    return (job.result or {}).get(part, [])
