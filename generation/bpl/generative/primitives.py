"""The library of primitives z, their bigram, and each one's shapes x and scales y."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from generation.bpl.generative.distributions import choose, normal_log_prob
from generation.bpl.generative.spline import CONTROL_POINTS
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.drawing import FRAME

BIGRAM_PSEUDO_COUNT = 0.1  # the 2015 model's
COORDINATES = 2 * CONTROL_POINTS


class Table(NamedTuple):
    """A library laid out for kernels, primitives last, with a type's shape integrated out.

    A token's sub-stroke scores offsets − ½ Σ precisions (x − means)² + powers log y − rates y,
    plus the row of `chain` for the primitive before it. The last row is a stroke's start.
    """

    means: Singles
    precisions: Singles
    offsets: Singles
    powers: Singles
    rates: Singles
    chain: Singles

    @classmethod
    def of(cls, *arrays: Floats) -> "Table":
        return cls(*(np.ascontiguousarray(array, dtype=np.float32) for array in arrays))


@dataclass(frozen=True, eq=False)
class Primitives:
    """K primitives: a diagonal Gaussian over (5, 2) shapes and a Gamma over scales for each.

    `successions` counts how often each follows each; its last row counts the starts of strokes.
    """

    means: Floats
    spreads: Floats
    concentrations: Floats
    rates: Floats
    successions: Ints

    @cached_property
    def chain(self) -> Floats:
        """P(z | the primitive before it), with the start of a stroke as the last row."""
        smoothed = self.successions + BIGRAM_PSEUDO_COUNT
        return smoothed / smoothed.sum(axis=1, keepdims=True)

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
        """The primitives, shapes and scales of a stroke of `count` sub-strokes."""
        labels = [-1]
        for _ in range(count):
            labels.append(choose(self.chain[labels[-1]], rng))
        z = np.array(labels[1:])
        shapes = rng.normal(self.means[z], self.spreads[z])
        return z, shapes, rng.gamma(self.concentrations[z], 1 / self.rates[z])

    def log_prob(self, z: Ints, shapes: Floats, scales: Floats) -> float:
        """log P(z) P(x | z) P(y | z) for one stroke."""
        chain = np.log(self.chain[[-1, *z[:-1]], z])
        shape = normal_log_prob(shapes - self.means[z], self.spreads[z])
        return chain.sum() + shape + self.scale_log_probs(z, scales).sum()

    def likeliest_shapes(self, z: Ints, shapes: Floats, token_spread: float) -> Floats:
        """The type's most probable shapes, given a token's."""
        variances = self.spreads[z] ** 2
        return shapes + (self.means[z] - shapes) * token_spread**2 / (variances + token_spread**2)

    def sample_shapes(
        self, z: Ints, shapes: Floats, token_spread: float, rng: np.random.Generator
    ) -> Floats:
        """A type's shapes, from their posterior given a token's."""
        spreads = (self.spreads[z] ** -2 + token_spread**-2) ** -0.5
        return rng.normal(self.likeliest_shapes(z, shapes, token_spread), spreads)

    def scale_log_probs(self, z: Ints, scales: Floats) -> Floats:
        """log P(y | z), element by element."""
        power, rate = self.concentrations[z] - 1, self.rates[z]
        return self._gamma_offsets[z] + power * np.log(scales) - rate * scales

    def table(self, token_spread: float) -> Table:
        variances = self.spreads.reshape(-1, COORDINATES).T ** 2 + token_spread**2
        offsets = self._gamma_offsets - 0.5 * np.log(2 * np.pi * variances).sum(axis=0)
        shape = self.means.reshape(-1, COORDINATES).T, 1 / variances
        return Table.of(*shape, offsets, self.concentrations - 1, self.rates, np.log(self.chain))

    @cached_property
    def _gamma_offsets(self) -> Floats:
        return self.concentrations * np.log(self.rates) - gammaln(self.concentrations)


class FlatPrimitives:
    """No library: control points are uniform in ±105, and scales in 0 to 1.

    Values beyond those bounds score as those within, so that any ink can be parsed.
    """

    LOG_DENSITY = -np.log(2 * FRAME)  # of one coordinate

    def sample(self, count: int, rng: np.random.Generator) -> tuple[Ints, Floats, Floats]:
        shapes = rng.uniform(-FRAME, FRAME, (count, CONTROL_POINTS, 2))
        return np.zeros(count, dtype=np.int64), shapes, 1 - rng.random(count)

    def log_prob(self, z: Ints, shapes: Floats, scales: Floats) -> float:
        return shapes.size * self.LOG_DENSITY

    def likeliest_shapes(self, z: Ints, shapes: Floats, token_spread: float) -> Floats:
        return shapes

    def sample_shapes(
        self, z: Ints, shapes: Floats, token_spread: float, rng: np.random.Generator
    ) -> Floats:
        return rng.normal(shapes, token_spread)

    def scale_log_probs(self, z: Ints, scales: Floats) -> Floats:
        return np.zeros_like(scales)

    def table(self, token_spread: float) -> Table:
        shape, scale = np.zeros((COORDINATES, 1)), np.zeros(1)
        offsets = scale + COORDINATES * self.LOG_DENSITY
        return Table.of(shape, shape, offsets, scale, scale, np.zeros((2, 1)))
