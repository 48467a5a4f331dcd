"""Lines as a cloud of points, each with a descriptor of the ink around it.

A character is centred on its ink and scaled to a radius of one, so that all lengths here are
in radii. Kernels take single precision, with the points along the last axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.parse.skeleton import skeleton
from generation.ink.arrays import Floats, Ints, Mask, Singles
from generation.ink.geometry import ink_length, respaced

LEAST_VARIANCE = 9.0  # px², added on each axis so that a dot or a straight line has a size
ASPECT_EVENED = 0.25  # 0 keeps a character's proportions, and 1 makes it as wide as it is tall
SPACING = 0.13  # between points, about 3 px
MOST_POINTS = 300  # a longer scribble gets wider spacing
OVERLAP = 0.1  # points this close share their weight, so a retraced line counts once
DOT_RADIUS, LINE_SPREAD = 0.15, 0.4  # a line's points fill this much of a neighbourhood this wide
NEAR, FAR = 0.2, 0.5  # the two neighbourhoods in which a point's surroundings are measured


@dataclass(frozen=True, eq=False)
class Frame:
    """The centre of a character's ink, and its radius on each axis, in px."""

    centre: Floats
    radii: Floats

    @classmethod
    def of(cls, mask: Mask) -> Self:
        pixels = np.argwhere(mask)[:, ::-1]
        variances = pixels.var(axis=0) + LEAST_VARIANCE
        proportions = (variances / variances.mean()) ** (ASPECT_EVENED / 2)
        return cls(pixels.mean(axis=0), np.sqrt(variances.sum()) * proportions)

    def to_radii(self, points: Floats) -> Floats:
        return (points - self.centre) / self.radii

    def to_pixels(self, points: Singles) -> Floats:
        return points * self.radii + self.centre


class Cloud(NamedTuple):
    """n points on some lines.

    places: (2, n) x and y.
    neighbours: (2, n), the points before and after each on its line.
    weights: how much ink each stands for.
    lineness: 1 on a line, and 0 on a dot, which has no direction.
    descriptors: (6, n). For the near and then the far neighbourhood, the x and y from a point to
        the ink's centre there, and the log of its amount. Ends, corners and gaps show in these.
    """

    places: Singles
    neighbours: Ints
    weights: Singles
    lineness: Singles
    descriptors: Singles

    @classmethod
    def of(cls, lines: Sequence[Floats]) -> "Cloud":
        """From lines whose points are evenly spaced."""
        places, sizes = np.concatenate(lines), [len(line) for line in lines]
        index, ends = np.arange(len(places)), np.repeat(np.cumsum(sizes), sizes)
        before = np.maximum(index - 1, ends - np.repeat(sizes, sizes))
        squares = cdist(places, places, "sqeuclidean")
        weights = 1 / bell(squares, OVERLAP).sum(axis=1)
        close = bell(squares, DOT_RADIUS)
        spread = (close * squares).sum(axis=1) / close.sum(axis=1) / DOT_RADIUS**2
        descriptors = [
            _descriptor(places, bell(squares, radius) * weights, radius) for radius in (NEAR, FAR)
        ]
        return cls(
            singles(places.T),
            np.stack([before, np.minimum(index + 1, ends - 1)]),
            singles(weights),
            singles(np.minimum(spread / LINE_SPREAD, 1.0)),
            singles(np.vstack(descriptors)),
        )


def centre_lines(mask: Mask, frame: Frame) -> Cloud:
    """An image's ink as a refit sees it, with no strokes, order or direction."""
    graph = skeleton(mask)
    dots = [graph.nodes[[node]] for node, degree in enumerate(graph.degrees) if not degree]
    lines = [*(edge.path for edge in graph.edges), *dots]
    return Cloud.of(evenly_spaced([frame.to_radii(line) for line in lines]))


def evenly_spaced(lines: Sequence[Floats]) -> list[Floats]:
    """Lines resampled at SPACING. Columns after x and y follow along."""
    spacing = max(SPACING, ink_length(lines) / MOST_POINTS)
    return [respaced(line, spacing) for line in lines]


def bell(squares: Floats, width: float) -> Floats:
    """A Gaussian kernel of squared distances."""
    return np.exp(squares / (-2 * width**2))


def singles(values: Floats) -> Singles:
    return np.ascontiguousarray(values, dtype=np.float32)


def _descriptor(places: Floats, nearness: Floats, radius: float) -> Floats:
    amount = nearness.sum(axis=1)
    return np.vstack([((nearness @ places).T / amount - places.T) / radius, np.log(amount)])
