"""The type behind a real drawing: its own strokes, run along the ink of the other drawers.

Each stroke is aligned with another drawing of the character by the Viterbi algorithm. The
alignment may run either way along that drawing's strokes and hop between them where they touch,
so the two drawers need not have lifted the pen in the same places. The mean over those other
drawings, point for point, is the type.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand.paths import smoothed
from generation.bpl.hand.placing import placed, placement
from generation.ink.arrays import Floats, Ints
from generation.ink.compiled import kernel
from generation.ink.geometry import joined, parted

# Costs, per point, in units of a turn of about 60°. Chosen by eye on sheets of types.
DISTANCE_COST = 1 / 12.0**2  # per px²
ADVANCE_COSTS = (0.3, 0.0, 0.3, 1.0)  # for moving on by 0, 1, 2 or 3 points
HOP_COST = 3.0
LOOSE_END_COST = 0.9  # for each point that a stroke's end falls short of an end in the other
LOOSE_END_POINTS = 7
HOP = 5.0  # px
COVERED = 4.0  # px; ink this near to an aligned point is accounted for
MOST_MEAN_COST = 1.6
LEAST_COVER = 0.85
LEAST_PEERS = 3
SMOOTHING = 0.55  # points; evens out the alignment's whole steps


class _Trail(NamedTuple):
    points: Floats
    headings: Floats
    bounds: Ints
    slack: Floats  # the cost of starting or ending a stroke at each point
    touching: Ints  # pairs of points that a hop may join


def types(drawings: Sequence[Sequence[Floats]]) -> list[list[Floats] | None]:
    """For each drawing of one character, its type, or None if too few others resemble it.

    Drawings are evenly spaced paths. A type has a point for each of its drawing's points, and lies
    at the drawings' mean placement.
    """
    common = np.mean([placement(paths) for paths in drawings], axis=0)
    trails = [_trail(placed(paths, common)) for paths in drawings]
    found: list[list[Floats] | None] = []
    for trail in trails:
        tracings = [_tracing(trail, other) for other in trails if other is not trail]
        peers = [tracing for tracing in tracings if tracing is not None]
        if len(peers) < LEAST_PEERS:
            found.append(None)
            continue
        means = parted(np.mean(peers, axis=0), trail.bounds)
        found.append([smoothed(mean, SMOOTHING) for mean in means])
    return found


def _trail(paths: Sequence[Floats]) -> _Trail:
    points, bounds = joined(paths)
    steps = np.concatenate([np.gradient(p, axis=0) if len(p) > 1 else 0 * p for p in paths])
    headings = steps / np.maximum(np.hypot(*steps.T), 1e-9)[:, None]
    inward = np.concatenate([np.minimum(np.arange(len(p)), np.arange(len(p))[::-1]) for p in paths])
    slack = LOOSE_END_COST * np.minimum(inward, LOOSE_END_POINTS)
    touching = np.ascontiguousarray(np.argwhere(cdist(points, points) < HOP))
    return _Trail(points, headings, bounds, slack, touching)


def _tracing(trail: _Trail, other: _Trail) -> Floats | None:
    """The points of `other` that answer to those of `trail`, if the two are alike."""
    matches, cost = _align(trail, other)
    if cost > MOST_MEAN_COST * len(matches):
        return None
    tracing = other.points[matches]
    cover = (cdist(other.points, tracing).min(axis=1) < COVERED).mean()
    return tracing if cover >= LEAST_COVER else None


@kernel
def _align(trail: _Trail, other: _Trail) -> tuple[Ints, float]:
    """Each point's match, and the total cost. State 2j runs forwards at j, 2j + 1 backwards."""
    states = 2 * len(other.points)
    matches = np.empty(len(trail.points), np.int64)
    parents = np.empty((len(trail.points), states), np.int64)
    costs, earlier, total = np.empty(states), np.empty(states), 0.0
    for stroke in range(len(trail.bounds) - 1):
        first, stop = trail.bounds[stroke], trail.bounds[stroke + 1]
        for state in range(states):
            costs[state] = other.slack[state // 2]
        for i in range(first, stop):
            if i > first:
                costs, earlier = earlier, costs
                _advance(other, earlier, costs, parents[i])
            _add_mismatch(trail, i, other, costs)
        best, least = 0, math.inf
        for state in range(states):
            if costs[state] + other.slack[state // 2] < least:
                best, least = state, costs[state] + other.slack[state // 2]
        total += least
        for i in range(stop - 1, first - 1, -1):
            matches[i], best = best // 2, parents[i, best]
    return matches, total


@kernel
def _advance(other: _Trail, earlier: Floats, costs: Floats, parents: Ints) -> None:
    for stroke in range(len(other.bounds) - 1):
        first, stop = 2 * other.bounds[stroke], 2 * other.bounds[stroke + 1]
        for state in range(first, stop):
            back = 2 if state % 2 else -2
            least, parent = math.inf, state
            for advance in range(len(ADVANCE_COSTS)):
                source = state + back * advance
                if first <= source < stop and earlier[source] + ADVANCE_COSTS[advance] < least:
                    least, parent = earlier[source] + ADVANCE_COSTS[advance], source
            costs[state], parents[state] = least, parent
    for pair in range(len(other.touching)):
        source, goal = 2 * other.touching[pair, 0], 2 * other.touching[pair, 1]
        source += earlier[source + 1] < earlier[source]
        for state in range(goal, goal + 2):
            if earlier[source] + HOP_COST < costs[state]:
                costs[state], parents[state] = earlier[source] + HOP_COST, source


@kernel
def _add_mismatch(trail: _Trail, i: int, other: _Trail, costs: Floats) -> None:
    x, y = trail.points[i, 0], trail.points[i, 1]
    across, down = trail.headings[i, 0], trail.headings[i, 1]
    for j in range(len(other.points)):
        apart = DISTANCE_COST * ((other.points[j, 0] - x) ** 2 + (other.points[j, 1] - y) ** 2)
        along = other.headings[j, 0] * across + other.headings[j, 1] * down
        costs[2 * j] += apart + 2 * (1 - along)
        costs[2 * j + 1] += apart + 2 * (1 + along)
