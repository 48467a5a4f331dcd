"""A program generator and an execution engine (Johnson et al., 2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from generation.scenes.networks.eye import FEATURES, occupied
from generation.scenes.networks.planner import END, Modular
from generation.scenes.networks.reasoner import Reasoning, perceptron
from generation.scenes.programs import ANSWERS, MAX_STEPS, STEPS, Program

WIDTH = 40
HIDDEN = 48


class Bank(nn.Module):
    """A linear layer for each token, so that different programs run in one batch."""

    def __init__(self, tokens: int, inputs: int, outputs: int, gain: float = 1.0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(tokens, inputs, outputs) * gain / inputs**0.5)

    def forward(self, plan: Tensor) -> tuple[Tensor, ...]:
        """For each step, (questions, inputs, outputs)."""
        chosen = F.one_hot(plan.T, len(self.weight)).float() @ self.weight.flatten(1)
        return chosen.unflatten(-1, self.weight.shape[1:]).unbind()


class ProgramEngine(Modular):
    """Every step of a program has its own residual block, and all blocks have the same form.

    A block sees each cell, a summary of all the cells, and the summary that the program's first
    branch ended with.
    """

    tokens = ("end", *map(str, STEPS))
    length = MAX_STEPS

    def __init__(self) -> None:
        super().__init__()
        self.stem = nn.Linear(FEATURES, WIDTH)
        self.local = Bank(len(self.tokens), WIDTH, HIDDEN)
        self.pooled = Bank(len(self.tokens), 2 * WIDTH, HIDDEN, gain=0.3)
        self.bias = nn.Embedding(len(self.tokens), HIDDEN)
        self.output = Bank(len(self.tokens), HIDDEN, WIDTH, gain=0.2)
        self.attend = nn.Linear(WIDTH, 1)
        self.classifier = perceptron(2 * WIDTH, 4 * HIDDEN, len(ANSWERS))
        nn.init.zeros_(self.bias.weight)

    @staticmethod
    def plan_for(program: Program) -> list[tuple[str, int]]:
        return [(str(step), index) for index, step in enumerate(program)]

    def run(
        self, plan: Tensor, cells: Tensor, words: Tensor, context: Tensor, states: Tensor
    ) -> Reasoning:
        present = occupied(cells)
        image = features = F.layer_norm(self.stem(cells), (WIDTH,))
        summary = saved = torch.zeros_like(image[:, :, 0])
        starts = plan.T.eq(self.tokens.index("scene"))[..., None, None]
        ended = (plan.T == END)[..., None, None, None]
        blocks = self.local(plan), self.pooled(plan), self.bias(plan.T), self.output(plan)
        trail = []
        for start, end, local, pooled, bias, output in zip(starts, ended, *blocks, strict=True):
            saved = torch.where(start, summary, saved)
            summary = summary * ~start
            features = torch.where(start[..., None], image, features)
            shared = torch.baddbmm(bias[:, None], torch.cat([summary, saved], -1), pooled)
            hidden = (features.flatten(1, 2) @ local).unflatten(1, cells.shape[1:3])
            hidden = (hidden + shared[:, :, None]).relu().flatten(1, 2)
            changed = torch.baddbmm(features.flatten(1, 2), hidden, output).view_as(features)
            features = torch.where(end, features, F.layer_norm(changed, (WIDTH,)))
            trail.append(logits := 4 * self.attend(features))
            summary = (logits.sigmoid() * present * features).sum(2)
        mean = (features * present).sum(2) / present.sum(2).clamp(min=1)
        answers = self.classifier(torch.cat([summary, mean], -1))
        return Reasoning(answers, torch.cat(trail, -1).transpose(2, 3), plan)
