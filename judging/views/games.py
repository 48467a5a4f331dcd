"""The ways into a game: the four tests, a duel, practice and a class."""

from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.views.decorators.http import require_GET, require_http_methods

from generation.web.rates import spend
from generation.web.visitors import visitor
from judging import presets
from judging.models import Study
from judging.studies import games
from judging.views import runner

Kind = Study.Kind

NEW_GAMES = "20/minute"


@require_GET
def play(request: HttpRequest, preset: str = presets.EXEMPLARS.name) -> HttpResponse:
    if preset not in (*presets.TESTS, *presets.OTHERS):
        raise Http404
    found = presets.find(preset)
    if not games.can_demonstrate(found):
        return render(request, "judging/no_data.html", {"preset": found})
    return runner.page(request, games.demonstration(preset))


@require_http_methods(["GET", "POST"])
def start(request: HttpRequest, kind: str) -> HttpResponse:
    """Say what the game is; its button starts one."""
    if request.method == "GET":
        return render(request, f"judging/start/{kind}.html")
    spend(request, "game", NEW_GAMES)
    if kind != Kind.CLASS:
        return redirect(games.start(kind, visitor(request)))
    teacher = request.user if isinstance(request.user, User) and request.user.is_staff else None
    return redirect("judging:projector", games.start(kind, visitor(request), teacher).key)


urlpatterns = [
    path("judge/", play, name="judge"),
    path("play/<slug:preset>/", play, name="play"),
    path("duel/", start, {"kind": Kind.DUEL}, name="duel"),
    path("practice/", start, {"kind": Kind.PRACTICE}, name="practice"),
    path("class/", start, {"kind": Kind.CLASS}, name="class-new"),
]
