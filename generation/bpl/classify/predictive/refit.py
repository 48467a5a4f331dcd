"""One parse of one image, run again to explain another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from generation.bpl.classify.predictive import pen
from generation.bpl.classify.predictive.ascent import Modes, Schedule, ascend, fit_noise
from generation.bpl.classify.predictive.objective import Tokens, clipped
from generation.bpl.classify.predictive.start import Outline
from generation.bpl.classify.reading import Reading
from generation.bpl.classify.trial import Morph
from generation.bpl.generative import image, type_level
from generation.bpl.generative.posterior import plausible_type
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, Parse, Token
from generation.ink.arrays import Floats, Mask
from generation.ink.geometry import resample

TYPES = 10  # sampled for each parse, as in 2015

# Chosen on background alphabets that the prior has not seen. It is brief and stays near its start:
# a longer or wider search errs more, since it bends wrong classes into place too.
CLIMB = Schedule(20, rate=(0.5, 0.1), firmness=(0.1, 0.3), blur=(1.2, 0.6), flip=(0.005, 0.001))


class Target(Reading):
    """An image, with its centre lines, its pixels and its ink's size."""

    def __init__(self, mask: Mask) -> None:
        super().__init__(mask)
        self.sheet = image.signs(mask)
        variances = np.argwhere(mask)[:, ::-1].var(axis=0)
        self.deviations = np.sqrt(variances + 1 / 12)  # with a pixel's own variance


class Peak(NamedTuple):
    """Where a climb ended."""

    value: float
    blur: float
    flip: float
    vector: Floats


@dataclass(frozen=True, eq=False)
class Refit(Morph):
    """A parse's new token. `log_prob` is the paper's F: that of the token and the new image.

    `log_weight` is the parse's posterior probability among the example's parses.
    """

    parse: Parse
    log_weight: float
    token: Token
    log_prob: float


def likeliest(refits: Sequence[Refit]) -> Refit:
    """The one that counts for most in the new image's probability."""
    return max(refits, key=lambda refit: refit.log_weight + refit.log_prob)


class Program:
    """A parse of `source`, with the types that it may be a token of."""

    def __init__(self, parse: Parse, source: Target, prior: Prior, affine_only: bool) -> None:
        self.parse, self.source, self.prior, self.affine_only = parse, source, prior, affine_only
        self.vector = pen.of_token(parse.token, parse.relations)
        self.centre = np.concatenate([c for s in parse.token.substrokes for c in s]).mean(axis=0)

    @cached_property
    def joint(self) -> float:
        """The paper's ℓ: log P(type, token, source), with the blur and the flips fitted too."""
        character, token = self.parse.type, self.parse.token
        tokens = Tokens.of([character], self.prior.spreads)
        value = fit_noise(self.vector, tokens, self.source.sheet, token.blur, token.flip)[0]
        return type_level.log_prob(self.prior, character) + value

    def types(self) -> list[CharacterType]:
        """Samples of the type's posterior, the same each time."""
        rng = np.random.default_rng(0)
        return [plausible_type(self.parse, self.prior, rng) for _ in range(TYPES)]

    @cached_property
    def tokens(self) -> Tokens:
        return Tokens.of(self.types(), self.prior.spreads)

    @cached_property
    def modes(self) -> Modes:
        return Modes.of(self.vector, self.tokens, self.affine_only)

    @cached_property
    def outline(self) -> Outline:
        axes = self.modes.axes.astype(np.float64)
        return Outline.of(self.parse.token, self.vector, self.tokens, axes, self.source.frame)

    def climb(self, target: Target) -> Peak:
        """A token that explains the target. Its value is a lower bound on the greatest."""
        start = self.outline.bent(self._laid_over(target), target)
        vector = ascend(start, self.tokens, self.modes, target.sheet, CLIMB)
        noise = CLIMB.blur[-1], CLIMB.flip[-1]
        return Peak(*fit_noise(vector, self.tokens, target.sheet, *noise), vector)

    def refit(self, target: Target, log_weight: float) -> Refit:
        """That climb, with its strokes before and after."""
        peak = self.climb(target)
        token = pen.to_token(peak.vector, self.parse.type, peak.blur, peak.flip)
        start = pen.to_token(self._laid_over(target), self.parse.type, peak.blur, peak.flip)
        before = [*map(_like, start.substrokes, token.substrokes)]
        after = [np.vstack(stroke) for stroke in token.substrokes]
        return Refit(before, after, self.parse, log_weight, token, peak.value)

    def _laid_over(self, target: Target) -> Floats:
        """The parse's own token, under the affine that gives it the target's centre and size."""
        start, here, there = self.vector.copy(), self.source.frame.centre, target.frame.centre
        start[-4:-2] *= target.deviations / self.source.deviations
        start = clipped(start, self.tokens)
        grown = start[-4:-2] / self.vector[-4:-2]
        start[-2:] += there - self.centre - grown * (here - self.centre)
        return start


def _like(curves: Sequence[Floats], others: Sequence[Floats]) -> Floats:
    """One stroke's points, as many on each curve as the other has."""
    return np.vstack([resample(a, len(b)) for a, b in zip(curves, others, strict=True)])
