"""Residual blocks with batch normalisation conditioned on the question (Perez et al., 2017)."""

import torch
from torch import Tensor, nn

from generation.scenes.networks import reader
from generation.scenes.networks.eye import FEATURES, occupied
from generation.scenes.networks.reasoner import (
    ConditionalBatchNorm,
    Reasoner,
    Reasoning,
    perceptron,
)
from generation.scenes.programs import ANSWERS

BLOCKS = 6
WIDTH = 96


class Block(nn.Module):
    """Where the paper has a 3×3 convolution, each cell here sees the maximum over all the cells."""

    def __init__(self) -> None:
        super().__init__()
        self.first = nn.Linear(WIDTH, WIDTH)
        self.pooled = nn.Linear(WIDTH, WIDTH, bias=False)
        self.first_norm = ConditionalBatchNorm(WIDTH)
        self.mixed_norm = ConditionalBatchNorm(WIDTH)
        self.local = nn.Linear(WIDTH, WIDTH, bias=False)
        self.output = nn.Linear(WIDTH, WIDTH)
        self.condition = nn.Linear(reader.WIDTH, 4 * WIDTH)

    def forward(self, features: Tensor, present: Tensor, gist: Tensor) -> Tensor:
        conditions = self.condition(gist)[:, None, None].chunk(4, -1)
        picked = self.first_norm.under(self.first(features), *conditions[:2])
        pooled = self.pooled((picked * present).amax(2, keepdim=True))
        mixed = self.local(features) + pooled
        return features + self.output(self.mixed_norm.under(mixed, *conditions[2:]))


class ConditionalNorm(Reasoner):
    """The question does nothing but set the scale and shift of each normalisation."""

    def __init__(self) -> None:
        super().__init__()
        self.gist = reader.AttentionPooling(BLOCKS)
        self.stem = nn.Linear(FEATURES, WIDTH)
        self.blocks = nn.ModuleList(Block() for _ in range(BLOCKS))
        self.norm = nn.LayerNorm(WIDTH)
        self.top = nn.Linear(WIDTH, WIDTH)
        self.hint = nn.Linear(WIDTH, self.length)
        self.classifier = perceptron(2 * WIDTH, 256, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        features, present = self.stem(cells), occupied(cells)
        for block, gist in zip(self.blocks, self.gist(words).unbind(1), strict=True):
            features = block(features, present, gist)
        features = self.norm(features)
        top = self.top(features).relu() * present
        logits = self.classifier(torch.cat([top.amax(2), top.sum(2)], -1))
        return Reasoning(logits, self.hint(features).transpose(2, 3))
