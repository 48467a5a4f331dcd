"""Logistic regression on paired comparisons, as in the Bradley–Terry model."""

import numpy as np
from numpy.typing import ArrayLike

from generation.ink.arrays import Floats

TOLERANCE = 1e-6
MOST_STEPS = 1000


def fit(differences: ArrayLike, penalty: float, counts: ArrayLike = 1.0) -> Floats:
    """Weights whose product with a row is the log odds that the pair's winner wins.

    A row is the winner's features less the loser's, and counts `counts` times in the log loss. To
    that is added `penalty` times half the weights' squared length.
    """
    from sklearn.linear_model import LogisticRegression  # slow to import; only training needs it

    rows = np.asarray(differences, float)
    halves = np.tile(np.broadcast_to(counts, len(rows)) / 2, 2)  # each pair is given both ways
    model = LogisticRegression(
        C=1 / penalty, fit_intercept=False, tol=TOLERANCE, max_iter=MOST_STEPS
    )
    return model.fit(np.r_[rows, -rows], np.repeat([True, False], len(rows)), halves).coef_[0]
