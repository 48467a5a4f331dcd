"""What each imagined writer means to draw: their route, their version of the figure, its pose."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand import order
from generation.bpl.hand.copyist import DRAWS, WAVES, Copyist, settings_of
from generation.bpl.hand.keeping import Care, kept
from generation.bpl.hand.motor import smooth_noise
from generation.bpl.hand.paths import CORNER, SPACING, is_dot
from generation.bpl.hand.posing import Poses, posed, proportioned
from generation.bpl.hand.reading import ideal
from generation.bpl.hand.style import Specimen, Style
from generation.bpl.hand.transformer import evened
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.detail import USUAL_SIZE
from generation.ink.errors import InputError
from generation.ink.geometry import as_points, as_xy, ink_length, joined, parted, respaced, turning_angles

MOST_INK = 200  # spans of line; a character has about 3, and a coloured-in doodle 50
MOST_HABITS = 64  # further writers share them
DOT_POINTS = 16


@dataclass(frozen=True, eq=False)
class Plan:
    """One copy. Each stroke has x, y, which of the `waits` it takes, and its x and y as read."""

    moved: list[Floats]
    waits: Floats  # the logs of the target's own, where its author is writing
    pose: Floats  # in units
    leaning: float
    looseness: float

    def strokes(self, freedom: float = 1.0) -> list[Floats]:
        """Posed and evenly spaced, having gone `freedom` of the way from the target."""
        rows, bounds = joined([_restrained(stroke, freedom) for stroke in self.moved])
        points = proportioned(as_points(rows), as_points(rows[:, 3:]))
        rows[:, :2] = as_xy(posed(points, self.pose, self.leaning))
        return [_respaced(stroke, self.waits) for stroke in parted(rows, bounds)]


@dataclass(frozen=True, eq=False)
class Habit:
    """What a writer does alike in every copy."""

    route: order.Route
    draws: Floats  # some of the copyist's noise
    stretches: Floats
    pose: Floats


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
        self.characters = max(target.span / USUAL_SIZE, 1.0)  # across the figure
        looseness = style.looseness or style.usual_looseness
        self.looseness = looseness / self.characters**c.DETAIL
        self.poses = style.poses or Poses.usual(looseness)
        self.is_author = style.writers == 1 and target.is_recorded  # who needs no reading
        # People who have been measured are as careless as they are, short of a word.
        self.are_careful = style.looseness is None or self.characters > order.WORD
        self._habit = c.HABIT if style.writers else c.SHARED_HABIT

    def plans(self, numbers: Ints, copyist: Copyist) -> list[Plan]:
        """For the examples with these numbers. Where writers are fewer, they take turns."""
        rng, count = self.rng, len(numbers)
        habits = [self._habits[number % len(self._habits)] for number in numbers]
        looseness = self.looseness * np.exp(c.CARE * rng.standard_normal(count).clip(-2, 2))
        looseness = looseness.clip(max=c.LOOSENESS_RANGE[1])
        draws = rng.standard_normal((count, *DRAWS))
        draws[:, :, : round(self._habit * WAVES)] = [habit.draws for habit in habits]
        routes = [h.route for h in habits] if self.style.writers else self._routes(count)
        kind = "careful" if self.are_careful else "author" if self.is_author else "stranger"
        faithfulness = rng.uniform(*c.FAITHFULNESS[kind], count).clip(max=1)
        copies = copyist.copies(
            [[evened(self._read[indices]) for indices in route.indices] for route in routes],
            settings_of(looseness, 1 - self.style.mousiness, not self.target.is_recorded),
            draws,
            faithfulness,
        )
        return [*map(self._plan, copies, habits, looseness, faithfulness)]

    def _plan(self, copy: list[Floats], habit: Habit, looseness: float, faithfulness: float) -> Plan:
        rng, unit = self.rng, self.target.unit
        luck = np.sqrt(self._habit) * habit.stretches + np.sqrt(1 - self._habit) * self._stretches()
        stretches = c.PART_SPREAD * looseness * luck
        copy = kept(copy, Care(faithfulness, faithfulness * self.style.mousiness, stretches))
        if not self.is_author:
            dot = _dot(looseness, rng)
            copy = [_redotted(stroke, dot) if is_dot(stroke[:, 3:]) else stroke for stroke in copy]
        [pose] = self.poses.changes(unit * self.target.points, 1, rng) + habit.pose
        rows = np.concatenate(self.target.strokes)
        return Plan(
            _within(copy, c.MOST_BENT) if self.are_careful else copy,
            rows[:, 2] if self.is_author else np.zeros(len(rows)),
            pose / (self.characters * np.array([1, 1, 1, unit, unit])),
            rng.beta(*c.LEANING),
            looseness,
        )

    def _stretches(self) -> Floats:
        """Unit noise along the target's line, which differs from one part to the next."""
        return smooth_noise((self._places[-1] + 1,), c.PART_LENGTH, self.rng)[self._places]

    @cached_property
    def _places(self) -> Ints:
        """Of the target's points along its line, with a part's length added at each break."""
        breaks = [np.append(1, np.abs(turning_angles(p)[1:]) > CORNER) for p in self.target.paths]
        return np.cumsum(1 + 2 * c.PART_LENGTH * np.concatenate(breaks))

    @cached_property
    def _read(self) -> Floats:
        """A row for each point of the target, as a `Plan` has them before they move."""
        tolerance = c.TOLERANCE * min(self.looseness, 1.0) * (not self.is_author)
        xy = as_xy(np.concatenate([ideal(path, tolerance) for path in self.target.paths]))
        return np.column_stack([xy, np.arange(len(xy)), xy])

    @cached_property
    def _habits(self) -> list[Habit]:
        """Strangers share one, as people of one script do."""
        count = min(self.style.writers or 1, MOST_HABITS)
        draws = self.rng.standard_normal((count, *DRAWS))[:, :, : round(self._habit * WAVES)]
        poses = c.POSE_HABIT[not self.style.writers] * self.poses.luck(count, self.rng)
        stretches = [self._stretches() for _ in range(count)]
        return [*map(Habit, self._routes(count), draws, stretches, poses)]

    def _routes(self, count: int) -> list[order.Route]:
        """Recorded strokes keep their order if they are the writer's own, or many characters."""
        if self.is_author or (self.target.is_recorded and self.characters > order.WORD):
            return [order.Route.as_drawn(self.target.paths)] * count
        return order.routes(self.target.paths, count, self.planner, self.rng)


def _dot(looseness: float, rng: np.random.Generator) -> Floats:
    """How one writer makes a dot: with a tap, a tick or a little scribble."""
    size, turns = c.DOT * looseness * rng.random() ** 3, rng.uniform(0.1, 2.5)
    way = np.linspace(0, 1, DOT_POINTS)
    return as_xy(size * way * np.exp(2j * np.pi * (turns * way + rng.random())))


def _redotted(stroke: Floats, dot: Floats) -> Floats:
    return stroke.mean(axis=0) + np.column_stack([dot, np.zeros(len(dot)), dot])


def _within(strokes: list[Floats], limit: float) -> list[Floats]:
    """Held back, if any stroke is bent out of shape past the limit: a smile stays a smile."""
    worst = max(map(_bending, strokes))
    freedom = max(limit / worst, c.LEAST_FREEDOM) if worst > limit else 1.0
    return [_restrained(stroke, freedom) for stroke in strokes]


def _bending(stroke: Floats) -> float:
    """The part of its moves that no shift, turn or scaling explains, as a share of its radius."""
    moved, read = (as_points(xy - xy.mean(axis=0)) for xy in (stroke, stroke[:, 3:]))
    radius = np.sqrt(read.var() + c.DOT**2)
    return (moved - read * np.vdot(read, moved) / (np.vdot(read, read) + 1e-9)).std() / radius


def _restrained(stroke: Floats, freedom: float) -> Floats:
    """With that share of its moves. A dot moves as a whole."""
    moves = stroke[:, :2] - stroke[:, 3:]
    if is_dot(stroke[:, 3:]):
        moves = moves.mean(axis=0)
    return np.hstack([stroke[:, 3:] + freedom * moves, stroke[:, 2:]])


def _respaced(stroke: Floats, waits: Floats) -> Floats:
    """Each point takes the nearest wait, since a blend of two would smooth the pen's pace."""
    even = respaced(stroke, SPACING)
    spots = even[:, 2].round().astype(int)
    spots[1:] = np.maximum(spots[1:], min(spots[0] + 1, spots[-1]))  # the first is the lift
    even[:, 2] = waits[spots]
    return even
