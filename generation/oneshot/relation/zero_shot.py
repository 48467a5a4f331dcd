"""Trains the zero-shot form: one person's program should pick out another person's image."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from generation.bpl.generative.prior import load_prior
from generation.bpl.generative.program import Parse
from generation.bpl.parse.parser import QUICK, parse
from generation.ink.arrays import Floats
from generation.ink.picture import Picture
from generation.oneshot.description import describe
from generation.oneshot.relation.framing import SYMMETRIES, crop, turned
from generation.oneshot.relation.network import RelationNetwork, ZeroShot, parts
from generation.oneshot.relation.trainer import NEGATIVES, RELATION_WEIGHT, TEMPERATURE, rate_at

PARSED, PICTURED = 5, 2  # drawings of each character, and never the same ones
SKEW = 0.1  # the deviation of a random linear map of each program
STEPS, BATCH = 1_000, 256
DECAY = 0.2


def program_of(picture: Picture, rng: np.random.Generator) -> Parse:
    """The parse that describes a class."""
    return parse(picture, load_prior(), rng, QUICK)[0]


def examples(
    network: RelationNetwork, masks: Tensor, rng: np.random.Generator
) -> tuple[Tensor, Tensor]:
    """One character's descriptions and images' wholes, each by symmetry and then drawer."""
    order = rng.permutation(len(masks))
    images = crop(masks[order[:PICTURED]].float())
    pictures = (Picture.from_mask(masks[drawer].numpy()) for drawer in order[-PARSED:])
    programs = [program_of(picture, rng) for picture in pictures]
    described = [
        [describe(program, rng.normal(_linear(symmetry), SKEW)) for program in programs]
        for symmetry in range(SYMMETRIES)
    ]
    with torch.no_grad():
        views = torch.cat([turned(images, symmetry) for symmetry in range(SYMMETRIES)])
        wholes = parts(network.embed(views))[0].unflatten(0, (SYMMETRIES, -1))
    return torch.tensor(np.array(described), dtype=torch.float32), wholes


def train(module: ZeroShot, characters: Sequence[tuple[Tensor, Tensor]]) -> None:
    """Each flip or turn of a character is a class. The images' embedding stays as it is."""
    descriptions, wholes = (torch.cat(column) for column in zip(*characters, strict=True))
    optimiser = torch.optim.AdamW(module.train().parameters(), weight_decay=DECAY, fused=True)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = rate_at((step + 0.5) / STEPS)
        classes = torch.randperm(len(wholes))[:BATCH]
        told, seen = (
            column[classes, torch.randint(column.shape[1], classes.shape)]
            for column in (descriptions, wholes)
        )
        optimiser.zero_grad()
        _loss(module, seen, module.embed(told)).backward()
        optimiser.step()
    module.eval()


def _loss(module: ZeroShot, wholes: Tensor, classes: Tensor) -> Tensor:
    """As for images: squared error against the nearest rivals, and a contrastive term."""
    cosines, own = wholes @ F.normalize(classes).T, torch.arange(len(wholes))
    chosen = (cosines.detach() + 9 * torch.eye(len(own))).topk(1 + NEGATIVES).indices
    relations = module.relate(wholes[:, None], classes[chosen]).sigmoid()
    squared = (relations - (chosen == own[:, None]).float()).square().sum(-1).mean()
    return F.cross_entropy(cosines / TEMPERATURE, own) + RELATION_WEIGHT * squared


def _linear(symmetry: int) -> Floats:
    """The map of (x, y) rows that does to points what `turned` does to pixels."""
    x, y = torch.meshgrid([torch.tensor([-1.0, 0.0, 1.0])] * 2, indexing="xy")
    sources = turned(torch.stack([x, y]), symmetry)
    return torch.stack([sources[:, 1, 2], sources[:, 2, 1]], 1).double().numpy()
