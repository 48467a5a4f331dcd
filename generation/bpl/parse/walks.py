"""Ways to cover a skeleton with strokes: random walks, and small changes to a cover.

Line i of the graph is travelled forwards as step 2i and backwards as step 2i + 1. A trail is the
steps of one stroke, and a cover is a set of trails, without order or direction.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, count, pairwise

import numpy as np
from scipy import ndimage

from generation.bpl.generative.pauses import spaced
from generation.bpl.parse.segmentation import CHORD, sharpness
from generation.bpl.parse.skeleton import Skeleton
from generation.ink.arrays import Floats
from generation.ink.geometry import path_length

Trail = tuple[int, ...]
Cover = tuple[Trail, ...]

CORNER = math.radians(40)  # a stroke may end where a line turns by more than this
HEADING_REACH = 7  # px from a node over which a line's direction is measured
SPUR = 5.0  # px; a shorter line may be an artefact of thinning, and be left out
LONGEST_RETRACE = 45.0  # px
STRAIGHTNESS = 2.0, 4.0, 8.0, 16.0  # the paper's λ: how strongly a walk prefers to go straight
LIFT_ANGLES = 45.0, 90.0, 135.0  # the turn, in degrees, that lifting the pen is as likely as


def backwards(trail: Trail) -> Trail:
    """The same trail, from its other end."""
    return tuple(step ^ 1 for step in reversed(trail))


def cover_of(trails: Iterable[Trail]) -> Cover:
    """The canonical form of these trails, whatever their order and direction."""
    return tuple(sorted(min(trail, backwards(trail)) for trail in trails if trail))


class Graph:
    """A skeleton with further nodes at its corners."""

    def __init__(self, skeleton: Skeleton) -> None:
        self.paths: list[Floats] = []
        self.sources: list[int] = []  # the node that each step leaves
        fresh = count(len(skeleton.nodes))
        for edge in skeleton.edges:
            path = spaced(edge.path)
            cuts = [0, *_corners(path), len(path) - 1]
            nodes = [edge.first, *(next(fresh) for _ in cuts[1:-1]), edge.last]
            for (a, b), ends in zip(pairwise(cuts), pairwise(nodes), strict=True):
                self._add(path[a : b + 1], ends)
        for node in np.flatnonzero(np.equal(skeleton.degrees, 0)).tolist():
            self._add(skeleton.nodes[[node, node]], (node, next(fresh)))
        self.lengths = [path_length(path) for path in self.paths[::2]]
        self.exits = defaultdict(list)
        for step, node in enumerate(self.sources):
            self.exits[node].append(step)
        reaches = (path[min(HEADING_REACH, len(path) - 1)] - path[0] for path in self.paths)
        self.headings = [math.degrees(math.atan2(y, x)) for x, y in reaches]

    def _add(self, path: Floats, ends: tuple[int, int]) -> None:
        self.paths += [path, path[::-1]]
        self.sources += ends

    def path(self, trail: Trail) -> Floats:
        """The points of a trail."""
        return np.concatenate([self.paths[trail[0]][:1], *(self.paths[s][1:] for s in trail)])

    def target(self, step: int) -> int:
        """The node that a step arrives at."""
        return self.sources[step ^ 1]

    def turn(self, arriving: int, leaving: int) -> float:
        """The angle in degrees between two steps."""
        return abs((self.headings[leaving] - self.headings[arriving ^ 1]) % 360 - 180)

    def is_spur(self, step: int) -> bool:
        """Whether a line is so short, and so close to others, that their ink may explain it."""
        ends = self.exits[self.sources[step]], self.exits[self.target(step)]
        if self.lengths[step // 2] >= SPUR or max(map(len, ends)) <= 2:
            return False
        # A ragged dot thins to short lines alone, of which the longest must be drawn.
        lines = sorted(each // 2 for end in ends for each in end)
        return step // 2 != max(lines, key=self.lengths.__getitem__)


def _corners(path: Floats) -> list[int]:
    angles = sharpness(path)
    peaks = (angles > CORNER) & (angles == ndimage.maximum_filter1d(angles, 2 * CHORD + 1))
    return [i for i in np.flatnonzero(peaks).tolist() if CHORD < i < len(path) - 1 - CHORD]


def walk(graph: Graph, rng: np.random.Generator, greedy: bool = False) -> Cover:
    """Cover every line, starting at loose ends, and preferring to go straight at each node."""
    straightness = math.inf if greedy else STRAIGHTNESS[rng.integers(len(STRAIGHTNESS))]
    lift = LIFT_ANGLES[rng.integers(len(LIFT_ANGLES))]
    unvisited = {node: set(steps) for node, steps in graph.exits.items()}
    order, trails = rng.permutation(len(graph.sources)).tolist(), []
    while waiting := [step for step in order if step in unvisited[graph.sources[step]]]:
        step = min(waiting, key=lambda step: _crowding(len(unvisited[graph.sources[step]])))
        trail = []
        while step >= 0:
            trail.append(step)
            unvisited[graph.sources[step]].discard(step)
            unvisited[graph.target(step)].discard(step ^ 1)
            moves = [(graph.turn(step, s), s) for s in sorted(unvisited[graph.target(step)])]
            # Adding Gumbel noise and taking the best draws in proportion to exp(−λ φ / 180).
            step = min(
                [*moves, (lift, -1)], key=lambda m: m[0] - 180 * rng.gumbel() / straightness
            )[1]
        trails.append(tuple(trail))
    return cover_of(trails)


def _crowding(lines: int) -> tuple[bool, int]:
    """Strokes must end where an odd number of lines meet, so they start there first."""
    return lines % 2 == 0, lines


def neighbours(graph: Graph, cover: Cover) -> Iterator[Cover]:
    """Covers that differ by one join, trim, split, or exchange of parts at a node."""
    visits = Counter(step // 2 for trail in cover for step in trail)
    for (i, a), (j, b) in combinations(enumerate(cover), 2):
        for joined in _joins(graph, a, b):
            yield cover_of([*cover[:i], *cover[i + 1 : j], *cover[j + 1 :], *joined])
    for i, trail in enumerate(cover):
        for changed in _changes(graph, trail, visits):
            if changed_cover := cover_of([*cover[:i], *cover[i + 1 :], *changed]):
                yield changed_cover


def _joins(graph: Graph, a: Trail, b: Trail) -> Iterator[list[Trail]]:
    """Join two trails' ends, directly or by retracing a line, or swap their tails at a node."""
    for first in (a, backwards(a)):
        node = graph.target(first[-1])
        for second in (b, backwards(b)):
            for k, step in enumerate(second):
                if graph.sources[step] == node:
                    yield [first + second[k:], second[:k]]
            for bridge in graph.exits[node]:
                short = graph.lengths[bridge // 2] < LONGEST_RETRACE
                if short and graph.target(bridge) == graph.sources[second[0]]:
                    yield [(*first, bridge, *second)]
    for second in (b, backwards(b)):
        crossings = {graph.sources[step]: k for k, step in enumerate(second) if k}
        for i, step in enumerate(a[1:], 1):
            if k := crossings.get(graph.sources[step], 0):
                yield [a[:i] + second[k:], second[:k] + a[i:]]
    for host, guest in ((a, b), (b, a)):
        yield from _detours(graph, host, guest)


def _detours(graph: Graph, host: Trail, guest: Trail) -> Iterator[list[Trail]]:
    """Take in a loop, or go out along a line and back, on the way through a node."""
    for way in (guest, backwards(guest)):
        closed = graph.sources[way[0]] == graph.target(way[-1])
        if closed or (len(way) == 1 and graph.lengths[way[0] // 2] < LONGEST_RETRACE):
            detour = way if closed else way + backwards(way)
            for i, step in enumerate(host[1:], 1):
                if graph.sources[step] == graph.sources[way[0]]:
                    yield [host[:i] + detour + host[i:]]


def _changes(graph: Graph, trail: Trail, visits: Counter[int]) -> Iterator[list[Trail]]:
    """Trim a needless end, split, begin a ring elsewhere, or go round a loop the other way."""
    for way in (trail, backwards(trail)):
        if visits[way[0] // 2] > 1 or graph.is_spur(way[0]):
            yield [way[1:]]
    nodes = [*(graph.sources[step] for step in trail), graph.target(trail[-1])]
    for i in range(1, len(trail)):
        yield [trail[:i], trail[i:]]
        if nodes[0] == nodes[-1]:
            yield [trail[i:] + trail[:i]]
    for i, j in combinations(range(len(nodes)), 2):
        if nodes[i] == nodes[j]:
            yield [trail[:i] + backwards(trail[i:j]) + trail[j:]]
