"""Finds the likeliest ways to draw a skeleton, before any fitting to pixels."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from generation.bpl.generative.prior import Prior
from generation.bpl.parse.ordering import Layout, arrangements
from generation.bpl.parse.segmentation import Stroke, segment
from generation.bpl.parse.walks import Cover, Graph, Trail, neighbours, walk

WALK_SHARE = 0.15  # of the budget; the rest improves on the best walks
GREEDY_WALKS = 5  # as in 2015
USUAL_LINES = 20  # a graph with more gets fewer tries, so that the time stays bounded
MISSED_INK = 10.0  # nats for each px of a spur left out, beyond the next constant
HIDDEN_SPUR = 2.0  # px of a spur that lie under the line that it leaves


def search(
    graph: Graph, prior: Prior, tries: int, miss_cost: float, rng: np.random.Generator
) -> list[Layout]:
    """Score about `tries` covers. Returns each in its best order, best first, and then the best
    cover's other orders, for ink so simple that it has few covers.
    """
    tries = max(2, round(tries * min(1.0, USUAL_LINES / len(graph.lengths))))
    covers = _Covers(graph, prior, miss_cost)
    for attempt in range(max(2, round(tries * WALK_SHARE))):
        covers.add(walk(graph, rng, greedy=attempt < GREEDY_WALKS))
    expanded: set[Cover] = set()
    while len(covers.layouts) < tries and len(expanded) < len(covers.layouts):
        best = next(cover for cover in covers.ranked() if cover not in expanded)
        expanded.add(best)
        fresh = (cover for cover in neighbours(graph, best) if cover not in covers.layouts)
        for cover in islice(fresh, tries - len(covers.layouts)):
            covers.add(cover)
    ranked = covers.ranked()
    return [*(covers.layouts[cover] for cover in ranked), *covers.arranged(ranked[0])]


class _Covers:
    """The covers tried so far. Each trail is cut into sub-strokes only once."""

    def __init__(self, graph: Graph, prior: Prior, miss_cost: float) -> None:
        self.graph, self.prior, self.miss_cost = graph, prior, miss_cost
        self.layouts: dict[Cover, Layout] = {}
        self.ways: dict[Trail, tuple[Stroke, Stroke]] = {}
        self.spurs = [line for line in range(len(graph.lengths)) if graph.is_spur(2 * line)]

    def add(self, cover: Cover) -> None:
        if cover not in self.layouts:
            self.layouts[cover] = next(self.arranged(cover))

    def arranged(self, cover: Cover) -> Iterator[Layout]:
        cost = MISSED_INK * self._missed(cover)
        for layout in arrangements(self.prior, [self._both_ways(trail) for trail in cover]):
            yield Layout(layout.strokes, layout.score - cost)

    def ranked(self) -> list[Cover]:
        return sorted(self.layouts, key=lambda cover: -self.layouts[cover].score)

    def _both_ways(self, trail: Trail) -> tuple[Stroke, Stroke]:
        if trail not in self.ways:
            path, table, cost = self.graph.path(trail), self.prior.table, self.miss_cost
            self.ways[trail] = segment(path, table, cost), segment(path[::-1], table, cost)
        return self.ways[trail]

    def _missed(self, cover: Cover) -> float:
        drawn = {step // 2 for trail in cover for step in trail}
        missed = (self.graph.lengths[line] for line in self.spurs if line not in drawn)
        return sum(max(length - HIDDEN_SPUR, 0.0) for length in missed)
