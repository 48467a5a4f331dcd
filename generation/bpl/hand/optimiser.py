"""Gradient descent on the named weights of any of the hand's networks. It imports torch."""

from collections.abc import Callable, Mapping

import numpy as np
import torch
from torch import Tensor

from generation.ink.arrays import Singles
from generation.ink.progress import Progress
from generation.muon import NARROWEST, Muon

Weights = Mapping[str, Tensor]

RATE, DECAY = 3e-3, 0.02
WARM_UP = 0.03  # of all steps


def minimised(
    loss: Callable[[Weights], Tensor],
    shapes: Mapping[str, tuple[int, ...]],
    steps: int,
    rng: np.random.Generator,
    progress: Progress,
    device: str = "cpu",
) -> dict[str, Singles]:
    """Muon for the hidden layers and AdamW for the rest, at a rate that falls to nothing."""
    weights = {name: _initial(name, shape, rng, device) for name, shape in shapes.items()}
    hidden = {name for name, shape in shapes.items() if len(shape) == 2 and min(shape) >= NARROWEST}
    rate = torch.tensor(RATE, device=device)
    muon = Muon([w for name, w in weights.items() if name in hidden], rate, DECAY)
    others = [w for name, w in weights.items() if name not in hidden]
    adam = torch.optim.AdamW(others, rate, (0.9, 0.98), weight_decay=DECAY, fused=True)
    for step in range(steps):
        rate.fill_(RATE * min((step + 1) / steps / WARM_UP, 1 - step / steps))
        loss(weights).backward()
        torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
        muon.step()
        adam.step()
        for weight in weights.values():
            weight.grad = None
        progress(step + 1, steps)
    return {name: weight.detach().cpu().numpy() for name, weight in weights.items()}


def _initial(name: str, shape: tuple[int, ...], rng: np.random.Generator, device: str) -> Tensor:
    """What adds to the residual stream or the output starts small."""
    gain = 0.1 if name.endswith(("out", "skip", "bias")) else 1.0
    values = gain * rng.standard_normal(shape) / np.sqrt(shape[0])
    return torch.tensor(values, dtype=torch.float32, device=device, requires_grad=True)
