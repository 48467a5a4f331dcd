"""The question encoder: a bidirectional LSTM over the words."""

import torch
from torch import Tensor, nn

from generation.scenes.wording import VOCABULARY

EMBEDDING = 64
WIDTH = 128
FAINT = 0.05  # the deviation of what a word first brings to a gist, so that idle words add no noise
FALL = 6.0  # logits, by which a gist's first interest in a word falls over a question's length


class Reader(nn.Module):
    """(questions, words) → (questions, words, WIDTH): each word in its context."""

    def __init__(self, hidden: int = WIDTH) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(VOCABULARY) + 1, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING, hidden, batch_first=True, bidirectional=True)
        self.merge = nn.Sequential(nn.Linear(2 * hidden, WIDTH), nn.LayerNorm(WIDTH))

    def forward(self, words: Tensor) -> Tensor:
        return self.merge(self.lstm(self.embedding(words))[0])


class Gists(nn.Module):
    """Sums of words' own embeddings, so that "red" is learned once, wherever it stands.

    Its context lets a word into a sum. Each sum starts on its own stretch of the question, from
    first to last: sums that start alike take far longer to share the phrases out.
    """

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.gate = nn.Linear(WIDTH, count)
        self.embedding = nn.Embedding(len(VOCABULARY) + 1, width)
        nn.init.normal_(self.embedding.weight, std=FAINT)

    def forward(self, words: Tensor, context: Tensor) -> Tensor:
        """(questions, count, width)."""
        said, logits = (words > 0)[:, None], self.gate(context).mT
        along = (said.cumsum(-1) - 1) / (said.sum(-1, keepdim=True) - 1).clamp(min=1)
        homes = torch.linspace(0, 1, logits.shape[1], device=words.device)[:, None]
        gates = (logits + 1 - FALL * (along - homes).abs()).sigmoid() * said
        return gates @ self.embedding(words)


class Summary(nn.Module):
    """The whole question as one vector of WIDTH, from its words in context."""

    def __init__(self) -> None:
        super().__init__()
        self.score = nn.Linear(WIDTH, 1)

    def forward(self, words: Tensor, context: Tensor) -> Tensor:
        return context[:, 0] + (over_words(self.score(context).mT, words) @ context)[:, 0]


def over_words(scores: Tensor, words: Tensor) -> Tensor:
    """Attention from (questions, n, words) scores, with none on the padding."""
    return scores.masked_fill((words == 0)[:, None], -torch.inf).softmax(-1)
