"""A small perceptron that knows its drawers, and the Gaussian mixture that it can describe."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from generation.ink.arrays import Floats, Singles
from generation.ink.compiled import kernel

COMPONENTS = 8
LEVEL_COMPONENTS = 2  # over two numbers, the first components have y exactly zero
# A mixture's outputs, in blocks of COMPONENTS. A mixture over one number has the first three.
WEIGHT, MEAN_X, SPREAD_X, MEAN_Y, SPREAD_Y, SLOPE = range(6)
LEAST_SPREAD = 0.03
MOST_LOG_SPREAD = 2.0


class Layers(NamedTuple):
    """Weights by (input, output), the last row of each being its bias.

    The output layer reads the features as well as the last hidden layer.
    """

    first: Singles
    hidden: Singles  # a stack of square layers
    last: Singles


@dataclass(frozen=True, eq=False)
class Network:
    """Layers, and for each drawer in the training data a style: a bias on the first layer."""

    layers: Layers
    styles: Singles

    def of(self, drawer: int) -> Layers:
        """The layers as one drawer has them."""
        first = self.layers.first.copy()
        first[-1] += self.styles[drawer]
        return self.layers._replace(first=first)


def noise(count: int, rng: np.random.Generator) -> Floats:
    """The randomness for `count` draws from a mixture: one uniform and two normals each."""
    return np.column_stack([rng.random(count), rng.standard_normal((count, 2))])


@kernel
def forward(layers: Layers, features: Singles) -> Singles:
    """The outputs for one row of features."""
    units = _layer(layers.first, features)
    for depth in range(len(layers.hidden)):
        _rectify(units)
        units = _layer(layers.hidden[depth], units)
    _rectify(units)
    outputs = _layer(layers.last, units)
    _accumulate(layers.last, len(units), features, outputs)
    return outputs


def forward_rows(layers: Layers, features: Singles) -> Singles:
    """The outputs for many rows at once."""
    units = features
    for weights in (layers.first, *layers.hidden):
        units = np.maximum(units @ weights[:-1] + weights[-1], 0)
    return np.hstack([units, features]) @ layers.last[:-1] + layers.last[-1]


@kernel
def sample(outputs: Singles, randomness: Floats) -> tuple[float, float]:
    """Draw (x, y) from the mixture in `outputs`, with a row of `noise`. Over one number, y is 0."""
    k = choose(outputs[:COMPONENTS], randomness[0])
    offset = _spread(outputs[SPREAD_X * COMPONENTS + k]) * randomness[1]
    x, y = outputs[MEAN_X * COMPONENTS + k] + offset, 0.0
    if len(outputs) > MEAN_Y * COMPONENTS and k >= LEVEL_COMPONENTS:
        y = outputs[MEAN_Y * COMPONENTS + k] + outputs[SLOPE * COMPONENTS + k] * offset
        y += _spread(outputs[SPREAD_Y * COMPONENTS + k]) * randomness[2]
    return x, y


@kernel
def choose(scores: Singles, uniform: float) -> int:
    """An index, with probability proportional to exp(score)."""
    top, total = -math.inf, 0.0
    for score in scores:
        top = max(top, score)
    for score in scores:
        total += math.exp(score - top)
    left = uniform * total
    for index in range(len(scores) - 1):
        left -= math.exp(scores[index] - top)
        if left < 0:
            return index
    return len(scores) - 1


@kernel
def _spread(output: float) -> float:
    return LEAST_SPREAD + math.exp(min(output, MOST_LOG_SPREAD))


@kernel
def _layer(weights: Singles, inputs: Singles) -> Singles:
    outputs = weights[-1].copy()
    _accumulate(weights, np.int64(0), inputs, outputs)
    return outputs


@kernel
def _accumulate(
    weights: Singles, offset: int | np.int64, inputs: Singles, outputs: Singles
) -> None:
    for i in range(len(inputs)):
        value, row = inputs[i], weights[offset + i]
        if value != 0:
            for j in range(len(outputs)):
                outputs[j] += value * row[j]


@kernel
def _rectify(units: Singles) -> None:
    for i in range(len(units)):
        units[i] = max(units[i], np.float32(0))
