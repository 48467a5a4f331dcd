"""Asking participants to draw: what each is shown, and keeping what they send."""

from dataclasses import dataclass
from itertools import cycle, islice

from django.db.models import QuerySet

from generation.models import Sample
from generation.samples import keep_ink
from generation.web.payloads import DrawingPayload
from judging import notifications, presets
from judging.models import Participant, Study, TextPrompt
from judging.runner import seats


@dataclass(frozen=True)
class Task:
    """One drawing to be made."""

    number: int  # from 0
    total: int
    subject: str
    shown: list[Sample]
    text: str


def subjects(collection: int | None) -> dict[str, list[Sample]]:
    """What drawers are shown for each subject: a character, an alphabet, or no ink."""
    found: dict[str, list[Sample]] = {label: [] for label in TextPrompt.by_label(collection)}
    for sample in Sample.objects.filter(collection=collection or 0, visitor=None).order_by("pk"):
        found.setdefault(sample.label, []).append(sample)
    return found or {presets.NO_PROMPT: []}


def counted(collection: int | None) -> QuerySet[Sample]:
    """A collection's samples, but for those of recruits who may have returned the study."""
    uncounted = Participant.objects.filter(study__collection=collection or 0, is_counted=False)
    drawn = Sample.objects.filter(collection=collection or 0)
    return drawn.exclude(drawer__in=uncounted.values("pseudonym"))


def handed_in(collection: int | None) -> QuerySet[Sample]:
    """The drawings of the participants who count."""
    return counted(collection).filter(visitor__isnull=False)


def drawings_in(collection: int | None) -> QuerySet[Sample]:
    """Those of them that the host has not hidden, nor the researcher rejected."""
    return handed_in(collection).filter(hidden=False).exclude(review=Sample.Review.REJECTED)


def drawings_by(participant: Participant) -> QuerySet[Sample]:
    own = Sample.objects.filter(visitor=participant.visitor_id)
    return own.filter(submission__startswith=participant.key)


def next_task(participant: Participant) -> Task | None:
    """What this participant draws next, or None when they have drawn everything."""
    plan = participant.study.plan
    number, total = drawings_by(participant).count(), plan.prompts * plan.copies
    if number >= total:
        return None
    shown = subjects(participant.study.collection_id)
    turn = seats.share(list(shown), participant.seat or 0, plan.prompts, plan.seed)
    subject = next(islice(cycle(turn), number // plan.copies, None))
    text = TextPrompt.by_label(participant.study.collection_id).get(subject, "")
    return Task(number, total, subject, shown[subject], text)


def keep(participant: Participant, number: int, payload: DrawingPayload) -> None:
    """Store the drawing for task `number`. Each task takes one, however often it is sent."""
    task = next_task(participant)
    if task is None or task.number != number or participant.visitor is None:
        return
    study: Study = participant.study
    keep_ink(
        participant.visitor,
        payload.drawing(),
        f"{participant.key}-{number}",
        collection_id=None if participant.is_preview else study.collection_id,
        label=task.subject,
        drawer=participant.pseudonym,
        pointer=payload.pointer,
    )
    notifications.results_changed(study)
