"""Which ink of one drawing answers to which of another, where both show the same thing.

The target is warped onto the copy. Each of the copy's strokes is then followed through the target's
pieces, which gives the route by which a person would have made that copy of that target.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from generation.bpl.hand import order
from generation.bpl.hand.alignment import headings
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.compiled import kernel
from generation.ink.geometry import as_points, as_xy, joined, parted

# Lengths are in units.
BLURS = np.geomspace(13.0, 3.0, 8)  # within which ink attracts ink, in each round of warping
WARP_SCALES = (60.0, 60.0), (16.0, 14.0), (6.0, 2.0)  # of the warp's prior: width, and variance
BALANCING = 3  # rounds of Sinkhorn's scaling, which leaves no ink of either drawing unclaimed
STRIDE = 6.5  # the farthest that one step of the copy may go in the target
HOP = 6.0  # squared units, for a step from one line to another
BRIDGE = 8.0  # the widest gap in the target that a stroke may cross
SPUR = 6  # points; a longer piece of either drawing must be in the other too


@dataclass(frozen=True, eq=False)
class Correspondence:
    """For each stroke: its indices in the target's points, and the stroke as the copy has it."""

    indices: list[Ints]
    strokes: list[Floats]
    warped: Floats  # the target's points, smoothly moved onto the copy


def correspondence(
    target: Sequence[Floats], copy: Sequence[Floats], rng: np.random.Generator
) -> Correspondence | None:
    """None if the two differ in structure. Both are evenly spaced, with one centre and size."""
    points, bounds = joined(target)
    warped = _warp(target, copy)
    owners = np.repeat(np.arange(len(target)), np.diff(bounds))
    trails = [_follow(as_points(points), warped, owners, as_points(stroke)) for stroke in copy]
    pieces = _pieces(target, bounds, [trail[end] for trail in trails for end in (0, -1)], rng)
    arcs = [piece[::way] for piece in pieces for way in (1, -1)]
    routes = [_arcs_along(trail, pieces, len(points)) for trail in trails]
    strokes = list(copy)
    unused = set(range(len(pieces))) - {arc // 2 for route in routes for arc in route}
    for route, stroke in zip(routes, strokes, strict=True):
        if not route and unused:  # a dot or a tick, which is too short to follow
            gaps = {p: abs(warped[pieces[p]].mean() - as_points(stroke).mean()) for p in unused}
            if gaps[nearest := min(gaps, key=gaps.__getitem__)] < BRIDGE:
                route.append(2 * nearest)
                unused.remove(nearest)
    ends = as_points(points)[[arc[0] for arc in arcs]]
    _extend(routes, unused, ends)
    for piece in unused:  # a spur that the copy lacks shrinks to the spot where it grew
        others = np.delete(as_points(points), pieces[piece][1:-1])
        crowds = (np.abs(others[:, None] - ends[2 * piece : 2 * piece + 2]) < order.NODE).sum(0)
        if len(pieces[piece]) > SPUR or crowds.max() < 4:
            return None
        ink, root = as_points(np.concatenate(copy)), arcs[2 * piece + crowds.argmax()][0]
        strokes.append(as_xy(ink[[np.abs(ink - warped[root]).argmin()] * 2]))
        routes.append([2 * piece + int(rng.integers(2))])
    is_lost = any(len(s) > SPUR for route, s in zip(routes, strokes, strict=True) if not route)
    bridges = [abs(ends[a ^ 1] - ends[b]) for route in routes for a, b in pairwise(route)]
    if is_lost or max(bridges, default=0.0) > BRIDGE or not any(routes):
        return None
    kept = [number for number, route in enumerate(routes) if route]
    indices = [
        np.concatenate([arcs[arc][bool(n) :] for n, arc in enumerate(routes[k])]) for k in kept
    ]
    return Correspondence(indices, [strokes[k] for k in kept], as_xy(warped))


def _warp(target: Sequence[Floats], copy: Sequence[Floats]) -> Points:
    """The target's points on the copy, by robust point matching (Chui and Rangarajan, 2003)."""
    every = as_points(np.concatenate(target))
    a, b = every[::2], as_points(np.concatenate(copy))[::2]
    own, other = (as_points(np.concatenate([*map(headings, d)]))[::2] ** 2 for d in (target, copy))
    alike = np.exp(1.2 * (own[:, None] * other.conj()).real)  # lines have no direction here
    squares = np.abs(every[:, None] - a) ** 2
    prior = sum(height * np.exp(-squares / (2 * width**2)) for width, height in WARP_SCALES)
    among, moved = np.asarray(prior)[::2], a
    for blur in BLURS:
        pull = alike * np.exp(-(np.abs(moved[:, None] - b) ** 2) / (2 * blur**2)) + 1e-12
        for _ in range(BALANCING):
            pull /= pull.sum(axis=0) + 0.01
            pull /= pull.sum(axis=1, keepdims=True) + 0.01
        mass = pull.sum(axis=1)
        moves = as_xy(pull @ b / mass - a)
        weights = np.linalg.solve(among + np.diag(0.5 * blur**2 / mass), moves)
        moved = a + as_points(among @ weights)
    return every + as_points(prior @ weights)


@kernel
def _follow(points: Points, warped: Points, owners: Ints, stroke: Points) -> Ints:
    """For each point of a stroke, the target's point that it passes (Viterbi's algorithm)."""
    count = len(points)
    costs, came_from = np.zeros(count), np.zeros((len(stroke), count), np.int64)
    near = [np.flatnonzero(np.abs(points - point) < STRIDE) for point in points]
    for i in range(len(stroke)):
        step, before = stroke[i] - stroke[max(i - 1, 0)], costs.copy()
        for k in range(count):
            costs[k] = np.inf
            for j in near[k]:
                slip = warped[k] - warped[j] - step
                cost = before[j] + slip.real**2 + slip.imag**2
                if owners[j] != owners[k] or abs(j - k) > 3:
                    cost += HOP
                if cost < costs[k]:
                    costs[k], came_from[i, k] = cost, j
            miss = warped[k] - stroke[i]
            costs[k] += 0.15 * (miss.real**2 + miss.imag**2)
    trail = np.full(len(stroke), costs.argmin())
    for i in range(len(stroke) - 1, 0, -1):
        trail[i - 1] = came_from[i, trail[i]]
    return trail


def _pieces(
    target: Sequence[Floats], bounds: Ints, lifts: Sequence[int], rng: np.random.Generator
) -> list[Ints]:
    """The target cut as a planner would cut it, and also where the copy's pen was lifted."""
    pieces = []
    for own, cuts in zip(
        parted(np.arange(bounds[-1]), bounds), order.cut(target, rng).cuts, strict=True
    ):
        for spot in np.array(lifts) - own[0]:
            if 0 < spot < len(own) and min(abs(spot - cut) for cut in cuts) > order.SHORTEST:
                cuts.append(spot)
        pieces += [own[first : last + 1] for first, last in pairwise(sorted(cuts))]
    return pieces


def _arcs_along(trail: Ints, pieces: Sequence[Ints], count: int) -> list[int]:
    """The arcs that a trail runs along for half their length. Arc 2p + 1 is piece p backwards."""
    piece_after = np.full(count, -1)
    for number, piece in enumerate(pieces):
        piece_after[piece[:-1]] = number
    passed = [
        2 * piece_after[point] + (k < j)
        for j, k in pairwise(trail.tolist())
        if abs(j - k) <= 3
        for point in (range(j, k) if j < k else range(j - 1, k - 1, -1))
    ]
    runs = ((arc, len(list(run))) for arc, run in groupby(passed) if arc >= 0)
    return [arc for arc, _ in groupby(a for a, n in runs if 2 * n >= len(pieces[a // 2]) - 1)]


def _extend(routes: list[list[int]], unused: set[int], starts: Points) -> None:
    """Unused pieces join the strokes whose ends they touch: they are hooks that the copy lacks."""
    for route in filter(None, routes):
        for _ in ("its end", "its start"):
            while near := [
                arc
                for piece in unused
                for arc in (2 * piece, 2 * piece + 1)
                if abs(starts[arc] - starts[route[-1] ^ 1]) < order.NODE
            ]:
                route.append(near[0])
                unused.remove(near[0] // 2)
            route[:] = [arc ^ 1 for arc in reversed(route)]
