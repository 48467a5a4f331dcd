"""Optimiser steps and batches. The image encoder is trained first, and frozen for the reasoner."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from generation.muon import Muon, hidden_matrices
from generation.scenes.networks.eye import Eye, blurred, places
from generation.scenes.networks.network import Network
from generation.scenes.networks.planner import Modular
from generation.scenes.networks.reasoner import END, Batch, Reasoner
from generation.scenes.painting import Painter, as_tensors
from generation.scenes.training_data import SCENES_EACH, TrainingData
from generation.scenes.world import Layouts

WARM_UP = 0.03  # shares of the steps
COOL_DOWN = 0.5
JOINT_SHARE = 0.1  # the last steps, in which a planner and its modules are trained jointly
WEIGHT_DECAY = 0.03
BETAS = (0.9, 0.98)
EAGER_STEPS = 3  # steps run in the ordinary way before one is recorded as a CUDA graph
ENCODING_BATCH = 256  # scenes

Loss = Callable[[], Tensor]  # draws a batch, and gives its loss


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
        loss().backward()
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


class SceneBank:
    """Layouts and a bank of stamps on one device, from which scenes are painted as needed."""

    def __init__(self, layouts: Layouts, stamps: np.ndarray, device: torch.device) -> None:
        """`stamps` is (shapes, sizes, drawings, rows, columns)."""
        self.layouts = {name: field.to(device) for name, field in as_tensors(layouts).items()}
        self.stamps = torch.from_numpy(stamps).to(device)
        self.painter = Painter().to(device)
        self.count, self.device = len(layouts), device

    def painted(self, scenes: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """The pixels of these scenes, with drawings picked afresh, and the truth about them."""
        truth = {name: field[scenes] for name, field in self.layouts.items()}
        picks = torch.randint_like(truth["shape"], self.stamps.shape[2])
        return self.painter(self.stamps[truth["shape"], truth["size"], picks], truth), truth

    def eye_trainer(self, eye: Eye, batch: int, rate: float) -> Trainer:
        def loss() -> Tensor:
            return eye.loss(*self.painted(torch.randint(self.count, (batch,), device=self.device)))

        return Trainer(eye, rate, loss)

    @torch.no_grad()
    def encoded_by(self, network: Network) -> "Encodings":
        """Every scene through the frozen eye, once."""
        network.eval()
        cells, owners = [], []
        for scenes in torch.arange(self.count, device=self.device).split(ENCODING_BATCH):
            pixels, truth = self.painted(scenes)
            cells.append(network.encode_image(pixels))
            centres = torch.stack([truth["x"], truth["y"]], -1).float()
            gaps = (places(cells[-1])[:, :, None] - centres[:, None]).norm(dim=-1)
            owners.append(gaps.masked_fill(truth["present"][:, None] == 0, torch.inf).argmin(-1))
        return Encodings(torch.cat(cells), torch.cat(owners).byte())


@dataclass(frozen=True)
class Encodings:
    """The frozen image encoder's features for each scene."""

    cells: Tensor  # (scenes, cells, features)
    owners: Tensor  # (scenes, cells): which character is in each cell


class Dataset:
    """Training data on one device, with each program as one reasoner's tokens."""

    def __init__(
        self, examples: TrainingData, encodings: Encodings, reasoner: Reasoner, noise: float = 0.0
    ) -> None:
        self.noise = noise
        self.encodings, self.reasoner, self.device = encodings, reasoner, encodings.cells.device
        arrays = (
            examples.words,
            examples.scenes,
            examples.answers,
            examples.sets,
            _plans(examples, reasoner),
        )
        self.words, self.scenes, self.answers, self.sets, self.plans = (
            torch.from_numpy(array).to(self.device) for array in arrays
        )

    def batch(self, questions: int, scenes: int) -> Batch:
        """Random questions, each with a random run of its scenes."""
        rows = torch.randint(len(self.words), (questions, 1), device=self.device)
        first = torch.randint_like(rows, SCENES_EACH)
        columns = (first + torch.arange(scenes, device=self.device)) % SCENES_EACH
        shown = self.scenes[rows, columns].long()
        steps, sources = self.plans[rows[:, 0]].long().unbind(-1)
        bits = self.sets[rows, columns].take_along_dim(sources[:, None], -1)
        sets = (bits[..., None] >> self.encodings.owners[shown][:, :, None]) & 1
        words, answers = self.words[rows[:, 0]].long(), self.answers[rows, columns].long()
        return Batch(
            words, blurred(self.encodings.cells[shown], self.noise), answers, steps, sets.float()
        )

    def trainer(self, questions: int, scenes: int, rate: float, muon: bool) -> Trainer:
        reasoner = self.reasoner

        def supervised_loss() -> Tensor:
            return reasoner.loss(self.batch(questions, scenes))

        def joint_loss() -> Tensor:
            assert isinstance(reasoner, Modular)
            batch = self.batch(questions, scenes)
            return reasoner.joint_loss(batch) + reasoner.loss(batch)

        return Trainer(
            reasoner,
            rate,
            supervised_loss,
            joint_loss if isinstance(reasoner, Modular) else None,
            muon,
        )


def _plans(examples: TrainingData, reasoner: Reasoner) -> np.ndarray:
    """(questions, steps, 2): each step's token, and the step of the program that it stands for."""
    numbers = {token: number for number, token in enumerate(reasoner.tokens)}
    plans = np.full((len(examples.programs), reasoner.length, 2), END, dtype=np.uint8)
    for row, program in zip(plans, examples.programs, strict=True):
        plan = [(numbers[token], source) for token, source in reasoner.plan_for(program)]
        row[: len(plan)] = plan
    return plans
