"""Trains the whole network from background images. The last step's weights are the ones kept."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from generation import heap
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_character
from generation.ink.progress import Progress
from generation.oneshot.background import Alphabets, Character
from generation.oneshot.relation import zero_shot
from generation.oneshot.relation.episodes import DRAWERS, WAYS, Episodes
from generation.oneshot.relation.network import RelationNetwork
from generation.oneshot.relation.trainer import Trainer

STEPS = 3_200
MOST_DRAWERS = 20  # of each character, as in Omniglot


def train(alphabets: Alphabets, seed: int, progress: Progress, steps: int) -> RelationNetwork:
    """Train on a GPU if there is one."""
    characters = [character for alphabet in alphabets.values() for character in alphabet]
    if len(characters) < WAYS:
        raise InputError(
            f"The network needs {WAYS} characters, each drawn twice or more, outside the "
            f"left-out alphabets. The data has {len(characters)}."
        )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    heap.keep_freed_memory()
    torch.manual_seed(seed)
    network, masks = RelationNetwork(), _masks(characters)
    numbers = torch.repeat_interleave(torch.tensor([*map(len, alphabets.values())]))
    trainer = Trainer(network, Episodes(masks.to(device), numbers.to(device)))
    for step in range(steps):
        trainer.step((step + 0.5) / steps)
        progress(step + 1, steps + 1)
    network.cpu().eval()
    rng = np.random.default_rng(seed)
    zero_shot.train(network.zero_shot, [zero_shot.examples(network, m, rng) for m in masks])
    progress(steps + 1, steps + 1)
    return network


def _masks(characters: Sequence[Character]) -> Tensor:
    """By character and drawer. A character with few drawings repeats them."""
    drawers = min(max(DRAWERS, *map(len, characters)), MOST_DRAWERS)
    masks = []
    for character in characters:
        with naming(f"{character[0].alphabet}/{character[0].character}"):
            drawn = np.array([as_character(record.ink).mask for record in character[:drawers]])
        masks.append(drawn[np.arange(drawers) % len(drawn)])
    return torch.from_numpy(np.array(masks))
