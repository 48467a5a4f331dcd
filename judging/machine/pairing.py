"""Sets people's drawings beside a generator's, as trials for a reader or for the machine judge."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import median_low
from typing import Literal, NamedTuple

import numpy as np

from generation import registry
from generation.ink import groups, store
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_image
from generation.ink.groups import UNNAMED, Groups
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent

Test = Literal["exemplars", "alphabet", "unconstrained"]

MOST_COPIES, MOST_INVENTIONS, MOST_EXAMPLES = 9, 4, 10  # on a side, and in a prompt, as in 2015
TRIALS = 96
NAMES_LISTED = 3


class Trial(NamedTuple):
    """What a judge is shown, before blinding. The prompt is a character, an alphabet or empty."""

    prompt: Sequence[Ink]
    people: Sequence[Ink]
    machine: Sequence[Ink]
    name: str = ""
    cluster: str = ""  # shared by trials that may have the same drawers


@dataclass(frozen=True)
class Pairing:
    trials: list[Trial]
    left_out: list[str]  # people's groups that lack a prompt, a counterpart or enough drawings


def answer(
    model: str, prompt: Sequence[Ink], count: int, rng: np.random.Generator
) -> Sequence[Ink]:
    """The named generator's side: exemplars of a lone character, and otherwise new characters."""
    if len(prompt) == 1:
        return registry.load(model, "exemplars").exemplars(prompt[0], count, rng)
    return registry.load(model, "invent").invent(prompt, count, rng)


def from_files(
    people: Path,
    model: str,
    rng: np.random.Generator,
    *,
    prompts: Sequence[Path] = (),
    test: Test | None = None,
    cells: int | None = None,
    most: int = TRIALS,
    progress: Progress = silent,
) -> Pairing:
    """Up to `most` trials of `cells` drawings a side. No drawing is on a side twice.

    `model` is a registry name, or else a path. A model from the registry is given the prompt's
    image and nothing else. Without `prompts`, they are held out of people's drawings.
    """
    seen = {store.to_bytes(e.ink) for p in prompts for e in groups.labelled(p, as_drawn=True)}
    found = list(groups.labelled(people, as_drawn=True))
    drawn = groups.grouped([e for e in found if store.to_bytes(e.ink) not in seen] or found)
    given, aliases = _read_prompts(prompts, drawn)
    made = _read_machine(model, drawn, aliases)
    test = test or ("unconstrained" if not given and [*drawn] == [UNNAMED] else "exemplars")
    if test == "unconstrained":
        if given:
            raise InputError("The unconstrained test has no prompts.")
        drawn, made = _pooled(drawn), made and _pooled(made)
    made = made and _matched(drawn, made, "the model's")
    held_out = 0 if given or made else {"exemplars": 1, "alphabet": MOST_EXAMPLES}.get(test, 0)
    whole = list(_whole_groups(drawn, made, given, held_out, rng))
    chosen = _dealt(whole, cells, test, bool(made), rng)
    used = {trial.name for trial in chosen}
    trials = chosen[:most]
    for index, trial in enumerate([] if made else trials):
        with naming(trial.name or people.name):
            shown = [as_image(ink) for ink in trial.prompt]
            trials[index] = trial._replace(machine=answer(model, shown, len(trial.people), rng))
        progress(index + 1, len(trials))
    return Pairing(trials, [name for name in drawn if name not in used])


def listed(names: Sequence[str]) -> str:
    """The first few, for a message."""
    return ", ".join(map(repr, names[:NAMES_LISTED])) + ", …" * (len(names) > NAMES_LISTED)


def _read_prompts(paths: Sequence[Path], drawn: Groups) -> tuple[Groups, dict[str, str]]:
    """Prompts by label, folder and file name; and each one's label, by its name in `exemplars`.

    A lone group of people that matches none of them was shown them all.
    """
    found: Groups = defaultdict(list)
    every = [(path, each) for path in paths for each in groups.labelled(path)]
    for path, each in every:
        for name in {each.group or path.stem, each.origin}:
            found[name].append(each.ink)
    if every and len(drawn) == 1:
        found.setdefault(next(iter(drawn)), [each.ink for _, each in every])
    aliases = {each.origin: each.group for _, each in every}
    return _matched(drawn, dict(found), "the prompts'") if every else {}, aliases


def _read_machine(model: str, drawn: Groups, aliases: dict[str, str]) -> Groups | None:
    """A file's drawings under people's names for them, or None for a model in the registry."""
    if model in [entry.name for entry in registry.entries()]:
        return None
    if not Path(model).exists():
        drawers = (*registry.entries("exemplars"), *registry.entries("invent"))
        choices = ", ".join(dict.fromkeys(entry.name for entry in drawers))
        raise InputError(f"{model!r} is neither a file nor a model. The models are: {choices}.")
    made: Groups = defaultdict(list)
    for name, inks in groups.read(Path(model)).items():
        made[name if name in drawn else aliases.get(name) or name] += inks
    if len(drawn) == len(made) == 1:
        return dict(zip(drawn, made.values(), strict=True))
    return dict(made)


def _pooled(grouped: Groups) -> Groups:
    return {UNNAMED: [ink for inks in grouped.values() for ink in inks]}


def _matched(drawn: Groups, others: Groups, what: str) -> Groups:
    if not drawn.keys() & others.keys():
        raise InputError(
            f"People's groups ({listed([*drawn])}) match none of {what} ({listed([*others])}). "
            "Give both the same `target`, `word` or folder."
        )
    return others


def _whole_groups(
    drawn: Groups, made: Groups | None, given: Groups, held_out: int, rng: np.random.Generator
) -> Iterator[Trial]:
    """Each group's prompt and all that may be shown beside it, shuffled."""

    def shuffled(inks: Sequence[Ink], prompt: Sequence[Ink] = ()) -> list[Ink]:
        seen = set(map(store.to_bytes, prompt))
        kept = [ink for ink in inks if not (seen and store.to_bytes(ink) in seen)]
        return [kept[index] for index in rng.permutation(len(kept))]

    machine = made or {}
    for name, inks in drawn.items():
        if (made and name not in machine) or (given and name not in given):
            continue
        prompt = given.get(name) or shuffled(inks)[: _spared(len(inks), held_out)]
        cluster = name.rpartition("/")[0] or name  # an alphabet's characters share their drawers
        yield Trial(prompt, shuffled(inks, prompt), shuffled(machine.get(name, [])), name, cluster)


def _spared(count: int, wanted: int) -> int:
    """How many of a group to hold out. An alphabet needs two, and leaves a side's worth."""
    return wanted if wanted < 2 else min(wanted, max(2, count - MOST_INVENTIONS))


def _dealt(
    whole: Sequence[Trial], cells: int | None, test: Test, from_file: bool, rng: np.random.Generator
) -> list[Trial]:
    """Groups cut into trials. Every group has its first before any has a second."""
    sizes = [min(len(t.people), len(t.machine)) if from_file else len(t.people) for t in whole]
    invents = test != "exemplars" or any(len(trial.prompt) > 1 for trial in whole)
    usual = median_low([size for size in sizes if size] or [1])
    count = cells or min(usual, MOST_INVENTIONS if invents else MOST_COPIES)
    if max(sizes, default=0) < count:
        raise InputError(
            f"No group can fill a side of {count}: the fullest has {max(sizes, default=0)} "
            "drawings, apart from its prompt."
        )

    def cut(trial: Trial, size: int) -> Iterator[Trial]:
        for start in range(0, size - count + 1, count):
            part = slice(start, start + count)
            yield trial._replace(people=trial.people[part], machine=trial.machine[part])

    rounds = zip_longest(*(cut(whole[n], sizes[n]) for n in rng.permutation(len(whole))))
    return [trial for turn in rounds for trial in turn if trial]
