"""Reads an example as strokes that branch from each other, and cuts excerpts from it."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from generation.bpl.invent.appearance import TOUCHING
from generation.bpl.invent.sketch import SHORT, Sketch, bends, scaled, small_loops
from generation.ink.arrays import Ints, Points

MOST_STROKES = 30  # the longest of an example's are read
CUT = KEPT = 0.5  # the chances that a stroke is cut at a bend, and that a branch comes with it


@dataclass(eq=False)
class Way:
    """A stroke of an example, in one direction. It may be cut at its `stops`.

    `branches` has, for each stroke that touches it, the index of that place here and there.
    """

    example: int
    points: Points
    stops: Ints
    back: "Way" = field(init=False, repr=False)
    branches: dict["Way", tuple[int, int]] = field(default_factory=dict, repr=False)

    @property
    def last(self) -> int:
        return len(self.points) - 1

    def heading(self, index: int) -> complex:
        """The direction in which it arrives there, or at first leaves."""
        end = min(max(index, SHORT), self.last)
        return self.points[end] - self.points[max(end - SHORT, 0)]

    def link(self, here: int, other: "Way", there: int) -> None:
        self.branches[other], self.back.branches[other] = (here, there), (self.last - here, there)


def ways_of(sketch: Sketch, example: int) -> list[Way]:
    """Each stroke, with those that touch it. One that touches none goes with the nearest."""
    ways = [_way(s, example) for s in sorted(sketch.strokes, key=len)[-MOST_STROKES:]]
    for way in ways:
        gaps = {o: np.abs(way.points[:, None] - o.points) for o in ways if o is not way}
        reach = max(TOUCHING, min((table.min() for table in gaps.values()), default=0))
        for other, table in gaps.items():
            if table.min() <= reach:
                here, there = divmod(int(table.argmin()), len(other.points))
                way.link(here, other, there)
                other.link(there, way, here)
    return ways


def _way(stroke: Points, example: int) -> Way:
    """Its stops are its ends and bends, but none is inside a small loop."""
    stops, (starts, ends) = bends(stroke), small_loops(stroke)
    stops = stops[~((starts < stops[:, None]) & (stops[:, None] < ends)).any(axis=1)]
    way = Way(example, stroke, stops)
    way.back = Way(example, stroke[::-1], way.last - stops[::-1])
    way.back.back = way
    return way


@dataclass(frozen=True, eq=False)
class Socket:
    """Where a figure can grow: at a stroke's end, or where a branch was left out."""

    place: complex
    heading: complex
    is_branch: bool
    example: int


class Excerpt:
    """Connected strokes of one example, each point scaled by `factors` and moved by `shift`."""

    def __init__(self, factors: complex, shift: complex, rng: Generator) -> None:
        self.factors, self.shift, self.rng = factors, shift, rng
        self.strokes: list[Points] = []
        self.sockets: list[Socket] = []
        self.seen: set[Way] = set()

    def around(self, way: Way, index: int) -> None:
        """Take a stroke on both sides of a point."""
        self._take(way, way.last - self._end(way.back, way.last - index), self._end(way, index))

    def onward(self, way: Way, index: int) -> None:
        """Take a stroke from a point on. From its start, it leaves behind what it grew from."""
        if not index:
            self.seen |= {other for other, (here, _) in way.branches.items() if here < SHORT}
        self._take(way, index, self._end(way, index))

    def _end(self, way: Way, index: int) -> int:
        stops = way.stops[way.stops >= index + SHORT]
        if not len(stops):
            return way.last
        end = int(self.rng.choice(stops)) if self.rng.random() < CUT else way.last
        if end < way.last or all(here < end - 1 for here, _ in way.branches.values()):
            self._socket(way, end)
        return end

    def _take(self, way: Way, first: int, last: int) -> None:
        self.seen |= {way, way.back}
        self.strokes.append(scaled(way.points[first : last + 1], self.factors) + self.shift)
        for other, (here, there) in way.branches.items():
            if other in self.seen or not first - 1 <= here <= last + 1:
                continue
            self.seen.add(other)
            if self.rng.random() < KEPT:
                self.around(other, there)
                continue
            for start in (other, other.back):
                if abs(start.points[0] - way.points[here]) < TOUCHING:
                    self._socket(start, 0)

    def _socket(self, way: Way, index: int) -> None:
        place, heading = scaled(np.array([way.points[index], way.heading(index)]), self.factors)
        self.sockets.append(Socket(place + self.shift, heading, not index, way.example))
