"""Draw a few letters or pick an alphabet, get more, and save the sheet."""

import secrets

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST, require_safe
from pydantic import BaseModel, Field

from generation import registry, samples
from generation.ink import svg
from generation.ink.errors import InputError
from generation.ink.picture import Ink
from generation.models import Sample
from generation.tasks import invent
from generation.tasks.draw import DEFAULT_MODEL
from generation.views import jobs
from generation.web import downloads
from generation.web.payloads import DrawingPayload, Key, read_json
from generation.web.visitors import visitor, visitor_id


class Order(BaseModel):
    letters: list[DrawingPayload] = Field([], max_length=invent.MOST_EXAMPLES)
    alphabet: str = ""
    model: str = Field(DEFAULT_MODEL, max_length=100)
    key: Key


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    shown = {
        "alphabets": invent.alphabets(),
        "models": registry.entries("invent"),
        "examples": range(invent.MOST_EXAMPLES),
        "inventions": range(invent.COUNT),
    }
    return render(request, "generation/invent.html", shown)


@require_POST
@jobs.asks_the_machine
def order(request: HttpRequest) -> JsonResponse:
    wanted, who = read_json(request, Order), visitor(request)
    if wanted.alphabet and wanted.alphabet not in invent.alphabets():
        raise InputError("This site does not have that alphabet.")
    invent.check([each.drawing() for each in wanted.letters])
    with transaction.atomic():
        kept = [samples.keep_drawing(who, each, label=invent.LETTER) for each in wanted.letters]
        job = invent.invent.submit(
            key=f"invent.{visitor_id(request)}.{wanted.key}",
            letters=[sample.pk for sample, _ in kept],
            alphabet=wanted.alphabet,
            model=registry.find(wanted.model, "invent").name,
            seed=secrets.randbits(32),
        )
    sheet = reverse("generation:invented", args=[jobs.token_for(request, job)])
    return JsonResponse({"job": jobs.ticket(request, job), "sheet": sheet})


@require_GET
def invented(request: HttpRequest, token: str) -> JsonResponse:
    shown = {
        part: [svg.figure(ink) for ink in _inks(request, token, part)]
        for part in ("examples", "inventions")
    }
    links = downloads.addresses("generation:invented-download", token)
    return JsonResponse({**shown, "downloads": links})


@require_GET
@downloads.limited
def download(request: HttpRequest, token: str, suffix: str) -> HttpResponse:
    return downloads.download("invented", suffix, _inks(request, token, "inventions"), columns=5)


def _inks(request: HttpRequest, token: str, part: str) -> list[Ink]:
    job = jobs.own_job(request, token)
    numbers = job.result[part] if job.result and job.kind == invent.invent.name else []
    return [sample.ink for sample in Sample.objects.filter(pk__in=numbers).order_by("pk")]


urlpatterns = [
    path("invent/", page, name="invent"),
    path("invent/order/", order, name="invent-order"),
    path("invented/<token>/", invented, name="invented"),
    path("invented/<token>/sheet.<slug:suffix>", download, name="invented-download"),
]
