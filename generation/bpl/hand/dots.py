"""Dots and ticks. The pen data has too few for the pen to learn them, so these are set by eye."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand.paths import spaced
from generation.ink.arrays import Floats
from generation.ink.geometry import arc_lengths, as_xy
from generation.ink.raster import PEN_WIDTH

SIZE_SPREAD = 0.5  # of the log of a tick's length
BOLD = 0.3  # the share of drawers who fill a dot in, rather than tap it
BOLD_RADII = (1.2, 3.8)  # px
TURNS = 1.5
BLOT, SCRIBBLE = 12.0, 1.4  # a filled-in dot is under so many px across, and so many times as long
ROUND = 5.0  # px; a longer mark is a tick, and is never filled in


def tapped(paths: Sequence[Floats]) -> list[Floats]:
    """Evenly spaced paths, with each small scribble that stands alone taken for a filled-in dot."""
    found = list(paths)
    for index, path in enumerate(paths):
        span = np.hypot(*np.ptp(path, axis=0))
        if span < BLOT and arc_lengths(path)[-1] > SCRIBBLE * span:
            others = [other for other in paths if other is not path]
            if others and cdist(path, np.concatenate(others)).min() > PEN_WIDTH:
                found[index] = path.mean(axis=0, keepdims=True)
    return found


def boldness(rng: np.random.Generator) -> float:
    """The radius to which one drawer fills dots in: zero for most."""
    return rng.uniform(*BOLD_RADII) if rng.random() < BOLD else 0.0


def dabbed(mark: Floats, radius: float, rng: np.random.Generator) -> Floats:
    """A short stroke, a little larger or smaller; or, if it is round, a spiral out to `radius`."""
    centre = mark.mean(axis=0)
    if not radius or np.hypot(*(mark[-1] - mark[0])) > ROUND:
        return spaced(centre + (mark - centre) * rng.lognormal(-SIZE_SPREAD / 2, SIZE_SPREAD))
    along = np.linspace(0, 1, 24)
    spiral = radius * np.sqrt(along) * np.exp(2j * np.pi * (rng.random() - TURNS * along))
    return spaced(centre + as_xy(spiral) * rng.uniform(0.7, 1.1, 2))
