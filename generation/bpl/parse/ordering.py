"""The likeliest order and direction of a set of strokes, by beam search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from generation.bpl.generative.distributions import CELL, CELLS, HISTOGRAMS
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.relations import attachment_densities
from generation.bpl.parse.segmentation import Stroke
from generation.ink.arrays import Floats, Ints
from generation.ink.compiled import kernel

BEAM = 8
PRECEDENCE_WEIGHT = 2.0  # the weight of `precedence` beside the prior, chosen on left-out alphabets
WIDE_BEAM_STROKES = 12  # more strokes than this are ordered greedily


@dataclass(frozen=True, eq=False)
class Layout:
    """Strokes in order, and their log probability."""

    strokes: list[Stroke]
    score: float


def arrangements(prior: Prior, pairs: Sequence[tuple[Stroke, Stroke]]) -> Iterator[Layout]:
    """The best few orders, each with one of every stroke's two directions, best first.

    Relations are summed over, and the type's continuous values are integrated out.
    """
    ways = [way for pair in pairs for way in pair]
    counts = prior.substroke_count(len(pairs))
    own = np.array([way.score + counts.log_prob(way.substroke_count) for way in ways])
    points = np.concatenate([forward.path for forward, _ in pairs])
    sizes = np.array([len(forward.path) for forward, _ in pairs])
    free, joined = _start_densities(
        points, sizes, prior.positions.densities, prior.attachments, prior.spreads.start
    )
    priority = (
        PRECEDENCE_WEIGHT * np.array([forward.features for forward, _ in pairs]) @ prior.precedence
    )
    width = BEAM if len(pairs) <= WIDE_BEAM_STROKES else 1
    for order, score in zip(*_beam(own, priority, free, joined, width), strict=True):
        yield Layout([ways[way] for way in order], score + prior.stroke_count.log_prob(len(pairs)))


@kernel
def _start_densities(
    points: Floats, sizes: Ints, positions: Floats, weights: Floats, spread: Floats
) -> tuple[Floats, Floats]:
    """The density of each directed stroke's start: free, by rank, and attached to each other."""
    bounds = np.zeros(len(sizes) + 1, dtype=np.int64)
    for i in range(len(sizes)):
        bounds[i + 1] = bounds[i] + sizes[i]
    free = np.empty((2 * len(sizes), HISTOGRAMS))
    joined = np.empty((2 * len(sizes), 2 * len(sizes)))
    for way in range(2 * len(sizes)):
        start = points[bounds[way // 2 + 1] - 1 if way % 2 else bounds[way // 2]]
        column = int(min(max(start[0] / CELL, 0.0), CELLS - 1.0))
        row = int(min(max(start[1] / CELL, 0.0), CELLS - 1.0))
        for rank in range(HISTOGRAMS):
            free[way, rank] = positions[rank, column, row] * (weights[0] if rank else 1.0)
        for i in range(len(sizes)):
            head, tail, along = attachment_densities(
                start, points[bounds[i] : bounds[i + 1]], spread
            )
            joined[way, 2 * i] = weights[1] * head + weights[2] * tail + weights[3] * along
            joined[way, 2 * i + 1] = weights[1] * tail + weights[2] * head + weights[3] * along
    return free, joined


@kernel
def _beam(
    own: Floats, priority: Floats, free: Floats, joined: Floats, width: int
) -> tuple[Ints, Floats]:
    """The best sequences of directed strokes that use each stroke once, and their scores."""
    count = len(own) // 2
    orders, scores, kept = np.zeros((width, count), dtype=np.int64), np.zeros(width), 1
    for rank in range(count):
        options = np.full((kept, len(own)), -np.inf)
        for b in range(kept):
            waiting = np.ones(count)
            for r in range(rank):
                waiting[orders[b, r] // 2] = 0
            for way in range(len(own)):
                if waiting[way // 2]:
                    density, haste = free[way, min(rank, HISTOGRAMS - 1)], 0.0
                    for r in range(rank):
                        density += joined[way, orders[b, r]] / rank
                    for other in range(count):  # it costs to go before a stroke of higher priority
                        haste += waiting[other] * max(priority[other] - priority[way // 2], 0.0)
                    options[b, way] = scores[b] + own[way] + math.log(density) - haste
        earlier, kept = orders.copy(), min(width, kept * 2 * (count - rank))
        for b in range(kept):
            parent, way = _take_best(options, scores, b)
            for r in range(rank):
                orders[b, r] = earlier[parent, r]
            orders[b, rank] = way
    return orders[:kept], scores[:kept]


@kernel
def _take_best(options: Floats, scores: Floats, slot: int) -> tuple[int, int]:
    """Move the best option's score to `scores[slot]`, and say which it was."""
    row = column = 0
    for i in range(options.shape[0]):
        for j in range(options.shape[1]):
            if options[i, j] > options[row, column]:
                row, column = i, j
    scores[slot], options[row, column] = options[row, column], -np.inf
    return row, column
