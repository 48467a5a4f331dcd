"""The centre lines of a character's ink, as a graph of ends, junctions and the lines between."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from skimage.morphology import thin

from generation.ink.arrays import Floats, Mask
from generation.ink.geometry import path_length
from generation.ink.raster import PEN_WIDTH

Pixel = tuple[int, int]  # x, y

CENTRING_BLUR = 1.5  # px, against a pen about 5 px wide
JUNCTION_SPAN = 6.0  # px: thinning splits a crossing into junctions up to this far apart
JUNCTION_RADIUS = 3.5  # px: thinning bends the lines this close to a junction
BLOB_DEPTH = 5.3  # px from the ink's edge: deeper than two lines that cross or run together
BLOB_LENGTH = 3.0  # times its depth, at most
GROOVE_DEPTH, GROOVE_WIDTH = 3.9, 1.5  # px
SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))
CORNERS = ((1, 1), (-1, 1), (-1, -1), (1, -1))


@dataclass(frozen=True, eq=False)
class Edge:
    """A line from node `first` to node `last`. Its (n, 2) points are about 1 px apart."""

    first: int
    last: int
    path: Floats


@dataclass(frozen=True, eq=False)
class Skeleton:
    """(n, 2) nodes, as x and y, and the edges between them. A node with no edge is a dot."""

    nodes: Floats
    edges: tuple[Edge, ...]

    @property
    def degrees(self) -> list[int]:
        """How many lines meet at each node: 1 at a line's end."""
        ends = [node for edge in self.edges for node in (edge.first, edge.last)]
        return np.bincount(np.array(ends, dtype=int), minlength=len(self.nodes)).tolist()


def skeleton(mask: Mask) -> Skeleton:
    """Thin the ink, trace its lines, and centre them on the ink to a fraction of a pixel."""
    ink = _ringed(_without_pinholes(mask))
    rows, columns = np.nonzero(thin(ink))
    links = _links(list(zip(columns.tolist(), rows.tolist(), strict=True)))
    return _graph(links, _trace(links), _centres(ink))


def _without_pinholes(mask: Mask) -> Mask:
    around = np.pad(mask, 1)
    return mask | (around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:])


def _ringed(ink: Mask) -> Mask:
    """Cut grooves in each filled blob, so that it thins to the rings that would colour it in.

    A long thick region is a line made by a broad pen, and is left whole.
    """
    depth = ndimage.distance_transform_edt(ink)
    if depth.max() < BLOB_DEPTH:
        return ink
    cores, grooves = ndimage.label(depth > GROOVE_DEPTH, np.ones((3, 3)))[0], np.zeros_like(ink)
    for number, box in enumerate(ndimage.find_objects(cores), 1):
        core = cores[box] == number
        deepest = depth[box][core].max()
        if deepest >= BLOB_DEPTH and max(core.shape) <= BLOB_LENGTH * deepest:
            grooves[box] |= core & ((depth[box] - GROOVE_DEPTH) % PEN_WIDTH < GROOVE_WIDTH)
    return ink & ~grooves


def _centres(ink: Mask) -> Floats:
    """The centroid of the ink about each pixel, indexed by x and then y."""
    mass = ink.T.astype(np.float64)
    layers = np.stack([mass, *(np.indices(mass.shape) * mass)], axis=-1)
    blurred = ndimage.gaussian_filter(layers, CENTRING_BLUR, mode="constant", radius=3, axes=(0, 1))
    return blurred[..., 1:] / np.maximum(blurred[..., :1], 1e-9)


def _links(pixels: list[Pixel]) -> dict[Pixel, list[Pixel]]:
    """Each pixel's neighbours. A diagonal counts only where no two side steps replace it."""
    inked = set(pixels)
    return {
        (x, y): [(x + i, y + j) for i, j in SIDES if (x + i, y + j) in inked]
        + [
            (x + i, y + j)
            for i, j in CORNERS
            if (x + i, y + j) in inked and (x + i, y) not in inked and (x, y + j) not in inked
        ]
        for x, y in pixels
    }


def _trace(links: dict[Pixel, list[Pixel]]) -> list[list[Pixel]]:
    """Every run of pixels between two ends or junctions, then every ring, from its top pixel."""
    lines = []
    taken: set[tuple[Pixel, Pixel]] = set()
    for start in sorted(links, key=lambda pixel: len(links[pixel]) == 2):
        for step in links[start]:
            if (start, step) in taken:
                continue
            line = [start, step]
            while line[-1] != start and len(onward := links[line[-1]]) == 2:
                line.append(onward[onward[0] == line[-2]])
            taken.update(pairwise(line), pairwise(reversed(line)))
            lines.append(line)
    return lines


def _graph(links: dict[Pixel, list[Pixel]], lines: list[list[Pixel]], centres: Floats) -> Skeleton:
    """Merge junctions that a very short line joins, and run the other lines between the nodes."""
    dots = [pixel for pixel, neighbours in links.items() if not neighbours]
    kept, joins = [], []
    for line in lines:
        inner = min(len(links[line[0]]), len(links[line[-1]])) > 2
        if inner and path_length(np.array(line)) <= JUNCTION_SPAN:
            joins.append((line[0], line[-1]))
        else:
            kept.append(line)
    members = _groups([*(line[end] for line in lines for end in (0, -1)), *dots], joins)
    node_of = {pixel: node for node, group in enumerate(members) for pixel in group}
    nodes = np.array([np.mean([centres[pixel] for pixel in group], axis=0) for group in members])
    edges = []
    for line in kept:
        path = centres[tuple(np.transpose(line))][1:-1]
        first, last = node_of[line[0]], node_of[line[-1]]
        for pixel, node in ((line[0], first), (line[-1], last)):
            if len(links[pixel]) > 2:
                path = path[np.hypot(*(path - nodes[node]).T) > JUNCTION_RADIUS]
        edges.append(Edge(first, last, np.vstack([nodes[first], path, nodes[last]])))
    return Skeleton(nodes.reshape(-1, 2), tuple(edges))


def _groups(pixels: list[Pixel], joins: list[tuple[Pixel, Pixel]]) -> list[list[Pixel]]:
    """The pixels that the joins connect, with the groups in order of their first pixels."""
    numbers = {pixel: number for number, pixel in enumerate(dict.fromkeys(pixels))}
    ends = np.array([[numbers[pixel] for pixel in join] for join in joins], int).reshape(-1, 2)
    graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(numbers), len(numbers)))
    count, labels = connected_components(graph, directed=False)
    groups: list[list[Pixel]] = [[] for _ in range(count)]
    for pixel in sorted(numbers):
        groups[labels[numbers[pixel]]].append(pixel)
    return groups
