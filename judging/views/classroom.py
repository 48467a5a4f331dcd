"""The teacher's pages: the projector, and a private look at the drawings."""

from typing import Literal

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from pydantic import BaseModel

from generation.ink import svg
from generation.models.collection import as_code
from generation.web import changes, codes
from generation.web.addresses import is_private, public_url, qr_svg
from generation.web.payloads import read_json
from generation.web.refusals import UnknownCodeError
from judging import access, kinds
from judging.models import Item, Participant, Study
from judging.results.figures import Row, forest
from judging.runner import drawing_tasks, scores
from judging.stats.verdict import verdict_of
from judging.studies import games, lifecycle

Phase = Study.Phase

ACTIONS = {
    "judge": games.end_drawing,
    "reveal": games.reveal,
    "undo": games.undo_reveal,
    "retry": games.retry,
}


class Move(BaseModel):
    move: Literal["judge", "reveal", "undo", "retry"]


@require_GET
@codes.guarded
def join(request: HttpRequest, code: str) -> HttpResponse:
    """The short address on the projector."""
    if not (study := _classes().filter(collection__code=as_code(code)).first()):
        raise UnknownCodeError("class", code)
    return redirect(study)


@require_GET
def projector(request: HttpRequest, key: str) -> HttpResponse:
    study = _hosted(request, key)
    context = {"study": study, "socket": changes.socket_url(request, study.results_topic)}
    return render(request, "judging/projector.html", context)


@require_http_methods(["GET", "POST"])
def slide(request: HttpRequest, key: str) -> JsonResponse:
    """What the projector shows now. A post first moves the class on."""
    study = _hosted(request, key)
    if request.method == "POST":
        ACTIONS[read_json(request, Move).move](study)
    return JsonResponse(
        {"html": render_to_string("judging/slide.html", _slide_context(request, study))}
    )


@require_GET
def drawings(request: HttpRequest, key: str) -> HttpResponse:
    study = _hosted(request, key)
    drawn = drawing_tasks.handed_in(study.collection_id).order_by("-pk")
    figures = [(sample, svg.figure(sample.ink)) for sample in drawn]
    return render(request, "judging/class_drawings.html", {"study": study, "figures": figures})


@require_POST
def hide(request: HttpRequest, key: str, sample: int, is_hidden: bool) -> JsonResponse:
    (games.hide if is_hidden else games.unhide)(_hosted(request, key), sample)
    return JsonResponse({"is_hidden": is_hidden})


def _classes() -> QuerySet[Study]:
    return Study.objects.filter(kind__in=kinds.where(lambda rules: rules.has_projector))


def _hosted(request: HttpRequest, key: str) -> Study:
    own = _classes() & access.hosted(request)
    return get_object_or_404(own.select_related("collection"), key=key)


def _slide_context(request: HttpRequest, study: Study) -> dict[str, object]:
    assert study.collection
    link = public_url(request, reverse("judging:class-join", args=[study.collection.code]))
    context: dict[str, object] = {
        "study": study,
        "plan": study.plan,
        "link": link,
        "qr": qr_svg(link),
        "is_private": is_private(link),
        "joined": study.participants.count(),
        "finished": study.participants.filter(stage=Participant.Stage.DONE, quota__gt=0).count(),
        "drawn": drawing_tasks.drawings_in(study.collection_id).count(),
        "progress": lifecycle.progress(study),
    }
    if level := scores.level(study):
        plot = forest([Row("This class", level=level)])
        context |= {"level": level, "plot": plot, "verdict": verdict_of(level)}
    revealed = Item.objects.filter(condition__study=study, is_revealed=True)
    if study.phase == Phase.REVEALED:
        context["best"], context["worst"] = scores.extremes(revealed)
    else:
        context["spent"] = revealed.count()
    return context


DRAWING = "class/<slug:key>/drawings/<int:sample>"
urlpatterns = [
    path("c/<slug:code>/", join, name="class-join"),
    path("class/<slug:key>/", projector, name="projector"),
    path("class/<slug:key>/slide/", slide, name="slide"),
    path("class/<slug:key>/drawings/", drawings, name="class-drawings"),
    path(f"{DRAWING}/hide/", hide, {"is_hidden": True}, name="class-hide"),
    path(f"{DRAWING}/unhide/", hide, {"is_hidden": False}, name="class-unhide"),
]
