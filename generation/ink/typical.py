"""Which of several drawings of one thing is the most typical."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from generation.ink.framing import as_character
from generation.ink.picture import Ink

STRIDE = 5  # one inked pixel in this many is compared


def most_typical(inks: Sequence[Ink]) -> int:
    """The index of the one nearest to all the others, by the modified Hausdorff distance."""
    clouds = [np.argwhere(as_character(ink).mask)[::STRIDE].astype(float) for ink in inks]
    clouds = [cloud - cloud.mean(axis=0) for cloud in clouds]
    totals = np.zeros(len(clouds))
    for one, other in combinations(range(len(clouds)), 2):
        gaps = cdist(clouds[one], clouds[other])
        totals[[one, other]] += max(gaps.min(axis=0).mean(), gaps.min(axis=1).mean())
    return int(totals.argmin())
