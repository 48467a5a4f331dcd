"""Proposes characters as a person in a hurry makes them: one movement, and a few marks added.

Shapes are complex points in a square from −1 to 1. The chances and ranges were set on the first
half of the 2015 people's inventions.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from generation.bpl.generative.distributions import choose, pick
from generation.bpl.invent.sketch import Sketch
from generation.ink.arrays import Points

HALF_SIDE = 25.0  # px
PLACES = np.array([x + 1j * y for x in (-1, 0, 1) for y in (-1, 0, 1)])
STARTS = np.array([4, 2, 3, 2, 0.5, 1, 2, 1, 0.5])  # chances; most begin at the left or the top
AIM = 0.18  # standard deviation of where a movement lands
LEANING = 0.14, 0.07  # standard deviations of the slant and of the tilt
BODIES = np.array([0.65, 0.21, 0.1, 0.04])  # chances, in the order of `doodle`'s lists
MARKS = np.array([0.34, 0.22, 0.17, 0.07, 0.08])
MARK_COUNTS = np.array([0.33, 0.43, 0.19, 0.05])  # from none to three
DIRECTIONS = np.array([0.33, 0.14, 0.33, 0.2])  # of a line, by eighths of a turn from level
CURVE_POINTS = 11


def doodle(donors: Sequence[Sketch], bars: float, rings: float, rng: Generator) -> list[Points]:
    """A character's strokes in px. `bars` and `rings` add to the chances of those marks."""
    bodies = _tour, partial(_recalled, donors), _waves, _closed
    marks = _struck, _branch, _overlaid, _bar, _ring
    strokes = [_filled(bodies[choose(BODIES, rng)](rng), rng)]
    is_closed = abs(strokes[0][0] - strokes[0][-1]) < 2 * AIM  # people seldom leave one bare
    chances = MARKS + np.array([0, 0, 0, bars, rings])
    for _ in range(max(choose(MARK_COUNTS, rng), int(is_closed))):
        strokes += marks[choose(chances, rng)](np.concatenate(strokes), rng)
    slant, tilt = rng.normal(0.0, LEANING)
    return [HALF_SIDE * (s - slant * s.imag - 1j * tilt * s.real) for s in strokes]


def _tour(rng: Generator, most: int = 7) -> Points:
    """From place to place without going back over a line: zigzags, hooks, bows and stars."""
    moves, squareness = int(rng.integers(2, most + 1)), pick([0.35, 1.0, 20.0], rng)
    barred = np.eye(len(PLACES), dtype=bool)
    if rng.random() < 0.3:  # from corner to corner, so that it crosses itself
        barred[:, PLACES.real * PLACES.imag == 0], squareness, moves = True, 0.5, min(moves, 5)
    route = [choose(STARTS, rng)]
    for _ in range(moves):
        ways = PLACES - PLACES[route[-1]]
        chances = np.where(ways.real * ways.imag, 1.0, squareness) * np.abs(ways) ** 2
        chances[route] *= 0.15
        if len(route) > 1:
            chances *= (ways * ways[route[-2]].conjugate()).imag != 0
        route.append(choose(chances * ~barred[route[-1]] + 1e-9, rng))
        barred[route[-1], route[-2]] = barred[route[-2], route[-1]] = True
    return _through(_missed(PLACES[route], rng), rng.beta(0.25, 0.75), rng)


def _recalled(donors: Sequence[Sketch], rng: Generator) -> Points:
    """The longest stroke of a remembered character, turned round or over."""
    stroke = max(pick(donors, rng).strokes, key=len)
    return 1j ** rng.integers(4) * pick([stroke, stroke.conj()], rng)


def _waves(rng: Generator) -> Points:
    """Two oscillations and a drift: humps, teeth, loops and spirals."""
    cycles = np.linspace(0, rng.uniform(1.4, 3.2), 60)
    phase, knots = 2 * np.pi * (cycles + rng.random()), np.linspace(0, cycles[-1], 5)
    width, height, pace = (np.interp(cycles, knots, rng.lognormal(0, 0.4, 5)) for _ in range(3))
    x = rng.uniform(0, 0.5) * width * np.sin(phase + rng.normal(0, 0.5))
    x += rng.uniform(0.3, 1.2) * pace.cumsum() * cycles[1]
    turn: complex = 1j ** (rng.integers(4) + rng.normal(0, 0.13))
    return np.multiply(turn, x + 0.6j * height * np.cos(phase))


def _closed(rng: Generator, shapes: Sequence = ((3, 0), (4, 0), (4, 1), (4, 1))) -> Points:
    """A triangle, a box or a ring, whose ends may miss."""
    sides, roundness = pick(shapes, rng)
    corners = np.exp(2j * np.pi * (np.arange(sides + 1) + 0.5) / sides) * 1j ** rng.integers(4)
    return _through(_missed(corners, rng, 0.6), roundness, rng)


def _struck(ink: Points, rng: Generator) -> list[Points]:
    """A line through the figure, and sometimes a second beside it or across it."""
    way = _direction(rng) * rng.uniform(0.7, 1.35)
    line = _missed(ink.mean(keepdims=True), rng) + np.array([-way, way])
    lines = [line]
    if rng.random() < 0.2:
        lines = pick([[line - 0.25j * way, line + 0.25j * way], [line, 1j * line]], rng)
    return [_through(_missed(each, rng, 0.3), rng.random() ** 4, rng) for each in lines]


def _branch(ink: Points, rng: Generator) -> list[Points]:
    """A line or a hook that sets out from the ink, into clear paper."""
    starts = rng.choice(ink, 3)
    ways = rng.uniform(0.7, 1.6) * np.array([_direction(rng) * pick([-1, 1], rng) for _ in starts])
    clearance = np.abs((starts + ways / 2)[:, None] - ink).min(axis=1)
    best = np.argmax(clearance - 0.2 * np.abs(starts + ways))
    hook = 1 + pick([1j, -1j], rng) * rng.uniform(0.3, 0.8)
    aims = np.array([0, 1, hook][: 2 + (rng.random() < 0.35)])
    return [_through(starts[best] + ways[best] * aims, rng.random() ** 2, rng)]


def _overlaid(ink: Points, rng: Generator) -> list[Points]:
    """A second, simpler movement."""
    return [rng.uniform(0.4, 1.0) * _tour(rng, 2) + _missed(ink.mean(keepdims=True), rng, 2)]


def _bar(ink: Points, rng: Generator) -> list[Points]:
    """Along the top, or less often the bottom, and now and then clear of the ink."""
    gap = 0.4 * (rng.random() < 0.25)
    height = ink.imag.min() - gap if rng.random() < 0.8 else ink.imag.max() + gap
    ends = 1j * height + rng.uniform(0.8, 1.35) * np.array([-1, 1])
    return [_through(_missed(ends, rng, 0.3), 0.0, rng)]


def _ring(ink: Points, rng: Generator) -> list[Points]:
    """A small one, where the pen began or ended."""
    end, before = pick([ink[:2], ink[:-3:-1]], rng)
    side = np.exp(1j * (np.angle(end - before) + pick([-1.5, 0, 1.5], rng)))
    return [end + rng.uniform(0.25, 0.42) * (_closed(rng, [(4, 1)]) + side)]


def _through(aims: Points, roundness: float, rng: Generator) -> Points:
    """Cubic curves that stop at each aim or, with the chance `roundness`, sweep through it."""
    chords = np.diff(aims)
    half_turns = np.angle(chords[1:] * chords[:-1].conj()) / 2
    half_turns = np.pad(half_turns * (rng.random(len(half_turns)) < roundness), 1)
    leaving, arriving = -half_turns[:-1], half_turns[1:]  # angles to each chord; 0 at a stop
    bow = rng.normal(0.0, 0.08 + 0.35 * roundness, len(chords))
    angles = (
        np.where(leaving, leaving, bow - arriving / 2),
        np.where(arriving, arriving, -bow - leaving / 2),
    )
    # Handles of this length make a circular arc where the two angles are opposite.
    first, last = (chords * np.exp(1j * a) / (1.5 + 1.5 * np.cos(a).clip(0)) for a in angles)
    t = np.linspace(0, 1, CURVE_POINTS + 1)[1:, None]
    curves = 3 * t * (1 - t) * ((1 - t) * first + t * (chords - last)) + t**3 * chords
    return np.append(aims[0], (aims[:-1] + curves).T)


def _filled(stroke: Points, rng: Generator) -> Points:
    """Centred, and stretched part of the way to the square's sides."""
    low, high = (np.array([f(stroke.real), f(stroke.imag)]) for f in (np.min, np.max))
    spans = high - low + 1e-9
    x, y = 2 / spans.max() * np.minimum(spans.max() / spans, 2) ** 0.3 * rng.lognormal(0, 0.2, 2)
    stroke = stroke - complex(*(low + high) / 2)
    return x * stroke.real + 1j * y * stroke.imag


def _missed(aims: Points, rng: Generator, share: float = 1.0) -> Points:
    return aims + rng.normal(0.0, share * AIM, 2 * len(aims)).view(complex)


def _direction(rng: Generator) -> complex:
    return np.exp(1j * (choose(DIRECTIONS, rng) * np.pi / 4 + rng.normal(0, 0.1)))
