"""The jobs behind the page where visitors arrange a scene and question the networks about it."""

from dataclasses import asdict
from typing import Any

import numpy as np

from generation import pytorch, registry
from generation.jobs import jobs
from generation.models import Job
from generation.scenes import arranging, asking, display, programs
from generation.scenes.language.truth import RefusalError
from generation.scenes.scene import Scene
from generation.scenes.world import LEFT_OUT

NETWORKS = "Asking the networks"


@jobs.job("ask.scene", jobs.LIVE)
def draw_scene(job: Job, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng(seed)
    return shown(arranging.random_scene(rng), rng)


@jobs.job("ask.answer", jobs.LIVE, heavy=True)
def answer(job: Job, scene: dict[str, Any], question: str) -> dict[str, Any]:
    arranged = arranging.from_characters(scene["characters"], np.random.default_rng(0))
    entries = [entry for entry in registry.entries("answer") if not entry.lacking]
    models = (registry.load(entry.name, "answer") for entry in entries)
    try:
        result = asking.ask(arranged, question, models)
    except RefusalError as refusal:
        return {"refusal": refusal.cause, "example": refusal.example}
    nodes = programs.to_clevr(result.program) if result.program else None
    return asdict(result) | {"program": nodes, "note": pytorch.lacking(NETWORKS) or result.note}


def shown(scene: Scene, rng: np.random.Generator) -> dict[str, Any]:
    """The scene as data and as a picture, with some questions to pick from."""
    unseen = {
        f"{each.color} {each.shape}"
        for each in scene.characters
        if (each.shape, each.color) in LEFT_OUT
    }
    return arranging.to_json(scene) | {
        "picture": display.picture(scene),
        "questions": asking.suggest(scene, rng) if scene.is_complete else [],
        "unseen": sorted(unseen),
    }
