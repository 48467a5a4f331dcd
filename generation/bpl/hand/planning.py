"""What each imagined writer means to draw: their reading, measurements, pose and strokes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand import order
from generation.bpl.hand.motor import MOST_NOISE
from generation.bpl.hand.paths import SPACING
from generation.bpl.hand.posing import SIZE, Poses, posed
from generation.bpl.hand.reading import ideal
from generation.bpl.hand.relations import Figure
from generation.bpl.hand.style import Specimen, Style
from generation.bpl.hand.variation import varied
from generation.ink.arrays import Floats, Ints, Points, Singles
from generation.ink.detail import USUAL_SIZE
from generation.ink.errors import InputError
from generation.ink.geometry import arc_lengths, as_xy, ink_length

MOST_INK = 200  # spans of line; a character has about 3, and a coloured-in doodle 50
MOST_HABITS = 64  # further writers share them
READINGS = 4  # that a figure's writers choose among


@dataclass(frozen=True, eq=False)
class Plan:
    """Even strokes of x, y, a log wait, and the x and y of that point as read and in the target."""

    strokes: list[Floats]
    looseness: float
    time_noise: float  # how far the waits may stray from the plan's


class Writers:
    """The people who will copy one target. They are numbered from 0, and keep their habits."""

    def __init__(
        self,
        target: Specimen,
        style: Style,
        planner: Mapping[str, Singles],
        rng: np.random.Generator,
    ) -> None:
        if (length := ink_length(target.paths) / max(target.span, 1.0)) > MOST_INK:
            raise InputError(
                f"The line is {length:,.0f} times as long as the drawing is wide; "
                f"the limit is {MOST_INK} times."
            )
        self.target, self.style, self.planner, self.rng = target, style, planner, rng
        self.figure = Figure(target.paths)
        self.characters = max(target.span / USUAL_SIZE, 1.0)  # across the figure
        looseness = style.looseness or style.usual_looseness
        self.looseness = looseness / np.sqrt(self.characters)  # detail gets more care
        self.poses = style.poses or Poses.usual(looseness)
        self.is_author = style.writers == 1 and target.is_recorded  # who needs no reading

    def plans(self, numbers: Ints, freedom: float = 1.0) -> list[Plan]:
        """For the examples with these numbers. Where writers are fewer, they take turns."""
        count = len(numbers)
        who = numbers % self.style.writers if self.style.writers else numbers
        looseness = (
            freedom * self.looseness * np.exp(c.CARE * self.rng.standard_normal(count).clip(-2, 2))
        )
        read = self._readings[who % len(self._readings)]
        read = read + (1 - freedom) * (self.figure.points - read)
        tidying = 2 * self.rng.random(count) * self.looseness * self.style.mousiness
        points = varied(self.figure, read, looseness, tidying * (not self.is_author), self.rng)
        habits, poses = self._habits
        changes = self.poses.changes(self.target.unit * self.figure.points, count, self.rng)
        changes = (changes + poses[who % len(poses)]) / self.characters
        points = posed(
            points + freedom * habits[who % len(habits)], changes, self.target.unit, self.rng
        )
        routes = self._habitual_routes if self.style.writers else self._routes(count)
        return [
            self._plan(points[n], read[n], routes[writer % len(routes)], looseness[n])
            for n, writer in enumerate(who)
        ]

    @cached_property
    def _habitual(self) -> int:
        """How many sets of habits there are. Strangers share one, as people of one script do."""
        return min(self.style.writers or 1, MOST_HABITS)

    @cached_property
    def _readings(self) -> Points:
        if self.is_author:
            return self.figure.points[None]
        luck = self.rng.lognormal(0, 0.4, min(self.style.writers or READINGS, READINGS))
        tolerances = c.TOLERANCE * self.looseness * luck
        return np.array(
            [np.concatenate([ideal(p, t) for p in self.target.paths]) for t in tolerances]
        )

    @cached_property
    def _habits(self) -> tuple[Points, Floats]:
        """What a writer changes in every copy alike: moves of the points, and the pose."""
        strength, count = c.HABIT if self.style.writers else c.SHARED_HABIT, self._habitual
        same, looseness = np.tile(self.figure.points, (count, 1)), np.full(count, self.looseness)
        moves = varied(self.figure, same, strength * looseness, 0 * looseness, self.rng) - same
        poses = strength * self.poses.luck(count, self.rng)
        poses[:, SIZE] += c.GROWTH * self.looseness**2 * (not self.is_author)
        return moves, poses

    @cached_property
    def _habitual_routes(self) -> list[order.Route]:
        return self._routes(self._habitual)

    def _routes(self, count: int) -> list[order.Route]:
        """Recorded strokes keep their order if they are the writer's own, or many characters."""
        if self.is_author or (self.target.is_recorded and self.characters > order.WORD):
            return [order.Route.as_drawn(self.target.paths)]
        return order.routes(self.target.paths, count, self.planner, self.rng)

    def _plan(self, points: Points, guide: Points, route: order.Route, looseness: float) -> Plan:
        waits = np.concatenate(self.target.strokes)[:, 2] if self.is_author else 0 * points.real
        rows = np.column_stack([as_xy(points), waits, as_xy(guide), as_xy(self.figure.points)])
        # Each stroke is aimed afresh. Most land close, and a few well off.
        reaches, slips = (
            math.sqrt(looseness)
            * c.SLIP
            * self.rng.laplace(size=(2, len(route.indices), 2)).clip(-3, 3)
        )
        strokes = [
            _tipped(rows[i], r)
            for i, r in zip(route.indices, reaches + c.OVERSHOOT * looseness, strict=True)
        ]
        for stroke, slip in zip(strokes, slips, strict=True):
            stroke[:, :2] += slip / 2
        return Plan(strokes, looseness, c.AUTHORS_TIME_NOISE if self.is_author else MOST_NOISE[1])


def _tipped(stroke: Floats, reaches: Floats) -> Floats:
    """Evenly spaced again, with each end run on by its reach, or stopped short by it."""
    lengths = arc_lengths(stroke)
    back, on = np.clip(reaches, -0.12 * lengths[-1], 0.25 * lengths[-1])
    stops = np.linspace(
        -back, lengths[-1] + on, max(2, round((lengths[-1] + back + on) / SPACING) + 1)
    )
    even = np.column_stack([np.interp(stops, lengths, column) for column in stroke.T])
    for end, inner, beyond in (
        (0, stroke[:3][-1], -stops),
        (-1, stroke[-3:][0], stops - lengths[-1]),
    ):
        heading = stroke[end, :2] - inner[:2]
        even[:, :2] += np.maximum(beyond, 0)[:, None] * heading / (math.hypot(*heading) + 1e-9)
    # The lift, and the waits as the pen sets off and comes to rest, stay at the ends.
    even[1:, 2] = np.interp(stops[1:], lengths[1:], stroke[1:, 2])
    even[[0, -1], 5:] = stroke[[0, -1], 5:]
    even[[-1, 1, 0], 2] = stroke[[-1, 1, 0], 2]
    return even
