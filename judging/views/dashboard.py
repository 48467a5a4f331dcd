"""The dashboard: a list of studies, and each one's results. Both are for staff, and live."""

from typing import Any

from django.contrib.admin.views.decorators import staff_member_required
from django.core.paginator import Paginator
from django.db.models import Case, Exists, OuterRef, Q, When
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import path, reverse
from django.views.decorators.http import require_POST

from generation.ink import svg
from generation.ink.drawing import Drawing
from generation.ink.look import Look
from generation.web import changes
from judging import access, kinds, presets
from judging.items import turing
from judging.models import Item, Trial
from judging.results import live, machine_judge
from judging.results.flow import flow, uncounted
from judging.results.stock import stock

PAGE = 12  # studies


@staff_member_required
def overview(request: HttpRequest) -> HttpResponse:
    answered = Exists(Trial.objects.by_people().filter(participant__study=OuterRef("pk")))
    self_judged = kinds.where(lambda rules: rules.judges_own_drawings)
    is_self_judged = Case(When(kind__in=self_judged, then=1), default=0)
    studies = (
        access.readable(request)
        .filter(kind__in=kinds.where(lambda rules: rules.has_trials))
        .annotate(answered=answered)
        .exclude(kind__in=self_judged, answered=False)
        .exclude(Q(owner=None, answered=False) & ~Q(preset__in=presets.turing_tests()))
        .order_by("-answered", is_self_judged, "-pk")
    )
    page = Paginator(studies, PAGE).get_page(request.GET.get("page"))
    latest = [(study, *live.latest(study)) for study in page]
    context = {
        "page": page,
        "studies": [
            (study, presets.find(study.preset), summary, stock(study), uncounted(study))
            for study, summary, _ in latest
        ],
    }
    return live_page(request, "overview", "results", context, any(lags for *_, lags in latest))


@staff_member_required
def results(request: HttpRequest, key: str) -> HttpResponse:
    study = get_object_or_404(access.readable(request), key=key)
    summary, lags = live.latest(study)
    context = {
        "study": study,
        "test": presets.find(study.preset),
        "summary": summary,
        "flow": flow(study),
        "uncounted": uncounted(study),
        "stock": stock(study),
        "can_examine": study.phase in machine_judge.WITH_STIMULI,
        "examining": machine_judge.pending(study),
        "is_owner": study.owner_id == request.user.pk,
    }
    name = "accuracy" if presets.accuracy_test(study.preset) else "results"
    return live_page(request, name, study.results_topic, context, lags)


@staff_member_required
def item(request: HttpRequest, pk: int) -> HttpResponse:
    studies = access.readable(request).filter(preset__in=presets.turing_tests())
    items = Item.objects.filter(condition__study__in=studies)
    found = get_object_or_404(items, pk=pk)
    context = {"item": found, "options": _replayable(found)}
    return JsonResponse({"html": render_to_string("dashboard/item.html", context)})


def _replayable(found: Item) -> list[str]:
    """The item's sides as SVG that can be replayed, where its stills were made from strokes."""
    is_movie = presets.find(found.condition.study.preset).layout.plays_movies
    _, *sides = turing.samples(found)
    drawn = [isinstance(sample.ink, Drawing) for side in sides for sample in side]
    if is_movie or found.is_retired or not (drawn and all(drawn)):
        return found.options
    _, people, machine = turing.inks(found)
    look = Look.shared_by([*people, *machine])
    return [svg.sheet(side, look=look, smooth=False) for side in (people, machine)]


@require_POST
@staff_member_required
def examine(request: HttpRequest, key: str) -> HttpResponse:
    machine_judge.start(get_object_or_404(access.readable(request), key=key))
    return redirect(reverse("judging:dashboard-study", args=[key], fragment="machine-judge"))


def live_page(
    request: HttpRequest, name: str, topic: str, context: dict[str, Any], lags: bool
) -> HttpResponse:
    """The whole page or, for its script, the part that changes."""
    if "live" in request.GET:
        html = render_to_string(f"dashboard/{name}_live.html", context, request)
        return JsonResponse({"html": html, "lags": lags})
    context["socket"] = changes.socket_url(request, topic)
    return render(request, f"dashboard/{name}.html", context)


urlpatterns = [
    path("dashboard/", overview, name="dashboard"),
    path("dashboard/studies/<slug:key>/", results, name="dashboard-study"),
    path("dashboard/studies/<slug:key>/examine/", examine, name="dashboard-examine"),
    path("dashboard/items/<int:pk>/", item, name="dashboard-item"),
]
