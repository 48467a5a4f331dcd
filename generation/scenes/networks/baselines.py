"""The baselines of Johnson et al. (2017), which have no means of relating one cell to another."""

import torch
from torch import Tensor, nn

from generation.scenes.networks import reader
from generation.scenes.networks.eye import FEATURES, occupied
from generation.scenes.networks.reasoner import Reasoner, Reasoning, perceptron
from generation.scenes.programs import ANSWERS

WIDTH = 256


class CnnLstm(Reasoner):
    """One vector for the picture and one for the question, joined and given to a perceptron."""

    def __init__(self) -> None:
        super().__init__()
        self.reader, self.summary = reader.Reader(reader.WIDTH // 2), reader.Summary()
        self.picture = nn.Sequential(nn.Linear(FEATURES, WIDTH), nn.ReLU())
        self.classifier = perceptron(WIDTH + reader.WIDTH, WIDTH, WIDTH, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        picture = (self.picture(cells) * occupied(cells)).sum(2)
        question = self.summary(words, self.reader(words))[:, None].expand(-1, cells.shape[1], -1)
        return Reasoning(self.classifier(torch.cat([picture, question], -1)))


class QuestionOnly(Reasoner):
    """Never looks at the scene."""

    sees = False

    def __init__(self) -> None:
        super().__init__()
        self.reader, self.summary = reader.Reader(reader.WIDTH // 2), reader.Summary()
        self.classifier = perceptron(reader.WIDTH, WIDTH, len(ANSWERS))

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        return Reasoning(
            self.classifier(self.summary(words, self.reader(words))[:, None]).expand(
                -1, cells.shape[1], -1
            )
        )
