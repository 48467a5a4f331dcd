"""The machine judge's report: its finding, with the controls that say how far to trust it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation import registry
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.picture import Ink
from judging.blinding import blinding
from judging.machine import controls
from judging.machine.judge import FEWEST_PAIRS, Finding, examine
from judging.machine.sides import Grid, Pair, Side, against
from judging.stats.level import CHANCE

CAUGHT = 0.9  # the level at which a known fake must be picked out
NEAR_CHANCE = 0.05
LESION = "bpl-one-spline"
MOST_FAKES = 100  # pairs in a control; each has to be made and blinded
PEOPLE, ONE_SPLINE, AFFINE = "People against people", "One-spline lesion", "Affine copies"


@dataclass(frozen=True)
class Control:
    name: str
    finding: Finding

    @property
    def expected(self) -> str:
        return "near 50%" if self.name == PEOPLE else f"at least {CAUGHT:.0%}"

    @property
    def passed(self) -> bool:
        level = self.finding.level
        if self.name == PEOPLE:
            return level.low <= CHANCE <= level.high or abs(level.level - CHANCE) <= NEAR_CHANCE
        return level.level >= CAUGHT


@dataclass(frozen=True)
class Report:
    finding: Finding
    controls: tuple[Control, ...]


def report(pairs: Sequence[Pair], seed: int = 0) -> Report:
    """Examine the pairs, and every control that applies to them."""
    finding = examine(pairs, seed)
    return Report(finding, tuple(control(name, pairs, seed) for name in control_names(pairs)))


def control_names(pairs: Sequence[Pair]) -> list[str]:
    """Copies need a still prompt to copy, and a lone movie needs a partner."""
    people = pairs[0].people
    enough = len(controls.people_against_people(pairs)) >= FEWEST_PAIRS
    copied = bool(people.prompt.inks) and not people.movie
    return [PEOPLE] * enough + [ONE_SPLINE] + [AFFINE] * copied


def control(name: str, pairs: Sequence[Pair], seed: int = 0) -> Control:
    """One control. It uses only people's sides, so one run serves every generator."""
    rng = np.random.default_rng(seed)
    if name == PEOPLE:
        return Control(name, examine(controls.people_against_people(pairs), seed))
    some = [pairs[index] for index in sorted(rng.permutation(len(pairs))[:MOST_FAKES])]
    fakes = _lesioned(some, rng) if name == ONE_SPLINE else controls.affine_copies(some, rng)
    return Control(name, examine([blinded(fake) for fake in fakes], seed))


def blinded(pair: Pair) -> Pair:
    """A fake as a study would show it. Left raw, its place and size alone would give it away."""
    side, made = pair.people, pair.machine.shown.inks
    movie_ms = _length_ms(side.shown.inks[0]) if side.movie else None
    people, machine = blinding.blind(side.shown.inks, made, movie_ms)
    if not all(isinstance(ink, Drawing) for ink in machine):  # strokes would be smoothed twice
        side = Side(side.prompt, Grid(people), side.movie)
    return against(side, machine, pair.group)


def answer(
    model: str, prompt: Sequence[Ink], count: int, rng: np.random.Generator
) -> Sequence[Ink]:
    """The named generator's side: exemplars of a lone character, and otherwise new characters."""
    if len(prompt) == 1:
        return registry.load(model, "exemplars").exemplars(prompt[0], count, rng)
    return registry.load(model, "invent").invent(prompt, count, rng)


def _lesioned(pairs: Sequence[Pair], rng: np.random.Generator) -> list[Pair]:
    made = []
    for pair in pairs:
        people = pair.people
        try:
            inks = answer(LESION, people.prompt.inks, len(people.shown.inks), rng)
        except InputError:  # a prompt that the study's own generator could read, and BPL cannot
            continue
        made.append(against(people, inks, pair.group))
    return made


def _length_ms(movie: Ink) -> int:
    end = movie.duration if isinstance(movie, Drawing) else np.asarray(movie.arrival).max()
    return max(round(end), 1)
