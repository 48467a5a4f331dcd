"""One parse of one image, run again to explain another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from generation.bpl.classify.predictive import pen
from generation.bpl.classify.predictive.ascent import Modes, Schedule, ascend, fit_noise
from generation.bpl.classify.predictive.objective import Tokens, clipped
from generation.bpl.classify.trial import Morph
from generation.bpl.generative import image, type_level
from generation.bpl.generative.posterior import plausible_type
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import CharacterType, Parse, Token
from generation.ink.arrays import Floats, Mask
from generation.ink.geometry import resample

TYPES = 10  # sampled for each parse, as in 2015


class Climb(NamedTuple):
    """A schedule, from an affine that matches the ink's extents, or else its deviations."""

    by_extents: bool
    schedule: Schedule


# Chosen on background alphabets that the prior has not seen.
BRIEF = Climb(False, Schedule(30, (2.0, 0.15), (0.01, 0.15), (6.0, 0.7), (0.01, 0.003)))
GENTLE = Climb(True, Schedule(70, (0.7, 0.05), (0.03, 0.3), (4.0, 0.5), (0.01, 0.001)))
LONG = Climb(False, Schedule(140, (2.0, 0.05), (0.01, 0.15), (6.0, 0.5), (0.01, 0.001)))
CLIMBS = BRIEF, GENTLE, LONG


class Target:
    """An image, with its ink's centre and size."""

    def __init__(self, mask: Mask) -> None:
        pixels = np.argwhere(mask)[:, ::-1]
        self.sheet, self.centre = image.signs(mask), pixels.mean(axis=0)
        self.extents = np.ptp(pixels, axis=0) + 1.0
        self.deviations = np.sqrt(pixels.var(axis=0) + 1 / 12)  # with a pixel's own variance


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

    def climb(self, target: Target, climb: Climb) -> Peak:
        """A local maximum of the objective. Any is a lower bound on F."""
        start, schedule = self._start(target, climb.by_extents), climb.schedule
        vector = ascend(start, self.tokens, self.modes, target.sheet, schedule)
        noise = schedule.blur[-1], schedule.flip[-1]
        return Peak(*fit_noise(vector, self.tokens, target.sheet, *noise), vector)

    def refit(self, target: Target, log_weight: float) -> Refit:
        """The best of every climb."""
        peak = max((self.climb(target, climb) for climb in CLIMBS), key=lambda peak: peak.value)
        token = pen.to_token(peak.vector, self.parse.type, peak.blur, peak.flip)
        start = pen.to_token(self._start(target, True), self.parse.type, peak.blur, peak.flip)
        before = [*map(_like, start.substrokes, token.substrokes)]
        after = [np.vstack(stroke) for stroke in token.substrokes]
        return Refit(before, after, self.parse, log_weight, token, peak.value)

    def _start(self, target: Target, by_extents: bool) -> Floats:
        """The parse's own token, under the affine that lays its ink's box on the target's."""
        source, start = self.source, self.vector.copy()
        ratios = target.extents / source.extents, target.deviations / source.deviations
        start[-4:-2] *= ratios[not by_extents]
        start = clipped(start, self.tokens)
        grown = start[-4:-2] / self.vector[-4:-2]
        start[-2:] += target.centre - self.centre - grown * (source.centre - self.centre)
        return start


def _like(curves: Sequence[Floats], others: Sequence[Floats]) -> Floats:
    """One stroke's points, as many on each curve as the other has."""
    return np.vstack([resample(a, len(b)) for a, b in zip(curves, others, strict=True)])
