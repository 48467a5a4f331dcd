"""Pairs each stroke with the same stroke by other people, point for point."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand.reading import ideal
from generation.ink.arrays import Floats
from generation.ink.compiled import kernel
from generation.ink.geometry import as_xy, gaussian_smoothed, resample

MATCHES = 4  # for each stroke
TOLERANCES = 0.0, 1.5  # units
OUTLINE_POINTS = 12
HEADING_WEIGHT = 0.5  # of a difference in direction, against one in place, in radii
WARP_COST = 0.1  # for each step in which only one stroke advances


@dataclass(frozen=True, eq=False)
class Match:
    """Another person's stroke, at each point of one's own, and how far their directions differ."""

    guide: Floats
    distance: float


def matches(
    drawings: Sequence[Sequence[Floats]], rng: np.random.Generator
) -> list[list[list[Match]]]:
    """For each stroke of each drawing of one character, the likest strokes in the others.

    They are first read as ideal parts, as a target is when it is copied.
    """
    if len(drawings) == 1:
        return [[[] for _ in drawings[0]]]
    owners = np.repeat(np.arange(len(drawings)), [2 * len(drawing) for drawing in drawings])
    paths = [stroke[::way, :2] for drawing in drawings for stroke in drawing for way in (1, -1)]
    places = [path[::way] for d in drawings for path in _standardised(d) for way in (1, -1)]
    outlines = np.array([resample(place, OUTLINE_POINTS).ravel() for place in places])
    distances = np.where(owners[:, None] == owners, np.inf, cdist(outlines, outlines))
    looks = [
        np.hstack([p, HEADING_WEIGHT * headings(path)])
        for p, path in zip(places, paths, strict=True)
    ]
    read = (as_xy(ideal(path, rng.uniform(*TOLERANCES))) for path in paths[::2])
    guides = [path[::way] for path in read for way in (1, -1)]
    found: list[list[list[Match]]] = [[] for _ in drawings]
    for own in range(0, len(paths), 2):
        nearest = [i for i in distances[own].argsort()[:MATCHES] if owners[i] != owners[own]]
        spots = (warped(cdist(looks[own], looks[i])) for i in nearest)
        found[owners[own]].append(
            [_match(paths[own], guides[i], s) for i, s in zip(nearest, spots, strict=True)]
        )
    return found


def _standardised(drawing: Sequence[Floats]) -> list[Floats]:
    points = np.concatenate(drawing)[:, :2]
    radii = np.sqrt(points.var(axis=0) + 0.1 * points.var(axis=0).sum() + 1)
    return [(stroke[:, :2] - points.mean(axis=0)) / radii for stroke in drawing]


def headings(path: Floats) -> Floats:
    steps = np.gradient(gaussian_smoothed(path, 0.7), axis=0)
    return steps / (np.hypot(*steps.T)[:, None] + 0.2)


def _match(path: Floats, other: Floats, spots: Floats) -> Match:
    spots[[0, -1]] = 0, len(other) - 1
    spots = gaussian_smoothed(spots[:, None], 1.0)[:, 0]
    guide = np.column_stack([np.interp(spots, np.arange(len(other)), axis) for axis in other.T])
    return Match(guide, float(np.hypot(*(headings(guide) - headings(path)).T).mean()))


@kernel
def warped(costs: Floats) -> Floats:
    """Dynamic time warping: for each row, the mean of the columns that it is paired with."""
    rows, columns = costs.shape
    total = np.full((rows + 1, columns + 1), np.inf)
    total[0, 0] = 0.0
    for i in range(rows):
        for j in range(columns):
            warp = min(total[i, j + 1], total[i + 1, j]) + WARP_COST
            total[i + 1, j + 1] = costs[i, j] + min(total[i, j], warp)
    sums, counts, i, j = np.zeros(rows), np.zeros(rows), rows - 1, columns - 1
    while i >= 0:
        sums[i] += j
        counts[i] += 1
        if total[i, j] <= min(total[i, j + 1], total[i + 1, j]) + WARP_COST:
            i, j = i - 1, j - 1
        elif total[i, j + 1] < total[i + 1, j]:
            i -= 1
        else:
            j -= 1
    return sums / counts
