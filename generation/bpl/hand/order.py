"""Which way a person would go about drawing some ink: order, direction and lifts.

Paths are cut into pieces at corners, at junctions and at a few random spots. A network then scores
every way to go on: any piece not yet drawn, from either end, with or without lifting the pen.
Ends that nearly touch count as one node, so that real strokes, whose gaps would give away their
lifts, look like paths traced from an image.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from generation.bpl.hand.constants import SMALL_PART
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints, Mask, Points, Singles
from generation.ink.compiled import kernel
from generation.ink.detail import USUAL_SIZE
from generation.ink.geometry import as_points, joined, parted, turning_angles

FEATURES, WIDTH = 40, 64
SHAPES = {
    "first": (FEATURES, WIDTH),
    "first.bias": (WIDTH,),
    "second": (WIDTH, WIDTH),
    "second.bias": (WIDTH,),
    "out": (WIDTH,),
}
MOST_PIECES = 50  # planning takes cubic time, so a drawing with more keeps its own order
TURN = math.radians(55)
SHORTEST = 3  # points from a cut to the next
SPARE_CUTS = 1 / 25  # per point; people also lift the pen where nothing happens
JUNCTION = 3.5  # units; an end this near to a path cuts it
NODE = 4.5  # units; ends this near to each other are one node
WORD = 1.3  # characters wide
HEADING = 4  # points over which a piece's first direction is measured

Cuts = list[list[int]]  # for each path, the indices at which its pieces begin and end


class _Arcs(NamedTuple):
    """Arc 2p runs forwards along piece p, and arc 2p + 1 backwards. Positions are in radii."""

    starts: Points
    headings: Points
    middles: Points
    lengths: Floats
    bends: Floats
    nodes: Ints  # at each arc's start
    parts: Ints  # connected pieces share a part


@dataclass(frozen=True, eq=False)
class Pieces:
    """Paths, cut up."""

    paths: Sequence[Floats]
    cuts: Cuts

    @cached_property
    def arcs(self) -> _Arcs:
        return _arcs(_split(self.paths, self.cuts), np.concatenate(self.paths))

    @cached_property
    def as_drawn(self) -> Ints:
        """The moves that make the paths as they are."""
        lifts = [i == 0 for spots in self.cuts for i in range(len(spots) - 1)]
        return np.column_stack([2 * np.arange(len(lifts)), lifts])


@dataclass(frozen=True, eq=False)
class Route:
    """A way through some paths: each stroke as indices into all their points, end to end."""

    indices: list[Ints]

    @classmethod
    def as_drawn(cls, paths: Sequence[Floats]) -> Self:
        bounds = joined(paths)[1]
        return cls(parted(np.arange(bounds[-1]), bounds))


def routes(
    paths: Sequence[Floats], count: int, weights: Mapping[str, Singles], rng: np.random.Generator
) -> list[Route]:
    """A route for each of `count` writers. A word is planned a letter at a time, from the left."""
    own, made = Route.as_drawn(paths).indices, [Route([]) for _ in range(count)]
    for letter in _letters(paths):
        pieces = cut([paths[number] for number in letter], rng)
        spans = _split([own[number] for number in letter], pieces.cuts)
        for route in made:
            for arc, lifted in plan(pieces, weights, rng):
                span = spans[arc // 2][:: -1 if arc % 2 else 1]
                route.indices.append(span if lifted else np.append(route.indices.pop(), span[1:]))
    return made


def _letters(paths: Sequence[Floats]) -> list[list[int]]:
    """The paths' numbers, in groups that do not overlap from left to right."""
    lefts, rights = np.array([(path[:, 0].min(), path[:, 0].max()) for path in paths]).T
    ranked = lefts.argsort()
    if rights.max() - lefts.min() < WORD * USUAL_SIZE:
        return [ranked.tolist()]
    breaks = lefts[ranked][1:] > np.maximum.accumulate(rights[ranked])[:-1]
    return [group.tolist() for group in np.split(ranked, np.flatnonzero(breaks) + 1)]


def cut(paths: Sequence[Floats], rng: np.random.Generator) -> Pieces:
    """Cut evenly spaced paths wherever a person might lift the pen."""
    cuts = []
    for path, junctions in zip(paths, _junctions(paths), strict=True):
        kept = [0, len(path) - 1]
        for spot in (
            *_turning(path),
            *junctions,
            *np.flatnonzero(rng.random(len(path)) < SPARE_CUTS),
        ):
            if min(abs(spot - other) for other in kept) >= SHORTEST:
                kept.append(int(spot))
        cuts.append(sorted(kept))
    return Pieces(paths, cuts)


def plan(pieces: Pieces, weights: Mapping[str, Singles], rng: np.random.Generator) -> Ints:
    """Moves that draw every piece: each an arc, and whether the pen is lifted before it."""
    if len(pieces.as_drawn) > MOST_PIECES:
        return pieces.as_drawn
    left, taken, latest = np.ones(len(pieces.arcs.nodes), np.bool_), [], np.int64(-1)
    while left.any():
        moves, features = _options(pieces.arcs, left, latest)
        luck = rng.gumbel(size=len(moves))
        taken.append(moves[np.argmax(scores(weights, features) + luck)])
        latest = taken[-1][0]
        left[latest] = left[latest ^ 1] = False
    return _retraced(pieces, np.array(taken), rng)


def scores(weights: Mapping[str, Any], features: Any) -> Any:
    """The network's score for each move, on NumPy arrays or torch tensors."""
    units = (features @ weights["first"] + weights["first.bias"]).clip(min=0)
    return (units @ weights["second"] + weights["second.bias"]).clip(min=0) @ weights["out"]


def training_data(pieces: Pieces) -> list[Singles]:
    """The options at each move of the paths as they were drawn. The one taken comes first."""
    left, choices = np.ones(len(pieces.arcs.nodes), np.bool_), []
    for arc, lifted in pieces.as_drawn[:MOST_PIECES]:
        moves, features = _options(pieces.arcs, left, arc - 2)
        taken = (moves == (arc, lifted)).all(axis=1)
        choices.append(np.concatenate([features[taken], features[~taken]]))
        left[arc : arc + 2] = False
    return choices


def _retraced(pieces: Pieces, moves: Ints, rng: np.random.Generator) -> Ints:
    """An image hides where the pen went back up a spur, as in an "n"."""
    nodes, sizes = pieces.arcs.nodes, np.concatenate([np.diff(spots) for spots in pieces.cuts])
    kept = [tuple(moves[0])]
    for (latest, _), (arc, lifted) in pairwise(moves):
        returning = lifted and nodes[arc] == nodes[latest] != nodes[latest ^ 1]
        if returning and rng.random() < math.exp(
            -((sizes[latest // 2] * SPACING / SMALL_PART) ** 2)
        ):
            kept += [(latest ^ 1, 0), (arc, 0)]
        else:
            kept.append((arc, lifted))
    return np.array(kept)


def corner_count(path: Floats) -> int:
    """At how many places an evenly spaced path turns sharply."""
    return int((np.diff(np.sort(_turning(path)), prepend=-SHORTEST) > 1).sum())


def _split(paths: Sequence[np.ndarray], cuts: Cuts) -> list[np.ndarray]:
    return [
        path[first : last + 1]
        for path, spots in zip(paths, cuts, strict=True)
        for first, last in pairwise(spots)
    ]


def _turning(path: Floats) -> Ints:
    """Points where the path turns sharply, the sharpest first."""
    angles = np.abs(turning_angles(path, 2))
    sharpest = np.argsort(-angles)
    return sharpest[angles[sharpest] > TURN]


def _junctions(paths: Sequence[Floats]) -> list[list[int]]:
    """For each path, its points that some path's end touches, the nearest first."""
    points, bounds = joined(paths)
    ends = np.concatenate([bounds[:-1], bounds[1:] - 1])
    near = KDTree(points[ends]).sparse_distance_matrix(
        KDTree(points), JUNCTION, output_type="ndarray"
    )
    spots = near["j"][np.argsort(near["v"], kind="stable")]
    return [(spots[(a <= spots) & (spots < b)] - a).tolist() for a, b in pairwise(bounds)]


def _arcs(pieces: Sequence[Floats], points: Floats) -> _Arcs:
    centre, radius = complex(*points.mean(axis=0)), math.hypot(points.std(axis=0).max(), NODE)
    curves = [as_points(piece)[::way] - centre for piece in pieces for way in (1, -1)]
    ends = np.array([curve[0] for curve in curves])
    near = np.abs(ends[:, None] - ends) < NODE
    _, nodes = connected_components(near)
    arcs = np.arange(len(curves))
    near[arcs, arcs ^ 1] = True
    headings = np.array(
        [c[min(HEADING, len(c) - 1)] - c[min(1, max(len(c) - 2, 0))] for c in curves]
    )
    shared = nodes[:, None] == nodes
    return _Arcs(
        starts=shared @ ends / shared.sum(axis=1) / radius,
        headings=headings / np.maximum(np.abs(headings), 1e-6),
        middles=np.array([curve.mean() / radius for curve in curves]),
        lengths=np.array([len(curve) * SPACING for curve in curves]) / radius,
        bends=np.array([_bend(curve) for curve in curves]),
        nodes=nodes.astype(np.int64),
        parts=connected_components(near)[1].astype(np.int64),
    )


def _bend(curve: Points) -> float:
    """The signed area between a curve and its chord: ±1 for a half circle."""
    offsets = curve - curve[0]
    return (
        math.pi
        * float((offsets[:-1].conj() * offsets[1:]).imag.sum())
        / (len(curve) * SPACING) ** 2
    )


@kernel
def _options(arcs: _Arcs, left: Mask, latest: np.int64) -> tuple[Ints, Singles]:
    """Every move that can follow the arc `latest`, which is negative at first, and its features."""
    moves = np.empty((2 * len(left), 2), np.int64)
    features, count = np.zeros((len(moves), FEATURES), np.float32), 0
    for arc in range(len(left)):
        if not left[arc]:
            continue
        adjoins = latest >= 0 and arcs.nodes[arc] == arcs.nodes[latest ^ 1]
        for lifted in range(0 if adjoins else 1, 2):
            moves[count, 0], moves[count, 1] = arc, lifted
            row = features[count]
            row[0], row[1], row[2] = lifted, adjoins, latest < 0
            _see_arc(arcs, arc, row[3:])
            _see_node(arcs, left, arc, row[15:])
            _see_node(arcs, left, arc ^ 1, row[21:])
            _see_rest(arcs, left, arc, row[27:])
            if latest >= 0:
                _see_pen(arcs, latest, arc, row[33:])
            count += 1
    return moves[:count], features[:count]


@kernel
def _see_arc(arcs: _Arcs, arc: int, out: Singles) -> None:
    chord = arcs.starts[arc ^ 1] - arcs.starts[arc]
    vectors = (
        arcs.starts[arc],
        arcs.middles[arc],
        chord,
        arcs.headings[arc],
        arcs.headings[arc ^ 1],
    )
    for slot, vector in enumerate(vectors):
        out[2 * slot], out[2 * slot + 1] = vector.real, vector.imag
    out[10], out[11] = math.log(arcs.lengths[arc]), arcs.bends[arc]


@kernel
def _see_node(arcs: _Arcs, left: Mask, arc: int, out: Singles) -> None:
    """The other arcs at this one's start, drawn and undrawn: how many, how straight, how long."""
    for other in range(len(left)):
        if other != arc and arcs.nodes[other] == arcs.nodes[arc]:
            slot = 3 * left[other]
            straight = 1 - (arcs.headings[other] * arcs.headings[arc].conjugate()).real
            out[slot] = min(out[slot] + 1, 4)
            out[slot + 1] = max(out[slot + 1], straight)
            out[slot + 2] = max(out[slot + 2], min(arcs.lengths[other], 4))


@kernel
def _see_rest(arcs: _Arcs, left: Mask, arc: int, out: Singles) -> None:
    """The undrawn ink: its share of all, and the shares that lie before this arc or join it."""
    whole = undrawn = 0.0
    for other in range(len(left)):
        length = arcs.lengths[other]
        whole += length
        if left[other]:
            undrawn += length
            out[0] += length * (arcs.starts[other].real < arcs.starts[arc].real - 0.2)
            out[1] += length * (arcs.starts[other].imag < arcs.starts[arc].imag - 0.2)
            out[2] += length * (arcs.parts[other] == arcs.parts[arc])
        else:
            out[4] = max(out[4], arcs.parts[other] == arcs.parts[arc])
    for slot in range(3):
        out[slot] *= 2 / undrawn
    out[3], out[5] = 2 * undrawn / whole, min(math.log(len(left) / 8), 2)


@kernel
def _see_pen(arcs: _Arcs, latest: np.int64, arc: int, out: Singles) -> None:
    jump = arcs.starts[arc] - arcs.starts[latest ^ 1]
    turn = -arcs.headings[arc] * arcs.headings[latest ^ 1].conjugate()
    out[0], out[1], out[2] = jump.real, jump.imag, abs(jump)
    out[3], out[4] = turn.real, turn.imag
    out[5] = arcs.parts[arc] == arcs.parts[latest]
    out[6] = math.log(arcs.lengths[latest])
