"""Keeping what visitors and models make."""

from typing import Any

from django.db import IntegrityError, transaction

from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink
from generation.models import Sample, Visitor
from generation.web.payloads import DrawingPayload

LONGEST_LINE = 10_000  # px, once fitted to the frame: enough to colour it in several times


def keep_drawing(visitor: Visitor, payload: DrawingPayload, **fields: Any) -> tuple[Sample, bool]:
    """Store what the pad sent, and say whether it is new. A live job's time grows with its ink."""
    drawing = payload.drawing()
    if ink_length(drawing.fitted().paths) > LONGEST_LINE:
        raise InputError("That is more ink than the machine takes at once. Draw something simpler.")
    return keep_ink(visitor, drawing, payload.key, pointer=payload.pointer, **fields)


def keep_ink(visitor: Visitor, ink: Ink, submission: str, **fields: Any) -> tuple[Sample, bool]:
    """Store a visitor's ink once, however often the same submission arrives."""
    sample = Sample.of(ink, visitor=visitor, submission=submission, **fields)
    try:
        with transaction.atomic():
            sample.save()
    except IntegrityError:
        return Sample.objects.get(visitor=visitor, submission=submission), False
    return sample, True


def as_sent(sample: Sample) -> dict[str, Any]:
    """A drawing as its pad sent it, so that a page can show it and send it again."""
    assert isinstance(sample.ink, Drawing)
    strokes = [stroke.tolist() for stroke in sample.ink.strokes]
    return {"strokes": strokes, "pointer": sample.pointer, "key": sample.submission}


def set_sharing(sample: Sample, action: str) -> None:
    """Hide or show a sample, or offer it to the public pool or retract it. A rejection stands."""
    row = Sample.objects.filter(pk=sample.pk)
    match action:
        case "hide" | "show":
            row.update(hidden=action == "hide")
        case "offer":
            row.filter(review=Sample.Review.NONE).update(review=Sample.Review.OFFERED)
        case "retract":
            row.exclude(review=Sample.Review.REJECTED).update(review=Sample.Review.NONE)
    sample.refresh_from_db(fields=["hidden", "review"])
