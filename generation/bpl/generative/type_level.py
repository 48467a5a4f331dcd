"""P(ψ): the prior over character types."""

from collections.abc import Sequence

import numpy as np

from generation.bpl.generative import relations
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, StrokeType
from generation.ink.drawing import MAX_STROKES
from generation.ink.errors import InputError


def sample(
    prior: Prior, rng: np.random.Generator, stroke_count: int | None = None
) -> CharacterType:
    """A new character, with that many strokes if they are given."""
    if stroke_count is None:
        stroke_count = prior.stroke_count.sample(rng)
    elif stroke_count not in range(1, MAX_STROKES + 1):
        raise InputError(f"A character has 1 to {MAX_STROKES} strokes, not {stroke_count}.")
    strokes: list[StrokeType] = []
    for _ in range(stroke_count):
        parts = prior.primitives.sample(prior.substroke_count(stroke_count).sample(rng), rng)
        strokes.append(StrokeType(*parts, relations.sample(prior, strokes, rng)))
    return CharacterType(tuple(strokes))


def log_prob(prior: Prior, character: CharacterType) -> float:
    """log P(ψ)."""
    strokes = character.strokes
    each = (_stroke_log_prob(prior, strokes, rank) for rank in range(len(strokes)))
    return prior.stroke_count.log_prob(len(strokes)) + sum(each)


def _stroke_log_prob(prior: Prior, strokes: Sequence[StrokeType], rank: int) -> float:
    stroke = strokes[rank]
    return (
        prior.substroke_count(len(strokes)).log_prob(len(stroke.scales))
        + prior.primitives.log_prob(stroke.primitives, stroke.shapes, stroke.scales)
        + relations.log_prob(prior, stroke.relation, strokes[:rank])
    )
