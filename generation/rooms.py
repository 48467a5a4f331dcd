"""Rooms, and what hangs on their walls."""

import hashlib
from uuid import UUID

from django.db import transaction
from django.db.models import Min, QuerySet

from generation.models import Collection, Sample, withheld
from generation.models.collection import as_code
from generation.tasks.draw import EXEMPLAR
from generation.web import changes

WALL_SIZE = 60  # the latest drawings; older ones keep their links


def all_rooms() -> QuerySet[Collection]:
    return Collection.objects.filter(kind=Collection.Kind.ROOM)


def find(typed: str) -> Collection | None:
    return all_rooms().filter(code=as_code(typed)).first()


def pens_topic(room: Collection) -> str:
    """Where strokes go while they are being drawn."""
    return f"pens.{room.pk}"


def host_topic(room: Collection) -> str:
    """What phones follow. The wall's own topic would wake them all for every drawing."""
    return f"host.{room.pk}"


def pen_of(room: Collection, visitor: UUID) -> str:
    """The name by which this room's walls know a visitor's pen."""
    return hashlib.sha256(f"{room.code}{visitor}".encode()).hexdigest()[:12]


def set_pen_hidden(room: Collection, pen: str, hidden: bool) -> None:
    if hidden:
        room.hidden_pens.get_or_create(pen=pen)
    else:
        room.hidden_pens.filter(pen=pen).delete()


def announce_to_all(room: Collection) -> None:
    """Tell the room's walls and its phones that something has changed."""
    changes.announce(room.topic)
    changes.announce(host_topic(room))


@transaction.atomic
def take_down(character: Sample) -> None:
    """Delete a drawing and the machine's replies. If it hung in a room, it leaves the wall."""
    room = character.collection
    held = Sample.objects.select_for_update().filter(pk=character.pk)  # no job adds to it meanwhile
    Sample.objects.filter(pk__in=list(held.values_list("pk", flat=True))).delete()
    if room:
        changes.announce(room.topic)


def delete(room: Collection) -> None:
    """Delete a room, with all that hangs in it."""
    all_rooms().filter(pk=room.pk).delete()  # `room` keeps its pk, which names its topics
    announce_to_all(room)


def seen_by(room: Collection, visitor: UUID) -> QuerySet[Sample]:
    """What hangs on this visitor's view of the wall. The host also gets what is hidden."""
    hung = room.samples.all()
    return withheld.exclude(hung) if room.host_id == visitor else hung.shown()


def tiles(hung: QuerySet[Sample], most: int = WALL_SIZE) -> list[tuple[Sample, Sample | None]]:
    """Drawings, newest first, each with the machine's first reply if that has come."""
    characters = list(hung.order_by("-pk")[:most])
    replies = Sample.objects.filter(prompt__in=characters, label=EXEMPLAR)
    firsts = replies.values("prompt").annotate(first=Min("pk")).values("first")
    by_prompt = {reply.prompt_id: reply for reply in Sample.objects.filter(pk__in=firsts)}
    return [(character, by_prompt.get(character.pk)) for character in characters]
