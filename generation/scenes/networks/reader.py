"""The question encoder: a bidirectional LSTM over the words."""

import torch
from torch import Tensor, nn

from generation.scenes.wording import VOCABULARY

EMBEDDING = 64
WIDTH = 128
CONTEXT_SHARE = 0.3  # of what a word brings to a gist


class Reader(nn.Module):
    """(questions, words) → (questions, words, WIDTH): each word in its context."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(VOCABULARY) + 1, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING, WIDTH, batch_first=True, bidirectional=True)
        self.merge = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.LayerNorm(WIDTH))

    def forward(self, words: Tensor) -> Tensor:
        return self.merge(self.lstm(self.embedding(words))[0])


class Gists(nn.Module):
    """(questions, words) → (questions, count, WIDTH): sums of words, each let in by its context.

    A word brings mostly its own embedding, so "red" is learned once, wherever it stands.
    """

    def __init__(self, count: int) -> None:
        super().__init__()
        self.reader = Reader()
        self.gate = nn.Linear(WIDTH, count)
        self.embedding = nn.Embedding(len(VOCABULARY) + 1, WIDTH)

    def forward(self, words: Tensor) -> Tensor:
        context = self.reader(words)
        gates = (self.gate(context).transpose(1, 2) - 1).sigmoid() * (words > 0)[:, None]
        return gates @ (self.embedding(words) + CONTEXT_SHARE * context) / 2


def over_words(scores: Tensor, words: Tensor) -> Tensor:
    """Attention from (questions, n, words) scores, with none on the padding."""
    return scores.masked_fill((words == 0)[:, None], -torch.inf).softmax(-1)
