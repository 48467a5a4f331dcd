"""The question encoder: a bidirectional LSTM over the words."""

import torch
from torch import Tensor, nn

from generation.scenes.wording import VOCABULARY

EMBEDDING = 64
WIDTH = 128


class Reader(nn.Module):
    """(questions, words) → (questions, words, WIDTH): each word in its context."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(len(VOCABULARY) + 1, EMBEDDING)
        self.lstm = nn.LSTM(EMBEDDING, WIDTH, batch_first=True, bidirectional=True)
        self.merge = nn.Sequential(nn.Linear(2 * WIDTH, WIDTH), nn.LayerNorm(WIDTH))

    def forward(self, words: Tensor) -> Tensor:
        return self.merge(self.lstm(self.embedding(words))[0])


class AttentionPooling(nn.Module):
    """(questions, words) → (questions, count, WIDTH): weighted means of the words in context."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self.reader = Reader()
        self.weigh = nn.Linear(WIDTH, count)

    def forward(self, words: Tensor) -> Tensor:
        context = self.reader(words)
        return over_words(self.weigh(context).transpose(1, 2), words) @ context


def over_words(scores: Tensor, words: Tensor) -> Tensor:
    """Attention from (questions, n, words) scores, with none on the padding."""
    return scores.masked_fill((words == 0)[:, None], -torch.inf).softmax(-1)
