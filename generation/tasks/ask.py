"""The jobs behind the page where visitors arrange a scene and question the networks about it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from generation import registry
from generation.jobs import jobs
from generation.models import Job
from generation.scenes import arranging, display, programs, questions
from generation.scenes.arranging import Arrangement
from generation.scenes.scene import Scene
from generation.scenes.world import LEFT_OUT


@jobs.job("ask.scene", jobs.LIVE)
def draw_scene(job: Job, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    return shown(arranging.random_scene(rng), rng)


@jobs.job("ask.answer", jobs.LIVE)
def answer(job: Job, scene: dict[str, Any], question: str, program: list[str]) -> dict[str, Any]:
    from generation.scenes.asking import ask  # needs torch

    arranged = arranging.arrange(Arrangement(**scene).characters, np.random.default_rng(0))
    models = [registry.load(entry.name, "answer") for entry in registry.entries("answer")]
    result = ask(arranged, question, models, programs.from_names(program))
    return asdict(result) | {
        "program": programs.to_clevr(result.program) if result.program else None
    }


def shown(scene: Scene, rng: np.random.Generator) -> dict[str, Any]:
    """The scene as data and as a picture, with some questions to pick from."""
    suggested = questions.suggest(scene.layout, rng) if scene.is_complete else []
    unseen = {
        f"{each.color} {each.shape}"
        for each in scene.characters
        if (each.shape, each.color) in LEFT_OUT
    }
    return arranging.to_json(scene) | {
        "picture": display.picture(scene),
        "questions": [{"text": q.text, "program": list(map(str, q.program))} for q in suggested],
        "unseen": sorted(unseen),
    }
