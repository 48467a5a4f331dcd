"""Lets a page wait for a job that it asked for, and say whether it may ask for more."""

from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_POST
from pydantic import BaseModel

from generation.jobs import jobs, worker
from generation.models import Job
from generation.web import changes
from generation.web.payloads import read_json
from generation.web.rates import rate_limited
from generation.web.visitors import sign_for, unsign, visitor_id

asks_the_machine = rate_limited("machine", "60/minute")  # for each view that queues a live job


class Presence(BaseModel):
    page: int  # any number that tells it from the visitor's other pages
    here: bool


def ticket(request: HttpRequest, job: Job) -> dict[str, Any]:
    """What `finished` in jobs.js needs. It works in this browser only."""
    jobs.linger(job)
    return {
        **_described(job),
        "status": reverse("generation:job", args=[token_for(request, job)]),
        "socket": changes.socket_url(request, job.news),
    }


def token_for(request: HttpRequest, job: Job) -> str:
    return sign_for(request, "job", str(job.pk))


def own_job(request: HttpRequest, token: str) -> Job:
    """The job behind a token that was made for this browser. Raises Http404.

    A token stops working once another's result is unshared, or their drawing is hidden.
    """
    if not (number := unsign(viewer := visitor_id(request), "job", token)):
        raise Http404
    is_shared = Q(kept=None) | Q(kept__is_shared=True) | Q(kept__visitor=viewer)
    is_shown = Q(shows=None) | Q(shows__hidden=False) | Q(shows__visitor=viewer)
    return get_object_or_404(Job, is_shared, is_shown, pk=number)


@require_GET
def status(request: HttpRequest, token: str) -> JsonResponse:
    return JsonResponse(_described(own_job(request, token)))


@require_POST
@rate_limited("presence", "180/minute")
def presence(request: HttpRequest) -> JsonResponse:
    """A page whose jobs need torch has been opened or left. Only an embedded worker hears it."""
    said = read_json(request, Presence)
    worker.expect(visitor_id(request), said.page, said.here)
    return JsonResponse({})


def _described(job: Job) -> dict[str, Any]:
    return {**job.status(), "result": job.result}


urlpatterns = [
    path("jobs/<token>/", status, name="job"),
    path("presence/", presence, name="presence"),
]
