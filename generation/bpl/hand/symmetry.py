"""Many letters are their own mirror image, and people vary both halves together."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from generation.bpl.hand.placing import placement
from generation.ink.arrays import Floats, Ints

FLIPS = np.array([[-1.0, 1.0], [1.0, -1.0]])
# Distances from a character to its mirror image, in radii along each axis.
ALIKE = 0.36  # the mean, if its halves vary together
EXACT, EXACT_WORST = 0.22, 0.5  # the mean and the greatest, if it is lopsided only by accident


@dataclass(frozen=True, eq=False)
class Mirror:
    """A reflection about the centre that lays a character nearly on itself."""

    flip: Floats
    exact: bool

    def gaps(self, points: Floats) -> Floats:
        """From each point to the nearest one of the mirror image."""
        centred = points - points.mean(axis=0)
        return (centred * self.flip)[_twins(centred, self.flip)] - centred

    def reflected(self, points: Floats, moves: Floats) -> Floats:
        """For each point, its twin's move as the mirror shows it."""
        return (moves * self.flip)[_twins(points - points.mean(axis=0), self.flip)]


def mirrors(points: Floats) -> list[Mirror]:
    """Those of the upright and the level mirror that suit evenly spaced points."""
    found, unit = [], points / np.exp(placement([points])[2:])
    for flip in FLIPS:
        gaps = np.hypot(*Mirror(flip, False).gaps(unit).T)
        if gaps.mean() < ALIKE:
            found.append(Mirror(flip, gaps.mean() < EXACT and gaps.max() < EXACT_WORST))
    return found


def _twins(centred: Floats, flip: Floats) -> Ints:
    return KDTree(centred * flip).query(centred)[1]
