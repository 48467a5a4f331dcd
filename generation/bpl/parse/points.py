"""Gives centre lines back the points that thinning takes from them.

It blunts a corner, and turns two lines that meet at a sharp angle into a Y. `depth` is each
pixel's distance from the nearest blank one, and paths have points about 1 px apart.
"""

import numpy as np
from scipy import ndimage

from generation.bpl.parse.skeleton import JUNCTION_SPAN
from generation.bpl.parse.walks import CORNER, HEADING_REACH, Graph
from generation.ink.arrays import Floats, Points
from generation.ink.geometry import as_points, as_xy, respaced
from generation.ink.raster import PEN_WIDTH

ACUTE = np.radians(75)
STEM = round(4 * PEN_WIDTH)  # px for which two lines overlap, if they meet at 15°
BEND = round(JUNCTION_SPAN)  # px before a fork, in which thinning has bent a line
SLACK = 0.5  # px by which the pen may stray from the ink


def sharpen_corners(graph: Graph, depth: Floats) -> None:
    """Move each corner out as far as the ink shows that the pen went."""
    for steps in graph.exits.values():
        if len(steps) != 2 or np.radians(graph.turn(steps[0] ^ 1, steps[1])) < CORNER:
            continue
        outwards = -np.exp(1j * np.radians([graph.headings[step] for step in steps])).sum()
        moves = outwards / abs(outwards) * np.arange(0, 2 * PEN_WIDTH, SLACK)
        is_paper = _at(depth, complex(*graph.paths[steps[0]][0]) + moves) < 0.5
        move = moves[max(is_paper.argmax() - round(PEN_WIDTH / 2 / SLACK) - 2, 0)]
        for step in steps:  # its reverse is a view of the same points
            path = graph.paths[step]
            shares = np.linspace(1, 0, min(HEADING_REACH, len(path)))
            path[: len(shares)] += as_xy(move * shares)


def unzipped(paths: list[Floats], depth: Floats) -> list[Floats]:
    """A path that ends on another at a sharp angle goes on beside it, as far as the ink shows."""
    lines = [as_points(path) for path in paths]
    for own in range(len(lines)):
        for _ in ("its start", "its end"):
            lines[own] = lines[own][::-1]
            if fork := _fork(lines, own):
                host, way, spot = fork
                other = lines[host][::way]
                stem, branch = other[spot:], lines[own]
                merged = _merged(branch, stem, depth)
                is_tip = len(stem) <= 2 * merged + BEND // 2 and _is_free(stem[-1], lines)
                rest = stem[merged + 1 :] if is_tip else stem[:0]
                if host != own:
                    lines[own] = _led(branch, np.append(stem[merged], rest))
                    reach = _merged(other[: spot + 1], stem, depth)
                    lines[host] = _led(other[: spot + 1], stem[reach:])[::way]
    return [*map(as_xy, lines)]


def _fork(lines: list[Points], own: int) -> tuple[int, int, int] | None:
    """The line on which this one ends sharply, the way that it runs on, and the index there."""
    branch = lines[own]
    if len(branch) <= 2 * BEND + 1:  # its direction is not known
        return None
    for host, line in enumerate(lines):
        gaps = np.abs(line - branch[-1])
        if host == own or gaps.min() > SLACK:
            continue
        for way, spot in ((1, gaps.argmin()), (-1, len(line) - 1 - gaps.argmin())):
            if BEND < spot < len(line) - 1:
                angle = np.angle(_arrival(branch) / _arrival(line[::way][: spot + 1]))
                if abs(angle) < ACUTE:
                    return host, way, int(spot)
    return None


def _arrival(line: Points) -> complex:
    return line[-BEND // 2] - line[max(-2 * BEND, -len(line))] + 1e-9


def _is_free(end: complex, lines: list[Points]) -> bool:
    return sum(int((np.abs(line - end) < SLACK).sum()) for line in lines) == 1


def _merged(branch: Points, stem: Points, depth: Floats) -> int:
    """The farthest point of the stem that the pen could have reached straight from the branch."""
    chords = np.linspace(branch[-BEND], stem[:STEM], STEM, dtype=complex)
    is_inside = (_at(depth, chords) >= PEN_WIDTH / 2 - SLACK).all(axis=0)
    return int(np.flatnonzero(is_inside).max(initial=0))


def _led(branch: Points, onward: Points) -> Points:
    return as_points(respaced(as_xy(np.append(branch[: 1 - BEND], onward)), 1.0))


def _at(depth: Floats, points: Points) -> Floats:
    return ndimage.map_coordinates(depth, [points.imag, points.real], order=1)
