"""Draw a few letters or pick an alphabet, get more, and save the sheet."""

import secrets
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST, require_safe
from pydantic import BaseModel, Field

from generation import registry, results, samples
from generation.ink import svg
from generation.ink.errors import InputError
from generation.ink.framing import centred
from generation.ink.picture import Ink
from generation.models import Result
from generation.tasks import invent
from generation.tasks.draw import DEFAULT_MODEL
from generation.tasks.watch import alphabet_title
from generation.views import jobs
from generation.views.results import Page, describe
from generation.web import downloads
from generation.web.cards import Card
from generation.web.payloads import DrawingPayload, Key, read_json
from generation.web.visitors import visitor


class Order(BaseModel):
    letters: list[DrawingPayload] = Field([], max_length=invent.MOST_EXAMPLES)
    alphabet: str = ""
    model: str = Field(DEFAULT_MODEL, max_length=100)
    key: Key


def context() -> dict[str, Any]:
    return {
        "alphabets": invent.alphabets(),
        "models": registry.entries("invent"),
        "examples": range(invent.MOST_EXAMPLES),
        "inventions": range(invent.COUNT),
    }


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, PAGE.template, context())


@require_POST
@jobs.asks_the_machine
def order(request: HttpRequest) -> JsonResponse:
    wanted, who = read_json(request, Order), visitor(request)
    if wanted.alphabet and wanted.alphabet not in invent.alphabets():
        raise InputError("This site does not have that alphabet.")
    invent.check([each.drawing() for each in wanted.letters])
    with transaction.atomic():
        kept = [samples.keep_drawing(who, each, label=invent.LETTER)[0] for each in wanted.letters]
        result = results.keep(
            who,
            invent.invent,
            kept,
            wanted.key,
            letters=[sample.pk for sample in kept],
            alphabet=wanted.alphabet,
            model=registry.find(wanted.model, "invent").name,
            seed=secrets.randbits(32),
        )
    return JsonResponse(_ordered(request, result))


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


def _ordered(request: HttpRequest, result: Result) -> dict[str, Any]:
    return {
        "job": jobs.ticket(request, result.job),
        "sheet": reverse("generation:invented", args=[jobs.token_for(request, result.job)]),
        "made": describe(request, result),
    }


def _first(request: HttpRequest, result: Result) -> dict[str, Any]:
    asked = result.job.arguments
    letters = [samples.as_sent(each) for each in results.drawn_for(result, asked["letters"])]
    chosen = {"letters": letters, "alphabet": asked["alphabet"], "model": asked["model"]}
    return _ordered(request, result) | chosen


def _card(result: Result) -> Card:
    job = result.job
    drawn = [centred(each.ink) for each in results.drawn_for(result, job.arguments["letters"])]
    borrowed, invented = (
        [each.ink for each in results.saved_by(job, part)]
        for part in (results.BORROWED, results.INVENTED)
    )
    source = alphabet_title(job.arguments["alphabet"]) or "a new alphabet"
    title = f"Letters for {source}" if drawn or borrowed else "Letters from nothing"
    return Card(title, drawn or borrowed, invented)


def _inks(request: HttpRequest, token: str, part: str) -> list[Ink]:
    job = jobs.own_job(request, token)
    saved = results.saved_by(job, part) if job.kind == invent.invent.name else []
    return [sample.ink for sample in saved]


PAGE = Page(
    "generation/invent.html",
    context,
    (invent.invent,),
    _first,
    _card,
    about="A machine invented these letters. Start an alphabet, and it carries on.",
)

urlpatterns = [
    path("invent/", page, name="invent"),
    path("invent/order/", order, name="invent-order"),
    path("invented/<token>/", invented, name="invented"),
    path("invented/<token>/sheet.<slug:suffix>", download, name="invented-download"),
]
