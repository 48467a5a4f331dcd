"""Sets people's drawings beside each machine's, as trials for a reader or for the machine judge."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from statistics import median_low
from typing import Literal

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from generation import registry
from generation.ink import groups, store
from generation.ink.errors import InputError, naming
from generation.ink.groups import UNNAMED, Groups, Labelled
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from generation.ink.typical import most_typical
from judging.machine import answering, inputs
from judging.machine.inputs import Prompts, Source
from judging.machine.trial import Trial
from judging.stats.verdict import counted

Test = Literal["exemplars", "alphabet", "unconstrained"]

MOST_COPIES, MOST_INVENTIONS, MOST_EXAMPLES = 9, 4, 10  # on a side, and in a prompt, as in 2015
TRIALS, ENOUGH_TRIALS = 96, 200  # for a reader, and for the machine judge
CANDIDATES = 12  # drawings, of which the most typical is held out as the prompt
NAMES_LISTED = 3


@dataclass(frozen=True)
class Pairing:
    """The same prompts and people's sides, once for each machine."""

    by_machine: list[list[Trial]]
    left_out: list[str]  # people's groups that lack a prompt, a counterpart or enough drawings
    held_out: bool  # the prompts are people's own drawings, which the other people never saw

    @property
    def trials(self) -> list[Trial]:
        """The first machine's."""
        return self.by_machine[0]


@dataclass(frozen=True)
class Group:
    """One prompt, and all that may be shown beside it. A model that is yet to draw has None."""

    trial: Trial
    made: Sequence[Sequence[Ink] | None]

    @property
    def size(self) -> int:
        return min(len(side) for side in (self.trial.people, *self.made) if side is not None)

    def cut(self, count: int) -> Iterator["Group"]:
        for start in range(0, self.size - count + 1, count):
            part = slice(start, start + count)
            made = [side and side[part] for side in self.made]
            yield Group(self.trial._replace(people=self.trial.people[part]), made)


def paired(
    people: Source,
    machines: Sequence[Source],
    rng: np.random.Generator,
    *,
    prompts: Source = None,
    test: Test | None = None,
    cells: int | None = None,
    most: int | None = None,
    check: Callable[[int], object] = bool,
    progress: Progress = silent,
) -> Pairing:
    """Up to `most` trials of `cells` drawings a side. No drawing is on a side twice.

    A machine is a registry name, a model or a source of drawings. A model is given the prompt's
    image; without one, that is held out of people's drawings. By default every group has a trial,
    and has more while there are under ENOUGH_TRIALS. `check` may refuse their number before a
    model draws.
    """
    models = [answering.model_of(machine) for machine in machines]
    found = inputs.drawings(people)
    given = inputs.prompts(prompts, {each.group for each in found})
    found = _without(found, given)
    test = test or ("exemplars" if given.names or any(e.group for e in found) else "unconstrained")
    if test == "unconstrained" and given.names:
        raise InputError("The unconstrained test has no prompts.")
    with naming("People's drawings"):
        drawn = groups.grouped(found)
    drawers, names = _drawers(found, drawn), [*drawn]
    drawn = _pooled(drawn) if test == "unconstrained" else drawn
    _match_prompts(given, drawn)
    made = [
        None if model else _read_machine(machine, drawn, given, test)
        for machine, model in zip(machines, models, strict=True)
    ]
    needs_image = any(models) and not given.images
    held_out = {"exemplars": 1, "alphabet": MOST_EXAMPLES}.get(test, 0) if needs_image else 0
    texts = {each.group: each.word for each in found} | given.texts
    whole = list(_whole(drawn, made, given, texts, _clusters(drawn, drawers), held_out, rng))
    chosen = _dealt(whole, cells, test, rng)
    used = {group.trial.name for group in chosen}
    chosen = chosen[: most or max(ENOUGH_TRIALS, len(used))]
    check(len(chosen))
    by_machine = [
        answering.answered([group.trial for group in chosen], model, drawers, rng, progress)
        if model
        else [group.trial._replace(machine=group.made[index] or ()) for group in chosen]
        for index, model in enumerate(models)
    ]
    left_out = [] if test == "unconstrained" else [name for name in names if name not in used]
    return Pairing(by_machine, left_out, bool(held_out))


def from_files(
    people: Path, model: str, rng: np.random.Generator, most: int = TRIALS, **options: Source
) -> Pairing:
    """As `paired`, for one model and as many trials as a reader can judge."""
    return paired(people, [model], rng, most=most, **options)


def left_out_note(names: Sequence[str]) -> str:
    return (
        f"Left out {counted(len(names), 'group')} with too few drawings, or without a prompt or "
        f"counterpart: {_listed(names)}."
    )


def _listed(names: Sequence[str]) -> str:
    """The first few, for a message."""
    return ", ".join(map(repr, names[:NAMES_LISTED])) + ", …" * (len(names) > NAMES_LISTED)


def _without(found: list[Labelled], given: Prompts) -> list[Labelled]:
    """A prompt that is also among people's drawings is not shown as theirs."""
    if not given.contents:
        return found
    if not (kept := [each for each in found if store.to_bytes(each.ink) not in given.contents]):
        raise InputError("Every one of people's drawings is also a prompt.")
    return kept


def _drawers(found: Sequence[Labelled], drawn: Groups) -> dict[Ink, str]:
    inks = {name: iter(group) for name, group in drawn.items()}
    return {next(inks[each.group]): each.drawer for each in found}


def _clusters(drawn: Groups, drawers: dict[Ink, str]) -> dict[str, str]:
    """Groups that share a drawer, or an alphabet and so probably its drawers, share a cluster."""
    joined = DisjointSet(drawn)
    first: dict[tuple[str, str], str] = {}
    for name, inks in drawn.items():
        alphabet = re.sub(r"(/[^/]*|-character\d+)$", "", name)
        for shared in {("drawer", drawers[ink]) for ink in inks} | {("alphabet", alphabet)}:
            if shared[1]:
                joined.merge(first.setdefault(shared, name), name)
    return {name: least for names in joined.subsets() for least in [min(names)] for name in names}


def _match_prompts(given: Prompts, drawn: Groups) -> None:
    """A lone group of people that matches no prompt was shown them all."""
    if given.every and len(drawn) == 1:
        given.images.setdefault(next(iter(drawn)), given.every)
    if given.names:
        _check_match(drawn, given.names, "the prompts'")


def _read_machine(source: Source, drawn: Groups, given: Prompts, test: Test) -> Groups:
    """A source's drawings, under people's names for them."""
    if inputs.is_path(source) and not Path(source).exists():
        drawers = (*registry.entries("exemplars"), *registry.entries("invent"))
        choices = ", ".join(dict.fromkeys(entry.name for entry in drawers))
        raise InputError(f"'{source}' is neither a file nor a model. The models are: {choices}.")
    found = inputs.drawings(source, drawn)
    made: Groups = defaultdict(list)
    with naming(source if inputs.is_path(source) else "The machine's drawings"):
        for name, inks in groups.grouped(found).items():
            made[name if name in drawn else given.aliases.get(name) or name] += inks
    if test == "unconstrained" or len(drawn) == len(made) == 1:
        return dict(zip(drawn, _pooled(made).values(), strict=True))
    _check_match(drawn, [*made], "the model's")
    return dict(made)


def _pooled(grouped: Groups) -> Groups:
    return {UNNAMED: [ink for inks in grouped.values() for ink in inks]}


def _check_match(drawn: Groups, others: Sequence[str], what: str) -> None:
    if drawn.keys().isdisjoint(others):
        raise InputError(
            f"People's groups ({_listed([*drawn])}) match none of {what} ({_listed(others)}). "
            "Give both the same `target`, `word` or folder."
        )


def _whole(
    drawn: Groups,
    made: Sequence[Groups | None],
    given: Prompts,
    texts: dict[str, str],
    clusters: dict[str, str],
    held_out: int,
    rng: np.random.Generator,
) -> Iterator[Group]:
    """Each group that has a prompt, if any were given, with its drawings shuffled."""

    def shuffled(inks: Sequence[Ink]) -> list[Ink]:
        return [inks[index] for index in rng.permutation(len(inks))]

    prompted = set(given.images or given.texts or drawn)
    for name in filter(prompted.__contains__, drawn):
        inks = shuffled(drawn[name])
        spared = _spared(len(inks), held_out)
        if spared == 1:
            inks.insert(0, inks.pop(most_typical(inks[:CANDIDATES])))
        prompt = given.images.get(name) or inks[:spared]
        trial = Trial(prompt, inks[spared:], (), name, clusters[name], texts.get(name, ""))
        sides = [None if side is None else shuffled(side.get(name, [])) for side in made]
        yield Group(trial, sides)


def _spared(count: int, wanted: int) -> int:
    """How many of a group to hold out. An alphabet needs two, and leaves a side's worth."""
    return wanted if wanted < 2 else min(wanted, max(2, count - MOST_INVENTIONS))


def _dealt(
    whole: Sequence[Group], cells: int | None, test: Test, rng: np.random.Generator
) -> list[Group]:
    """Groups cut into trials. Every group has its first before any has a second."""
    sizes = [group.size for group in whole]
    invents = test != "exemplars" or any(len(group.trial.prompt) > 1 for group in whole)
    usual = median_low([size for size in sizes if size] or [1])
    count = cells or min(usual, MOST_INVENTIONS if invents else MOST_COPIES)
    if max(sizes, default=0) < count:
        raise InputError(
            f"No group can fill a side of {count}: the fullest has {max(sizes, default=0)} "
            "drawings, apart from its prompt."
        )
    rounds = zip_longest(*(whole[n].cut(count) for n in rng.permutation(len(whole))))
    return [group for turn in rounds for group in turn if group]
