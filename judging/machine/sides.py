"""A trial as the machine judge gets it, and each side's statistics."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generation.ink.drawing import Drawing
from generation.ink.picture import Ink, Picture
from generation.ink.raster import rasterize
from judging.blinding import blinding
from judging.machine import motion, shape, structure
from judging.machine.glyph import Glyph, look
from judging.machine.memory import remembered
from judging.machine.shape import Statistics
from judging.machine.threads import in_threads
from judging.machine.wording import Measure

# What a figure is made of, by the judge's name for each field of `Structure`.
STRUCTURE = {
    "pieces": "separate pieces",
    "loops": "loops",
    "corners": "sharp corners",
    "straightness": "straight lines",
}
DRIFT = Measure("drift", "shared drift")
MOVIE_MS = 5_000  # as in 2015

_rasterized = remembered(rasterize)


@dataclass(frozen=True, eq=False)
class Grid:
    """Characters shown together. What is worked out about them is kept, so share the object."""

    inks: Sequence[Ink]

    @cached_property
    def glyphs(self) -> list[Glyph]:
        return [look(ink) for ink in self.inks]

    @cached_property
    def shapes(self) -> list[Statistics]:
        return [shape.alone(glyph) for glyph in self.glyphs]

    @cached_property
    def structures(self) -> list[structure.Structure]:
        return [structure.measure(ink) for ink in self.inks]

    @property
    def pictures(self) -> "Grid":
        """With any strokes drawn in Omniglot's pen. A grid that kept itself would not be freed."""
        return self._drawn if any(isinstance(ink, Drawing) for ink in self.inks) else self

    @cached_property
    def _drawn(self) -> "Grid":
        return Grid([_rasterized(ink) if isinstance(ink, Drawing) else ink for ink in self.inks])


@dataclass(frozen=True, eq=False)
class Side:
    """One of a trial's two options, with the prompt above it."""

    prompt: Grid
    shown: Grid
    movie: bool = False

    @cached_property
    def tracks(self) -> list[Drawing]:
        return [motion.watch(ink) for ink in self.shown.inks]

    @cached_property
    def characters(self) -> list[Statistics]:
        """The statistics of each character shown."""
        glyphs, prompt = self.shown.glyphs, self.prompt.glyphs
        parts = [self.shown.shapes, shape.among(glyphs, prompt)]
        if len(prompt) == 1:
            parts.append([shape.beside(glyph, prompt[0]) for glyph in glyphs])
        if self.movie:
            parts.append([motion.moving(track) for track in self.tracks])
        return [
            {name: value for part in row for name, value in part.items()}
            for row in zip(*parts, strict=True)
        ]

    @cached_property
    def measures(self) -> dict[Measure, float]:
        """Each statistic's level, its spread in the grid, and its distance from the prompt's."""
        found = {}
        table = np.array([list(character.values()) for character in self.characters])
        examples = [list(statistics.values()) for statistics in self.prompt.shapes]
        usual = np.mean(examples, axis=0) if examples else np.zeros(0)  # of the first columns
        levels, spreads = table.mean(axis=0), np.sqrt(table.std(axis=0))
        straying = np.sqrt(np.abs(table[:, : len(usual)] - usual)).mean(axis=0)
        for index, name in enumerate(self.characters[0]):
            found[Measure("level", name)] = levels[index]
            if len(table) > 1:
                found[Measure("spread", name)] = spreads[index]
            if index < len(usual):
                found[Measure("straying", name)] = straying[index]
        return found

    @cached_property
    def structure_measures(self) -> dict[Measure, float]:
        """What its drawings are made of and, if they are copies, how much of the prompt they keep.

        These see finer detail in strokes than in images, so take them from `comparable` sides.
        """
        shown, found = self.shown.structures, {}
        target = self.prompt.structures[0] if len(self.prompt.inks) == 1 else None
        for field, name in STRUCTURE.items():
            values = np.log1p([getattr(each, field) for each in shown])
            found[Measure("structure", name)] = values.mean()
            if target:
                change = np.abs(values - np.log1p(getattr(target, field))).mean()
                found[Measure("change", name)] = change
        if target and len(shown) > 1:
            found[DRIFT] = structure.shared_drift(shown, target)
        return found

    @cached_property
    def pictures(self) -> "Side":
        return Side(self.prompt.pictures, self.shown.pictures)


@dataclass(frozen=True, eq=False)
class Pair:
    """People's side and the machine's. Pairs that share an alphabet or drawers share a group."""

    people: Side
    machine: Side
    group: str


def pair(
    prompt: Sequence[Ink],
    people: Sequence[Ink],
    machine: Sequence[Ink],
    group: str = "",
    movie: bool = False,
) -> Pair:
    """One trial, blinded as a study would show it."""
    sides = blinding.blind(people, machine, MOVIE_MS if movie else None)
    return as_shown(blinding.prompt_inks(prompt), *sides, group, movie)


def as_shown(
    prompt: Sequence[Ink],
    people: Sequence[Ink],
    machine: Sequence[Ink],
    group: str = "",
    movie: bool = False,
) -> Pair:
    """One trial, from sides that have been blinded already."""
    above = Grid(prompt)
    return Pair(Side(above, Grid(people), movie), Side(above, Grid(machine), movie), group)


def against(people: Side, machine: Sequence[Ink], group: str = "") -> Pair:
    """A trial that reuses people's side, and all that is known of it."""
    return Pair(people, Side(people.prompt, Grid(machine), people.movie), group)


def comparable(pairs: Sequence[Pair]) -> list[Side]:
    """Each pair's people and then its machine. If any is images all are, to hide the capture."""
    sides = [side for pair in pairs for side in (pair.people, pair.machine)]
    if all(isinstance(ink, Drawing) for side in sides for ink in side.shown.inks):
        return sides
    return [side.pictures for side in sides]


def measure_pictures(sides: Iterable[Side]) -> None:
    """Do the slowest part of `structure_measures` ahead, on every core. It is remembered.

    Threads cannot ask the sides themselves: in Python 3.11 a cached_property has one lock for all.
    """
    inks = dict.fromkeys(ink for side in sides for ink in (*side.shown.inks, *side.prompt.inks))
    in_threads(structure.measure, (ink for ink in inks if isinstance(ink, Picture)))
