"""The modified Hausdorff distance (Dubuisson and Jain, 1994): the paper's simplest baseline."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from generation.bpl.classify.cloud import singles
from generation.bpl.classify.trial import CACHE_SIZE, Bitmap, bitmaps
from generation.ink.arrays import Floats, Singles
from generation.ink.compiled import kernel
from generation.ink.picture import Ink
from generation.ink.weights import version_of


class Hausdorff:
    """Compares inked pixels, once each image is centred on its ink. It learns nothing."""

    @cached_property
    def version(self) -> str:
        return version_of(__file__)

    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """Minus the distance to each class's nearest example."""
        image, examples = bitmaps(test, classes)
        return -np.array([min(distance(image, other) for other in group) for group in examples])


def distance(first: Bitmap, second: Bitmap) -> float:
    """The larger of the two mean distances from one image's ink to the other's nearest, in px."""
    a, b = _ink(first), _ink(second)
    return max(_mean_nearest(a, b), _mean_nearest(b, a))


@lru_cache(CACHE_SIZE)
def _ink(image: Bitmap) -> Singles:
    pixels = np.array(np.nonzero(image.mask))
    return singles(pixels - pixels.mean(axis=1, keepdims=True))


@kernel
def _mean_nearest(own: Singles, other: Singles) -> float:
    """Every pair of (2, n) points, in vector instructions: quicker than a tree at this size."""
    rows, columns, total = own[0], own[1], 0.0
    nearest = np.full(len(rows), np.inf, np.float32)
    for j in range(other.shape[1]):
        row, column = other[0, j], other[1, j]
        for i in range(len(rows)):
            down, across = rows[i] - row, columns[i] - column
            square = down * down + across * across
            nearest[i] = square if square < nearest[i] else nearest[i]
    for square in nearest:
        total += math.sqrt(square)
    return total / len(rows)
