"""What a refit maximises: log P(image | θ) + log of the mean of P(θ | ψ) over a parse's types."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from generation.bpl.classify.predictive import pen
from generation.bpl.classify.predictive.pen import AFFINE, SCALE, SPOT, X, Y
from generation.bpl.generative import token_level
from generation.bpl.generative.image import likelihood
from generation.bpl.generative.prior import Spreads
from generation.bpl.generative.program import Attachment, CharacterType
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.compiled import kernel
from generation.ink.drawing import FRAME

LEAST_SCALE = 1e-4  # the 2015 model's
FENCE = 0.3, FRAME - 1.3  # px; far enough inside the frame for a climb's last steps


class Tokens(NamedTuple):
    """The distribution of a parse's new tokens, as `pen` vectors: a Gaussian about each type.

    parents: as `pen.parents_of` gives them.
    types: (N, d) means.
    peaks: (N,) log densities at those means, each less log N.
    deviations: (d,) standard deviations. They are 0 for the affine, and for what is no variable.
    affine: the affine's (4, 4) precision.
    low, high: (d,) bounds.
    """

    parents: Ints
    types: Floats
    peaks: Floats
    deviations: Floats
    affine: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, types: Sequence[CharacterType], spreads: Spreads) -> "Tokens":
        """From types that share their relations' kinds and their sub-strokes' number."""
        parents, means = pen.parents_of(types[0]), np.array([*map(pen.of_type, types)])
        deviations = _deviations(types[0], spreads)
        low, high = _bounds(len(parents), len(deviations))
        free = deviations > 0
        below, above = (ndtr((end - means)[:, free] / deviations[free]) for end in (low, high))
        peaks = -np.log((above - below) * deviations[free] * math.sqrt(2 * math.pi)).sum(axis=1)
        peaks += token_level.affine_log_prob(spreads, np.ones(2), np.zeros(2))
        peaks -= np.log(np.ptp([token_level.BLUR_RANGE, token_level.FLIP_RANGE], axis=1)).sum()
        covariance = np.diag([0.0, 0.0, *spreads.shift**2])
        covariance[:2, :2] = spreads.stretch
        low[:-AFFINE].reshape(len(parents), -1)[:, SCALE] = LEAST_SCALE
        affine = np.linalg.inv(covariance).astype(np.float64)
        return cls(parents, means, peaks - math.log(len(types)), deviations, affine, low, high)


def _deviations(character: CharacterType, spreads: Spreads) -> Floats:
    blocks = []
    for stroke in character.strokes:
        rows = np.zeros((len(stroke.scales), stroke.shapes[0].size + pen.PLACING))
        rows[:, :SCALE], rows[:, SCALE] = spreads.shape, spreads.scale
        rows[0, X], rows[0, Y] = spreads.start
        rows[0, SPOT] = spreads.spot if stroke.relation.kind is Attachment.ALONG else 0.0
        blocks.append(rows)
    return np.append(np.vstack(blocks), np.zeros(AFFINE))


def _bounds(substrokes: int, size: int) -> tuple[Floats, Floats]:
    low, high = np.full(size, -np.inf), np.full(size, np.inf)
    lows, highs = (end[:-AFFINE].reshape(substrokes, -1) for end in (low, high))
    lows[:, SCALE], lows[:, SPOT], highs[:, SPOT] = 0.0, 0.0, 1.0
    low[-4:-2], high[-4:-2] = token_level.STRETCH_RANGE
    return low, high


@kernel
def objective(
    vector: Floats,
    tokens: Tokens,
    bounds: Ints,
    image: Singles,
    blur: float,
    flip: float,
    fence: float,
) -> tuple[float, Floats]:
    """Its value and gradient. A variable beyond its bound draws as if it were at the bound.

    The model drops points that leave the frame, so nothing brings them back. A search may charge
    `fence` nats for each px that each strays; a score charges none.
    """
    inside = clipped(vector, tokens)
    points = pen.points_of(inside, tokens.parents, bounds)
    pixels, pulls = likelihood(points, bounds, image, blur, flip)
    for i in range(len(points)):
        for axis in range(2):
            back = min(max(points[i, axis], FENCE[0]), FENCE[1]) - points[i, axis]
            pixels -= fence * abs(back)
            pulls[i, axis] += math.copysign(fence, back) if back else 0.0
    on_ink = pen.pulled_back(inside, tokens.parents, bounds, points, pulls)
    prior, gradient = log_prob(vector, tokens)
    for i in range(len(vector)):
        gradient[i] += on_ink[i] if inside[i] == vector[i] else 0.0
    return pixels + prior, gradient


@kernel
def clipped(vector: Floats, tokens: Tokens) -> Floats:
    """The nearest vector within the bounds."""
    inside = np.empty(len(vector))
    for i in range(len(vector)):
        inside[i] = min(max(vector[i], tokens.low[i]), tokens.high[i])
    return inside


@kernel
def log_prob(vector: Floats, tokens: Tokens) -> tuple[float, Floats]:
    """The log of the mean of P(θ | ψ) over the types, and its gradient."""
    types, size = tokens.types, len(vector)
    precisions, gradient, logs = np.zeros(size), np.zeros(size), tokens.peaks.copy()
    for i in range(size):
        precisions[i] = 1 / tokens.deviations[i] ** 2 if tokens.deviations[i] else 0.0
    best, total = -math.inf, 0.0
    for j in range(len(types)):
        squares = 0.0
        for i in range(size):
            squares += precisions[i] * (vector[i] - types[j, i]) ** 2
        logs[j] -= 0.5 * squares
        best = max(best, logs[j])
    for j in range(len(types)):
        total += math.exp(logs[j] - best)
    for j in range(len(types)):
        share = math.exp(logs[j] - best) / total
        for i in range(size):
            gradient[i] += share * precisions[i] * (types[j, i] - vector[i])
    value = best + math.log(total)
    for i in range(-AFFINE, 0):
        for j in range(-AFFINE, 0):
            gradient[i] += tokens.affine[i, j] * (types[0, j] - vector[j])
        value += 0.5 * gradient[i] * (vector[i] - types[0, i])
    return value, gradient
