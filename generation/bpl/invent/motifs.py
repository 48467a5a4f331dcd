"""Grows a character from an excerpt of one example, by grafting on excerpts of the others.

A graft goes only where its own example had a line in the same direction, and into clear paper.
So a stem still hangs from a bar, and a hook still ends a stem.
"""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from generation.bpl.generative.distributions import choose, pick
from generation.bpl.invent.appearance import TOUCHING
from generation.bpl.invent.excerpts import Excerpt, Socket, Way, ways_of
from generation.bpl.invent.sketch import LETTER_RADIUS, SHORT, SPACING, Sketch, clearance, scaled
from generation.ink.arrays import Floats, Points
from generation.ink.geometry import angle_between, as_xy

FLIPS = np.array([1 + 1j, -1 + 1j, 1 - 1j, -1 - 1j])  # factors of x and of y
FLIP_CHANCES = np.array([1.0, 0.3, 0.04, 0.04])
STRETCH = 0.22  # standard deviation of the log of each factor
HEADING_TOLERANCE = 0.35  # radians
OWN_EXAMPLE = 0.05  # the odds of a graft from the example that it is grafted onto
ENLARGED = 1.2  # a graft, since people exaggerate a detail
BRANCHING = 3.0  # the odds of growing where a branch was, against at an end
GRAFTS = 8  # tried, at most
TURNED = 0.04  # the share that end up on their side
ALIKE = 10.0  # px between lines that recur; a right angle between them counts as 1.6 times this
SCATTERED = 0.55  # of a letter's radius; in Braille, no stroke's own is as large


def are_scattered(examples: Sequence[Sketch]) -> bool:
    """Whether they are arrangements of small marks, with no lines to graft onto."""
    sizes = [max(stroke.std() for stroke in e.strokes) / e.radius for e in examples]
    return any(e.strokes[1:] for e in examples) and bool(np.median(sizes) < SCATTERED)


class Motifs:
    """Proposes characters made of parts of the examples."""

    def __init__(self, examples: Sequence[Sketch]) -> None:
        read = [ways_of(Sketch.even(e.strokes, LETTER_RADIUS), n) for n, e in enumerate(examples)]
        self.ways = [way for ways in read for way in ways]
        self.salience = _salience(read)
        both = (each for way in self.ways for each in (way, way.back))
        self.stops = [(way, index) for way in both for index in way.stops.tolist()]
        self.headings = scaled(np.array([w.heading(i) for w, i in self.stops]), FLIPS[:, None])
        self.places = scaled(np.array([w.points[i] for w, i in self.stops]), FLIPS[:, None])
        self.owners = np.array([w.example for w, _ in self.stops])
        self.are_starts = np.array([i == 0 and w.last >= SHORT for w, i in self.stops])

    def character(self, density: float, rng: Generator) -> list[Points]:
        """Strokes that grow until the log of their length, in radii, is about `density`."""
        way = self.ways[choose(self.salience, rng)]
        trunk = Excerpt(_stretched(choose(FLIP_CHANCES, rng), rng), 0, rng)
        trunk.around(way, int(rng.integers(len(way.points))))
        strokes, sockets = trunk.strokes, trunk.sockets
        for _ in range(GRAFTS):
            ink = np.concatenate(strokes)
            if not sockets or (lack := density - _density(ink)) < 0:
                break
            socket = sockets[choose(BRANCHING ** np.array([s.is_branch for s in sockets]), rng)]
            graft = self._graft(socket, rng)
            new = np.concatenate(graft.strokes)
            if _density(np.append(ink, new)) < density + lack and _is_clear(new, ink, socket):
                strokes = _joined(strokes, graft.strokes)
                sockets = [other for other in sockets if other is not socket] + graft.sockets
        turn = pick([1j, -1j], rng) if rng.random() < TURNED else 1
        return [turn * stroke for stroke in strokes]

    def _graft(self, socket: Socket, rng: Generator) -> Excerpt:
        """What follows a like place in some example: a branch for a branch, or a line's sequel."""
        costs = (angle_between(socket.heading, self.headings) / HEADING_TOLERANCE) ** 2
        costs += np.abs((self.places - socket.place) / LETTER_RADIUS) ** 2
        chances = np.exp(-costs / 2) * FLIP_CHANCES[:, None] * (self.are_starts == socket.is_branch)
        chances *= np.where(self.owners == socket.example, OWN_EXAMPLE, 1)
        flip, stop = divmod(choose(chances.ravel() + 1e-30, rng), len(self.stops))
        (way, index), factors = self.stops[stop], ENLARGED * _stretched(flip, rng)
        graft = Excerpt(factors, socket.place - complex(scaled(way.points[index], factors)), rng)
        graft.onward(way, index)
        return graft


def _salience(examples: Sequence[Sequence[Way]]) -> Floats:
    """For each stroke: more if it is long, and if many examples have a line there that way."""
    rows = [[_placed_headings(way.points) for way in ways] for ways in examples]
    trees = [KDTree(np.concatenate(strokes)) for strokes in rows]
    strokes = [stroke for each in rows for stroke in each]
    lengths = np.array([len(stroke) for stroke in strokes])
    gaps = np.array([tree.query(np.concatenate(strokes))[0] for tree in trees]) / ALIKE
    costs = np.add.reduceat(gaps**2, np.cumsum(lengths) - lengths, axis=1) / lengths
    return np.sqrt(lengths) * np.exp(-costs / 2).mean(axis=0) ** 3


def _placed_headings(points: Points) -> Floats:
    """Angles are doubled, so that a line is the same from either end."""
    doubled = np.exp(2j * np.angle(np.gradient(points)))
    return np.hstack([as_xy(points), as_xy(0.8 * ALIKE * doubled)])


def _stretched(flip: int, rng: Generator) -> complex:
    return complex(scaled(FLIPS[flip], complex(*rng.lognormal(0, STRETCH, 2))))


def _density(ink: Points) -> float:
    return float(np.log1p(SPACING * len(ink) / (ink.std() + 1)))


def _is_clear(new: Points, ink: Points, socket: Socket) -> bool:
    away = new[np.abs(new - socket.place) > 2 * TOUCHING]
    return bool((clearance(away, ink) > TOUCHING).all())


def _joined(strokes: list[Points], graft: list[Points]) -> list[Points]:
    """A graft at a stroke's end goes on without a lift."""
    first, *branches = graft
    for number, stroke in enumerate(strokes):
        for way in (stroke, stroke[::-1]):
            if abs(way[-1] - first[0]) < 1e-6:
                longer = np.append(way, first[1:])
                return [*strokes[:number], longer, *strokes[number + 1 :], *branches]
    return strokes + graft
