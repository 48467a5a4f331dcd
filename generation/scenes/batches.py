"""Batches of scenes for the eye, and of questions about what it saw for a reasoner."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from generation.scenes.networks.eye import Eye, blurred, places
from generation.scenes.networks.network import Network
from generation.scenes.networks.planner import END, Hints, Modular
from generation.scenes.networks.reasoner import Batch, Reasoner
from generation.scenes.painting import Painter, as_tensors
from generation.scenes.trainer import Loss, Trainer
from generation.scenes.training_data import SCENES_EACH, TrainingData
from generation.scenes.world import Layouts

ENCODING_BATCH = 256  # scenes
FIRST_SHARE = 0.15  # of the questions, those of the fewest words, with which training starts
WIDENING = 0.3  # the share of the steps after which all are in use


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
        def loss(done: Tensor) -> Tensor:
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
    """Questions and their answers on one device."""

    def __init__(
        self, examples: TrainingData, encodings: Encodings, shape: tuple[int, int], noise: float
    ) -> None:
        """`shape` is a batch's: its questions, and the scenes for each."""
        self.examples, self.encodings, self.shape, self.noise = examples, encodings, shape, noise
        self.device = encodings.cells.device
        by_length = np.argsort(np.count_nonzero(examples.words, axis=1), kind="stable")
        arrays: list[np.ndarray] = [by_length, examples.words, examples.scenes, examples.answers]
        self.by_length, self.words, self.scenes, self.answers = map(self._held, arrays)

    def losses(self, reasoner: Reasoner) -> tuple[Loss, Loss | None]:
        """What it minimises, and what takes over near the end. Only module networks get hints."""
        if not isinstance(reasoner, Modular):
            return lambda done: reasoner.loss(self.batch(*self.pick(done))), None
        hints = self.hinter(reasoner)

        def guided_loss(done: Tensor) -> Tensor:
            picked = self.pick(done)
            return reasoner.guided_loss(self.batch(*picked), hints(*picked))

        def joint_loss(done: Tensor) -> Tensor:
            batch = self.batch(*(picked := self.pick(done)))
            return reasoner.joint_loss(batch) + reasoner.guided_loss(batch, hints(*picked))

        return guided_loss, joint_loss

    def pick(self, done: Tensor) -> tuple[Tensor, Tensor]:
        """Random questions, each with a random run of its scenes: rows and columns of the data."""
        questions, scenes = self.shape
        share = (FIRST_SHARE + (1 - FIRST_SHARE) * done / WIDENING).clamp(max=1)
        ranks = torch.randint(len(self.words), (questions, 1), device=self.device) * share
        rows = self.by_length[ranks.long()]
        first = torch.randint_like(rows, SCENES_EACH)
        return rows, (first + torch.arange(scenes, device=self.device)) % SCENES_EACH

    def batch(self, rows: Tensor, columns: Tensor) -> Batch:
        cells = blurred(self.encodings.cells[self.scenes[rows, columns].long()], self.noise)
        return Batch(self.words[rows[:, 0]].long(), cells, self.answers[rows, columns].long())

    def hinter(self, reasoner: Modular) -> Callable[[Tensor, Tensor], Hints]:
        """A function from rows and columns to their hints, in this network's tokens."""
        plans, sets = self._held(_plans(self.examples, reasoner)), self._held(self.examples.sets)

        def hints(rows: Tensor, columns: Tensor) -> Hints:
            steps, sources = plans[rows[:, 0]].long().unbind(-1)
            bits = sets[rows, columns].take_along_dim(sources[:, None], -1)
            owners = self.encodings.owners[self.scenes[rows, columns].long()]
            return Hints(steps, ((bits[..., None] >> owners[:, :, None]) & 1).float())

        return hints

    def _held(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.device)


def _plans(examples: TrainingData, reasoner: Modular) -> np.ndarray:
    """(questions, steps, 2): each step's token, and the step of the program that it stands for."""
    numbers = {token: number for number, token in enumerate(reasoner.tokens)}
    plans = np.full((len(examples.programs), reasoner.length, 2), END, dtype=np.uint8)
    for row, program in zip(plans, examples.programs, strict=True):
        plan = [(numbers[token], source) for token, source in reasoner.plan_for(program)]
        row[: len(plan)] = plan
    return plans
