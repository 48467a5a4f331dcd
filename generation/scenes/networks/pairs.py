"""A relation network (Santoro et al., 2017)."""

import torch
from torch import Tensor, nn

from generation.scenes.networks import reader
from generation.scenes.networks.eye import BELIEFS, SIDES, beliefs, marks, occupied, sides
from generation.scenes.networks.reasoner import (
    ConditionalBatchNorm,
    Reasoner,
    Reasoning,
    perceptron,
)
from generation.scenes.programs import ANSWERS

GISTS = 5
TESTS = 2  # of a cell, for each gist
MARKS = 6  # along each axis
WIDTH = 64  # of g's hidden layers
RELATION = 192  # of g's output, and of f
F_BLOCKS = 2


class PairNetwork(Reasoner):
    """f(Σ g(one cell, another cell, question)) over all pairs, where g is zero for a blank cell."""

    def __init__(self) -> None:
        super().__init__()
        self.reader, self.summary = reader.Reader(WIDTH), reader.Summary()
        self.g = Relation()
        self.total = nn.Sequential(nn.BatchNorm1d(RELATION), nn.Linear(RELATION, RELATION))
        self.asked = perceptron(reader.WIDTH, reader.WIDTH, RELATION)
        self.f = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(RELATION), perceptron(RELATION, RELATION, RELATION))
            for _ in range(F_BLOCKS)
        )
        self.classifier = nn.Linear(RELATION, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        context = self.reader(words)
        summary = self.summary(words, context)
        relations = self.g(cells, words, context, summary)
        both = occupied(cells) * occupied(cells).mT
        total = self.total((both.flatten(2)[:, :, None] @ relations.flatten(2, 3)).flatten(0, 2))
        features = total.unflatten(0, cells.shape[:2]) + self.asked(summary)[:, None]
        for block in self.f:
            features = features + block(features)
        return Reasoning(self.classifier(features.relu()))


class Relation(nn.Module):
    """g, for each ordered pair of cells. The words set the weights of its first layer."""

    def __init__(self) -> None:
        super().__init__()
        self.of_cells = reader.Gists(GISTS, TESTS * BELIEFS)
        self.of_pairs = reader.Gists(GISTS, SIDES + BELIEFS)
        self.conditions = perceptron(reader.WIDTH, reader.WIDTH, 3 * WIDTH)
        self.cell = nn.Linear(BELIEFS + GISTS * TESTS + 2 * MARKS, WIDTH)
        self.norm = ConditionalBatchNorm(WIDTH)
        self.roles = nn.Linear(WIDTH, 2 * WIDTH)
        self.direct = nn.Linear(GISTS * TESTS, 2 * WIDTH, bias=False)
        self.pair = nn.Linear(GISTS + 1, WIDTH, bias=False)
        self.last = nn.Linear(WIDTH, RELATION)

    def forward(self, cells: Tensor, words: Tensor, context: Tensor, summary: Tensor) -> Tensor:
        """(questions, scenes, cell, other, RELATION). What sees one cell is shared among pairs."""
        scale, shift, lean = self.conditions(summary)[:, None, None].chunk(3, -1)
        seen = beliefs(cells)
        tested = _tested(seen, self.of_cells(words, context))
        single = self.cell(torch.cat([seen, tested, marks(cells, MARKS)], -1))
        roles = self.roles(self.norm.under(single, scale, shift)) + self.direct(tested)
        one, other = roles.chunk(2, -1)
        between = torch.cat([sides(cells), seen[:, :, :, None] * seen[:, :, None]], -1)
        related = _tested(between, self.of_pairs(words, context))
        itself = 3 * torch.eye(cells.shape[2], device=cells.device)[..., None]
        paired = self.pair(torch.cat([related, itself.to(related).expand_as(related[..., :1])], -1))
        return self.last((paired + (one + lean)[:, :, :, None] + other[:, :, None]).relu_()).relu_()


def _tested(features: Tensor, gists: Tensor) -> Tensor:
    """A layer of units from −2 to 2, whose weights are each question's gists."""
    weights = gists.reshape(len(gists), -1, features.shape[-1])
    units = 2 * (2 * features.flatten(1, -2) @ weights.mT).tanh()
    return units.unflatten(1, features.shape[1:-1])
