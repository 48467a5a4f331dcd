"""One field for every code: a room's, a class's, or the end of a duel's link."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_safe

from generation import rooms
from generation.models.collection import as_code
from generation.web import codes
from generation.web.refusals import UnknownCodeError
from judging import kinds
from judging.models import Study


@require_safe
def join(request: HttpRequest) -> HttpResponse:
    if not (typed := request.GET.get("code", "").strip()):
        return redirect("generation:lobby")
    code = as_code(typed.strip("/").rpartition("/")[2])  # a whole link may be pasted
    return codes.attempt(request, code, lambda: _onward(code, typed))


def _onward(code: str, typed: str) -> HttpResponse:
    if room := rooms.find(code):
        return redirect("generation:room", room.code)
    classes = Study.objects.filter(kind__in=kinds.where(lambda rules: rules.has_projector))
    by_key = Study.objects.filter(key=code.lower())
    if study := classes.filter(collection__code=code).first() or by_key.first():
        return redirect(study)
    raise UnknownCodeError("room, class or duel", typed)


urlpatterns = [path("join/", join, name="join")]
