"""The home page: the drawing game, and the way to every other."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from generation.ink import public_data
from generation.views import draw, showcase


@require_safe
@gzip_page
def home(request: HttpRequest) -> HttpResponse:
    has_data = bool(public_data.present(public_data.STIMULI))
    pictures = {"ink": showcase.figures(), "strokes": showcase.figures(coloured=True)}
    return render(request, "home.html", {**draw.context(), **pictures, "has_data": has_data})


urlpatterns = [path("", home, name="home")]
