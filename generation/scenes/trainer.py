"""Optimiser steps, on a schedule."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from generation import pytorch
from generation.muon import MuonAndAdamW, hidden_matrices

WARM_UP = 0.03  # shares of the steps
COOL_DOWN = 0.5
JOINT_SHARE = 0.1  # the last steps, in which a planner and its modules are trained jointly
WEIGHT_DECAY = 0.03

Loss = Callable[[Tensor], Tensor]  # draws a batch for that share of the schedule; gives its loss


class Trainer:
    """Minimises a loss. On a GPU each step is replayed from a CUDA graph."""

    def __init__(
        self,
        network: nn.Module,
        rate: float,
        loss: Loss,
        last_loss: Loss | None = None,
        muon: bool = False,
    ) -> None:
        """`last_loss` takes over near the end. With `muon`, AdamW keeps only what Muon cannot."""
        self.network = network.train()
        first = next(network.parameters())
        self.on_gpu, self.peak, self.rate = first.is_cuda, rate, first.new_tensor(rate)
        self.halved = not self.on_gpu and pytorch.halves("cpu")
        self.done = first.new_zeros(())
        matrices = hidden_matrices(network) if muon else []
        self.optimiser = MuonAndAdamW(network, matrices, self.rate, WEIGHT_DECAY)
        self.losses = loss, last_loss or loss
        self._steps: dict[Loss, Callable[[], None]] = {}

    def step(self, done: float) -> None:
        """Train on one batch, at the rate for the share `done` of the schedule."""
        self.done.fill_(done)
        self.rate.fill_(self.peak * min(done / WARM_UP + 0.01, 1.0, (1 - done) / COOL_DOWN))
        loss = self.losses[done >= 1 - JOINT_SHARE]
        if loss not in self._steps:
            descend = partial(self._descend, loss)
            self._steps[loss] = pytorch.recorded(descend) if self.on_gpu else descend
        self._steps[loss]()

    def _descend(self, loss: Loss) -> None:
        self.network.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, self.halved, cache_enabled=False):
            value = loss(self.done)
        value.backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        self.optimiser.step()
