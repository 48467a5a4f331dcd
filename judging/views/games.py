"""The ways into a game: each preset's demonstration, and each kind that visitors start."""

from math import cos, radians, sin

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import (
    require_GET,
    require_http_methods,
    require_POST,
    require_safe,
)

from generation.ink.drawing import Drawing
from generation.web import downloads
from generation.web.cards import Card
from generation.web.deleting import deleted, own_or_gone
from generation.web.rates import spend
from generation.web.visitors import visitor
from judging import access, kinds, presets
from judging.models import Study
from judging.runner import drawing_tasks
from judging.studies import games
from judging.views import runner

NEW_GAMES = "20/minute"
BOWL = [(52 + 16 * cos(a), 37 + 16 * sin(a)) for a in map(radians, range(180, 430, 10))]
QUESTION_MARK = Drawing.from_paths([[*BOWL, (52, 58), (52, 67)], [(52, 81), (52, 82)]])


@require_GET
def play(request: HttpRequest, preset: str = presets.EXEMPLARS.name) -> HttpResponse:
    if preset not in presets.PRESETS:
        raise Http404
    found = presets.find(preset)
    if not games.can_demonstrate(found):
        return render(request, "judging/no_data.html", {"preset": found})
    return runner.page(request, games.demonstration(preset))


@require_http_methods(["GET", "POST"])
def start(request: HttpRequest, kind: kinds.Rules) -> HttpResponse:
    """GET describes the game, and POST starts one."""
    if request.method == "GET":
        return render(request, "judging/start.html", {"game": kind.game})
    spend(request, "game", NEW_GAMES)
    if not kind.has_projector:
        return redirect(games.start(kind, visitor(request)))
    teacher = request.user if isinstance(request.user, User) and request.user.is_staff else None
    return redirect("judging:projector", games.start(kind, visitor(request), teacher).key)


@require_POST
def delete(request: HttpRequest, key: str) -> HttpResponse:
    """A host takes their game down. A second press finds it gone, and says so too."""
    if study := own_or_gone(access.hosted(request), key=key):
        games.delete(study)
    return deleted(request, "It has been taken down, with all its drawings and answers.")


@require_safe
@downloads.limited
def picture(request: HttpRequest, key: str) -> HttpResponse:
    started = Study.objects.filter(kind__in=kinds.where(lambda rules: rules.game is not None))
    return card(get_object_or_404(started, key=key)).png()


def card(study: Study) -> Card:
    """The characters to copy, and nobody's copies, so that it gives away no answer."""
    subjects = drawing_tasks.subjects(study.collection_id).values()
    shown = [sample.ink for each in subjects for sample in each]
    return Card(study.title, shown, [QUESTION_MARK])


urlpatterns = [
    path("judge/", play, name="judge"),
    path("play/<slug:preset>/", play, name="play"),
    path("s/<slug:key>/delete/", delete, name="delete"),
    path("s/<slug:key>/picture.png", picture, name="picture"),
    *(
        path(f"{name}/", start, {"kind": kind}, name=name)
        for name, kind in kinds.KINDS.items()
        if kind.game
    ),
]
