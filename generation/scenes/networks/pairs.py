"""A relation network (Santoro et al., 2017)."""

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

GISTS = 6
QUESTION = 256
WIDTH = 128  # of g's hidden layers
RELATION = 256  # of g's output, and of f
F_BLOCKS = 2


class PairNetwork(Reasoner):
    """f(Σ g(one cell, another cell, question)) over all pairs, where g is zero for a blank cell."""

    def __init__(self) -> None:
        super().__init__()
        self.gist = reader.Gists(GISTS)
        self.gist_norm = nn.BatchNorm1d(GISTS * reader.WIDTH)
        self.g = Relation()
        self.total = nn.Sequential(nn.BatchNorm1d(RELATION), nn.Linear(RELATION, RELATION))
        self.f = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(RELATION), perceptron(RELATION, RELATION, RELATION))
            for _ in range(F_BLOCKS)
        )
        self.classifier = nn.Linear(RELATION, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        relations = self.g(cells, self.gist_norm(self.gist(words).flatten(1)))
        both = occupied(cells) * occupied(cells).mT
        features = self.total((both.flatten(2)[:, :, None] @ relations.flatten(2, 3)).flatten(0, 2))
        for block in self.f:
            features = features + block(features)
        return Reasoning(self.classifier(features.relu()).unflatten(0, cells.shape[:2]))


class Relation(nn.Module):
    """g, for each ordered pair of cells. Its first layers see one cell, so pairs share them."""

    def __init__(self) -> None:
        super().__init__()
        self.question = perceptron(GISTS * reader.WIDTH, QUESTION, (7 + SIDES) * WIDTH)
        self.cell = nn.Linear(FEATURES, WIDTH)
        self.deeper = nn.Linear(WIDTH, WIDTH)
        self.roles = nn.Linear(WIDTH, 2 * WIDTH)
        self.same_cell = nn.Parameter(torch.randn(WIDTH))
        self.middle = nn.Linear(WIDTH, WIDTH)
        self.norms = nn.ModuleList(ConditionalBatchNorm(WIDTH) for _ in range(3))
        self.last = nn.Linear(WIDTH, RELATION)

    def forward(self, cells: Tensor, gists: Tensor) -> Tensor:
        """(questions, scenes, cell, other, RELATION). The question scales and shifts each layer."""
        conditions = self.question(gists).unflatten(1, (-1, WIDTH))
        lean, *norming = conditions[:, None, None, SIDES:].unbind(-2)
        single = self.norms[0].under(self.cell(cells), *norming[:2])
        single = single + self.norms[1].under(self.deeper(single), *norming[2:4])
        one, other = self.roles(single).chunk(2, -1)
        both = (one + lean)[:, :, :, None] + other[:, :, None]
        placed = (sides(cells).flatten(1, 3) @ conditions[:, :SIDES]).view_as(both)
        itself = torch.eye(cells.shape[2], device=cells.device)[..., None] * self.same_cell
        hidden = self.middle((both + placed + itself).relu_())
        return self.last(
            self.norms[2].under(hidden, *(each[:, None] for each in norming[4:]))
        ).relu_()
