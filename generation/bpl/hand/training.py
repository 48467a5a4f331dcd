"""Fit the hand's networks by maximum likelihood. This module imports torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from generation.bpl.hand.network import (
    COMPONENTS,
    LEAST_SPREAD,
    LEVEL_COMPONENTS,
    MOST_LOG_SPREAD,
    Layers,
    Network,
)
from generation.bpl.hand.springs import MOST_LOG_STIFFNESS, TERMS, Frame, Movement, Springs
from generation.ink.arrays import Floats, Ints, Singles

STYLE_SIZE = 8
FEWEST_STEPS = 50
RATE = 8e-3
DECAY = 0.05
WARM_UP = 0.05  # of all steps
MOST_GRADIENT = 1.0
HUBER = 0.2  # errors larger than this count by their size, not its square


@dataclass(frozen=True)
class Course:
    """A network's size, and how long it studies."""

    width: int
    depth: int
    batch: int
    steps: int
    passes: int  # over the data, at most: little data gets fewer steps

    def steps_for(self, rows: int) -> int:
        return min(self.steps, max(FEWEST_STEPS, self.passes * rows // self.batch))


class _Perceptron(nn.Module):
    def __init__(self, inputs: int, outputs: int, drawers: int, course: Course) -> None:
        super().__init__()
        width = course.width
        self.first = nn.Linear(inputs, width)
        self.hidden = nn.ModuleList(nn.Linear(width, width) for _ in range(course.depth - 1))
        self.last = nn.Linear(width + inputs, outputs)
        self.styles = nn.Parameter(0.1 * torch.randn(drawers, STYLE_SIZE))
        self.styling = nn.Linear(STYLE_SIZE, width, bias=False)
        self.last.weight.data *= 0.1

    def forward(self, features: Tensor, drawers: Tensor) -> Tensor:
        units = (self.first(features) + self.styling(self.styles[drawers])).relu()
        for layer in self.hidden:
            units = layer(units).relu()
        return self.last(torch.cat([units, features], dim=1))

    @torch.no_grad()
    def exported(self) -> Network:
        def matrix(layer: nn.Module) -> Singles:
            weight, bias = layer.parameters()
            return torch.cat([weight.T, bias[None]]).numpy()

        hidden = np.stack([matrix(layer) for layer in self.hidden])
        layers = Layers(matrix(self.first), hidden, matrix(self.last))
        return Network(layers, self.styling(self.styles).numpy())


def fit_mixture(
    features: Singles, values: Singles, drawers: Ints, course: Course, rng: np.random.Generator
) -> Network:
    """A network that gives a mixture over each row of `values`, one or two numbers wide."""
    x, y, who = map(torch.from_numpy, (features, values, drawers))

    def loss(model: nn.Module) -> Tensor:
        rows = torch.from_numpy(rng.integers(len(x), size=course.batch))
        return -log_density(model(x[rows], who[rows]), y[rows]).mean()

    model = _model(features, 3 * values.shape[1] * COMPONENTS, drawers, course, rng)
    return _fit(model, loss, course.steps_for(len(x)))


def fit_regression(
    features: Singles, values: Singles, drawers: Ints, course: Course, rng: np.random.Generator
) -> Network:
    """A network that predicts each row of `values`: nearer its median than its mean."""
    x, y, who = map(torch.from_numpy, (features, values, drawers))

    def loss(model: nn.Module) -> Tensor:
        rows = torch.from_numpy(rng.integers(len(x), size=course.batch))
        return nn.functional.smooth_l1_loss(model(x[rows], who[rows]), y[rows], beta=HUBER)

    return _fit(
        _model(features, values.shape[1], drawers, course, rng), loss, course.steps_for(len(x))
    )


def fit_chooser(
    features: Singles, bounds: Ints, drawers: Ints, course: Course, rng: np.random.Generator
) -> Network:
    """A network that scores options. Of the rows between two bounds, the first was chosen."""
    x, who = torch.from_numpy(features), torch.from_numpy(drawers)

    def loss(model: nn.Module) -> Tensor:
        choices = rng.integers(len(bounds) - 1, size=course.batch)
        counts = bounds[choices + 1] - bounds[choices]
        choice, option = np.nonzero(np.arange(counts.max()) < counts[:, None])
        rows = torch.from_numpy(bounds[choices][choice] + option)
        scores = torch.full((course.batch, counts.max()), -torch.inf)
        scores[choice, option] = model(x[rows], who[rows])[:, 0]
        return -scores.log_softmax(dim=1)[:, 0].mean()

    return _fit(_model(features, 1, drawers, course, rng), loss, course.steps_for(len(bounds) - 1))


def fit_springs(lessons: Sequence[Movement], course: Course, rng: np.random.Generator) -> Springs:
    """Springs under which these movements are likely. `surprise` mirrors `Springs.covariance`."""
    log_spreads = nn.Parameter(torch.full((TERMS,), -3.0, dtype=torch.float64))

    def surprise(model: nn.Module, frame: Frame, moves: Floats, others: Floats) -> Tensor:
        (places, products), size = map(torch.from_numpy, frame.entries()), len(moves)
        logs = model(torch.from_numpy(frame.features), torch.zeros(1, dtype=torch.long))
        added = (
            logs.clamp(max=MOST_LOG_STIFFNESS)
            .maximum(torch.from_numpy(frame.floors[:, None]))
            .exp()
            * products
        )
        precision = added.new_zeros(size**2).index_add(0, places.ravel(), added.ravel())
        warp = torch.from_numpy(frame.basis) * log_spreads.exp()
        covariance = precision.view(size, size).inverse() + warp @ warp.T + torch.from_numpy(others)
        with torch.no_grad():
            inverse = covariance.inverse()
            pull = inverse @ torch.from_numpy(moves)
        # Not the negative log-likelihood, but it has the same gradient at a third of the cost.
        return (covariance * (inverse - pull.outer(pull))).sum() / 2

    def loss(model: nn.Module) -> Tensor:
        picks = rng.integers(len(lessons), size=course.batch)
        return torch.stack([surprise(model, *lessons[pick]) for pick in picks]).mean()

    model = _model(lessons[0].frame.features, 1, np.zeros(1, np.int64), course, rng)
    network = _fit(model, loss, course.steps_for(len(lessons)), log_spreads)
    return Springs(network, log_spreads.detach().exp().numpy())


def log_density(outputs: Tensor, values: Tensor) -> Tensor:
    """Of each row of values under the mixture that `network.sample` draws from."""
    weights, mean_x, spread_x, *others = outputs.split(COMPONENTS, dim=1)
    offsets = values[:, :1] - mean_x
    terms = weights.log_softmax(dim=1) + _log_normal(offsets, spread_x)
    if others:
        mean_y, spread_y, slope = others
        level, y = torch.arange(COMPONENTS) < LEVEL_COMPONENTS, values[:, 1:]
        terms = terms + ~level * _log_normal(y - mean_y - slope * offsets, spread_y)
        terms = terms.masked_fill(level != (y == 0), -torch.inf)
    return terms.logsumexp(dim=1)


def _log_normal(offsets: Tensor, outputs: Tensor) -> Tensor:
    spread = LEAST_SPREAD + outputs.clamp(max=MOST_LOG_SPREAD).exp()
    return -0.5 * (offsets / spread) ** 2 - spread.log() - 0.5 * np.log(2 * np.pi)


def _model(
    features: Singles, outputs: int, drawers: Ints, course: Course, rng: np.random.Generator
) -> _Perceptron:
    with torch.random.fork_rng():
        torch.manual_seed(rng.integers(2**63))
        return _Perceptron(features.shape[1], outputs, int(drawers.max()) + 1, course)


def _fit(
    model: _Perceptron, loss: Callable[[nn.Module], Tensor], steps: int, *extras: nn.Parameter
) -> Network:
    """Muon for the inner matrices, and AdamW for the rest and for any `extras` that `loss` uses."""
    inner = [p for p in (model.first.weight, *model.hidden.parameters()) if p.ndim == 2]
    outer = [p for p in model.parameters() if not any(p is matrix for matrix in inner)]
    optimisers = (
        torch.optim.Muon(inner, RATE, DECAY, ns_steps=3, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW([*outer, *extras], RATE, (0.9, 0.98), weight_decay=DECAY, fused=True),
    )
    for step in range(steps):
        done = (step + 1) / steps
        loss(model).backward()
        nn.utils.clip_grad_norm_(model.parameters(), MOST_GRADIENT)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = RATE * min(done / WARM_UP, 1 - done)
            optimiser.step()
            optimiser.zero_grad()
    return model.exported()
