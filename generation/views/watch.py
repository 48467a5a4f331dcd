"""A person and the machine, side by side."""

import secrets
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, Field

from generation.tasks.watch import write_beside
from generation.views.draw import visible_character
from generation.views.jobs import asks_the_machine, ticket
from generation.web.payloads import read_json
from generation.web.visitors import visitor_id


class Wanted(BaseModel):
    drawing: UUID | None = None
    own: bool = False
    turn: int = Field(0, ge=0, lt=2**31)  # how many such pairs the page has shown
    start: int = Field(0, ge=0, lt=2**31)  # chosen by the page, so that each begins elsewhere


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "generation/watch.html")


@require_POST
@asks_the_machine
def another(request: HttpRequest) -> JsonResponse:
    wanted = read_json(request, Wanted)
    job = write_beside.submit(
        visitor=str(visitor_id(request)),
        seed=secrets.randbits(32),
        drawing=visible_character(request, wanted.drawing).pk if wanted.drawing else None,
        **wanted.model_dump(exclude={"drawing"}),
    )
    return JsonResponse(ticket(request, job))


urlpatterns = [
    path("watch/", page, name="watch"),
    path("watch/another/", another, name="watch-another"),
]
