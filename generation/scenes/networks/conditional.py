"""Residual blocks with batch normalisation conditioned on the question (Perez et al., 2017)."""

import torch
from torch import Tensor, nn

from generation.scenes.networks import reader
from generation.scenes.networks.eye import FEATURES, SIDES, occupied, sides
from generation.scenes.networks.reasoner import (
    ConditionalBatchNorm,
    Reasoner,
    Reasoning,
    perceptron,
)
from generation.scenes.programs import ANSWERS

BLOCKS = 5
WIDTH = 64
NARROW = 32  # of what a cell passes to the others


class Block(nn.Module):
    """The paper's 3×3 convolution is here one whose four outer taps reach to the picture's edges,
    since the map is blank between characters."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(WIDTH, NARROW)
        self.first_norm = ConditionalBatchNorm(NARROW)
        self.centre = nn.Linear(WIDTH, WIDTH, bias=False)
        self.outer = nn.Linear(SIDES * NARROW, WIDTH, bias=False)
        self.mixed_norm = ConditionalBatchNorm(WIDTH)
        self.output = nn.Linear(WIDTH, WIDTH)
        self.condition = nn.Linear(reader.WIDTH, 2 * (NARROW + WIDTH))

    def forward(self, features: Tensor, taps: Tensor, gist: Tensor) -> Tensor:
        """`taps` is (questions, scenes, cells × SIDES, cells)."""
        conditions = self.condition(gist)[:, None, None].split([NARROW, NARROW, WIDTH, WIDTH], -1)
        picked = self.first_norm.under(self.first(features), *conditions[:2])
        around = (taps @ picked).view(*picked.shape[:3], -1)
        mixed = self.centre(features) + self.outer(around)
        return features + self.output(self.mixed_norm.under(mixed, *conditions[2:]))


class ConditionalNorm(Reasoner):
    """The question does nothing but set the scale and shift of each normalisation."""

    def __init__(self) -> None:
        super().__init__()
        self.gist = reader.Gists(BLOCKS)
        self.stem = nn.Linear(FEATURES, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(WIDTH)
        self.top = nn.Linear(WIDTH, WIDTH)
        self.classifier = perceptron(2 * WIDTH, 256, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        features, taps = self.stem(cells), sides(cells).mT.flatten(2, 3)
        for block, gist in zip(self.blocks, self.gist(words).unbind(1), strict=True):
            features = block(features, taps, gist)
        top = self.top(self.norm(features)).relu() * occupied(cells)
        return Reasoning(self.classifier(torch.cat([top.amax(2), top.sum(2)], -1)))
