"""Draw a few characters once each, and the machine recognises the next drawing."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, Field

from generation import pytorch, results, samples
from generation.ink.framing import centred
from generation.models import Result
from generation.tasks import recognise
from generation.views.jobs import asks_the_machine, ticket
from generation.views.results import Page, describe
from generation.web.cards import Card
from generation.web.payloads import DrawingPayload, read_json
from generation.web.visitors import visitor

WHAT = "Recognising your signs"


class Question(BaseModel):
    classes: list[DrawingPayload] = Field(min_length=2, max_length=recognise.MOST_CLASSES)
    test: DrawingPayload


def context() -> dict[str, Any]:
    return {"slots": range(recognise.MOST_CLASSES), "lacking": pytorch.lacking(WHAT)}


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, PAGE.template, context())


@require_POST
@asks_the_machine
def prepare(request: HttpRequest) -> JsonResponse:
    pytorch.require(WHAT)
    recognise.get_ready.submit(key="recognise.ready")
    return JsonResponse({})


@require_POST
@asks_the_machine
def ask(request: HttpRequest) -> JsonResponse:
    pytorch.require(WHAT)
    question, who = read_json(request, Question), visitor(request)
    with transaction.atomic():
        taught = [samples.keep_drawing(who, c, label=recognise.TAUGHT)[0] for c in question.classes]
        test, _ = samples.keep_drawing(who, question.test, label=recognise.TESTED)
        classes = [each.pk for each in taught]
        drawn = [*taught, test]
        result = results.keep(who, recognise.recognise, drawn, classes=classes, test=test.pk)
    return JsonResponse(_asked(request, result))


def _asked(request: HttpRequest, result: Result) -> dict[str, Any]:
    return {**ticket(request, result.job), "made": describe(request, result)}


def _first(request: HttpRequest, result: Result) -> dict[str, Any]:
    taught = results.drawn_for(result, result.job.arguments["classes"])
    return {**_asked(request, result), "signs": [samples.as_sent(each) for each in taught]}


def _card(result: Result) -> Card:
    asked = result.job.arguments
    taught, test = (results.drawn_for(result, each) for each in (asked["classes"], [asked["test"]]))
    signs, more = ([centred(each.ink) for each in side] for side in (taught, test))
    return Card(f"Which of {len(signs)} signs is it?", signs, more=more)


PAGE = Page(
    "generation/recognise.html",
    context,
    (recognise.recognise,),
    _first,
    _card,
    about="A machine saw each sign once, and then had to recognise one of them. Teach it yours.",
)

urlpatterns = [
    path("which/", page, name="recognise"),
    path("which/prepare/", prepare, name="recognise-prepare"),
    path("which/ask/", ask, name="recognise-ask"),
]
