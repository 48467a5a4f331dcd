"""Get a scene or arrange one, ask a question, and see how each network answers."""

import secrets
from typing import Any

import numpy as np
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_POST, require_safe
from pydantic import Field

from generation import registry, results
from generation.ink.errors import InputError
from generation.models import Result
from generation.scenes import arranging, display, shapes, wording, world
from generation.scenes.arranging import Arrangement
from generation.scenes.scene import PALETTE, Scene
from generation.tasks import ask
from generation.views import jobs
from generation.views.results import Page, describe
from generation.web.cards import Card
from generation.web.payloads import read_json
from generation.web.rates import rate_limited
from generation.web.visitors import visitor


class Asked(Arrangement):
    question: str = Field(max_length=wording.MAX_LENGTH)


def context() -> dict[str, Any]:
    return {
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


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, PAGE.template, context())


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
    stored = arranging.to_json(scene)
    result = results.keep(visitor(request), ask.answer, scene=stored, question=asked.question)
    return JsonResponse(_asked(request, result))


def _asked(request: HttpRequest, result: Result) -> dict[str, Any]:
    return {**jobs.ticket(request, result.job), "made": describe(request, result)}


def _first(request: HttpRequest, result: Result) -> dict[str, Any]:
    scene = ask.shown(_stored_scene(result), np.random.default_rng())
    return {**_asked(request, result), "scene": scene, "question": result.job.arguments["question"]}


def _card(result: Result) -> Card:
    return Card(result.job.arguments["question"], scene=_stored_scene(result))


def _stored_scene(result: Result) -> Scene:
    characters = result.job.arguments["scene"]["characters"]
    return arranging.from_characters(characters, np.random.default_rng(0))


def _scene(arrangement: Arrangement, rng: np.random.Generator) -> Scene:
    if any(character.drawing is None for character in arrangement.characters):
        raise InputError("Each character needs a drawing.")  # BPL draws on a worker, never here
    return arranging.arrange(arrangement.characters, rng)


PAGE = Page(
    "generation/ask.html",
    context,
    (ask.answer,),
    _first,
    _card,
    about="See how six networks answered this question about the scene, and ask your own.",
)

urlpatterns = [
    path("ask/", page, name="ask"),
    path("ask/scene/", new_scene, name="ask-scene"),
    path("ask/arrange/", arrange, name="ask-arrange"),
    path("ask/question/", question, name="ask-question"),
]
