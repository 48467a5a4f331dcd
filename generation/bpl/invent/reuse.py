"""A nonparametric prior over characters, which reuses the parts of some examples.

A new character borrows one example's layout, and fills each place in it from a Dirichlet process
over strokes: one seen in the examples, one already in this character, or a new one from the prior.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation.bpl.generative.distributions import choose
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import StrokeToken
from generation.bpl.invent.appearance import TOUCHING
from generation.bpl.invent.sketch import Sketch, clearance, nearest, points_of
from generation.ink.arrays import Points
from generation.ink.geometry import angle_between, as_xy, turning_angles

CONCENTRATION = 1.0  # γ: after m strokes, one is reused with probability m / (m + γ)
LENGTH_TOLERANCE = 0.5  # standard deviation of the log ratio of a stroke's length to its place's
PLACE_TOLERANCE = 16.0  # px, likewise for its centre
MOST_KEPT = 0.6  # each character keeps a share of its layout's own strokes, up to this
SPLICED, SPLICED_ALONE = 0.35, 0.9  # the shares of strokes that end as another does
MIRRORED = 0.2
REPEATED = 0.08
ADDED = DROPPED = 0.2
NUDGED, NUDGE = 0.35, 6.0  # the share of changes that only move a stroke, and by how many px
MOST_BEND = 0.3  # of a stroke's span, by which its end may be moved to meet other ink
SHORTEST_SPLICE = 4  # points
CORNER = math.radians(50)


@dataclass(frozen=True, eq=False)
class Part:
    """A stroke of an example, and the indices at which it touches the longer ones there."""

    points: Points
    contacts: tuple[int, ...]


Plan = list[tuple[int, Part]]  # each place, as the number of the part that had it, and its new part


class Reuse:
    """Proposes characters made of the examples' strokes."""

    def __init__(self, examples: Sequence[Sketch], prior: Prior) -> None:
        self.prior = prior
        radius = float(np.mean([example.radius for example in examples]))
        layouts = [_parts(Sketch.centred(example.strokes, radius)) for example in examples]
        self.parts = [part for layout in layouts for part in layout]
        owners = np.repeat(np.arange(len(layouts)), [len(layout) for layout in layouts])
        self.layouts = [np.flatnonzero(owners == owner).tolist() for owner in range(len(layouts))]
        self.stroke_count = round(len(self.parts) / len(layouts))
        self.centres = np.array([part.points.mean() for part in self.parts])
        lengths = np.log([len(part.points) + SHORTEST_SPLICE for part in self.parts])
        unlike = ((lengths[:, None] - lengths) / LENGTH_TOLERANCE) ** 2
        unlike += np.abs((self.centres[:, None] - self.centres) / PLACE_TOLERANCE) ** 2
        self.suitability = np.exp(-unlike / 2) * np.where(owners[:, None] == owners, 1e-6, 1.0)

    def fresh(self, model: int, rng: np.random.Generator) -> Plan:
        """A character laid out like example number `model`."""
        places = list(self.layouts[model])
        if rng.random() < DROPPED and len(places) > 1:
            del places[rng.integers(len(places))]
        if rng.random() < ADDED:
            places.append(int(rng.integers(len(self.parts))))
        kept = rng.uniform(0.0, MOST_KEPT) if len(places) > 1 else 0.0
        plan = [(place, self.parts[place]) for place in places]
        for slot in np.flatnonzero(rng.random(len(plan)) >= kept).tolist():
            plan[slot] = places[slot], self._substitute(plan, slot, rng)
        return plan

    def varied(self, plan: Plan, rng: np.random.Generator) -> Plan:
        """The same character, but for one stroke, which is replaced or moved."""
        slot = int(rng.integers(len(plan)))
        place, part = plan[slot]
        if slot and rng.random() < NUDGED:
            part = Part(part.points + complex(*rng.normal(0.0, NUDGE, 2)), part.contacts)
        else:
            part = self._substitute(plan, slot, rng)
        return [*plan[:slot], (place, part), *plan[slot + 1 :]]

    def strokes(self, plan: Plan) -> list[Points]:
        strokes: list[Points] = []
        for place, part in plan:
            strokes.append(_attached(part, self.parts[place], strokes))
        return strokes

    def _substitute(self, plan: Plan, slot: int, rng: np.random.Generator) -> Part:
        """Another stroke for a place, between where it lay and where the place is."""
        place = plan[slot][0]
        if slot and rng.random() < REPEATED:
            part, pull = plan[slot - 1][1], 1.0
        else:
            part, pull = self._draw(place, rng), rng.random()
        points, contacts = part.points, part.contacts
        if rng.random() < (SPLICED if len(plan) > 1 else SPLICED_ALONE):
            points = _spliced(points, self._draw(place, rng).points, rng)
            contacts = tuple(contact for contact in contacts if contact == 0)
        centre = points.mean()
        shape = points - centre
        if rng.random() < MIRRORED:
            shape = (shape.conj(), -shape.conj(), -shape)[rng.integers(3)]
        return Part(shape + centre + pull * (self.centres[place] - centre), contacts)

    def _draw(self, place: int, rng: np.random.Generator) -> Part:
        if rng.random() * (len(self.parts) + CONCENTRATION) >= CONCENTRATION:
            return self.parts[choose(self.suitability[place], rng)]
        count = self.prior.substroke_count(self.stroke_count).sample(rng)
        _, shapes, scales = self.prior.primitives.sample(count, rng)
        points = points_of(np.concatenate(StrokeToken(shapes, scales, np.zeros(2)).curves))
        return Part(points - points.mean() + self.centres[place], ())


def _parts(example: Sketch) -> list[Part]:
    """The strokes, longest first."""
    strokes = sorted(example.strokes, key=len, reverse=True)
    return [Part(stroke, _contacts(stroke, strokes[:rank])) for rank, stroke in enumerate(strokes)]


def _contacts(stroke: Points, others: list[Points]) -> tuple[int, ...]:
    """The ends that touch other ink, or else the one point that does most nearly."""
    if not others:
        return ()
    gaps = clearance(stroke, np.concatenate(others))
    ends = tuple(end for end in (0, -1) if gaps[end] < TOUCHING)
    return ends or ((int(gaps.argmin()),) if gaps.min() < TOUCHING else ())


def _attached(part: Part, place: Part, earlier: list[Points]) -> Points:
    """The stroke, moved to touch the earlier ones as it did in its example, or as its place did."""
    points = part.points
    if not earlier or not (part.contacts or place.contacts):
        return points
    ink = np.concatenate(earlier)
    if not part.contacts:
        ways = ink - points[[0, len(points) // 2, -1], None]
        return points + ways.flat[np.abs(ways).argmin()]
    points = points + _way_to(ink, points[part.contacts[0]])
    if len(part.contacts) > 1:
        way = _way_to(ink, points[-1])
        if abs(way) < MOST_BEND * abs(points[-1] - points[0]):
            return points + way * np.arange(len(points)) / (len(points) - 1)
    return points


def _way_to(ink: Points, point: complex) -> complex:
    return nearest(ink, point) - point


def _spliced(head: Points, tail: Points, rng: np.random.Generator) -> Points:
    """The start of one stroke and the end of another, joined at corners or on a tangent."""
    if min(len(head), len(tail)) <= 2 * SHORTEST_SPLICE:
        return head
    if rng.random() < 0.5:
        i, j = _corner(head, len(head) - 1, rng), _corner(tail, 0, rng)
    else:
        i = int(rng.integers(SHORTEST_SPLICE, len(head)))
        turns = angle_between(head[i] - head[i - 1], np.diff(tail[:-SHORTEST_SPLICE]))
        j = int((np.abs(turns) + 0.2 * rng.random(len(turns))).argmin())
    return np.concatenate([head[:i], tail[j:] - tail[j] + head[i]])


def _corner(stroke: Points, end: int, rng: np.random.Generator) -> int:
    """One of a stroke's corners, or the given end of it."""
    turns = np.abs(turning_angles(as_xy(stroke), 2)[2:-2])
    peaks = (turns[1:-1] > CORNER) & (turns[1:-1] >= turns[2:]) & (turns[1:-1] > turns[:-2])
    corners = [end, *(np.flatnonzero(peaks) + 3)]
    return corners[rng.integers(len(corners))]
