"""P(θ | ψ): the 2015 model of how one example differs from its type."""

import math
from collections.abc import Sequence

import numpy as np

from generation.bpl.generative import relations
from generation.bpl.generative.distributions import TruncatedNormal, normal_log_prob
from generation.bpl.generative.prior import Spreads
from generation.bpl.generative.program import (
    RARE_FLIP,
    SHARP_BLUR,
    Attachment,
    CharacterType,
    StrokeToken,
    StrokeType,
    Token,
)
from generation.ink.arrays import Floats

BLUR_RANGE = SHARP_BLUR, 16.0  # px; these three ranges are the 2015 model's
FLIP_RANGE = RARE_FLIP, 0.5
STRETCH_RANGE = 0.5, 2.0


def sample(spreads: Spreads, character: CharacterType, rng: np.random.Generator) -> Token:
    """A new example of the character, with the least pixel noise, as the paper's stimuli had."""
    return Token(sample_strokes(spreads, character, rng), *sample_affine(spreads, rng))


def sample_strokes(
    spreads: Spreads, character: CharacterType, rng: np.random.Generator
) -> tuple[StrokeToken, ...]:
    """Every stroke's shapes, scales and start."""
    strokes: list[StrokeToken] = []
    for stroke in character.strokes:
        spot = float(_spots(spreads, stroke).sample(rng))
        start = rng.normal(relations.anchor(stroke.relation, spot, strokes), spreads.start)
        shapes = rng.normal(stroke.shapes, spreads.shape)
        strokes.append(StrokeToken(shapes, _scales(spreads, stroke).sample(rng), start, spot))
    return tuple(strokes)


def sample_affine(spreads: Spreads, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A stretch and a shift. The stretch is kept in range, or it could mirror the character."""
    stretch = 1 + np.linalg.cholesky(spreads.stretch) @ rng.standard_normal(2)
    return stretch.clip(*STRETCH_RANGE), rng.normal(0.0, spreads.shift)


def sample_noise(rng: np.random.Generator) -> tuple[float, float]:
    """A blur and a flip probability, for images as noisy as the model allows."""
    return rng.uniform(*BLUR_RANGE), rng.uniform(*FLIP_RANGE)


def log_prob(spreads: Spreads, character: CharacterType, token: Token) -> float:
    """log P(θ | ψ), with the affine and the pixel noise."""
    if [s.shapes.shape for s in character.strokes] != [s.shapes.shape for s in token.strokes]:
        return -math.inf  # a type's tokens all have its strokes and sub-strokes
    strokes = sum(
        _stroke_log_prob(spreads, stroke, token.strokes[rank], token.strokes[:rank])
        for rank, stroke in enumerate(character.strokes)
    )
    noise = _uniform(token.blur, *BLUR_RANGE) + _uniform(token.flip, *FLIP_RANGE)
    return strokes + affine_log_prob(spreads, token.stretch, token.shift) + noise


def affine_log_prob(spreads: Spreads, stretch: Floats, shift: Floats) -> float:
    """The affine's log density."""
    root = np.linalg.cholesky(spreads.stretch)
    whitened = np.linalg.solve(root, stretch - 1) * root.diagonal()
    return normal_log_prob(whitened, root.diagonal()) + normal_log_prob(shift, spreads.shift)


def _stroke_log_prob(
    spreads: Spreads, stroke: StrokeType, drawn: StrokeToken, earlier: Sequence[StrokeToken]
) -> float:
    along = stroke.relation.kind is Attachment.ALONG
    miss = drawn.start - relations.anchor(stroke.relation, drawn.spot, earlier)
    return (
        normal_log_prob(drawn.shapes - stroke.shapes, spreads.shape)
        + _scales(spreads, stroke).log_prob(drawn.scales)
        + (_spots(spreads, stroke).log_prob(drawn.spot) if along else 0.0)
        + normal_log_prob(miss, spreads.start)
    )


def _scales(spreads: Spreads, stroke: StrokeType) -> TruncatedNormal:
    return TruncatedNormal(stroke.scales, spreads.scale, 0.0, np.inf)


def _spots(spreads: Spreads, stroke: StrokeType) -> TruncatedNormal:
    return TruncatedNormal(stroke.relation.spot, spreads.spot, 0.0, 1.0)


def _uniform(value: float, low: float, high: float) -> float:
    return -math.log(high - low) if low <= value <= high else -math.inf
