"""The imagined people who copy a target: their habits, and each one's version of the figure."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand import order
from generation.bpl.hand.construction import flowing, mirrored, rebuilt, scribbled, warp
from generation.bpl.hand.copyist import DRAWS, WAVES, Copyist, settings_of
from generation.bpl.hand.keeping import kept
from generation.bpl.hand.loops import tiny_loops
from generation.bpl.hand.motor import smooth_noise
from generation.bpl.hand.paths import SPACING, is_dot, is_scribble
from generation.bpl.hand.plan import Plan, held_back
from generation.bpl.hand.posing import posed
from generation.bpl.hand.reading import ideal
from generation.bpl.hand.sketching import sketched
from generation.bpl.hand.style import Specimen, Style
from generation.bpl.hand.transformer import evened
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.detail import USUAL_SIZE
from generation.ink.errors import InputError
from generation.ink.geometry import as_points, as_xy, ink_length, joined, parted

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
    changes: Floats
    pose: Floats


class Writers:
    """The people who will copy one target. They are numbered from 0, and keep their habits."""

    def __init__(
        self,
        target: Specimen,
        style: Style,
        planner: Mapping[str, Singles],
        rng: np.random.Generator,
        is_fine: bool,
    ) -> None:
        """A target that `is_fine` may be anything. Any other is a character."""
        if (length := ink_length(target.paths) / max(target.span, 1.0)) > MOST_INK:
            raise InputError(
                f"The line is {length:,.0f} times as long as the drawing is wide; "
                f"the limit is {MOST_INK} times."
            )
        self.target, self.style, self.planner, self.rng = target, style, planner, rng
        self.characters = max(target.span / USUAL_SIZE, 1.0)  # across the figure
        self.is_author = style.writers == 1 and target.is_recorded  # who needs no reading
        corners = sum(map(order.corner_count, target.paths)) / (2 * c.USUAL_INK)  # two to a span
        intricacy = max(length / c.USUAL_INK, len(target.paths) / c.USUAL_STROKES, corners)
        self.manner = self._manner(is_fine, intricacy)
        detail = max(self.characters, intricacy**self.manner.patience)
        looseness = style.looseness or style.usual_looseness
        self.looseness = looseness / detail**c.DETAIL
        self.are_watchful = is_fine and self.manner is c.CAREFUL
        self.poses = style.poses or style.usual_poses(looseness)
        self._habit_share = c.HABIT[not style.writers]
        self._is_in_dot = np.repeat([*map(is_dot, target.paths)], [*map(len, target.paths)])
        self._loops = tiny_loops(target.paths) if self.manner.heed else []
        self._is_in_loop = np.isin(
            np.arange(len(target.points)), np.concatenate([[], *self._loops])
        )

    def _manner(self, is_fine: bool, intricacy: float) -> c.Manner:
        """Careful over a word or a doodle, and where there is nobody whom they should resemble."""
        style, is_wide = self.style, self.characters > order.WORD
        is_word, is_doodle = is_fine and is_wide, is_fine and intricacy > order.WORD
        are_a_crowd = style.looseness is not None and not (style.writers or style.are_inventors)
        ink = SPACING * len(self.target.points) / (c.USUAL_INK * USUAL_SIZE)  # however wide
        if are_a_crowd and not is_word and max(intricacy, ink) <= c.MOST_SKETCHED:
            return c.SKETCHER
        if is_wide or (style.looseness is None and (is_doodle or not style.writers)):
            return c.CAREFUL
        if self.is_author:
            return c.CAREFUL if is_doodle else c.AUTHOR
        return c.STRANGER

    def plans(self, numbers: Ints, copyist: Copyist) -> list[Plan]:
        """For the examples with these numbers. Where writers are fewer, they take turns."""
        rng, count, habits = self.rng, len(numbers), self._habits_of(numbers)
        looseness = self.looseness * np.exp(c.CARE * rng.standard_normal(count).clip(-2, 2))
        looseness = looseness.clip(max=self.manner.loosest)
        draws = rng.standard_normal((count, *DRAWS))
        draws[:, :, : habits[0].draws.shape[1]] = [habit.draws for habit in habits]
        faithfulness = rng.uniform(*self.manner.faithfulness, count).clip(max=1)
        boldness = self.manner.boldness * looseness
        copies = copyist.copies(
            [*map(self._construction, habits, looseness)],
            settings_of(boldness, 1 - self.style.mousiness, not self.target.is_recorded),
            draws,
            faithfulness,
        )
        if self.manner in (c.CAREFUL, c.AUTHOR):  # they may drop a hook, but keep each part's shape
            faithfulness = (1 + faithfulness) / 2
        return [*map(self._plan, copies, habits, looseness, faithfulness)]

    def _construction(self, habit: Habit, looseness: float) -> list[Floats]:
        """The writer's own strokes. Most changes to them are small, and a few are large."""
        strokes = [scribbled(habit.reading[indices], self.rng) for indices in habit.route.indices]
        if self.manner is c.SKETCHER:
            strokes = sketched(flowing(strokes, self.rng), self._is_in_loop, looseness, self.rng)
        if self.manner.overshoot:
            luck = self._luck(habit.changes, self._changes())
            changes = self.manner.overshoot * looseness * luck * np.sqrt(np.abs(luck))
            changes[self._is_in_loop] = 0.0
            changes[:, 1:] *= not self.manner.heed
            strokes = rebuilt(strokes, changes)
        return [*map(evened, strokes)]

    def _plan(
        self, copy: list[Floats], habit: Habit, looseness: float, faithfulness: float
    ) -> Plan:
        rows, bounds = joined(copy)
        stretches = c.LENGTHENING * looseness * self._luck(habit.stretches, self._stretches())
        read = rows[:, 3:]
        moves = np.array([rows[:, :2] - read, warp(read, stretches)])
        moves, warped = mirrored(read, moves, faithfulness)
        rows[:, :2], rows[:, 3:] = self._posed(read + moves, read, habit)
        care = min(float(np.interp(looseness, c.LOOSENESS_RANGE, c.SQUARING)), 1.0)
        squaring = self.style.mousiness * care
        copy = kept(parted(rows, bounds), faithfulness, squaring, warped, self.manner.heed)
        if not self.is_author:
            copy = [s.mean(axis=0) + habit.dot if self._is_dot(s) else s for s in copy]
        target = np.concatenate(self.target.strokes)
        waits = target[:, 2] if self.is_author else np.zeros(len(target))
        return Plan(held_back(copy, self.manner.most_bent), waits, self._circles(rows), looseness)

    def _is_dot(self, stroke: Floats) -> bool:
        """A short piece of a longer line is not one."""
        return bool(self._is_in_dot[stroke[:, 2].round().astype(int)].all())

    def _circles(self, rows: Floats) -> Floats:
        """The centre and the radius of each tiny loop, as these rows of a plan have it."""
        spots, circles = rows[:, 2].round(), []
        for loop in self._loops:
            if len(xy := rows[np.isin(spots, loop), 3:]):
                circles.append([*xy.mean(axis=0), np.ptp(xy, axis=0).max() / 2])
        return np.reshape(circles, (-1, 3))

    def _posed(self, moved: Floats, read: Floats, habit: Habit) -> list[Floats]:
        """Both in one new pose, in which lines can then be squared."""
        unit = self.target.unit
        [pose] = self.poses.changes(unit * self.target.points, 1, self.rng) + habit.pose
        pose /= self.characters * np.array([1, 1, 1, unit, unit])
        return np.split(as_xy(posed(as_points(np.vstack([moved, read])), pose)), 2)

    def _luck(self, habitual: Floats, fresh: Floats) -> Floats:
        return np.sqrt(self._habit_share) * habitual + np.sqrt(1 - self._habit_share) * fresh

    def _reading(self) -> Floats:
        """The target's points, as a `Plan`'s rows. One reader sees a corner, and another a bend."""
        tolerance, arc_cost = np.exp(c.READERS * self.rng.normal(size=2).clip(-2, 2))
        tolerance *= c.TOLERANCE * min(self.looseness, 1.0) * (not self.is_author)
        paths = (ideal(path, tolerance, c.ARC_COST * arc_cost**2) for path in self.target.paths)
        xy = as_xy(np.where(self._is_in_loop, self.target.points, np.concatenate([*paths])))
        return np.column_stack([xy, np.arange(len(xy)), xy])

    def _habits_of(self, numbers: Ints) -> list[Habit]:
        """Strangers share a few, as people of one script do, but not their routes or dots."""
        if self.style.writers:
            return [self._habits[number % len(self._habits)] for number in numbers]
        [first] = self._habits
        others = [
            replace(first, route=route, reading=self._reading(), dot=self._dot())
            for route in self._routes(int(np.count_nonzero(numbers)))
        ]
        return others if numbers[0] else [first, *others]

    @cached_property
    def _habits(self) -> list[Habit]:
        count = min(self.style.writers or 1, MOST_HABITS)
        draws = self.rng.standard_normal((count, *DRAWS))[:, :, : round(self._habit_share * WAVES)]
        poses = c.POSE_HABIT[not self.style.writers] * self.poses.luck(count, self.rng)
        each = zip(self._routes(count), draws, poses, strict=True)
        return [
            Habit(
                route, self._reading(), self._dot(), own, self._stretches(), self._changes(), pose
            )
            for route, own, pose in each
        ]

    def _routes(self, count: int) -> list[order.Route]:
        """Recorded strokes keep their order for their author, and in a word or a scribble."""
        is_many = self.characters > order.WORD or any(map(is_scribble, self.target.paths))
        if self.is_author or (self.target.is_recorded and is_many):
            return [order.Route.as_drawn(self.target.paths)] * count
        return order.routes(self.target.paths, count, self.planner, self.rng)

    def _dot(self) -> Floats:
        """A tap, a tick or a little scribble, as a `Plan`'s rows about zero."""
        size = c.LARGEST_DOT * c.DOT * self.looseness * self.rng.random() ** 4
        way = np.linspace(0, 1, DOT_POINTS)
        turns = self.rng.uniform(0.1, 2.5) * way + self.rng.random()
        xy = as_xy(size * way * np.exp(2j * np.pi * turns))
        return np.column_stack([xy, np.zeros(DOT_POINTS), xy])

    def _changes(self) -> Floats:
        """Unit noise for each point of the target, as `rebuilt` takes it."""
        return self.rng.standard_normal((len(self.target.points), 3))

    def _stretches(self) -> Floats:
        """Unit noise for each column and each row of the target."""
        return smooth_noise((int(self.target.span / SPACING) + 2, 2), c.PART, self.rng)
