"""The lesion without compositionality: a character is one stroke of one spline."""

from collections.abc import Iterator, Sequence

import numpy as np

from generation.bpl.generative import spline
from generation.bpl.parse.walks import Graph
from generation.ink.arrays import Floats
from generation.ink.geometry import path_length, resample

TOLERANCE = 3.0  # px, the 2015 parser's limit on a spline's error
MOST_CONTROLS = 100
POINTS_PER_CONTROL = 6
GROWTH = 1.15


def single_spline(paths: Sequence[Floats]) -> Floats:
    """The (1, k, 2) control points of paths drawn without a lift, with as few as will fit."""
    path, size = np.concatenate(paths), spline.CONTROL_POINTS
    while True:
        points = resample(path, POINTS_PER_CONTROL * size)
        controls = spline.projection(len(points), size) @ points
        misses = np.hypot(*(spline.basis(len(points), size) @ controls - points).T)
        if misses.max() < TOLERANCE or size == MOST_CONTROLS:
            return controls[None]
        size = min(int(np.ceil(size * GROWTH)), MOST_CONTROLS)


def tours(graph: Graph, tries: int, rng: np.random.Generator) -> list[Floats]:
    """Different paths over all of the ink, the shortest first."""
    found = {tuple(_tour(graph, rng)) for _ in range(tries)}
    paths = [np.concatenate([graph.paths[step] for step in tour]) for tour in sorted(found)]
    return sorted(paths, key=path_length)


def _tour(graph: Graph, rng: np.random.Generator) -> Iterator[int]:
    """Depth first: the pen retraces its way out of a dead end, and drags across any gap."""
    left = rng.permutation(len(graph.sources)).tolist()
    way_back: list[int] = []
    step = left[0]
    while True:
        yield step
        way_back.append(step ^ 1)
        if not (left := [other for other in left if other // 2 != step // 2]):
            return
        open_nodes, pen = {graph.sources[other] for other in left}, graph.paths[step][-1]
        if open_nodes.isdisjoint([graph.target(step), *map(graph.target, way_back)]):
            way_back.clear()
            step = min(left, key=lambda other: np.hypot(*(graph.paths[other][0] - pen)))
            continue
        while (node := graph.target(step)) not in open_nodes:
            yield (step := way_back.pop())
        step = next(other for other in left if graph.sources[other] == node)
