"""Rooms, and what hangs on their walls."""

import re

from django.db.models import Min, QuerySet

from generation.models import Collection, Sample, withheld
from generation.tasks.draw import EXEMPLAR
from generation.web import changes

WALL_SIZE = 60  # the latest drawings; older ones keep their links


def all_rooms() -> QuerySet[Collection]:
    return Collection.objects.filter(kind=Collection.Kind.ROOM)


def find(typed: str) -> Collection | None:
    """The room with this code, whatever its case and spacing."""
    return all_rooms().filter(code=re.sub(r"[^A-Z0-9]", "", typed.upper())).first()


def pens_topic(room: Collection) -> str:
    """Where strokes go while they are being drawn."""
    return f"pens.{room.pk}"


def take_down(character: Sample) -> None:
    """Delete a drawing and the machine's replies. If it hung in a room, it leaves the wall."""
    room = character.collection
    character.delete()
    if room:
        changes.announce(room.topic)


def delete(room: Collection) -> None:
    """Delete a room, with all that hangs in it."""
    topic = room.topic
    room.delete()
    changes.announce(topic)


def tiles(room: Collection, with_hidden: bool) -> list[tuple[Sample, Sample | None]]:
    """Drawings, newest first, each with the machine's first reply if that has come."""
    hung = withheld.exclude(room.samples.all()) if with_hidden else room.samples.shown()
    characters = list(hung.order_by("-pk")[:WALL_SIZE])
    replies = Sample.objects.filter(prompt__in=characters, label=EXEMPLAR)
    firsts = replies.values("prompt").annotate(first=Min("pk")).values("first")
    by_prompt = {reply.prompt_id: reply for reply in Sample.objects.filter(pk__in=firsts)}
    return [(character, by_prompt.get(character.pk)) for character in characters]
