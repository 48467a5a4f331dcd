"""Trains the network on episodes: squared error on relations, and a contrastive term."""

import math

import torch
from torch import Tensor
from torch.nn import functional as F

from generation import pytorch
from generation.muon import MuonAndAdamW, hidden_matrices
from generation.oneshot.relation.episodes import DRAWERS, WAYS, Episodes
from generation.oneshot.relation.network import RelationNetwork, parts

PEAK_RATE = 3e-3
WARM_UP = 0.04  # of the schedule
NEGATIVES = 3  # wrong classes that each query is related to
FEW_SHOT_SHARE = 0.2  # of episodes, in which a class is the pool of all its other drawings
RELATION_WEIGHT = 6.0  # against the contrastive term
DECAY = 0.2
TEMPERATURE = 0.055  # of cosines in the contrastive term


class Trainer:
    """Takes optimiser steps. On a GPU the whole step, episodes included, is one CUDA graph."""

    def __init__(self, network: RelationNetwork, episodes: Episodes) -> None:
        self.network, self.episodes = network, episodes
        device = episodes.device
        network.to(device, memory_format=torch.channels_last).train()  # type: ignore[call-overload]
        self.rate = torch.zeros((), device=device)
        self.optimiser = MuonAndAdamW(network, hidden_matrices(network.embed), self.rate, DECAY)
        self.halved = pytorch.halves(device.type)
        self._run = pytorch.recorded(self._step) if device.type == "cuda" else self._step

    def step(self, done: float) -> None:
        """One step, at the rate for the point `done` of the way through the schedule."""
        self.rate.fill_(rate_at(done))
        self._run()

    def _step(self) -> None:
        self.network.zero_grad()
        images = self.episodes.draw()
        with torch.autocast(images.device.type, torch.bfloat16, self.halved, cache_enabled=False):
            embeddings = self.network.embed(images.flatten(0, 2)).unflatten(0, images.shape[:3])
            relation = relation_loss(self.network, embeddings)
        (contrastive_loss(parts(embeddings)[0]) + RELATION_WEIGHT * relation).backward()
        self.optimiser.step()


def rate_at(done: float) -> float:
    """The learning rate rises quickly, and falls in a line to zero."""
    return PEAK_RATE * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))


def relation_loss(network: RelationNetwork, embeddings: Tensor) -> Tensor:
    """Squared error of each query's relation to its own class (1) and its nearest rivals (0).

    `embeddings` is by episode, way and drawer. Every drawing is a query, whose support set is
    the next drawer's drawings or, in few-shot episodes, the pool of all the other drawers'.
    """
    episodes, device = len(embeddings), embeddings.device
    queries = embeddings.transpose(1, 2)
    pooled = (queries.sum(1, keepdim=True) - queries) / (DRAWERS - 1)
    few_shot = torch.rand(episodes, 1, 1, 1, device=device) < FEW_SHOT_SHARE
    classes = torch.where(few_shot, pooled.to(queries.dtype), queries.roll(1, 1)).flatten(0, 1)
    queries = queries.flatten(0, 1)
    with torch.no_grad():
        cosines = (parts(queries)[0] @ parts(classes)[0].mT).float()
        own_first = cosines + 0.1 * torch.randn_like(cosines) + 9 * torch.eye(WAYS, device=device)
        chosen = own_first.topk(1 + NEGATIVES).indices
        picks = (chosen.flatten(1)[..., None] == torch.arange(WAYS, device=device)).to(classes)
    paired = (picks @ classes).unflatten(1, (WAYS, 1 + NEGATIVES))
    relations = network.relate(queries[:, :, None].expand_as(paired), paired).float().sigmoid()
    truth = (torch.arange(1 + NEGATIVES, device=device) == 0).float()
    return (relations - truth).square().sum(-1).mean()


def contrastive_loss(wholes: Tensor) -> Tensor:
    """Each drawing should be nearer each other drawing of its class than any rival's drawing."""
    flat = wholes.flatten(0, 2)
    index = torch.arange(len(flat), device=flat.device)
    same = index[:, None] // DRAWERS == index // DRAWERS
    logits = flat @ flat.T / TEMPERATURE
    rivals = logits.masked_fill(same, -math.inf).logsumexp(1, keepdim=True)
    partners = same & (index[:, None] != index)
    return (F.softplus(rivals - logits) * partners).sum() / (len(flat) * (DRAWERS - 1))
