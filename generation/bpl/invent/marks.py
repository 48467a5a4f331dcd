"""Marks that catch the eye: dots beside a letter, and rings on its ends."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from generation.bpl.generative.distributions import choose
from generation.bpl.invent.appearance import TOUCHING
from generation.bpl.invent.sketch import LETTER_RADIUS, SHORT, Sketch, clearance, small_loops
from generation.ink.arrays import Points
from generation.ink.geometry import as_points

DOT_COUNTS = np.array([0.55, 0.35, 0.1])  # the chances of one, two and three
DOT_GAP = 11.0  # px from the letter, and from dot to dot
REACH = 1.2  # standard deviation of the places tried, in the letter's radii
PLACES = 40
SMUDGE = 1.2  # px that the pen moves while it makes a dot
BLOT = 0.27  # of the letter's radius; a smaller stroke is a dot
SIDES = np.array([-1.4, 0.0, 1.4])  # radians from a stroke's heading to its ring's centre
ROUND = 6.2, 0.5  # the mean and standard deviation of the radians that the pen goes round


def dotted(sketch: Sketch, rng: np.random.Generator) -> Sketch:
    """The letter with a row or a column of dots, in clear space near it."""
    row = DOT_GAP * rng.choice([1, 1, 1j]) * np.arange(choose(DOT_COUNTS, rng) + 1)
    places = _placed(row, sketch, rng)
    dots = [dot + np.array([0, complex(*rng.normal(0.0, SMUDGE, 2))]) for dot in places]
    return Sketch.centred([*sketch.strokes, *dots])


def with_dots(sketch: Sketch, dots: Sequence[Points], rng: np.random.Generator) -> Sketch:
    """The letter with another's dots, as bold as they were. Neighbours stay together."""
    centres = np.array([dot.mean() for dot in dots])
    leaders = (np.abs(centres[:, None] - centres) < 2 * DOT_GAP).argmax(axis=1)
    for leader in np.unique(leaders):
        members = np.flatnonzero(leaders == leader).tolist()
        shift = _placed(centres[members], sketch, rng)[0] - centres[members[0]]
        sketch = Sketch.centred([*sketch.strokes, *(dots[n] + shift for n in members)])
    return sketch


def _placed(group: Points, sketch: Sketch, rng: np.random.Generator) -> Points:
    """The points moved together into clear space, near the letter's middle if there is any."""
    places = as_points(rng.normal(0.0, REACH * sketch.radius, (PLACES, 2)))
    rows = places[:, None] + group - group.mean()
    gaps = clearance(rows, sketch.points).min(axis=1)
    return rows[np.argmin(np.abs(gaps - DOT_GAP) + np.abs(places) / DOT_GAP)]


def dots_of(sketch: Sketch) -> list[Points]:
    """Its strokes that are taps or small blots, and stand clear of its lines."""
    reach = max(TOUCHING, BLOT * sketch.radius)
    is_small = [np.abs(s - s.mean()).max() < reach for s in sketch.strokes]
    lines = np.concatenate([[np.inf], *compress(sketch.strokes, np.logical_not(is_small))])
    return [s for s in compress(sketch.strokes, is_small) if clearance(s, lines).min() > TOUCHING]


def rings_of(sketch: Sketch) -> list[float]:
    """The radius, in the letter's, of each small loop in which a line begins or ends."""
    even, radii = Sketch.even(sketch.strokes, LETTER_RADIUS), []
    dots = [*map(id, dots_of(even))]
    for stroke in (s for s in even.strokes if id(s) not in dots):
        starts, ends = small_loops(stroke)
        is_first, is_last = starts < SHORT, ends >= len(stroke) - SHORT
        for is_ring in (is_first, is_last & ~is_first):
            if is_ring.any():
                longest = np.argmax((ends - starts) * is_ring)
                radii.append(float(stroke[starts[longest] : ends[longest]].std()) / LETTER_RADIUS)
    return radii


def ringed(sketch: Sketch, radii: Sequence[float], rng: np.random.Generator) -> Sketch:
    """The letter with rings of these `radii`, in its own, on loose ends where there is room."""
    strokes, wanted = list(sketch.strokes), list(radii)
    for choice in rng.permutation(2 * len(strokes)).tolist():
        number, step, ink = choice // 2, (1, -1)[choice % 2], np.concatenate(strokes)
        way = strokes[number][::step]
        if not (wanted and len(way) > SHORT and _is_free(way[-1], ink)):
            continue
        radius, sides = wanted[-1] * sketch.radius, rng.permutation(SIDES)
        spokes = radius * np.exp(1j * (np.angle(way[-1] - way[-SHORT]) + sides))
        has_room = clearance(way[-1] + 1.5 * spokes, ink) > 1.2 * radius
        if has_room.any():
            ring = _ring(spokes[has_room][0], sides[has_room][0], rng)
            strokes[number], wanted = np.append(way, way[-1] + ring)[::step], wanted[:-1]
    return Sketch.even(strokes, sketch.radius)


def _ring(centre: complex, side: float, rng: np.random.Generator) -> Points:
    """An oval from the origin round `centre`, turning to that side."""
    angles = np.linspace(0, np.copysign(rng.normal(*ROUND), side), 20)[1:]
    return centre * (1 - np.exp(1j * angles) + complex(*rng.normal(0, 0.15, 2)) * np.sin(angles))


def _is_free(end: complex, ink: Points) -> bool:
    """Whether the only ink near a stroke's end is its own."""
    return bool((np.abs(ink - end) < 1.5 * TOUCHING).sum() <= SHORT)
