"""Marks that catch the eye: dots beside a letter, and rings on its ends."""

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
RING = 0.3, 0.5  # the range of a ring's radius, in the letter's
SIDES = np.array([-1.4, 0.0, 1.4])  # radians from a stroke's heading to its ring's centre
ROUND = 6.2, 0.5  # the mean and standard deviation of the radians that the pen goes round


def dotted(sketch: Sketch, rng: np.random.Generator) -> Sketch:
    """The letter with a row or a column of dots, in clear space near it."""
    row = DOT_GAP * rng.choice([1, 1, 1j]) * np.arange(choose(DOT_COUNTS, rng) + 1)
    places = as_points(rng.normal(0.0, REACH * sketch.radius, (PLACES, 2)))
    rows = places[:, None] + row - row.mean()
    gaps = clearance(rows, sketch.points).min(axis=1)
    best = rows[np.argmin(np.abs(gaps - DOT_GAP) + np.abs(places) / DOT_GAP)]
    dots = [dot + np.array([0, complex(*rng.normal(0.0, SMUDGE, 2))]) for dot in best]
    return Sketch.centred([*sketch.strokes, *dots])


def has_dot(sketch: Sketch) -> bool:
    """Whether a short stroke stands clear of the rest."""
    return any(len(s) <= SHORT and _is_free(s[0], sketch.points) for s in sketch.strokes)


def has_ring(sketch: Sketch) -> bool:
    """Whether a stroke begins or ends in a small loop."""
    for stroke in Sketch.even(sketch.strokes, LETTER_RADIUS).strokes:
        starts, ends = small_loops(stroke)
        if ((starts < SHORT) | (ends >= len(stroke) - SHORT)).any():
            return True
    return False


def ringed(sketch: Sketch, rng: np.random.Generator) -> Sketch:
    """The letter with a small ring on one or two of its loose ends, where there is room."""
    strokes, radius = list(sketch.strokes), rng.uniform(*RING) * sketch.radius
    wanted = int(rng.integers(1, 3))
    for choice in rng.permutation(2 * len(strokes)).tolist():
        number, step, ink = choice // 2, (1, -1)[choice % 2], np.concatenate(strokes)
        way = strokes[number][::step]
        if not (wanted and len(way) > SHORT and _is_free(way[-1], ink)):
            continue
        sides = rng.permutation(SIDES)
        spokes = radius * np.exp(1j * (np.angle(way[-1] - way[-SHORT]) + sides))
        has_room = clearance(way[-1] + 1.5 * spokes, ink) > 1.2 * radius
        if has_room.any():
            ring = _ring(spokes[has_room][0], sides[has_room][0], rng)
            strokes[number], wanted = np.append(way, way[-1] + ring)[::step], wanted - 1
    return Sketch.even(strokes, sketch.radius)


def _ring(centre: complex, side: float, rng: np.random.Generator) -> Points:
    """An oval from the origin round `centre`, turning to that side."""
    angles = np.linspace(0, np.copysign(rng.normal(*ROUND), side), 20)[1:]
    return centre * (1 - np.exp(1j * angles) + complex(*rng.normal(0, 0.15, 2)) * np.sin(angles))


def _is_free(end: complex, ink: Points) -> bool:
    """Whether the only ink near a stroke's end is its own."""
    return bool((np.abs(ink - end) < 1.5 * TOUCHING).sum() <= SHORT)
