"""P(ψ | θ): the types that may have made a parse's token."""

from dataclasses import replace

import numpy as np

from generation.bpl.generative.distributions import TruncatedNormal
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, Parse, StrokeToken, StrokeType

SCALE_PROPOSALS = 16


def plausible_type(parse: Parse, prior: Prior, rng: np.random.Generator) -> CharacterType:
    """A type from the posterior given the parse's token, its primitives and its relations."""
    pairs = zip(parse.type.strokes, parse.token.strokes, strict=True)
    return CharacterType(tuple(_plausible_stroke(*pair, prior, rng) for pair in pairs))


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
