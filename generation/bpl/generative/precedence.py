"""Which of two strokes people draw first: a Bradley–Terry model, which the 2015 prior lacks."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from generation import logistic
from generation.ink.arrays import Floats
from generation.ink.drawing import FRAME

TRAITS = 8
PENALTY = 0.5


def features(path: Floats) -> Floats:
    """A stroke's features, whatever its direction. Its points are about 1 px apart."""
    low, high = path.min(axis=0) / FRAME, path.max(axis=0) / FRAME
    return np.array(
        [
            *low,
            *high,
            *(path.sum(axis=0) / (len(path) * FRAME)),
            np.log(len(path)),
            len(path) / FRAME,
        ]
    )


def fit(drawings: Sequence[Sequence[Floats]]) -> Floats:
    """Feature weights: the difference of two strokes' sums is the log odds of their order."""
    gaps, weights = [np.zeros(TRAITS)], [1.0]
    for paths in drawings:
        for earlier, later in combinations(map(features, paths), 2):
            gaps.append(earlier - later)
            weights.append(1 / (len(paths) - 1))
    return logistic.fit(gaps, PENALTY, weights)
