"""Control items: people beside a plainly flawed machine, which any careful judge can pick out."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np

from generation import registry
from generation.ink.drawing import CENTRE, Drawing
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink, Picture
from generation.models import Sample
from judging.items import turing
from judging.items.prompts import Prompt, of_study
from judging.models import Condition, Item
from judging.models.item import control_name

# It invents scribbles, which needs no prompt and so suits every test and anyone's ink.
FLAWED_MODEL = "bpl-no-type-learning"
CANDIDATES = 3  # scribbles for each one kept; a short one can look like a letter
POOL = 2  # control items for each of a judge's control trials


def makers(condition: Condition) -> dict[str, Callable[[], Item]]:
    """A function for each of the condition's control items, which makes and saves it."""
    plan = condition.study.plan
    if not plan.control_trials:
        return {}
    prompts = sorted(of_study(condition.study), key=lambda prompt: _seed(plan.seed, prompt.name))
    count = max(plan.control_trials, min(POOL * plan.control_trials, len(prompts)))
    found: dict[str, Callable[[], Item]] = {}
    for index, prompt in enumerate(islice(cycle(prompts), count)):
        turns = index // len(prompts)
        name = control_name(turns + 1, prompt.name)
        found[name] = partial(_make, condition, replace(prompt, name=name), turns)
    return found


def _make(condition: Condition, prompt: Prompt, turns: int) -> Item:
    """The prompt and its people are mirrored into a new character, so no drawing is seen twice."""
    from judging.blinding import blinding

    plan = condition.study.plan
    people = prompt.people[: plan.cells]
    machine = _scribbles(plan.cells, _seed(plan.seed, prompt.name), prompt.name)
    sides = blinding.blind(
        [_mirrored(sample.ink, turns) for sample in people],
        [sample.ink for sample in machine],
        turing.movie_ms(condition.study),
    )
    shown = [_mirrored(ink, turns) for ink in prompt.shown]
    item = Item(condition=condition, name=prompt.name, is_catch=True, is_control=True)
    return turing.save(item, shown, sides, {turing.PERSON: people, turing.MACHINE: machine})


def _scribbles(count: int, seed: int, label: str) -> list[Sample]:
    model = registry.load(FLAWED_MODEL, "invent")
    invented = model.invent([], CANDIDATES * count, np.random.default_rng(seed))
    fitted = [ink.fitted() for ink in invented if isinstance(ink, Drawing)]
    longest = sorted(fitted, key=lambda drawing: -ink_length(drawing.paths))[:count]
    source = {"model": FLAWED_MODEL, "version": model.version, "seed": seed}
    return [Sample.of(ink, label=label, **source) for ink in longest]


def _mirrored(ink: Ink, turns: int) -> Ink:
    """Reflected in the diagonal, so that strokes still run down and right; then quarter turns."""
    if isinstance(ink, Picture):
        layers: list[Any] = [ink.pixels, ink.arrival, ink.stroke]
        return Picture(*(np.rot90(layer.T, turns).copy() for layer in layers if layer is not None))
    turn = np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns)
    return Drawing(
        tuple(np.c_[(s[:, 1::-1] - CENTRE) @ turn + CENTRE, s[:, 2]] for s in ink.strokes)
    )


def _seed(seed: int, name: str) -> int:
    return zlib.crc32(f"{seed}:{name}".encode())
