"""Optimiser steps, on a schedule."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor, nn

from generation import pytorch
from generation.muon import Muon, hidden_matrices

WARM_UP = 0.03  # shares of the steps
COOL_DOWN = 0.5
JOINT_SHARE = 0.1  # the last steps, in which a planner and its modules are trained jointly
WEIGHT_DECAY = 0.03
BETAS = (0.9, 0.98)
EAGER_STEPS = 3  # steps run in the ordinary way before one is recorded as a CUDA graph

Loss = Callable[[Tensor], Tensor]  # draws a batch for that share of the schedule; gives its loss


class Trainer:
    """Minimises a loss. The networks are so small that a GPU waits for Python, unless each step is
    replayed from a CUDA graph."""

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
        self.device, self.halved = first.device.type, pytorch.halves(first.device.type)
        self.done = first.new_zeros(())
        self.muon = Muon(hidden_matrices(network) if muon else [], self.rate, WEIGHT_DECAY)
        taken = set(self.muon.matrices)
        rest = [parameter for parameter in network.parameters() if parameter not in taken]
        groups: list[dict[str, Any]] = [
            {"params": [p for p in rest if p.ndim > 1], "weight_decay": WEIGHT_DECAY},
            {"params": [p for p in rest if p.ndim <= 1], "weight_decay": 0.0},
        ]
        self.adam = torch.optim.AdamW(groups, self.rate, BETAS, fused=True, capturable=self.on_gpu)
        self.losses = loss, last_loss or loss
        self.graphs: dict[Loss, torch.cuda.CUDAGraph] = {}

    def step(self, done: float) -> None:
        """Train on one batch, at the rate for the share `done` of the schedule."""
        self.done.fill_(done)
        self.rate.fill_(self.peak * min(done / WARM_UP + 0.01, 1.0, (1 - done) / COOL_DOWN))
        loss = self.losses[done >= 1 - JOINT_SHARE]
        if not self.on_gpu:
            self._descend(loss)
            return
        if loss not in self.graphs:
            self.graphs[loss] = self._record(loss)
        self.graphs[loss].replay()

    def _descend(self, loss: Loss) -> None:
        self.network.zero_grad()
        with torch.autocast(self.device, torch.bfloat16, self.halved, cache_enabled=False):
            value = loss(self.done)
        value.backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
        self.adam.step()
        self.muon.step()

    def _record(self, loss: Loss) -> torch.cuda.CUDAGraph:
        stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        torch.cuda.synchronize()
        with torch.cuda.stream(stream):
            for _ in range(EAGER_STEPS):
                self._descend(loss)
        with torch.cuda.graph(graph, stream=stream):
            self._descend(loss)
        return graph
