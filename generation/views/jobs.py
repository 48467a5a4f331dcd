"""Lets a page wait for a job that it asked for."""

from typing import Any

from django.db.models import Q
from django.http import Http404, HttpRequest, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import path, reverse
from django.views.decorators.http import require_GET

from generation.jobs import jobs
from generation.models import Job
from generation.web import changes
from generation.web.rates import rate_limited
from generation.web.visitors import sign_for, unsign, visitor_id

asks_the_machine = rate_limited("machine", "60/minute")  # for each view that queues a live job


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


def _described(job: Job) -> dict[str, Any]:
    return {**job.status(), "result": job.result}


urlpatterns = [path("jobs/<token>/", status, name="job")]
