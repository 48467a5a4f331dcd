"""Draws as a person in a hurry does. A doodle is one movement, and a few marks added.

Shapes are complex points in a square from −1 to 1. The chances and ranges were set on the first
half of the 2015 people's inventions.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.random import Generator

from generation.bpl.generative.distributions import choose, pick
from generation.bpl.invent.appearance import TOUCHING
from generation.bpl.invent.sketch import (
    DETAIL,
    SHORT,
    SMALL_LOOP,
    Sketch,
    bends,
    clearance,
    nearest,
    scaled,
)
from generation.ink.arrays import Floats, Mask, Points
from generation.ink.geometry import angle_between, as_xy, turning_angles

HALF_SIDE = 25.0  # px
PLACES = np.array([x + 1j * y for x in (-1, 0, 1) for y in (-1, 0, 1)])
STARTS = np.array([4, 2, 3, 2, 0.5, 1, 2, 1, 0.5])  # chances; most begin at the left or the top
AIM = 0.18  # standard deviation of where a movement lands
LEANING = 0.1, 0.045  # standard deviations of the slant and of the tilt
BODIES = np.array([0.6, 0.18, 0.17, 0.05])  # chances, in the order that `doodles` gives
CONTINUED = 0.2  # the share of bodies that turn into another movement
MARKS = np.array([0.32, 0.22, 0.12, 0.12, 0.08, 0.14])  # likewise for `_marked`
MARK_COUNTS = np.array([0.52, 0.35, 0.11, 0.02])  # from none to three
DIRECTIONS = np.array([0.33, 0.14, 0.33, 0.2])  # of a line, by eighths of a turn from level
CURVE_POINTS = 11
BOW = 0.07  # standard deviation, in radians, of the start of a line that is meant to be straight
CORNER = 1.0  # radians; the pen stops at a sharper turn


def doodles(remembered: Sequence[Sketch], count: int, rng: Generator) -> list[list[Points]]:
    """Characters, as strokes in px.

    All are one kind of movement, so that choosing among them does not favour the plainest kind.
    """
    bodies = _tour, _waves, partial(_recalled, remembered), _closed
    body = bodies[choose(BODIES, rng)]
    made = [_filled(body(rng), rng) for _ in range(count)]
    if rng.random() < CONTINUED:
        made = [_filled(_continued(stroke, rng), rng) for stroke in made]
    return [_marked(stroke, rng) for stroke in made]


def _continued(body: Points, rng: Generator) -> Points:
    """With a smaller movement that goes on from its end without a lift, into clear paper."""
    size, is_tour = rng.uniform(0.4, 0.8), pick([False, True], rng)
    sequel = size * _filled(_tour(rng, 3) if is_tour else _waves(rng), rng)
    ways = body[-1] + np.outer(1j ** np.arange(4), sequel[1:] - sequel[0])
    return np.append(body, ways[np.argmax(clearance(ways, body).clip(max=2 * AIM).sum(axis=1))])


def _marked(body: Points, rng: Generator) -> list[Points]:
    strokes, marks = [body], (_struck, _branch, _overlaid, _bar, _ring, _echo)
    is_closed = abs(body[0] - body[-1]) < 2 * AIM  # people seldom leave one bare
    for _ in range(max(choose(MARK_COUNTS, rng), int(is_closed))):
        strokes += marks[choose(MARKS, rng)](np.concatenate(strokes), rng)
    slant, tilt = rng.normal(0.0, LEANING)
    return [HALF_SIDE * (s - slant * s.imag - 1j * tilt * s.real) for s in strokes]


def with_line(strokes: Sequence[Points], rng: Generator) -> list[Points]:
    """Strokes in px, and a line through them, from them or along them."""
    ink = np.concatenate(strokes)
    centre, half_side = ink.mean(), max(ink.std(), HALF_SIDE / 3)
    lines = pick([_struck, _branch, _bar], rng)((ink - centre) / half_side, rng)
    return [*strokes, *(centre + half_side * line for line in lines)]


def simplified(strokes: Sequence[Points], haste: float, rng: Generator) -> list[Points]:
    """Evenly spaced strokes in px, made again in a few movements. Ends that touched still do.

    With more `haste`, up to 1, more detail is lost.
    """
    ranked = sorted(strokes, key=len, reverse=True)
    made = [_movements(ranked[0], [], haste, rng)]
    for number, stroke in enumerate(ranked[1:], 1):
        gaps = clearance(stroke[[0, -1]], np.concatenate(ranked[:number]))
        if len(stroke) > SHORT or gaps.min() > TOUCHING:  # a stub is dropped, and a dot kept
            ends = np.array([0, -1])[gaps < TOUCHING]
            pins = [(end, nearest(np.concatenate(made), stroke[end])) for end in ends]
            made.append(_movements(stroke, pins, haste, rng))
    return made


def _movements(
    stroke: Points, pins: Sequence[tuple[int, complex]], haste: float, rng: Generator
) -> Points:
    """From bend to bend. Each pin is an end, 0 or −1, and where it must be."""
    knots = bends(stroke, DETAIL * (1 + haste * min(len(stroke) / SMALL_LOOP, 0.8)))
    aims = stroke[knots]
    for end, place in pins:
        aims[end] = place
    turns = np.abs(turning_angles(as_xy(stroke), 2)[knots[1:-1]])
    sweeps = turns < CORNER
    return _curves(aims, sweeps, rng.normal(0.0, BOW, len(aims) - 1))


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
    return _through(_missed(PLACES[route], rng), rng.beta(0.4, 0.6), rng)


def _recalled(donors: Sequence[Sketch], rng: Generator) -> Points:
    """The longest stroke of a remembered character, turned round or over."""
    stroke = max(pick(donors, rng).strokes, key=len)
    return 1j ** rng.integers(4) * pick([stroke, stroke.conj()], rng)


def _waves(rng: Generator) -> Points:
    """Two oscillations and a drift: humps, teeth, loops and spirals."""
    cycles = np.linspace(0, rng.uniform(1.4, 3.6), 60)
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
    starts: Points = rng.choice(ink, 3)
    length = rng.uniform(0.7, 1.6)
    ways: Points = np.array([length * _direction(rng) * pick([-1, 1], rng) for _ in starts])
    best = np.argmax(clearance(starts + ways / 2, ink) - 0.2 * np.abs(starts + ways))
    hook = 1 + pick([1j, -1j], rng) * rng.uniform(0.3, 0.8)
    aims = np.array([0, 1, hook][: 2 + (rng.random() < 0.35)])
    return [_through(starts[best] + ways[best] * aims, rng.random() ** 2, rng)]


def _overlaid(ink: Points, rng: Generator) -> list[Points]:
    """A second, simpler movement."""
    return [rng.uniform(0.4, 1.0) * _tour(rng, 2) + _missed(ink.mean(keepdims=True), rng, 2)]


def _bar(ink: Points, rng: Generator) -> list[Points]:
    """Along the top, or less often the bottom, and near enough to touch."""
    height = np.quantile(ink.imag, 0.04 if rng.random() < 0.7 else 0.96)
    ends = np.array([-1, 1], np.complex128) * rng.uniform(0.8, 1.35) + complex(0, height)
    return [_through(_missed(ends, rng, 0.3), 0.0, rng)]


def _echo(ink: Points, rng: Generator) -> list[Points]:
    """A line or a curve that follows part of the figure, inside it or outside."""
    followed = ink.take(rng.integers(len(ink)) + np.arange(3) * len(ink) // 8, mode="clip")
    aims = ink.mean() + pick([0.4, 1.6], rng) * (followed - ink.mean())
    return [_through(_missed(aims, rng, 0.3), 0.7, rng)]


def _ring(ink: Points, rng: Generator) -> list[Points]:
    """A small one, where the pen began or ended."""
    end, before = pick([ink[:2], ink[:-3:-1]], rng)
    side = np.exp(1j * (np.angle(end - before) + pick([-1.5, 0, 1.5], rng)))
    return [end + rng.uniform(0.25, 0.42) * (_closed(rng, [(4, 1)]) + side)]


def _through(aims: Points, roundness: float, rng: Generator) -> Points:
    """Cubic curves that stop at each aim or, with the chance `roundness`, sweep through it."""
    sweeps = rng.random(len(aims) - 2) < roundness
    return _curves(aims, sweeps, rng.normal(0.0, BOW + 0.35 * roundness, len(aims) - 1))


def _curves(aims: Points, sweeps: Mask, bow: Floats) -> Points:
    """`sweeps` is for each aim between the ends. A curve leaves a stop at its `bow` radians."""
    chords = np.diff(aims)
    turns, sizes = angle_between(chords[:-1], chords[1:]) * sweeps, np.abs(chords) ** 2 + 1e-9
    shares = sizes[:-1] / (sizes[:-1] + sizes[1:])  # of each turn; the shorter chord bends more
    leaving = np.append(0, -turns * shares)  # angles to each chord; 0 at a stop
    arriving = np.append(turns * (1 - shares), 0)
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
    return scaled(stroke - complex(*(low + high) / 2), complex(x, y))


def _missed(aims: Points, rng: Generator, share: float = 1.0) -> Points:
    return aims + rng.normal(0.0, share * AIM, 2 * len(aims)).view(complex)


def _direction(rng: Generator) -> complex:
    return np.exp(1j * (choose(DIRECTIONS, rng) * np.pi / 4 + rng.normal(0, 0.1)))
