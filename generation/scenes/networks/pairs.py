"""A relation network (Santoro et al., 2017)."""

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
from generation.scenes.world import MOST

GISTS = 4
QUESTION = 192
WIDTH = 128  # of g's hidden layers
RELATION = 256  # of g's output, and of f


class PairNetwork(Reasoner):
    """f(Σ g(one cell, another cell, question)) over all pairs, where g is zero for a blank cell."""

    def __init__(self) -> None:
        super().__init__()
        self.gist = reader.AttentionPooling(GISTS)
        self.gist_norm = nn.BatchNorm1d(GISTS * reader.WIDTH)
        self.question = perceptron(GISTS * reader.WIDTH, QUESTION, 5 * WIDTH)
        self.cell = nn.Linear(FEATURES, WIDTH)
        self.cell_norm = ConditionalBatchNorm(WIDTH)
        self.sides = nn.Linear(WIDTH, 2 * WIDTH)
        self.middle = nn.Linear(WIDTH, WIDTH)
        self.middle_norm = ConditionalBatchNorm(WIDTH)
        self.last = nn.Linear(WIDTH, RELATION)
        self.total_norm = nn.LayerNorm(RELATION)
        self.f = perceptron(RELATION, RELATION, RELATION, len(ANSWERS))
        self.hint = nn.Linear(WIDTH, self.length)

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        present = occupied(cells)
        both = (present * present.transpose(2, 3))[..., None]
        question = self.question(self.gist_norm(self.gist(words).flatten(1)))
        hidden, relations = self.g(cells, question)
        hints = self.hint((hidden * both).sum(3)).transpose(2, 3)
        total = both.flatten(2)[:, :, None] @ relations.flatten(2, 3)
        return Reasoning(self.f(self.total_norm(total[:, :, 0] / MOST)), hints)

    def g(self, cells: Tensor, question: Tensor) -> tuple[Tensor, Tensor]:
        """The last two layers for each ordered pair. The first ones are shared between pairs."""
        scale, shift, lean, pair_scale, pair_shift = question[:, None, None].chunk(5, -1)
        singles = self.cell_norm.under(self.cell(cells), scale, shift)
        one, other = self.sides(singles).chunk(2, -1)
        pairs = self.middle(((one + lean)[:, :, :, None] + other[:, :, None]).relu_())
        hidden = self.middle_norm.under(pairs, pair_scale[:, None], pair_shift[:, None])
        return hidden, self.last(hidden).relu_()
