"""An end-to-end module network (Hu et al., 2017)."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from generation.scenes.networks import reader
from generation.scenes.networks.eye import FEATURES, occupied
from generation.scenes.networks.planner import END, Modular
from generation.scenes.networks.reasoner import Reasoning, perceptron
from generation.scenes.programs import (
    ANSWERING,
    ANSWERS,
    ATTENDING,
    MAX_OUTLINE,
    OUTLINE_STEPS,
    outline,
)

WIDTH = 96
UNATTENDED = -10.0  # a logit


class ModuleNetwork(Modular):
    """The layout names only kinds of module. Each takes its argument by attending to the words,
    and nothing but attention over the cells passes from one module to the next."""

    tokens = ("end", *OUTLINE_STEPS)
    length = MAX_OUTLINE
    reading = (*ATTENDING, "describe", "compare")
    plan_for = staticmethod(outline)

    def __init__(self) -> None:
        super().__init__()
        self.query = nn.Linear(2 * reader.WIDTH, reader.WIDTH)
        self.arguments = nn.Embedding(self.planner.reader.embedding.num_embeddings, WIDTH)
        self.find = Conditioned(FEATURES, 1)
        self.relocate = Conditioned(2 * FEATURES + 1, 1)
        self.describe = Conditioned(FEATURES, len(ANSWERS))
        self.compare = Conditioned(2 * FEATURES, len(ANSWERS))
        self.tally = perceptron(2, WIDTH, WIDTH, (len(ANSWERING) - 2) * len(ANSWERS))

    def run(
        self, plan: Tensor, cells: Tensor, words: Tensor, context: Tensor, states: Tensor
    ) -> Reasoning:
        scores = self.query(states) @ context.transpose(1, 2) / reader.WIDTH**0.5
        word_attention = reader.over_words(scores, words)
        arguments = word_attention @ self.arguments(words)
        is_ = dict(
            zip(self.tokens, F.one_hot(plan.T, len(self.tokens)).bool().unbind(-1), strict=True)
        )
        present = occupied(cells)
        logits = torch.full_like(present, UNATTENDED)
        attention = saved = torch.zeros_like(present)
        trail = []
        for step, argument in enumerate(arguments.unbind(1)):
            finds, filters, relocates = (is_[name][step, :, None, None, None] for name in ATTENDING)
            found = self.find(cells, argument)
            anchor = _gathered(attention, cells)[:, :, None].expand_as(cells)
            moved = self.relocate(torch.cat([cells, anchor, attention], -1), argument)
            logits = torch.where(filters, torch.minimum(logits, found), logits)
            logits = torch.where(finds, found, torch.where(relocates, moved, logits))
            saved = torch.where(finds, attention, saved)
            attention = logits.sigmoid() * present
            trail.append(logits)
        answers = self._answer(plan, arguments, cells, saved, attention)
        return Reasoning(answers, torch.cat(trail, -1).transpose(2, 3), plan, word_attention)

    def _answer(
        self, plan: Tensor, arguments: Tensor, cells: Tensor, first: Tensor, second: Tensor
    ) -> Tensor:
        """Run every answering module, and keep the one that the layout ends with."""
        last = ((plan != END).sum(1) - 1).clamp(min=0)
        argument = arguments.take_along_dim(last[:, None, None], 1)[:, 0]
        one, other = _gathered(first, cells), _gathered(second, cells)
        tallies = self.tally(torch.cat([first.sum(2), second.sum(2)], -1))
        described = self.describe(other, argument)
        compared = self.compare(torch.cat([one + other, one * other], -1), argument)
        every = torch.cat([tallies, described, compared], -1).unflatten(-1, (len(ANSWERING), -1))
        module = (plan.gather(1, last[:, None]) - self.tokens.index(ANSWERING[0])).clamp(min=0)
        return every.take_along_dim(module[..., None, None], 2)[:, :, 0]


class Conditioned(nn.Module):
    """A perceptron whose first hidden layer is scaled and shifted by a textual argument."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.visual = nn.Linear(inputs, WIDTH)
        self.textual = nn.Linear(WIDTH, 2 * WIDTH)
        self.rest = perceptron(WIDTH, WIDTH // 2, outputs)

    def forward(self, features: Tensor, argument: Tensor) -> Tensor:
        scale, shift = self.textual(argument)[:, None].chunk(2, -1)
        hidden = torch.addcmul(shift, self.visual(features).flatten(1, -2), 1 + scale)
        return 4 * self.rest(hidden.relu()).unflatten(1, features.shape[1:-1])


def _gathered(attention: Tensor, cells: Tensor) -> Tensor:
    return (attention * cells).sum(2) / (attention.sum(2) + 1e-3)
