"""Draw or upload a character, get the machine's reply, and share it."""

from typing import Any, Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST, require_safe
from pydantic import BaseModel, Field

from generation import registry, rooms, samples
from generation.ink import svg
from generation.ink.framing import framed
from generation.models import Collection, Job, Sample
from generation.tasks.draw import CHARACTER, DEFAULT_MODEL, EXEMPLAR, PARSE, Reply
from generation.views import showcase
from generation.views.jobs import asks_the_machine, ticket
from generation.views.uploads import read_upload
from generation.web import downloads
from generation.web.addresses import public_url
from generation.web.cards import Card
from generation.web.deleting import deleted, own_or_gone
from generation.web.payloads import DrawingPayload, Key, read_form, read_json
from generation.web.visitors import visitor, visitor_id


class Choice(BaseModel):
    """Which of the machine's replies is meant."""

    model: str = Field(DEFAULT_MODEL, max_length=100)
    take: int = Field(0, ge=0, lt=1000)

    def reply_to(self, character: Sample) -> Reply:
        return Reply(character, registry.find(self.model, "exemplars").name, self.take)


class Drawn(DrawingPayload, Choice):
    pass


class Uploaded(Choice):
    key: Key


class Sharing(BaseModel):
    action: Literal["hide", "show", "offer", "retract"]


def context() -> dict[str, Any]:
    """What the drawing game's template needs."""
    return {"models": registry.entries("exemplars"), "showcase": showcase.examples_with_copies()}


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "generation/draw.html", context())


@require_POST
@asks_the_machine
def submit(request: HttpRequest) -> JsonResponse:
    drawn, who = read_json(request, Drawn), visitor(request)
    with transaction.atomic():
        character, _ = samples.keep_drawing(who, drawn, label=CHARACTER)
        job = (reply := drawn.reply_to(character)).ask()
    return JsonResponse(awaited(request, reply, job))


@require_POST
@asks_the_machine
def upload(request: HttpRequest) -> JsonResponse:
    uploaded, who = read_form(request.POST, Uploaded), visitor(request)
    if (image := read_upload(request)).character is None:
        return JsonResponse({"reading": image.reading})
    with transaction.atomic():
        character, _ = samples.keep_ink(who, image.character, uploaded.key, label=CHARACTER)
        job = (reply := uploaded.reply_to(character)).ask()
    return JsonResponse({**awaited(request, reply, job), "reading": image.reading})


@require_safe
@never_cache
def shared(request: HttpRequest, key: UUID) -> HttpResponse:
    reply = read_form(request.GET, Choice).reply_to(visible_character(request, key))
    [character] = svg.figures([framed(reply.character.ink)])
    first = {**describe(request, reply), "character": character}
    shown: dict[str, Any] = {"models": registry.entries("exemplars"), "reply": first}
    shown["is_own"] = reply.character.visitor_id == visitor_id(request)
    return render(request, "generation/shared.html", shown)


@require_POST
@asks_the_machine
def ask_again(request: HttpRequest, key: UUID) -> JsonResponse:
    reply = read_json(request, Choice).reply_to(visible_character(request, key))
    return JsonResponse(awaited(request, reply, reply.ask()))


@require_GET
def state(request: HttpRequest, key: UUID) -> JsonResponse:
    reply = read_form(request.GET, Choice).reply_to(visible_character(request, key))
    return JsonResponse(describe(request, reply))


@require_GET
@downloads.limited
def download(request: HttpRequest, key: UUID, suffix: str) -> HttpResponse:
    reply = read_form(request.GET, Choice).reply_to(visible_character(request, key))
    inks = [sample.ink for sample in reply.samples(EXEMPLAR)]
    return downloads.download(f"{reply.model}-{key.hex[:8]}", suffix, inks, columns=3)


@require_safe
@downloads.limited
def picture(request: HttpRequest, key: UUID) -> HttpResponse:
    reply = read_form(request.GET, Choice).reply_to(visible_character(request, key))
    nine = [sample.ink for sample in reply.samples(EXEMPLAR)]
    return Card(person=[framed(reply.character.ink)], machine=nine).png()


@require_safe
@downloads.limited
def site_picture(request: HttpRequest) -> HttpResponse:
    return showcase.card().png()


@require_POST
def delete(request: HttpRequest, key: UUID) -> HttpResponse:
    if character := own_or_gone(drawn_by(request), key=key):
        rooms.take_down(character)
    return deleted(request)


@require_POST
def share(request: HttpRequest, key: UUID) -> JsonResponse:
    mine = Sample.objects.filter(label=CHARACTER, visitor=visitor_id(request), collection=None)
    character = get_object_or_404(mine, key=key)
    samples.set_sharing(character, read_json(request, Sharing).action)
    return JsonResponse(_sharing(request, character))


def drawn_by(request: HttpRequest) -> QuerySet[Sample]:
    """What this visitor drew here and in rooms. A study's drawings leave only by its withdrawal."""
    own = Sample.objects.filter(visitor=visitor_id(request), label=CHARACTER, drawer="")
    in_no_study = Q(collection=None) | Q(collection__kind=Collection.Kind.ROOM)
    return own.filter(in_no_study, results=None)


def visible_character(request: HttpRequest, key: UUID) -> Sample:
    """Whoever has the link may see a character, unless it is hidden. Its drawer always may."""
    matching = Sample.objects.filter(key=key, label=CHARACTER)
    if found := matching.filter(visitor=visitor_id(request)).first() or matching.shown().first():
        return found
    raise Http404


def awaited(request: HttpRequest, reply: Reply, job: Job | None) -> dict[str, Any]:
    """The reply, or a ticket on which to wait for it."""
    waiting, described = job and ticket(request, job), describe(request, reply)
    return described if described["exemplars"] else {**described, "job": waiting}


def describe(request: HttpRequest, reply: Reply) -> dict[str, Any]:
    def address(name: str) -> str:
        return reverse(f"generation:{name}", args=[reply.character.key])

    choice: dict[str, str | int] = {"model": reply.model, "take": reply.take}
    query = f"?{urlencode(choice)}"
    exemplars = reply.samples(EXEMPLAR)
    parsing = reply.parsing() if exemplars else None  # before the parse, which it may be storing
    return {
        **choice,
        "parses": svg.figures([parse.ink for parse in reply.samples(PARSE)], coloured=True),
        "parsing": parsing and ticket(request, parsing),
        "exemplars": svg.figures([exemplar.ink for exemplar in exemplars]),
        "address": address("shared") + query,
        "picture": address("picture") + query,
        "link": public_url(request, address("shared") + query),
        "state": address("reply") + query,
        "ask": address("ask-again"),
        "watch": f"{reverse('generation:watch')}?drawing={reply.character.key}",
        "downloads": downloads.addresses("generation:download", reply.character.key, query),
        "sharing": _sharing(request, reply.character),
    }


def _sharing(request: HttpRequest, character: Sample) -> dict[str, Any] | None:
    if character.visitor_id != visitor_id(request) or character.collection_id:
        return None
    url, remove = (reverse(f"generation:{to}", args=[character.key]) for to in ("share", "delete"))
    return {"url": url, "delete": remove, "hidden": character.hidden, "review": character.review}


urlpatterns = [
    path("draw/", page, name="draw"),
    path("draw/strokes/", submit, name="submit"),
    path("draw/image/", upload, name="upload"),
    path("drawn/<uuid:key>/", shared, name="shared"),
    path("drawn/<uuid:key>/ask/", ask_again, name="ask-again"),
    path("drawn/<uuid:key>/reply/", state, name="reply"),
    path("drawn/<uuid:key>/share/", share, name="share"),
    path("drawn/<uuid:key>/delete/", delete, name="delete"),
    path("drawn/<uuid:key>/picture.png", picture, name="picture"),
    path("picture.png", site_picture, name="site-picture"),
    path("drawn/<uuid:key>/exemplars.<slug:suffix>", download, name="download"),
]
