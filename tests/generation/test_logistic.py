import numpy as np
import pytest
from statsmodels.api import Logit

from generation import logistic


def test_the_weights_agree_with_statsmodels(rng):
    differences = rng.normal(0.2, 1, (60, 4))
    theirs = Logit([1] * 60 + [0] * 60, np.r_[differences, -differences]).fit(disp=False)
    assert logistic.fit(differences, 1e-9) == pytest.approx(theirs.params, abs=1e-3)


def test_the_penalty_balances_the_counted_pairs():
    """At the minimum of 3 log(1 + exp(−w)) + 5 w²/2, the two slopes cancel."""
    [weight] = logistic.fit([[1.0]], 5, counts=3)
    assert 3 / (1 + np.exp(weight)) == pytest.approx(5 * weight, abs=1e-4)
