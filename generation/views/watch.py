"""A person and the machine, side by side."""

import secrets

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel

from generation.tasks.watch import write_beside
from generation.views.jobs import asks_the_machine, ticket
from generation.web.payloads import read_json
from generation.web.visitors import visitor_id


class Whose(BaseModel):
    own: bool = False


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "generation/watch.html")


@require_POST
@asks_the_machine
def another(request: HttpRequest) -> JsonResponse:
    own, visitor = read_json(request, Whose).own, str(visitor_id(request))
    job = write_beside.submit(visitor=visitor, own=own, seed=secrets.randbits(32))
    return JsonResponse(ticket(request, job))


urlpatterns = [
    path("watch/", page, name="watch"),
    path("watch/another/", another, name="watch-another"),
]
