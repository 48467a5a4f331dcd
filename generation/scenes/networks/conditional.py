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
GIST = 32  # the width of each; a block reads two, and a summary of the question
GAIN = 4.0  # of the gists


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
        self.condition = nn.Linear(3 * GIST, 2 * (NARROW + WIDTH))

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
        self.reader, self.summary = reader.Reader(WIDTH), reader.Summary()
        self.gists = reader.Gists(2 * BLOCKS, GIST)
        self.asked = nn.Linear(reader.WIDTH, GIST)
        self.stem = nn.Linear(FEATURES, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(WIDTH)
        self.top = nn.Linear(WIDTH, WIDTH)
        self.classifier = perceptron(2 * WIDTH, 256, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        """The first block starts on the last words, where a chain of hops has its anchor."""
        features, taps = self.stem(cells), sides(cells).mT.flatten(2, 3)
        context = self.reader(words)
        asked = self.asked(self.summary(words, context))
        gists = GAIN * self.gists(words, context).flip(1).unflatten(1, (BLOCKS, -1)).flatten(2)
        for block, gist in zip(self.blocks, gists.unbind(1), strict=True):
            features = block(features, taps, torch.cat([gist, asked], -1))
        top = self.top(self.norm(features)).relu() * occupied(cells)
        return Reasoning(self.classifier(torch.cat([top.amax(2), top.sum(2)], -1)))
