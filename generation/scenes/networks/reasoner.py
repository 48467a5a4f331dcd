"""What every reasoner takes and gives. Each question comes with several scenes, to share work."""

from dataclasses import dataclass
from itertools import pairwise

from torch import Tensor, nn
from torch.nn import functional as F

from generation.scenes.networks.eye import occupied
from generation.scenes.programs import MAX_OUTLINE, OUTLINE_STEPS, Program, outline

END = 0  # the token that pads a plan
HINT_WEIGHT = 0.2  # of each auxiliary loss, beside the answer's


@dataclass(frozen=True)
class Batch:
    """Training examples. A reasoner's `forward` gets only `words` and `cells`."""

    words: Tensor  # (questions, words)
    cells: Tensor  # (questions, scenes, cells, features)
    answers: Tensor  # (questions, scenes)
    steps: Tensor  # (questions, steps): the right plan, in the reasoner's own tokens
    sets: Tensor  # (questions, scenes, steps, cells): the cells that each step is about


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
    tokens: tuple[str, ...] = ("end", *OUTLINE_STEPS)  # each kind of step in its plans
    length = MAX_OUTLINE  # the most steps in a plan
    reading: tuple[str, ...] = ()  # the steps that take an argument from the words

    @staticmethod
    def plan_for(program: Program) -> list[tuple[str, int]]:
        """The right steps, each with the index of the program's step whose result it has."""
        return outline(program)

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        raise NotImplementedError

    def loss(self, batch: Batch) -> Tensor:
        reasoning = self(batch.words, batch.cells)
        return answer_loss(reasoning, batch) + hint_loss(reasoning, batch)


def answer_loss(reasoning: Reasoning, batch: Batch) -> Tensor:
    return F.cross_entropy(reasoning.logits.flatten(0, 1), batch.answers.flatten())


def hint_loss(reasoning: Reasoning, batch: Batch) -> Tensor | float:
    """The auxiliary loss: on which characters each program step selects."""
    if reasoning.cell_logits is None:
        return 0.0
    counted = (batch.steps != END)[:, None, :, None] * occupied(batch.cells).transpose(2, 3)
    total = F.binary_cross_entropy_with_logits(
        reasoning.cell_logits, batch.sets, counted, reduction="sum"
    )
    return HINT_WEIGHT * total / batch.answers.numel()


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
