"""What each imagined writer means to draw: their reading, measurements, pose and strokes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand import order
from generation.bpl.hand.motor import MOST_NOISE
from generation.bpl.hand.paths import spaced
from generation.bpl.hand.posing import posed
from generation.bpl.hand.reading import ideal
from generation.bpl.hand.relations import Figure
from generation.bpl.hand.style import Specimen, Style
from generation.bpl.hand.variation import varied
from generation.ink.arrays import Floats, Singles
from generation.ink.detail import USUAL_SIZE
from generation.ink.errors import InputError
from generation.ink.geometry import arc_lengths, as_xy, ink_length

MOST_INK = 200  # spans of line; a character has about 3, and a coloured-in doodle 50
READINGS = 4  # that a figure's writers choose among


@dataclass(frozen=True, eq=False)
class Plan:
    """Evenly spaced strokes of x, y, a log wait, and the x and y of that point as it was read."""

    strokes: list[Floats]
    looseness: float
    time_noise: float  # how far the waits may stray from the plan's


def plans(
    target: Specimen,
    count: int,
    style: Style,
    planner: Mapping[str, Singles],
    rng: np.random.Generator,
) -> list[Plan]:
    """A plan for each example. Where there are fewer writers than examples, they take turns."""
    if (length := ink_length(target.paths) / max(target.span, 1.0)) > MOST_INK:
        raise InputError(
            f"The line is {length:,.0f} times as long as the drawing is wide; "
            f"the limit is {MOST_INK} times."
        )
    figure = Figure(target.paths)
    span = max(target.span, USUAL_SIZE)
    usual = style.looseness * np.sqrt(USUAL_SIZE / span)  # people take more care over more detail
    writers = min(style.writers or count, count)
    who, repeating = np.arange(count) % max(writers, 1), style.writers is not None
    is_own = style.writers == 1 and target.is_recorded
    looseness = usual * np.exp(c.CARE * rng.standard_normal(count).clip(-2, 2))
    tolerances = c.TOLERANCE * usual * rng.lognormal(0, 0.5, min(writers, READINGS)) * (not is_own)
    readings = np.array([np.concatenate([ideal(p, t) for p in target.paths]) for t in tolerances])
    read = readings[who % len(readings)]
    opening = (c.OPENING * usual * 2 * rng.random(writers) * (not is_own))[who]
    points = varied(figure, read, looseness, opening, rng)
    changes = style.poses.changes(target.unit * figure.points, (count,), rng)
    if repeating:  # a writer's habit is in all that they draw
        habits = np.full(writers, c.HABIT * usual)
        points += varied(figure, np.tile(figure.points, (writers, 1)), habits, 0 * habits, rng)[who]
        points -= figure.points
    points = posed(points, changes * USUAL_SIZE / span, target.unit, rng)
    waits = np.concatenate(target.strokes)[:, 2] if is_own else np.zeros(len(figure.points))
    if target.is_recorded and (is_own or span > order.WORD * USUAL_SIZE):
        routes = [order.Route.as_drawn(target.paths)] * writers
    else:
        routes = order.routes(target.paths, writers, planner, rng)
    made = []
    for writer, own, guide, loose in zip(who, points, read, looseness, strict=True):
        rows = np.column_stack([as_xy(own), waits, as_xy(guide)])
        strokes = [rows[indices] for indices in routes[writer].indices]
        tips = rng.normal(0, c.TIPS * loose, (len(strokes), 2))
        strokes = [spaced(_tipped(*pair)) for pair in zip(strokes, tips, strict=True)]
        made.append(Plan(strokes, loose, c.OWN_TIME_NOISE if is_own else MOST_NOISE[1]))
    return made


def _tipped(stroke: Floats, reaches: Sequence[float]) -> Floats:
    """With each end run on by its reach, or stopped short by it."""
    for reach in reaches:
        lengths = arc_lengths(stroke)
        goal = lengths[-1] + np.clip(reach, -0.2 * lengths[-1], 0.2 * lengths[-1])
        tip = np.array([np.interp(goal, lengths, column) for column in stroke.T])
        heading = stroke[-1, :2] - stroke[-3:][0, :2]
        tip[:2] += heading * max(goal - lengths[-1], 0) / (np.hypot(*heading) + 1e-9)
        stroke = np.vstack([stroke[: max(1, lengths.searchsorted(goal))], tip])[::-1]
    return stroke
