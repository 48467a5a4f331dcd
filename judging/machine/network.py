"""The second kind of judge: a small network that finds its own statistics.

It looks at spots along each character (patches of ink, or moments of a movie), pools what it finds
over the character, and then over the grid.
"""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import ndimage
from torch import Tensor, nn
from torch.optim.adamw import adamw

from generation.ink.arrays import Floats
from generation.ink.drawing import CENTRE, Drawing
from judging.machine import motion
from judging.machine.glyph import Glyph, gaps, subsampled
from judging.machine.sides import Pair, Side

SPOTS = 48  # on each character
TRAINING_SPOTS = 16  # a fresh few at each step, which is quicker and overfits less
PATCH = np.arange(-6, 7, 2)  # px; a 7×7 patch around a spot
WINDOW = 7  # frames of a movie around a spot
WIDTH = 32
STEPS = 300
BATCH_CHARACTERS = 72  # on each side
LEARNING_RATE = 5e-3
ADAMW: dict[str, Any] = {"weight_decay": 0.3, "beta1": 0.9, "beta2": 0.999, "eps": 1e-8}
ADAMW |= {"amsgrad": False, "maximize": False}  # the function has no defaults

_seeding = threading.Lock()  # torch has one generator for all threads


class Network(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.spot = nn.Sequential(nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH))
        self.character = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU())
        self.grid = nn.Linear(2 * WIDTH, 1, bias=False)

    def forward(self, spots: Tensor) -> Tensor:
        """From (pairs, 2, characters, spots, inputs) to how much likelier side 1 is the machine."""
        characters = self.character(self.spot(spots).relu().mean(dim=-2))
        usual = characters.mean(dim=-2, keepdim=True)
        variety = (characters - usual).abs().mean(dim=-2)
        scores = self.grid(torch.cat([usual.squeeze(-2), variety], dim=-1)).squeeze(-1)
        return scores[:, 1] - scores[:, 0]


def encode(pairs: Sequence[Pair]) -> NDArray[np.float32]:
    """Every spot of every pair. Larger grids are cut to the smallest."""
    sides = [(pair.people, pair.machine) for pair in pairs]
    count = min(len(side.shown.inks) for both in sides for side in both)
    return np.array([[_spots(side)[:count] for side in both] for both in sides], np.float32)


def fit_and_score(known: NDArray[np.float32], unseen: NDArray[np.float32], seed: int) -> Floats:
    """Train on `known`, and score `unseen`: positive where it picks the machine's side."""
    flat = known.reshape(-1, known.shape[-1])
    mean, spread = flat.mean(axis=0), flat.std(axis=0) + 1e-3
    training, testing = (torch.from_numpy((part - mean) / spread) for part in (known, unseen))
    rng = np.random.default_rng(seed)
    with _seeding, torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        network = Network(known.shape[-1])
    descend = _adamw(list(network.parameters()))
    for step in range(STEPS):
        drawn = rng.integers(len(training), size=max(8, BATCH_CHARACTERS // known.shape[2]))
        batch, repeats = np.unique(drawn, return_counts=True)  # of few pairs, most come again
        spots = torch.from_numpy(rng.permutation(SPOTS)[:TRAINING_SPOTS])
        losses = nn.functional.softplus(-network(training[batch].index_select(3, spots)))
        loss = losses @ torch.from_numpy(repeats / len(drawn)).float()
        descend(loss, LEARNING_RATE * (1 - step / STEPS))
    with torch.no_grad():
        return network(testing).double().numpy()


def _adamw(weights: list[Any]) -> Callable[[Tensor, float], None]:
    """Takes a step on a loss, at a rate. The class AdamW spends over a second on imports."""
    means, squares = ([torch.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = [torch.zeros(()) for _ in weights]

    def descend(loss: Tensor, rate: float) -> None:
        gradients = list(torch.autograd.grad(loss, weights))
        with torch.no_grad():
            adamw(weights, gradients, means, squares, [], steps, lr=rate, fused=True, **ADAMW)

    return descend


def _spots(side: Side) -> list[Floats]:
    glyphs = side.shown.glyphs
    spots = [_still(glyph, side) for glyph in glyphs]
    if side.movie:  # the two kinds of spot do not correspond, and pooling does not mind
        return [np.hstack([s, _moments(t)]) for s, t in zip(spots, side.tracks, strict=True)]
    return spots


def _still(glyph: Glyph, side: Side) -> Floats:
    points = np.resize(subsampled(glyph.points, SPOTS), (SPOTS, 2))
    columns, rows = (points - glyph.corner).astype(int).T
    # Redrawn from the skeleton, so that the pen's width says nothing.
    ink = np.pad(ndimage.gaussian_filter(glyph.skeleton.astype(np.float32), 1.3), PATCH[-1])
    reach = PATCH + PATCH[-1]
    patches = ink[rows[:, None, None] + reach[:, None], columns[:, None, None] + reach]
    placed = (points - glyph.centre) / glyph.radius
    whole = np.tile([*(glyph.centre - CENTRE), np.log(glyph.radius)], (SPOTS, 1))
    others = [other for other in side.shown.glyphs if other is not glyph]
    apart = [_distance(placed, group) for group in (side.prompt.glyphs, others)]
    return np.column_stack([patches.reshape(SPOTS, -1), placed, whole, *apart])


def _distance(placed: Floats, glyphs: Sequence[Glyph]) -> Floats:
    """How far each spot is, on average, from the line of each of these characters."""
    nearest = [gaps(placed, glyph.outline)[: len(placed)] for glyph in glyphs]
    return np.sqrt(np.mean(nearest, axis=0)) if nearest else np.zeros(len(placed))


def _moments(drawing: Drawing) -> Floats:
    track = motion.frames(drawing)
    down = track[1:, 2] * track[:-1, 2]
    steps = np.diff(track[:, :2], axis=0)
    speed = np.linalg.norm(steps, axis=1)
    usual = max(float(speed @ down) / max(down.sum(), 1), 1e-3)
    heading = steps / (speed[:, None] + 0.1 * usual)
    series = np.column_stack([heading * down[:, None], np.log(speed / usual + 0.1) * down, down])
    windows = sliding_window_view(series, WINDOW, axis=0).reshape(len(series) - WINDOW + 1, -1)
    chosen = np.linspace(0, len(windows) - 1, SPOTS).astype(int)
    place = (track[:, :2] - track[:, :2].mean(axis=0))[chosen + WINDOW // 2]
    return np.column_stack([windows[chosen], place, np.linspace(0, 1, SPOTS)])
