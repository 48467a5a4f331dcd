"""The five likeliest ways that a character was drawn."""

import secrets
from typing import Any

from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel

from generation import results, samples
from generation.ink import public_data
from generation.ink.framing import centred
from generation.models import Job, Result, Sample
from generation.tasks import parses
from generation.tasks.draw import CHARACTER
from generation.views.jobs import asks_the_machine, ticket
from generation.views.results import Page, describe
from generation.views.uploads import read_upload
from generation.web.cards import Card
from generation.web.payloads import DrawingPayload, Key, read_form, read_json
from generation.web.visitors import sign_for, unsign, visitor, visitor_id


class Uploaded(BaseModel):
    key: Key


class Borrowing(BaseModel):
    keep: bool = True  # not for the example with which the page opens


def context() -> dict[str, Any]:
    return {"has_data": bool(public_data.present(public_data.STROKES))}


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, PAGE.template, context())


@require_POST
@asks_the_machine
def drawn(request: HttpRequest) -> JsonResponse:
    payload, who = read_json(request, DrawingPayload), visitor(request)
    with transaction.atomic():
        sample, _ = samples.keep_drawing(who, payload, label=CHARACTER)
        result = results.keep(who, parses.explain_sample, [sample], sample=sample.pk)
    return JsonResponse(_asked(request, result))


@require_POST
@asks_the_machine
def upload(request: HttpRequest) -> JsonResponse:
    key, who = read_form(request.POST, Uploaded).key, visitor(request)
    if (image := read_upload(request)).character is None:
        return JsonResponse({"reading": image.reading})
    with transaction.atomic():
        sample, _ = samples.keep_ink(who, image.character, key, label=CHARACTER)
        result = results.keep(who, parses.explain_sample, [sample], sample=sample.pk)
    return JsonResponse({**_asked(request, result), "reading": image.reading})


@require_POST
@asks_the_machine
def stranger(request: HttpRequest) -> JsonResponse:
    seed = secrets.randbits(32)
    if not read_json(request, Borrowing).keep:
        return JsonResponse(_explaining(request, parses.explain_stranger.submit(seed=seed)))
    result = results.keep(visitor(request), parses.explain_stranger, seed=seed)
    return JsonResponse(_asked(request, result))


@require_POST
@asks_the_machine
def refit(request: HttpRequest, token: str) -> JsonResponse:
    if not (subject := unsign(visitor_id(request), "refit", token)):
        raise Http404
    (kind, number), payload = subject.split("-"), read_json(request, DrawingPayload)
    who, own = visitor(request), Sample.objects.filter(pk=number) if kind == "sample" else []
    with transaction.atomic():
        test, _ = samples.keep_drawing(who, payload, label=CHARACTER)
        arguments: dict[str, Any] = {"test": test.pk, kind: int(number)}
        result = results.keep(who, parses.refit, [*own, test], **arguments)
    return JsonResponse(_asked(request, result))


def _explaining(request: HttpRequest, job: Job) -> dict[str, Any]:
    """A ticket for the parses of a `sample` or a `seed`, and where this browser may refit them."""
    kind = "sample" if "sample" in job.arguments else "seed"
    token = sign_for(request, "refit", f"{kind}-{job.arguments[kind]}")
    return {**ticket(request, job), "refit": reverse("generation:parses-refit", args=[token])}


def _asked(request: HttpRequest, result: Result) -> dict[str, Any]:
    asked = {**_explaining(request, result.job), "made": describe(request, result)}
    # A friend's refit would hold a copy of the drawing, which its drawer could not delete.
    is_anothers = "sample" in result.job.arguments and result.visitor_id != visitor_id(request)
    return {**asked, "refit": None} if is_anothers else asked


def _card(result: Result) -> Card:
    asked = result.job.arguments
    subject, test = (results.drawn_for(result, [asked.get(part, 0)]) for part in ("sample", "test"))
    subject += results.saved_by(result.job, results.BORROWED)
    title = "One drawing, bent onto another" if test else "How was it drawn?"
    first, more = ([centred(each.ink) for each in side] for side in (subject, test))
    return Card(title, first, more=more)


PAGE = Page(
    "generation/parses.html",
    context,
    (parses.explain_sample, parses.explain_stranger, parses.refit),
    _asked,
    _card,
    about="A machine saw only the ink, and made five guesses at the strokes. Try it with yours.",
)

urlpatterns = [
    path("how/", page, name="parses"),
    path("how/strokes/", drawn, name="parses-drawn"),
    path("how/image/", upload, name="parses-upload"),
    path("how/omniglot/", stranger, name="parses-stranger"),
    path("how/refit/<token>/", refit, name="parses-refit"),
]
