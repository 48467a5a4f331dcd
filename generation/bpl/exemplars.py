"""New examples from parses, as the paper made them, and the lesions of order and direction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from generation.bpl.generative import token_level
from generation.bpl.generative.distributions import TruncatedNormal, choose
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, Parse, StrokeToken, StrokeType, Token
from generation.ink.arrays import Floats

SCALE_PROPOSALS = 16


def resampled(parses: Sequence[Parse], prior: Prior, rng: np.random.Generator) -> Token:
    """A new token of a new type. As in 2015, a parse is chosen in proportion to 1 / its rank."""
    parse = parses[choose(1 / np.arange(1, len(parses) + 1), rng)]
    return token_level.sample(prior.spreads, plausible_type(parse, prior, rng), rng)


def warped(token: Token, prior: Prior, rng: np.random.Generator) -> Token:
    """The same strokes under a new affine."""
    return Token(token.strokes, *token_level.sample_affine(prior.spreads, rng))


def plausible_type(parse: Parse, prior: Prior, rng: np.random.Generator) -> CharacterType:
    """A type from the posterior given the parse's token, its primitives and its relations."""
    pairs = zip(parse.type.strokes, parse.token.strokes, strict=True)
    return CharacterType(tuple(_plausible_stroke(*pair, prior, rng) for pair in pairs))


def shuffled(paths: Sequence[Floats], rng: np.random.Generator) -> list[Floats]:
    """The strokes in a random order, each in a random direction."""
    return [paths[i][:: rng.choice([1, -1])] for i in rng.permutation(len(paths))]


def backwards(paths: Sequence[Floats]) -> list[Floats]:
    """The strokes from last to first, each from its end to its start."""
    return [path[::-1] for path in reversed(paths)]


def _plausible_stroke(
    stroke: StrokeType, drawn: StrokeToken, prior: Prior, rng: np.random.Generator
) -> StrokeType:
    """Shapes are conjugate, scales are resampled by importance, and the rest is locally flat."""
    spreads, z = prior.spreads, stroke.primitives
    shapes = prior.primitives.sample_shapes(z, drawn.shapes, spreads.shape, rng)
    near = np.tile(drawn.scales, (SCALE_PROPOSALS, 1))
    proposals = TruncatedNormal(near, spreads.scale, 0.0, np.inf).sample(rng)
    weights = prior.primitives.scale_log_probs(z, proposals) + rng.gumbel(size=proposals.shape)
    scales = proposals[weights.argmax(axis=0), np.arange(len(z))]
    x, y = rng.normal(drawn.start, spreads.start)
    spot = float(TruncatedNormal(drawn.spot, spreads.spot, 0.0, 1.0).sample(rng))
    return StrokeType(z, shapes, scales, replace(stroke.relation, position=(x, y), spot=spot))
