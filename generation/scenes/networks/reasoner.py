"""What every reasoner takes and gives. Each question comes with several scenes, to share work."""

from dataclasses import dataclass
from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional as F


@dataclass(frozen=True)
class Batch:
    """Training examples. A reasoner's `forward` gets only `words` and `cells`."""

    words: Tensor  # (questions, words)
    cells: Tensor  # (questions, scenes, cells, features)
    answers: Tensor  # (questions, scenes)


@dataclass(frozen=True)
class Reasoning:
    """Answers and, from a network that has them, the steps that led there."""

    logits: Tensor  # (questions, scenes, answers)
    cell_logits: Tensor | None = None  # (questions, scenes, steps, cells)
    steps: Tensor | None = None  # (questions, steps)
    word_attention: Tensor | None = None  # (questions, steps, words)


class Reasoner(nn.Module):
    """Answers from words and cells."""

    sees = True  # whether it uses the cells

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        raise NotImplementedError

    def loss(self, batch: Batch) -> Tensor:
        return answer_loss(self(batch.words, batch.cells), batch)


def answer_loss(reasoning: Reasoning, batch: Batch) -> Tensor:
    return F.cross_entropy(reasoning.logits.flatten(0, 1), batch.answers.flatten())


class ConditionalBatchNorm(nn.BatchNorm1d):
    """Batch normalisation of the last axis, then a scale and shift from elsewhere, and ReLU."""

    def __init__(self, width: int) -> None:
        super().__init__(width, affine=False)

    def under(self, features: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
        normal = self(features.flatten(0, -2)).view_as(features)
        return shift.addcmul(normal, 1 + scale).relu_()


def perceptron(*widths: int) -> nn.Sequential:
    """Linear layers of these widths, with ReLU between them."""
    layers = [layer for pair in pairwise(widths) for layer in (nn.Linear(*pair), nn.ReLU())]
    return nn.Sequential(*layers[:-1])
