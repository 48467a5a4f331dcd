"""An image prepared for classification, and the features of a pair of them."""

from functools import cached_property

import numpy as np

from generation.bpl.classify.cloud import Frame, centre_lines, singles
from generation.bpl.classify.evidence import measures
from generation.bpl.classify.matching import Fit, refit
from generation.bpl.classify.warp import Deformable
from generation.ink.arrays import Floats, Mask

LEAST_EXTENT = 0.2  # radii


class Reading:
    """An image's frame and centre lines, which other images' parses are fitted to."""

    def __init__(self, mask: Mask) -> None:
        self.frame = Frame.of(mask)
        self.ink = centre_lines(mask, self.frame)

    @cached_property
    def extents(self) -> Floats:
        """The ink's (2, 1) standard deviations, in radii."""
        return np.sqrt(self.ink.places.var(axis=1, keepdims=True) + LEAST_EXTENT**2)


def fit(parse: Deformable, source: Reading, target: Reading, stretched: bool = False) -> Fit:
    """Refit a parse of `source` to `target`, from its own proportions or from the target's."""
    places = parse.cloud.places
    start = singles(places * target.extents / source.extents) if stretched else places
    return refit(parse.cloud, parse.modes, target.ink, start)


def one_way(parse: Deformable, source: Reading, target: Reading, stretched: bool = False) -> Floats:
    """The measures of one refit."""
    return measures(parse.cloud, target.ink, fit(parse, source, target, stretched))


def of_frames(example: Reading, test: Reading) -> Floats:
    """The measures that need no refit: the changes in size and in proportions, and the example's
    amount of ink, which stands for the paper's prior on the class."""
    x, y = np.log(example.frame.radii / test.frame.radii)
    return np.array([abs(x + y), abs(x - y), np.log(example.ink.weights.sum())])
