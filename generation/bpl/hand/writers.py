"""The imagined people who copy a target: their habits, and each one's version of the figure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand import order
from generation.bpl.hand.alignment import headings
from generation.bpl.hand.copyist import DRAWS, WAVES, Copyist, settings_of
from generation.bpl.hand.keeping import kept
from generation.bpl.hand.motor import smooth_noise
from generation.bpl.hand.paths import SPACING, is_dot
from generation.bpl.hand.plan import Plan, held_back
from generation.bpl.hand.reading import ideal
from generation.bpl.hand.style import Specimen, Style
from generation.bpl.hand.transformer import evened
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.detail import USUAL_SIZE
from generation.ink.errors import InputError
from generation.ink.geometry import as_xy, ink_length

MOST_INK = 200  # spans of line; a character has about 3, and a coloured-in doodle 50
MOST_HABITS = 64  # further writers share them
DOT_POINTS = 16


@dataclass(frozen=True, eq=False)
class Habit:
    """What a writer does alike in every copy."""

    route: order.Route
    reading: Floats
    dot: Floats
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
        self.is_author = style.writers == 1 and target.is_recorded  # who needs no reading
        intricacy = max(length / c.USUAL_INK, len(target.paths) / c.USUAL_STROKES)
        # People who have been measured are as careless as they are, short of a word or a doodle.
        is_doodle = self.is_author and intricacy > order.WORD
        self.are_careful = style.looseness is None or self.characters > order.WORD or is_doodle
        looseness = style.looseness or style.usual_looseness
        detail = max(self.characters, intricacy) if self.are_careful else self.characters
        self.looseness = looseness / detail**c.DETAIL
        self.poses = style.poses or style.usual_poses(looseness)
        self._manner = c.CAREFUL if self.are_careful else c.AUTHOR if self.is_author else c.STRANGER
        self._habit_share = c.HABIT[not style.writers]

    def plans(self, numbers: Ints, copyist: Copyist) -> list[Plan]:
        """For the examples with these numbers. Where writers are fewer, they take turns."""
        rng, count, habits = self.rng, len(numbers), self._habits_of(numbers)
        looseness = self.looseness * np.exp(c.CARE * rng.standard_normal(count).clip(-2, 2))
        looseness = looseness.clip(max=self._manner.loosest)
        draws = rng.standard_normal((count, *DRAWS))
        draws[:, :, : habits[0].draws.shape[1]] = [habit.draws for habit in habits]
        faithfulness = rng.uniform(*self._manner.faithfulness, count).clip(max=1)
        copies = copyist.copies(
            [[evened(habit.reading[i]) for i in habit.route.indices] for habit in habits],
            settings_of(looseness, 1 - self.style.mousiness, not self.target.is_recorded),
            draws,
            faithfulness,
        )
        return [*map(self._plan, copies, habits, looseness, faithfulness)]

    def _plan(
        self, copy: list[Floats], habit: Habit, looseness: float, faithfulness: float
    ) -> Plan:
        unit, share = self.target.unit, self._habit_share
        luck = np.sqrt(share) * habit.stretches + np.sqrt(1 - share) * self._stretches()
        care = min(float(np.interp(looseness, c.LOOSENESS_RANGE, c.SQUARING)), 1.0)
        squaring = self.style.mousiness * care
        stretches = self._manner.part_spread * looseness * luck
        copy = kept(copy, faithfulness, self._manner.reach, squaring, stretches)
        if not self.is_author:
            copy = [s.mean(axis=0) + habit.dot if is_dot(s[:, 3:]) else s for s in copy]
        [pose] = self.poses.changes(unit * self.target.points, 1, self.rng) + habit.pose
        rows = np.concatenate(self.target.strokes)
        return Plan(
            held_back(copy, self._manner.most_bent),
            rows[:, 2] if self.is_author else np.zeros(len(rows)),
            pose / (self.characters * np.array([1, 1, 1, unit, unit])),
            looseness,
        )

    def _reading(self) -> Floats:
        """The target's points, as a `Plan`'s rows. One reader sees a corner, and another a bend."""
        tolerance, arc_cost = np.exp(c.READERS * self.rng.normal(size=2).clip(-2, 2))
        tolerance *= c.TOLERANCE * min(self.looseness, 1.0) * (not self.is_author)
        paths = (ideal(path, tolerance, c.ARC_COST * arc_cost**2) for path in self.target.paths)
        xy = as_xy(np.concatenate([*paths]))
        return np.column_stack([xy, np.arange(len(xy)), xy])

    def _habits_of(self, numbers: Ints) -> list[Habit]:
        """Strangers share a few, as people of one script do, but not their routes or dots."""
        if self.style.writers:
            return [self._habits[number % len(self._habits)] for number in numbers]
        routes = self._routes(len(numbers))
        return [
            replace(self._habits[0], route=route, reading=self._reading(), dot=self._dot())
            for route in routes
        ]

    @cached_property
    def _habits(self) -> list[Habit]:
        count = min(self.style.writers or 1, MOST_HABITS)
        draws = self.rng.standard_normal((count, *DRAWS))[:, :, : round(self._habit_share * WAVES)]
        poses = c.POSE_HABIT[not self.style.writers] * self.poses.luck(count, self.rng)
        each = zip(self._routes(count), draws, poses, strict=True)
        return [
            Habit(route, self._reading(), self._dot(), own, self._stretches(), pose)
            for route, own, pose in each
        ]

    def _routes(self, count: int) -> list[order.Route]:
        """Recorded strokes keep their order if they are the writer's own, or many characters."""
        if self.is_author or (self.target.is_recorded and self.characters > order.WORD):
            return [order.Route.as_drawn(self.target.paths)] * count
        return order.routes(self.target.paths, count, self.planner, self.rng)

    def _dot(self) -> Floats:
        """A tap, a tick or a little scribble, as a `Plan`'s rows about zero."""
        size = c.LARGEST_DOT * c.DOT * self.looseness * self.rng.random() ** 4
        way = np.linspace(0, 1, DOT_POINTS)
        turns = self.rng.uniform(0.1, 2.5) * way + self.rng.random()
        xy = as_xy(size * way * np.exp(2j * np.pi * turns))
        return np.column_stack([xy, np.zeros(DOT_POINTS), xy])

    def _stretches(self) -> Floats:
        """Unit noise for each point of the target, by where it lies in its line's direction.

        So parts that run side by side, or mirror each other, are lengthened much alike.
        """
        xy, shares = np.concatenate(self.target.paths), self._directions**2
        places = ((xy - xy.min(axis=0)) / SPACING).astype(int)
        noise = smooth_noise((places.max() + 1, 2), c.PART, self.rng)
        own = smooth_noise((len(xy),), c.PART, self.rng)
        return (shares * noise[places, [0, 1]]).sum(axis=1) + own / 2

    @cached_property
    def _directions(self) -> Floats:
        return np.concatenate([*map(headings, self.target.paths)])
