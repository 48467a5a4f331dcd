"""Trials with known answers, which show whether the judge can be believed on a given study."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import ndimage

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.picture import Ink, Picture
from judging.blinding import blinding
from judging.machine.answering import answer
from judging.machine.judge import FEWEST_PAIRS, examine
from judging.machine.report import AFFINE, ONE_SPLINE, PEOPLE, Control, Report
from judging.machine.sides import Grid, Pair, Side, against
from judging.machine.threads import in_threads
from judging.stats.level import CHANCE

CAUGHT = 0.9  # the level at which a known fake must be picked out
NEAR_CHANCE = 0.05
LESION = "bpl-one-spline"
FAKES = (24, 48, 100)  # pairs in a control, until it passes; each has to be made and blinded

# At strength 1, spreads like those between Omniglot's drawers.
TURN, SHEAR, STRETCH, SHIFT = 0.1, 0.1, 0.17, 5.0  # radians, slope, log scale, px


def examine_with_controls(pairs: Sequence[Pair], seed: int = 0) -> Iterator[Report]:
    """The report without controls, and then again as each is added. The last is complete."""
    yield (report := replace(examine(pairs, seed), awaited=tuple(names(pairs))))
    for name in report.awaited:
        done = (*report.controls, control(name, pairs, seed))
        yield (report := replace(report, controls=done, awaited=report.awaited[1:]))


def names(pairs: Sequence[Pair]) -> list[str]:
    """Copies need a still prompt to copy, and a lone movie needs a partner."""
    people = pairs[0].people
    enough = len(people_against_people(pairs)) >= FEWEST_PAIRS
    copied = bool(people.prompt.inks) and not people.movie
    return [PEOPLE] * enough + [ONE_SPLINE] + [AFFINE] * copied


def control(name: str, pairs: Sequence[Pair], seed: int = 0) -> Control:
    """One control. It uses only people's sides, so one run serves every generator."""
    if name == PEOPLE:
        found = examine(people_against_people(pairs), seed).level
        near = found.low <= CHANCE <= found.high or abs(found.level - CHANCE) <= NEAR_CHANCE
        return Control(name, found.level, "near 50%", bool(near))
    rng = np.random.default_rng(seed)
    some = [pairs[index] for index in rng.permutation(len(pairs))[: FAKES[-1]]]
    fake = _lesioned if name == ONE_SPLINE else affine_copies
    fakes, level = [], 0.0
    # What the statistics alone catch in a few pairs, the whole judge catches in them all.
    for start, end in pairwise((0, *FAKES)):
        fakes += in_threads(blinded, fake(some[start:end], rng))
        if len(fakes) >= FEWEST_PAIRS:
            level = examine(fakes, seed, network=False).level.level
        if end >= len(some) or level >= CAUGHT:
            break
    if level < CAUGHT:
        level = examine(fakes, seed).level.level
    return Control(name, level, f"at least {CAUGHT:.0%}", bool(level >= CAUGHT))


def blinded(pair: Pair) -> Pair:
    """A fake as a study would show it. Left raw, its place and size alone would give it away."""
    side, made = pair.people, pair.machine.shown.inks
    movie_ms = _length_ms(side.shown.inks[0]) if side.movie else None
    people, machine = blinding.blind(side.shown.inks, made, movie_ms)
    if not all(isinstance(ink, Drawing) for ink in machine):  # strokes would be smoothed twice
        side = Side(side.prompt, Grid(people), side.movie)
    return against(side, machine, pair.group)


def people_against_people(pairs: Sequence[Pair]) -> list[Pair]:
    """Each grid's first half against its second; lone movies against others of their group.

    Drawers keep their places from grid to grid, so a judge that learned their hands would show it.
    """
    if all(len(pair.people.shown.inks) > 1 for pair in pairs):
        return [Pair(*_halves(pair.people), pair.group) for pair in pairs]
    groups = defaultdict(list)
    for pair in pairs:
        groups[pair.group].append(pair.people)
    return [
        Pair(one, other, group)
        for group, sides in groups.items()
        for one, other in zip(sides[::2], sides[1::2], strict=False)
    ]


def affine_copies(
    pairs: Sequence[Pair], rng: np.random.Generator, strength: float = 1.0
) -> list[Pair]:
    """People against copies of the prompt, stretched, and turned and sheared by `strength`."""
    copies = []
    for pair in pairs:
        prompt = pair.people.prompt.inks
        originals = rng.permutation(max(len(prompt), len(pair.people.shown.inks))) % len(prompt)
        inks = [_copy(prompt[i], rng, strength) for i in originals[: len(pair.people.shown.inks)]]
        copies.append(against(pair.people, inks, pair.group))
    return copies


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


def _halves(side: Side) -> tuple[Side, Side]:
    inks, half = side.shown.inks, len(side.shown.inks) // 2
    first, second = Grid(inks[:half]), Grid(inks[half : 2 * half])
    return Side(side.prompt, first, side.movie), Side(side.prompt, second, side.movie)


def _copy(ink: Ink, rng: np.random.Generator, strength: float) -> Ink:
    turn, shear = rng.normal(0, [TURN * strength, SHEAR * strength])
    cos, sin = np.cos(turn), np.sin(turn)
    stretch = np.exp(STRETCH * rng.multivariate_normal([0, 0], [[1, 0.55], [0.55, 1]]))
    matrix = np.array([[cos, -sin], [sin, cos]]) @ np.array([[1, shear], [0, 1]]) * stretch
    shift = rng.normal(0, SHIFT, 2)
    if isinstance(ink, Picture):
        return _warped(ink, matrix, shift)
    centre = ink.points[:, :2].mean(axis=0)
    moved = ((stroke[:, :2] - centre) @ matrix.T + centre + shift for stroke in ink.strokes)
    return Drawing(tuple(np.c_[xy, s[:, 2]] for xy, s in zip(moved, ink.strokes, strict=True)))


def _warped(picture: Picture, matrix: Floats, shift: Floats) -> Picture:
    centre = np.array(ndimage.center_of_mass(picture.pixels))
    back = np.linalg.inv(matrix)[::-1, ::-1]  # from x and y to row and column
    offset = centre - back @ (centre + shift[::-1])
    return Picture(ndimage.affine_transform(picture.pixels, back, offset, order=1))
