"""A result's own address: its page opens on it, and its maker shares or deletes it."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel

from generation import results
from generation.models import Result
from generation.views import ask, invent, parses, recognise
from generation.views.results import describe
from generation.web import downloads
from generation.web.cards import Card
from generation.web.deleting import deleted, own_or_gone
from generation.web.payloads import read_json
from generation.web.refusals import refuse
from generation.web.visitors import visitor_id

PAGES = {
    kind.name: page
    for page in (ask.PAGE, invent.PAGE, parses.PAGE, recognise.PAGE)
    for kind in page.kinds
}
PRIVATE = "If a friend sent you the link, ask them to tick “Let anyone with the link see it”."
WITHHELD = "A study is using one of these drawings, so it is withheld until the study ends."


class Sharing(BaseModel):
    is_shared: bool


@require_safe
@never_cache
def page(request: HttpRequest, key: UUID) -> HttpResponse:
    if not (result := _visible(request).filter(key=key).first()):
        return refuse(request, PRIVATE, 404, heading="This is private, or deleted")
    if results.is_withheld(result):
        return refuse(request, WITHHELD, 404, heading="Withheld for now")
    own = PAGES[result.job.kind]
    shown = {"first": own.first(request, result), "card": own.card(result), "about": own.about}
    return render(request, own.template, {**own.context(), **shown})


@require_safe
@downloads.limited
def picture(request: HttpRequest, key: UUID) -> HttpResponse:
    if results.is_withheld(result := get_object_or_404(_visible(request), key=key)):
        raise Http404
    return card(result).png()


@require_POST
def share(request: HttpRequest, key: UUID) -> JsonResponse:
    result = get_object_or_404(made_by(request), key=key)
    result.is_shared = read_json(request, Sharing).is_shared
    made_by(request).filter(key=key).update(is_shared=result.is_shared)
    return JsonResponse(describe(request, result))


@require_POST
def delete(request: HttpRequest, key: UUID) -> HttpResponse:
    if result := own_or_gone(made_by(request), key=key):
        results.delete(result)
    return deleted(request)


def made_by(request: HttpRequest) -> QuerySet[Result]:
    return Result.objects.filter(visitor=visitor_id(request)).select_related("job")


def card(result: Result) -> Card:
    found = PAGES[result.job.kind].card(result)
    return Card(found.title) if results.is_withheld(result) else found


def _visible(request: HttpRequest) -> QuerySet[Result]:
    return Result.objects.filter(Q(is_shared=True) | Q(visitor=visitor_id(request)))


urlpatterns = [
    path("made/<uuid:key>/", page, name="made"),
    path("made/<uuid:key>/picture.png", picture, name="made-picture"),
    path("made/<uuid:key>/share/", share, name="made-share"),
    path("made/<uuid:key>/delete/", delete, name="made-delete"),
]
