"""Fits the photo reader's network to made-up photos, of which each step makes one more."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from generation import pytorch
from generation.ink import public_data
from generation.ink.arrays import Singles
from generation.ink.drawing import Drawing
from generation.ink.omniglot import read_strokes
from generation.ink.photos import network
from generation.ink.progress import Progress
from generation.ink.weights import Provenance, write_weights
from generation.muon import Muon
from generation.photo_training.photos import SIDE, photo

Example = tuple[Singles, Singles]  # the network's planes with the ink as a last one, and the pen

CHANNELS, HIDDEN = (16, 32, 48, 64), (16, 48, 64, 96)  # at each level, and within its blocks
PLANES, PEN = 4, 5  # as `network.inputs` gives them
STEPS, BATCH, CROP = 8_500, 10, 128
POOL = 400  # the latest photos, from which a batch is cut
RATE, DECAY, WARM_UP = 6e-3, 0.02, 60
INK_WEIGHT = 2.0  # a gap in a line does more harm than a line that is too wide
OUTLINE_WEIGHT = 0.3  # exactly where a line ends hardly matters


class Network(nn.Module):
    """The layers of `network.layer`, on batches."""

    def __init__(self) -> None:
        super().__init__()
        self.arrays: dict[str, nn.Parameter] = {}
        for level, (before, width) in enumerate(zip((PLANES, *CHANNELS), CHANNELS, strict=False)):
            self._add(f"down{level}", 4 * before, width)
            self._add(f"pen{level}", PEN, width, gain=0.3)
            if level:
                self._add(f"up{level - 1}", width, before, pixels=4, gain=0.3)
            for block in ["first", *["second"] * (level > 0), *["last"] * (width < CHANNELS[-1])]:
                self._add(f"{block}{level}.in", 9 * width, HIDDEN[level])
                self._add(f"{block}{level}.out", HIDDEN[level], width, gain=0.3)
        self._add("ink", CHANNELS[0], 1, pixels=4, gain=0.3)
        nn.init.constant_(self.arrays["ink.bias"], -3)  # most pixels are paper

    def forward(self, planes: Tensor, pen: Tensor) -> Tensor:
        """By example, row and column, from inputs with their channels last."""
        return network.logits(self._layer, planes.permute(0, 3, 1, 2), pen.permute(0, 3, 1, 2))[
            :, 0
        ]

    def _add(self, name: str, inputs: int, outputs: int, pixels: int = 1, gain: float = 1) -> None:
        self.arrays[name] = nn.Parameter(torch.randn(inputs, pixels * outputs) * gain / inputs**0.5)
        self.arrays[f"{name}.bias"] = nn.Parameter(torch.zeros(outputs))

    def _layer(self, kind: str, name: str, features: Tensor) -> Tensor:
        matrix, bias, inputs = self.arrays[name], self.arrays[f"{name}.bias"], features.shape[1]
        if kind == "up":
            kernel = matrix.view(inputs, 2, 2, -1).permute(0, 3, 1, 2)
            return functional.conv_transpose2d(features, kernel, bias, stride=2)
        side = {"point": 1, "down": 2, "wide": 3}[kind]
        kernel = matrix.view(side, side, inputs, -1).permute(3, 2, 0, 1)
        kernel = kernel.contiguous(memory_format=torch.channels_last)
        if kind == "wide":
            return functional.conv2d(features, kernel, bias, padding=1).relu_()
        return functional.conv2d(features, kernel, bias, stride=side)


def learn(
    data: Sequence[Path], out: Path | None, seed: int, progress: Progress, steps: int | None = None
) -> Path:
    """Train on the pen data, and write the weights to `out`, or over the shipped ones."""
    provenance = Provenance.of("photos", data, public_data.STROKES, seed, steps)
    records = read_strokes(*(data or public_data.locate(public_data.STROKES)))
    torch.manual_seed(seed)
    trained = Network()
    _fit(trained, [r.ink for r in records], steps or STEPS, np.random.default_rng(seed), progress)
    arrays = {name: array.detach().half().numpy() for name, array in trained.arrays.items()}
    write_weights(out := out or network.WEIGHTS, arrays, provenance)
    return out


def _fit(
    net: Network, drawings: list[Drawing], steps: int, rng: np.random.Generator, progress: Progress
) -> None:
    hidden = [array for array in net.arrays.values() if array.ndim == 2 and min(array.shape) > PEN]
    others = [array for array in net.arrays.values() if all(array is not each for each in hidden)]
    rate = torch.tensor(RATE)
    muon, adam = Muon([*hidden], rate, DECAY), torch.optim.Adam(others, rate, (0.9, 0.98))
    pool = deque((_example(drawings, rng) for _ in range(min(steps, 4 * BATCH))), POOL)
    for step in range(steps):
        rate.fill_(RATE * min((step + 1) / WARM_UP, 1, 1.4 * (1 - step / steps)))
        pool.append(_example(drawings, rng))
        for array in net.arrays.values():
            array.grad = None
        _loss(net, *_batch(pool, rng)).backward()
        nn.utils.clip_grad_norm_(net.arrays.values(), 0.3)
        muon.step()
        adam.step()
        progress(step + 1, steps)


def _loss(net: Network, crops: Tensor, pens: Tensor) -> Tensor:
    with torch.autocast("cpu", enabled=pytorch.halves("cpu")):
        found = net(crops[..., :PLANES].contiguous(), pens)
    ink = crops[..., PLANES].contiguous()
    weight = torch.where((ink > 0) & (ink < 1), OUTLINE_WEIGHT, 1)
    return functional.binary_cross_entropy_with_logits(
        found.float(), ink, weight, pos_weight=torch.tensor(INK_WEIGHT)
    )


def _example(drawings: list[Drawing], rng: np.random.Generator) -> Example:
    first, second = rng.integers(len(drawings), size=2)
    made = photo(drawings[first], drawings[second], rng)
    planes, pen = network.inputs(made.image, made.line, made.light_ink)
    return np.dstack([planes, made.ink]), pen


def _batch(pool: Sequence[Example], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """Crops, each turned and mirrored at random."""
    crops, pens = [], []
    for index in rng.integers(len(pool), size=BATCH):
        (planes, pen), (top, left) = pool[index], rng.integers(SIDE - CROP + 1, size=2)
        crop = np.rot90(planes[top : top + CROP, left : left + CROP], int(rng.integers(4)))
        crops.append(crop[:: rng.choice([1, -1])])
        pens.append(pen)
    return torch.from_numpy(np.stack(crops)), torch.from_numpy(np.stack(pens))
