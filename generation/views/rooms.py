"""A room: a join code, a pad on each phone, and a wall that shows them all."""

from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST, require_safe
from pydantic import BaseModel, Field

from generation import registry, rooms, samples
from generation.ink import svg
from generation.ink.errors import InputError
from generation.ink.framing import framed
from generation.models import Collection, Sample
from generation.tasks.draw import CHARACTER
from generation.views import showcase
from generation.views.draw import Drawn, awaited
from generation.views.jobs import asks_the_machine
from generation.web import changes, codes, downloads
from generation.web.addresses import is_private, public_url, qr_svg
from generation.web.cards import MOST_IN_PICTURE, Card
from generation.web.deleting import deleted, own_or_gone
from generation.web.payloads import read_json
from generation.web.rates import rate_limited
from generation.web.refusals import UnknownCodeError
from generation.web.visitors import sign_for, visitor, visitor_id


class Hosting(BaseModel):
    action: Literal["hide", "show", "open", "close"]
    sample: UUID | None = None
    pen: str | None = Field(None, pattern=r"^[0-9a-f]{12}$")


@require_safe
def lobby(request: HttpRequest) -> HttpResponse:
    hosted = hosted_by(request).order_by("-pk")[:10]
    shown = {"hosted": hosted, "showcase": showcase.examples_with_copies()}
    return render(request, "generation/lobby.html", shown)


@require_POST
@rate_limited("new room", "10/minute")
def create(request: HttpRequest) -> HttpResponse:
    room = Collection.objects.create(kind=Collection.Kind.ROOM, host=visitor(request))
    return codes.remember(request, room.code, redirect("generation:wall", room.code))


@require_safe
@codes.guarded
def pad(request: HttpRequest, code: str) -> HttpResponse:
    room = _room(code)
    pen = rooms.pen_of(room, visitor_id(request))
    addresses = {
        "pen": pen,
        "pens": f"/ws/pen/{sign_for(request, 'pen', f'{rooms.pens_topic(room)}.{pen}')}/",
        "changes": changes.socket_url(request, rooms.host_topic(room)),
        "state": reverse("generation:room-state", args=[room.code]),
        "submit": reverse("generation:room-submit", args=[room.code]),
    }
    shown = {"room": room, "addresses": addresses, "models": registry.entries("exemplars")}
    return render(request, "generation/room.html", shown)


@require_POST
@asks_the_machine
@codes.guarded
def submit(request: HttpRequest, code: str) -> JsonResponse:
    room, drawn, who = _room(code), read_json(request, Drawn), visitor(request)
    if not room.is_open:
        raise InputError("The host has closed this room.")
    hidden = room.hidden_pens.filter(pen=rooms.pen_of(room, who.pk)).exists()
    with transaction.atomic():
        place = {"collection": room, "hidden": hidden}
        character, _ = samples.keep_drawing(who, drawn, label=CHARACTER, **place)
        changes.announce(room.topic)
        job = (reply := drawn.reply_to(character)).ask()
    return JsonResponse(awaited(request, reply, job))


@require_safe
@codes.guarded
def wall(request: HttpRequest, code: str) -> HttpResponse:
    room = _room(code)
    link = public_url(request, reverse("generation:room", args=[room.code]))
    addresses = {
        "changes": changes.socket_url(request, room.topic),
        "pens": f"/ws/wall/{sign_for(request, 'wall', rooms.pens_topic(room))}/",
        "state": reverse("generation:wall-state", args=[room.code]),
        "host": reverse("generation:host", args=[room.code]),
    }
    shown = {"room": room, "link": link, "qr": qr_svg(link), "addresses": addresses}
    shown |= {"hosting": _hosts(request, room), "is_private": is_private(link)}
    return render(request, "generation/wall.html", shown)


@require_GET
@codes.guarded
def state(request: HttpRequest, code: str, own: bool = False) -> JsonResponse:
    """The wall's tiles, or the visitor's own. Only those that the page lacks have their ink."""
    room, viewer = _room(code), visitor_id(request)
    hung = room.samples.filter(visitor=viewer) if own else rooms.seen_by(room, viewer)
    tiles = [_tile(request, room, *tile) for tile in rooms.tiles(hung)]
    pens = list(room.hidden_pens.order_by("pk").values_list("pen", flat=True))
    return JsonResponse({"open": room.is_open, "hidden_pens": pens, "tiles": tiles})


@require_POST
@rate_limited("hosting", "120/minute")
@codes.guarded
def host(request: HttpRequest, code: str) -> JsonResponse:
    room = _room(code)
    if not _hosts(request, room):
        raise PermissionDenied
    hosting = read_json(request, Hosting)
    if hosting.action in ("open", "close"):
        rooms.all_rooms().filter(pk=room.pk).update(is_open=hosting.action == "open")
    elif hosting.pen:
        rooms.set_pen_hidden(room, hosting.pen, hosting.action == "hide")
    else:
        samples.set_sharing(get_object_or_404(room.samples, key=hosting.sample), hosting.action)
    rooms.announce_to_all(room)
    return JsonResponse({})


@require_POST
@codes.guarded
def take_down(request: HttpRequest, code: str, key: UUID) -> JsonResponse:
    """Safe to repeat: a drawing that is gone stays gone."""
    if character := _room(code).samples.filter(key=key).first():
        if character.visitor_id != visitor_id(request):
            raise PermissionDenied
        rooms.take_down(character)
    return JsonResponse({})


@require_POST
def delete(request: HttpRequest, code: str) -> HttpResponse:
    if not hosted_by(request).filter(code=code).exists():
        codes.count_miss(request)  # the answer tells another's room from none
    if room := own_or_gone(hosted_by(request), code=code):
        rooms.delete(room)
    return deleted(request)


@require_safe
@downloads.limited
@codes.guarded
def picture(request: HttpRequest, code: str) -> HttpResponse:
    hung = card(_room(code))
    return (hung if hung.person else showcase.card()).png()


def hosted_by(request: HttpRequest) -> QuerySet[Collection]:
    return rooms.all_rooms().filter(host=visitor_id(request))


def card(room: Collection) -> Card:
    """The latest drawings that anyone with the code may see, and the machine's replies."""
    latest = rooms.tiles(room.samples.shown(), MOST_IN_PICTURE)
    replies = [reply.ink for _, reply in latest if reply]
    return Card(f"Room {room.code}", [framed(character.ink) for character, _ in latest], replies)


def _room(typed: str) -> Collection:
    if room := rooms.find(typed):
        return room
    raise UnknownCodeError("room", typed)


def _hosts(request: HttpRequest, room: Collection) -> bool:
    return room.host_id == visitor_id(request)


def _tile(
    request: HttpRequest, room: Collection, character: Sample, reply: Sample | None
) -> dict[str, Any]:
    tile = {"key": character.key, "id": character.key.hex[:8], "hidden": character.hidden}
    if tile["id"] in request.GET.get("has", "").split(","):
        return tile
    if character.visitor_id == visitor_id(request):
        tile["take_down"] = reverse("generation:take-down", args=[room.code, character.key])
    link = reverse("generation:shared", args=[character.key])
    person, *machine = svg.figures([framed(character.ink), *([reply.ink] if reply else [])])
    inks = {"person": person, "machine": machine[0] if machine else None}
    return {**tile, **inks, "link": link + (f"?model={reply.model}" if reply else "")}


urlpatterns = [
    path("rooms/", lobby, name="lobby"),
    path("rooms/new/", create, name="new-room"),
    path("room/<slug:code>/", pad, name="room"),
    path("room/<slug:code>/strokes/", submit, name="room-submit"),
    path("room/<slug:code>/state/", state, {"own": True}, name="room-state"),
    path("room/<slug:code>/wall/", wall, name="wall"),
    path("room/<slug:code>/wall/state/", state, name="wall-state"),
    path("room/<slug:code>/host/", host, name="host"),
    path("room/<slug:code>/take-down/<uuid:key>/", take_down, name="take-down"),
    path("room/<slug:code>/delete/", delete, name="room-delete"),
    path("room/<slug:code>/picture.png", picture, name="room-picture"),
]
