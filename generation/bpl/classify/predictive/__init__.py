"""The 2015 paper's rule: the posterior predictive of the pixels, with no fitted weights."""
