"""Get a scene or arrange one, ask a question, and see how each network answers."""

import secrets

import numpy as np
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import Field

from generation import registry
from generation.ink.errors import InputError
from generation.scenes import arranging, display, shapes, wording, world
from generation.scenes.arranging import Arrangement
from generation.scenes.scene import PALETTE, Scene
from generation.tasks import ask
from generation.views import jobs
from generation.web.payloads import read_json
from generation.web.rates import rate_limited


class Asked(Arrangement):
    question: str = Field(max_length=wording.MAX_LENGTH)


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    shown = {
        "models": registry.entries("answer"),
        "shapes": shapes.LETTERS,
        "colors": PALETTE,
        "sizes": world.SIZES,
        "key": display.key(),
        "limits": {
            "fewest": world.FEWEST,
            "most": world.MOST,
            "border": world.BORDER,
            "side": world.SIDE,
        },
    }
    return render(request, "generation/ask.html", shown)


@require_POST
@jobs.asks_the_machine
def new_scene(request: HttpRequest) -> JsonResponse:
    job = ask.draw_scene.submit(seed=secrets.randbits(32))
    return JsonResponse(jobs.ticket(request, job))


@require_POST
@rate_limited("arrange", "180/minute")
def arrange(request: HttpRequest) -> JsonResponse:
    rng = np.random.default_rng()
    return JsonResponse(ask.shown(_scene(read_json(request, Arrangement), rng), rng))


@require_POST
@jobs.asks_the_machine
def question(request: HttpRequest) -> JsonResponse:
    asked = read_json(request, Asked)
    scene = _scene(asked, np.random.default_rng())
    scene.check_complete()
    job = ask.answer.submit(scene=arranging.to_json(scene), question=asked.question)
    return JsonResponse(jobs.ticket(request, job))


def _scene(arrangement: Arrangement, rng: np.random.Generator) -> Scene:
    if any(character.drawing is None for character in arrangement.characters):
        raise InputError("Each character needs a drawing.")  # BPL draws on a worker, never here
    return arranging.arrange(arrangement.characters, rng)


urlpatterns = [
    path("ask/", page, name="ask"),
    path("ask/scene/", new_scene, name="ask-scene"),
    path("ask/arrange/", arrange, name="ask-arrange"),
    path("ask/question/", question, name="ask-question"),
]
