"""Draw a few characters once each, and the machine recognises the next drawing."""

from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, Field

from generation import samples
from generation.tasks import recognise
from generation.views.jobs import asks_the_machine, ticket
from generation.web.payloads import DrawingPayload, read_json
from generation.web.visitors import visitor


class Question(BaseModel):
    classes: list[DrawingPayload] = Field(min_length=2, max_length=recognise.MOST_CLASSES)
    test: DrawingPayload


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "generation/recognise.html", {"slots": range(recognise.MOST_CLASSES)})


@require_POST
@asks_the_machine
def prepare(request: HttpRequest) -> JsonResponse:
    recognise.get_ready.submit(key="recognise.ready")
    return JsonResponse({})


@require_POST
@asks_the_machine
def ask(request: HttpRequest) -> JsonResponse:
    question, who = read_json(request, Question), visitor(request)
    with transaction.atomic():
        taught = [samples.keep_drawing(who, c, label=recognise.TAUGHT) for c in question.classes]
        test, _ = samples.keep_drawing(who, question.test, label=recognise.TESTED)
        job = recognise.recognise.submit(classes=[each.pk for each, _ in taught], test=test.pk)
    return JsonResponse(ticket(request, job))


urlpatterns = [
    path("which/", page, name="recognise"),
    path("which/prepare/", prepare, name="recognise-prepare"),
    path("which/ask/", ask, name="recognise-ask"),
]
