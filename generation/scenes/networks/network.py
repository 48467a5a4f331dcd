"""A whole network, from pixels and words to an answer, and its weights on disk."""

from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn

from generation.ink.errors import InputError
from generation.ink.weights import Provenance, read_weights, write_weights
from generation.scenes.networks.baselines import CnnLstm, QuestionOnly
from generation.scenes.networks.conditional import ConditionalNorm
from generation.scenes.networks.engine import ProgramEngine
from generation.scenes.networks.eye import FEATURES, Eye
from generation.scenes.networks.modules import ModuleNetwork
from generation.scenes.networks.pairs import PairNetwork
from generation.scenes.networks.reasoner import Reasoner
from generation.scenes.world import MOST

REASONERS: dict[str, type[Reasoner]] = {
    "program-engine": ProgramEngine,
    "module-network": ModuleNetwork,
    "pair-network": PairNetwork,
    "conditional-norm": ConditionalNorm,
    "baseline-cnn-lstm": CnnLstm,
    "baseline-question": QuestionOnly,
}


class Network(nn.Module):
    """An eye and a reasoner."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.eye = Eye() if REASONERS[name].sees else None
        self.reasoner = REASONERS[name]()

    def encode_image(self, pixels: Tensor) -> Tensor:
        """The cells of each scene, which are all blank to a network without an eye."""
        return self.eye(pixels) if self.eye else pixels.new_zeros(len(pixels), MOST, FEATURES)

    def save(self, path: Path, provenance: Provenance) -> None:
        """Matrices are kept in half precision."""
        state = self.state_dict().items()
        arrays = {
            key: (value.half() if value.ndim > 1 else value).cpu().numpy() for key, value in state
        }
        write_weights(path, arrays, provenance)

    @classmethod
    def load(cls, name: str, path: Path) -> Self:
        network = cls(name)
        arrays = read_weights(path)
        shapes = {key: tuple(value.shape) for key, value in network.state_dict().items()}
        if shapes != {key: array.shape for key, array in arrays.items()}:
            raise InputError(
                f"{path} is not for this design of {name}. Make it again: inkling learn {name}"
            )
        network.load_state_dict({key: torch.from_numpy(arrays[key]) for key in arrays})
        return network.eval().requires_grad_(False)
