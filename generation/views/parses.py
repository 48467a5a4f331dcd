"""The five likeliest ways that a character was drawn."""

import secrets
from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel

from generation import samples
from generation.ink import public_data
from generation.tasks import parses
from generation.tasks.draw import CHARACTER
from generation.views.jobs import asks_the_machine, ticket
from generation.views.uploads import read_upload
from generation.web.payloads import DrawingPayload, Key, read_form, read_json
from generation.web.visitors import sign_for, unsign, visitor, visitor_id


class Uploaded(BaseModel):
    key: Key


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    has_data = bool(public_data.present(public_data.STROKES))
    return render(request, "generation/parses.html", {"has_data": has_data})


@require_POST
@asks_the_machine
def drawn(request: HttpRequest) -> JsonResponse:
    payload, who = read_json(request, DrawingPayload), visitor(request)
    with transaction.atomic():
        sample, _ = samples.keep_drawing(who, payload, label=CHARACTER)
        return JsonResponse(_explaining(request, sample=sample.pk))


@require_POST
@asks_the_machine
def upload(request: HttpRequest) -> JsonResponse:
    key, who = read_form(request.POST, Uploaded).key, visitor(request)
    if (image := read_upload(request)).character is None:
        return JsonResponse({"reading": image.reading})
    with transaction.atomic():
        sample, _ = samples.keep_ink(who, image.character, key, label=CHARACTER)
        return JsonResponse({**_explaining(request, sample=sample.pk), "reading": image.reading})


@require_POST
@asks_the_machine
def stranger(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_explaining(request, seed=secrets.randbits(32)))


@require_POST
@asks_the_machine
def refit(request: HttpRequest, token: str) -> JsonResponse:
    if not (subject := unsign(visitor_id(request), "refit", token)):
        raise Http404
    (kind, number), payload = subject.split("-"), read_json(request, DrawingPayload)
    with transaction.atomic():
        test, _ = samples.keep_drawing(visitor(request), payload, label=CHARACTER)
        arguments: dict[str, Any] = {"test": test.pk, kind: int(number)}
        return JsonResponse(ticket(request, parses.refit.submit(**arguments)))


def _explaining(request: HttpRequest, **subject: Any) -> dict[str, Any]:
    """A ticket for the parses of a `sample` or a `seed`, and where this browser may refit them."""
    [(kind, number)] = subject.items()
    job = (parses.explain_sample if kind == "sample" else parses.explain_stranger).submit(**subject)
    token = sign_for(request, "refit", f"{kind}-{number}")
    return {**ticket(request, job), "refit": reverse("generation:parses-refit", args=[token])}


urlpatterns = [
    path("how/", page, name="parses"),
    path("how/strokes/", drawn, name="parses-drawn"),
    path("how/image/", upload, name="parses-upload"),
    path("how/omniglot/", stranger, name="parses-stranger"),
    path("how/refit/<token>/", refit, name="parses-refit"),
]
