"""What the two module networks share: a sequence-to-sequence planner, and how it learns."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from generation.scenes.networks.eye import occupied
from generation.scenes.networks.reader import EMBEDDING, WIDTH, Reader, over_words
from generation.scenes.networks.reasoner import Batch, Reasoner, Reasoning, answer_loss, perceptron
from generation.scenes.programs import Program

END = 0  # the token that pads a plan
HINT_WEIGHT = 0.2  # of each auxiliary loss, beside the answer's


@dataclass(frozen=True)
class Hints:
    """What a module network is told in training, besides the answers."""

    steps: Tensor  # (questions, steps): the right plan, in the network's own tokens
    sets: Tensor  # (questions, scenes, steps, cells): the cells that each step is about


class Planner(nn.Module):
    """An LSTM decoder that attends to the words (Luong et al., 2015)."""

    def __init__(self, tokens: int, length: int) -> None:
        super().__init__()
        self.length = length
        self.reader = Reader()
        self.embedding = nn.Embedding(tokens, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING + WIDTH, WIDTH, batch_first=True)
        self.query = nn.Linear(WIDTH, WIDTH)
        self.choose = perceptron(2 * WIDTH, WIDTH, tokens)

    @torch.no_grad()
    def write(self, words: Tensor, context: Tensor, explore: bool) -> Tensor:
        """The likeliest next token at each step or, to explore, a sample."""
        tokens, memory = [torch.full_like(words[:, :1], END)], None
        for _ in range(self.length):
            states, memory = self.lstm(self._inputs(tokens[-1], context), memory)
            logits = self._next(states, words, context)[0]
            if explore:
                logits = logits - torch.empty_like(logits).exponential_().log()  # Gumbel noise
            tokens.append(logits.argmax(-1))
        return torch.cat(tokens[1:], 1)

    def follow(self, words: Tensor, context: Tensor, plan: Tensor) -> tuple[Tensor, Tensor]:
        """Each plan's log-probability, and the decoder's state at each of its steps."""
        states = self.lstm(self._inputs(F.pad(plan, (1, -1), value=END), context))[0]
        logits, seen = self._next(states, words, context)
        return -F.cross_entropy(logits.transpose(1, 2), plan, reduction="none").sum(1), seen

    def _inputs(self, previous: Tensor, context: Tensor) -> Tensor:
        whole = context[:, :1].expand(-1, previous.shape[1], -1)  # as read from the last word back
        return torch.cat([self.embedding(previous), whole], -1)

    def _next(self, states: Tensor, words: Tensor, context: Tensor) -> tuple[Tensor, Tensor]:
        attention = over_words(self.query(states) @ context.transpose(1, 2) / WIDTH**0.5, words)
        seen = torch.cat([states, attention @ context], -1)
        return self.choose(seen), seen


class Modular(Reasoner):
    """A planner that turns words into steps, and neural modules that carry the steps out."""

    tokens: tuple[str, ...]  # each kind of step in its plans
    length: int  # the most steps in a plan
    reading: tuple[str, ...] = ()  # the steps that take an argument from the words

    def __init__(self) -> None:
        super().__init__()
        self.planner = Planner(len(self.tokens), self.length)

    @staticmethod
    def plan_for(program: Program) -> list[tuple[str, int]]:
        """The right steps, each with the index of the program's step whose result it has."""
        raise NotImplementedError

    def run(
        self, plan: Tensor, cells: Tensor, words: Tensor, context: Tensor, states: Tensor
    ) -> Reasoning:
        """Carry out any plan, well formed or not."""
        raise NotImplementedError

    def forward(self, words: Tensor, cells: Tensor) -> Reasoning:
        context = self.planner.reader(words)
        plan = self.planner.write(words, context, explore=False)
        return self.run(plan, cells, words, context, self.planner.follow(words, context, plan)[1])

    def guided_loss(self, batch: Batch, hints: Hints) -> Tensor:
        """Supervised: the planner imitates the true plan, and the modules run it with hints."""
        context = self.planner.reader(batch.words)
        log_probability, states = self.planner.follow(batch.words, context, hints.steps)
        reasoning = self.run(hints.steps, batch.cells, batch.words, context, states)
        copying = -HINT_WEIGHT * log_probability.mean()
        return answer_loss(reasoning, batch) + _hint_loss(reasoning, batch, hints) + copying

    def joint_loss(self, batch: Batch) -> Tensor:
        """Joint: the planner samples, and REINFORCE rewards it for right answers."""
        context = self.planner.reader(batch.words)
        plan = self.planner.write(batch.words, context, explore=True)
        log_probability, states = self.planner.follow(batch.words, context, plan)
        reasoning = self.run(plan, batch.cells, batch.words, context, states)
        reward = (reasoning.logits.argmax(-1) == batch.answers).float().mean(1)
        return answer_loss(reasoning, batch) - ((reward - reward.mean()) * log_probability).mean()


def _hint_loss(reasoning: Reasoning, batch: Batch, hints: Hints) -> Tensor:
    """On which characters each step selects."""
    assert reasoning.cell_logits is not None
    counted = (hints.steps != END)[:, None, :, None] * occupied(batch.cells).transpose(2, 3)
    total = F.binary_cross_entropy_with_logits(
        reasoning.cell_logits, hints.sets, counted, reduction="sum"
    )
    return HINT_WEIGHT * total / batch.answers.numel()
