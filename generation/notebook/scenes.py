"""Questions about scenes, from Python."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from generation import registry
from generation.ink.seeds import Seed, generator
from generation.scenes import arranging, asking


def ask(
    question: str,
    scene: str | PathLike | Sequence[Mapping[str, Any]],
    seed: Seed = None,
    *,
    models: Sequence[str] | None = None,
) -> asking.Result:
    """The truth, and what each network says. `scene` is a JSON file, or a list of its characters.

    With `models=()` no network is loaded. `seed` is for characters without a drawing or a place.
    """
    rng = generator(seed)
    if isinstance(scene, str | PathLike):
        arranged = arranging.read_scene(Path(scene), rng)
    else:
        arranged = arranging.from_characters(scene, rng)
    names = [entry.name for entry in registry.entries("answer")] if models is None else models
    for name in names:
        registry.find(name, "answer")
    return asking.ask(arranged, question, (registry.load(name, "answer") for name in names))
