"""The five likeliest ways that a character was drawn."""

import secrets

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel

from generation import samples
from generation.ink import public_data
from generation.tasks import parses
from generation.tasks.draw import CHARACTER
from generation.views.jobs import asks_the_machine, ticket
from generation.views.uploads import read_upload
from generation.web.payloads import DrawingPayload, Key, read_form, read_json
from generation.web.visitors import visitor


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
        return JsonResponse(ticket(request, parses.explain_sample.submit(sample=sample.pk)))


@require_POST
@asks_the_machine
def upload(request: HttpRequest) -> JsonResponse:
    key, who = read_form(request.POST, Uploaded).key, visitor(request)
    if (image := read_upload(request)).character is None:
        return JsonResponse({"reading": image.reading})
    with transaction.atomic():
        sample, _ = samples.keep_ink(who, image.character, key, label=CHARACTER)
        job = parses.explain_sample.submit(sample=sample.pk)
        return JsonResponse({**ticket(request, job), "reading": image.reading})


@require_POST
@asks_the_machine
def stranger(request: HttpRequest) -> JsonResponse:
    job = parses.explain_stranger.submit(seed=secrets.randbits(32))
    return JsonResponse(ticket(request, job))


urlpatterns = [
    path("how/", page, name="parses"),
    path("how/strokes/", drawn, name="parses-drawn"),
    path("how/image/", upload, name="parses-upload"),
    path("how/omniglot/", stranger, name="parses-stranger"),
]
