"""Control items: people beside a plainly flawed machine, which any careful judge can pick out."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any

import numpy as np

from generation import registry
from generation.ink.drawing import CENTRE, FITTED_SPAN, Drawing
from generation.ink.extent import Extent
from generation.ink.geometry import ink_length
from generation.ink.picture import Ink, Picture
from generation.models import Sample
from judging import presets
from judging.items import turing
from judging.items.prompts import Prompt, left_over, of_study
from judging.models import Condition, Item
from judging.models.item import control_name

# It invents scribbles, which needs no prompt and so suits every test and anyone's ink.
FLAWED_MODEL = "bpl-no-type-learning"
CANDIDATES = 3  # scribbles for each one kept; a short one can look like a letter
LONGEST_ROW = 12  # scribbles, beside a line of writing
POOL = 2  # control items for each of a judge's control trials


def makers(condition: Condition) -> dict[str, Callable[[], Item]]:
    """A function for each of the condition's control items, which makes and saves it."""
    plan = condition.study.plan
    if not plan.control_trials:
        return {}
    prompts = sorted(of_study(condition.study), key=lambda prompt: _seed(plan.seed, prompt.name))
    mirrors = presets.find_test(condition.study.preset).mirrors_controls(plan)
    if not mirrors:  # drawings that are in no item, if there are enough
        unused = left_over(condition.study, POOL * plan.control_trials)
        prompts = unused if len(unused) >= plan.control_trials else unused + prompts
    count = max(plan.control_trials, min(POOL * plan.control_trials, len(prompts)))
    found: dict[str, Callable[[], Item]] = {}
    for index, prompt in enumerate(islice(cycle(prompts), count)):
        turns = index // len(prompts)
        name = control_name(turns + 1, prompt.name)
        found[name] = partial(
            _make, condition, replace(prompt, name=name), turns if mirrors else None
        )
    return found


def _make(condition: Condition, prompt: Prompt, turns: int | None) -> Item:
    """With `turns`, the prompt and its people become a new character, which no judge has seen."""
    from judging.blinding import blinding

    plan = condition.study.plan
    people = prompt.people[: plan.cells]
    across = _characters_across(people) if turns is None else 1
    machine = _scribbles(plan.cells, _seed(plan.seed, prompt.name), prompt.name, across)
    sides = blinding.blind(
        [_mirrored(sample.ink, turns) for sample in people],
        [sample.ink for sample in machine],
        turing.movie_ms(condition.study),
    )
    item = Item(condition=condition, name=prompt.name, is_catch=True, is_control=True)
    item.prompt = turing.prompt_html(prompt, [_mirrored(ink, turns) for ink in prompt.shown])
    return turing.save(item, sides, {turing.PERSON: people, turing.MACHINE: machine})


def _scribbles(count: int, seed: int, label: str, across: int) -> list[Sample]:
    model = registry.load(FLAWED_MODEL, "invent")
    invented = model.invent([], CANDIDATES * max(count, across), rng := np.random.default_rng(seed))
    fitted = [ink.fitted() for ink in invented if isinstance(ink, Drawing)]
    longest = sorted(fitted, key=lambda drawing: -ink_length(drawing.paths))
    plainest = longest[-max(count, across) :]  # a row of dense ones would need too fine a pen
    rows = [_row(plainest, across, rng) for _ in range(count) if across > 1]
    source = {"model": FLAWED_MODEL, "version": model.version, "seed": seed}
    return [Sample.of(ink, label=label, **source) for ink in rows or longest[:count]]


def _characters_across(people: Sequence[Sample]) -> int:
    """Beside a word, a lone scribble would differ in shape, and shrink the writing."""
    extent = Extent.median([Extent.of(sample.ink) for sample in people])
    return min(round(extent.width / max(extent.height, 1)), LONGEST_ROW) if extent.is_word else 1


def _row(scribbles: Sequence[Drawing], length: int, rng: np.random.Generator) -> Drawing:
    picked = enumerate(rng.permutation(len(scribbles))[:length])
    moved = (scribbles[index].moved(1.0, (place * FITTED_SPAN, 0)) for place, index in picked)
    return Drawing.from_paths(path for drawing in moved for path in drawing.paths).fitted()


def _mirrored(ink: Ink, turns: int | None) -> Ink:
    """Reflected in the diagonal, so that strokes still run down and right; then quarter turns."""
    if turns is None:
        return ink
    if isinstance(ink, Picture):
        layers: list[Any] = [ink.pixels, ink.arrival, ink.stroke]
        return Picture(*(np.rot90(layer.T, turns).copy() for layer in layers if layer is not None))
    turn = np.linalg.matrix_power(np.array([[0, -1], [1, 0]]), turns)
    return Drawing(
        tuple(np.c_[(s[:, 1::-1] - CENTRE) @ turn + CENTRE, s[:, 2]] for s in ink.strokes)
    )


def _seed(seed: int, name: str) -> int:
    return zlib.crc32(f"{seed}:{name}".encode())
