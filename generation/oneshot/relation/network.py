"""The embedding module, and the relation module that compares two embeddings."""

from pathlib import Path
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from generation.ink.weights import Provenance, read_weights, write_weights
from generation.oneshot import description
from generation.oneshot.relation.framing import SIDE, plane

WIDTHS = (32, 96, 160, 256)  # channels at 32, 16, 8 and 4 cells a side
CELLS = (SIDE // 8) ** 2  # the local features lie on an 8×8 grid
LOCAL = 64  # features in each cell
WHOLE = 256  # features of the whole character
HIDDEN, DROPOUT = 768, 0.2  # in the embedding of descriptions
COSINE_GAIN, COSINE_MIDDLE = 12.0, 0.6  # where the relation starts from, before it has learned


def _convolution(before: int, after: int, stride: int = 1, size: int = 3) -> nn.Sequential:
    layer = nn.Conv2d(before, after, size, stride, (size - stride + 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(after))


class Residual(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.change = nn.Sequential(
            _convolution(width, width), nn.ReLU(inplace=True), _convolution(width, width)
        )

    def forward(self, features: Tensor) -> Tensor:
        return F.relu(features + self.change(features), inplace=True)


def _halving(before: int, after: int) -> nn.Sequential:
    return nn.Sequential(_convolution(before, after, 2), nn.ReLU(inplace=True))


class Embedding(nn.Module):
    """From (n, SIDE, SIDE) images to one flat vector each: see `parts`."""

    def __init__(self) -> None:
        super().__init__()
        first, second, third, fourth = WIDTHS
        self.early = nn.Sequential(
            nn.PixelUnshuffle(2),
            _convolution(4, first),
            nn.ReLU(inplace=True),
            _convolution(first, first),
            nn.ReLU(inplace=True),
            _halving(first, second),
            Residual(second),
            _halving(second, third),
            Residual(third),
            Residual(third),
        )
        self.local = _convolution(third, LOCAL, size=1)
        self.whole = nn.Sequential(
            _halving(third, fourth),
            Residual(fourth),
            _convolution(fourth, LOCAL, size=1),
            nn.Flatten(),
            nn.Linear(LOCAL * CELLS // 4, WHOLE, bias=False),
            nn.BatchNorm1d(WHOLE),
        )

    def forward(self, images: Tensor) -> Tensor:
        features = self.early(images[:, None])
        local = self.local(features).permute(0, 2, 3, 1).flatten(1)
        return torch.cat([F.normalize(self.whole(features)).to(local.dtype), local], 1)


def parts(embeddings: Tensor) -> tuple[Tensor, Tensor]:
    """The unit vector of the whole, and the (CELLS, LOCAL) features. Embeddings pool by mean."""
    whole, local = embeddings.split([WHOLE, CELLS * LOCAL], -1)
    return F.normalize(whole.float(), dim=-1), local.unflatten(-1, (CELLS, LOCAL))


class Relation(nn.Module):
    """The logit that two embeddings show one character.

    Each cell of one finds its counterpart in the other by attention, so that a part which has
    moved is still compared with itself. The differences are pooled and judged with the wholes.
    """

    def __init__(self) -> None:
        super().__init__()
        places = plane(SIDE // 8, torch.device("cpu")).flatten(0, 1)
        self.nearness = nn.Parameter(-4 * torch.cdist(places, places) ** 2)
        self.place = nn.Parameter(0.1 * torch.randn(CELLS, LOCAL))
        self.compare = nn.Sequential(
            nn.Linear(2 * LOCAL, LOCAL), nn.ReLU(inplace=True), nn.Linear(LOCAL, LOCAL), nn.ReLU()
        )
        self.judge = nn.Sequential(
            nn.Linear(2 * LOCAL + 1, LOCAL), nn.ReLU(inplace=True), nn.Linear(LOCAL, 1)
        )

    def forward(self, first: Tensor, second: Tensor) -> Tensor:
        (whole, local), (other_whole, other_local) = parts(first), parts(second)
        cosine = (whole * other_whole).sum(-1, keepdim=True)
        place = self.place.to(local.dtype)
        local, other_local = local + place, other_local + place
        affinity = local @ other_local.mT / LOCAL**0.5
        differences = self._differences(local, other_local, affinity)
        differences = differences + self._differences(other_local, local, affinity.mT)
        learned = self.judge(torch.cat([differences, cosine], -1))
        return (COSINE_GAIN * (cosine - COSINE_MIDDLE) + learned)[..., 0]

    def _differences(self, local: Tensor, other: Tensor, affinity: Tensor) -> Tensor:
        counterparts = (affinity + self.nearness).softmax(-1).to(other.dtype) @ other
        compared = self.compare(torch.cat([(local - counterparts).abs(), local * counterparts], -1))
        return torch.cat([compared.mean(-2), compared.amax(-2)], -1)


class ZeroShot(nn.Module):
    """The zero-shot form: a second embedding, of a class's description, and its own relation."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Sequential(
            nn.Dropout(DROPOUT / 2),
            nn.Linear(description.SIZE, HIDDEN),
            nn.GELU(),
            nn.Dropout(DROPOUT),
            nn.Linear(HIDDEN, WHOLE),
        )
        self.judge = nn.Sequential(nn.Linear(WHOLE, LOCAL), nn.ReLU(), nn.Linear(LOCAL, 1))

    def relate(self, wholes: Tensor, classes: Tensor) -> Tensor:
        """The logit that an image's whole belongs to an embedded description."""
        agreement = wholes * F.normalize(classes, dim=-1)
        learned = self.judge(agreement * WHOLE**0.5)[..., 0]
        return COSINE_GAIN * (agreement.sum(-1) - COSINE_MIDDLE) + learned


class RelationNetwork(nn.Module):
    """Everything that is learned, and the file of half-precision arrays that it is kept in."""

    def __init__(self) -> None:
        super().__init__()
        self.embed = Embedding()
        self.relate = Relation()
        self.zero_shot = ZeroShot()

    def save(self, path: Path, provenance: Provenance) -> None:
        arrays = {name: value.cpu().half().numpy() for name, value in self.state_dict().items()}
        write_weights(path, arrays, provenance)

    @classmethod
    def read(cls, path: Path) -> Self:
        """The network ready to use: batch norm applies its stored statistics, never a batch's."""
        network = cls()
        arrays = read_weights(path)
        network.load_state_dict({name: torch.from_numpy(arrays[name]) for name in arrays})
        return network.to(memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
