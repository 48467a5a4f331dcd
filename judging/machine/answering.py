"""Has a model draw the machine's side of some trials, like their people if it can imitate.

It sees people's drawings of other prompts only, and never those that it is shown beside.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from generation import registry, trained
from generation.abilities import Generator
from generation.ink import sources
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_image
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from generation.notebook import model as notebook
from judging.machine.trial import Trial

MOST_GROUPS, MOST_DRAWINGS = 12, 54  # that a model studies; more would be slow, and add little

Model = str | Generator  # a name in the registry, or a loaded model


def model_of(machine: Any) -> Model | None:
    """None where `machine` is a source of drawings."""
    if isinstance(machine, notebook.Model):
        machine = machine.model if machine.is_imitating else machine.key
    if isinstance(machine, str | PathLike) and trained.is_weights(Path(machine)):
        machine = registry.load(Path(machine).absolute())
    if isinstance(machine, str):
        return machine if machine in [entry.name for entry in registry.entries()] else None
    return machine if hasattr(machine, "exemplars") or hasattr(machine, "invent") else None


def can_imitate(model: Model) -> bool:
    return registry.can_imitate(model) if isinstance(model, str) else hasattr(model, "like")


def answer(model: Model, prompt: Sequence[Ink], count: int, rng: np.random.Generator) -> list[Ink]:
    """The model's side: exemplars of a lone character, and otherwise new characters."""
    ability = _ability(prompt)
    loaded = registry.load(model, ability) if isinstance(model, str) else model
    if not hasattr(loaded, ability):
        raise InputError(f"These prompts need a model with `{ability}`, which this one lacks.")
    drawn = getattr(loaded, ability)(prompt[0] if len(prompt) == 1 else prompt, count, rng)
    made = [entry.ink for entry in sources.read(drawn)]
    if len(made) != count:
        raise InputError(f"The model was asked for {count} drawings, and made {len(made)}.")
    return made


def answered(
    trials: Sequence[Trial],
    model: Model,
    drawers: dict[Ink, str],
    rng: np.random.Generator,
    progress: Progress = silent,
) -> list[Trial]:
    """The trials with the model's sides. It is given each prompt as images alone."""
    if isinstance(model, str):
        for ability in {_ability(trial.prompt) for trial in trials}:
            registry.find(model, ability)
    halves, made = _halves(trials), []
    members = defaultdict(list)
    for trial, half in zip(trials, halves, strict=True):
        members[half].append(trial)

    @cache
    def imitator(panel: str, half: int, writers: int | None) -> Model:
        return _imitating(model, _studied(members[panel, 1 - half]), writers)

    for trial, half in zip(trials, halves, strict=True):
        with naming(trial.name or "People's drawings"):
            named = {drawers[ink] for ink in trial.people}
            like = imitator(*half, None if "" in named else len(named))
            shown = [as_image(ink) for ink in trial.prompt]
            made.append(trial._replace(machine=answer(like, shown, len(trial.people), rng)))
        progress(len(made), len(trials))
    return made


def _ability(prompt: Sequence[Ink]) -> Any:
    return "exemplars" if len(prompt) == 1 else "invent"


def _halves(trials: Sequence[Trial]) -> list[tuple[str, int]]:
    """Each trial's panel of people, and which half of that panel's prompts it is in.

    Prompts that share their drawers with no other make one panel. With no prompt, each trial
    counts as its own.
    """
    subjects = [t.name if t.prompt or t.text else str(n) for n, t in enumerate(trials)]
    clusters = dict(zip(subjects, (trial.cluster for trial in trials), strict=True))
    sizes, dealt, halves = Counter(clusters.values()), Counter[str](), {}
    for subject, cluster in clusters.items():
        panel = cluster if sizes[cluster] > 1 else ""
        halves[subject] = panel, dealt[panel] % 2
        dealt[panel] += 1
    return [halves[subject] for subject in subjects]


def _studied(others: Sequence[Trial]) -> list[Sequence[Ink]]:
    """People's sides as groups of one thing. Each invention is a thing of its own."""
    some = others[: min(MOST_GROUPS, MOST_DRAWINGS // len(others[0].people))] if others else []
    if all(len(trial.prompt) == 1 for trial in some):
        return [trial.people for trial in some]
    return [[ink] for trial in some for ink in trial.people]


def _imitating(model: Any, like: Sequence[Sequence[Ink]], writers: int | None) -> Model:
    if not can_imitate(model):
        return model
    if isinstance(model, str):
        return registry.imitating(model, like, writers)
    return model.like(like, writers)
