"""New examples from parses, as the paper made them, and the lesions of order and direction."""

from collections.abc import Sequence

import numpy as np

from generation.bpl.generative import token_level
from generation.bpl.generative.distributions import choose
from generation.bpl.generative.posterior import plausible_type
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import Parse, Token
from generation.ink.arrays import Floats


def resampled(parses: Sequence[Parse], prior: Prior, rng: np.random.Generator) -> Token:
    """A new token of a new type. As in 2015, a parse is chosen in proportion to 1 / its rank."""
    parse = parses[choose(1 / np.arange(1, len(parses) + 1), rng)]
    return token_level.sample(prior.spreads, plausible_type(parse, prior, rng), rng)


def warped(token: Token, prior: Prior, rng: np.random.Generator) -> Token:
    """The same strokes under a new affine."""
    return Token(token.strokes, *token_level.sample_affine(prior.spreads, rng))


def shuffled(paths: Sequence[Floats], rng: np.random.Generator) -> list[Floats]:
    """The strokes in a random order, each in a random direction."""
    return [paths[i][:: rng.choice([1, -1])] for i in rng.permutation(len(paths))]


def backwards(paths: Sequence[Floats]) -> list[Floats]:
    """The strokes from last to first, each from its end to its start."""
    return [path[::-1] for path in reversed(paths)]
