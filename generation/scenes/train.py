"""Trains a network from scratch: each one's recipe, its data and its two stages."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch

from generation import heap
from generation.ink.progress import Progress
from generation.scenes import shapes
from generation.scenes.batches import Dataset, Encodings, SceneBank
from generation.scenes.networks.eye import Eye
from generation.scenes.networks.network import Network
from generation.scenes.painting import stamp_bank
from generation.scenes.scene import Glyphs
from generation.scenes.trainer import Trainer
from generation.scenes.training_data import TrainingData, make_training_data
from generation.scenes.world import SHAPES, random_layouts

EYE_RATE = 4e-3


@dataclass(frozen=True)
class Recipe:
    """How much to train on, and how fast. It is the same on a GPU as without one."""

    steps: int
    batch: tuple[int, int] = (256, 8)  # questions, and scenes for each
    rate: float = 3e-3
    muon: bool = False
    noise: float = 0.0  # on the eye's outputs, so that no attribute is inferred from another
    drawings: int = 1000  # by BPL, of each shape
    stamps: int = 4000  # distortions of those, of each shape and size
    scenes: int = 50_000
    questions: int = 100_000
    eye_batch: int = 64  # scenes
    eye_steps: int = 4000


GUIDED = Recipe(2500, (256, 4), noise=0.15)
FROM_ANSWERS = Recipe(20_000, (96, 8), rate=4e-3, muon=True, noise=0.1, questions=200_000)
RECIPES = {
    "program-engine": GUIDED,
    "module-network": GUIDED,
    "pair-network": FROM_ANSWERS,
    "conditional-norm": FROM_ANSWERS,
    "baseline-cnn-lstm": FROM_ANSWERS,
    "baseline-question": Recipe(1000, rate=2e-3),
}


def training_glyphs(count: int, rng: np.random.Generator) -> Glyphs:
    """BPL's drawings and, for one in five, the prototypes, whose corners are sharper."""
    drawn = shapes.by_bpl(count, rng)
    tidy = {shape: shapes.prototypes(shape) for shape in SHAPES}
    return {
        shape: [*drawn[shape], *tidy[shape] * (count // 4 // len(tidy[shape]))] for shape in SHAPES
    }


def train(
    name: str, seed: int, progress: Progress, steps: int | None = None, eye: Eye | None = None
) -> Network:
    """Train the network called `name`, on a GPU if there is one. `steps` are the reasoner's.

    With an `eye`, it sees through a copy of that one, and trains none of its own.
    """
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    recipe = replace(RECIPES[name], steps=steps) if steps else RECIPES[name]
    heap.keep_freed_memory()
    torch.manual_seed(seed)
    if device.type == "cuda":
        torch.set_float32_matmul_precision("high")
    network = Network(name).to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if network.eye and eye:
        network.eye.load_state_dict(eye.state_dict())
    if eye or not network.eye:
        recipe = replace(recipe, eye_steps=0)
    done, total = 0, recipe.steps + recipe.eye_steps
    for trainer, count in _stages(network, recipe, np.random.default_rng(seed), device):
        for step in range(count):
            trainer.step(step / count)
            progress(done := done + 1, total)
    return network.cpu().eval()


def _stages(
    network: Network, recipe: Recipe, rng: np.random.Generator, device: torch.device
) -> Iterator[tuple[Trainer, int]]:
    layouts = random_layouts(recipe.scenes, rng)
    stamps = stamp_bank(training_glyphs(recipe.drawings, rng), recipe.stamps, rng)
    bank = SceneBank(layouts, stamps, device)
    if network.eye and recipe.eye_steps:
        yield bank.eye_trainer(network.eye, recipe.eye_batch, EYE_RATE), recipe.eye_steps
    examples = make_training_data(layouts, recipe.questions, rng)
    yield reasoner_trainer(network, recipe, examples, bank.encoded_by(network)), recipe.steps


def reasoner_trainer(
    network: Network, recipe: Recipe, examples: TrainingData, encodings: Encodings
) -> Trainer:
    losses = Dataset(examples, encodings, recipe.batch, recipe.noise).losses(network.reasoner)
    return Trainer(network.reasoner, recipe.rate, *losses, recipe.muon)
