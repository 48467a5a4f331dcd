"""The image encoder: a convolutional network from pixels to a map of cell features.

The papers read their features from a ResNet that was trained beforehand and then frozen. This one
is trained beforehand on scenes, to say in each cell what character is centred there.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from generation.scenes.world import ATTRIBUTES, COLORS, MOST, SHAPES, SIDE, SIZES

STRIDE = 8  # px, the side of a cell
GRID = SIDE // STRIDE
BELIEFS = 1 + sum(map(len, ATTRIBUTES.values()))  # occupied, and each value of each attribute
FEATURES = BELIEFS + 2  # and x and y
PLACE_UNIT = SIDE / 4  # px; places are features from −2 to 2
SPREAD = 0.8 * STRIDE  # px, of the bump that the eye learns to put on a centre
THRESHOLD = 0.3  # a bump is at least 0.67 high in its nearest cell
SMOOTHING = 0.02  # of the attribute labels
SHARPNESS = 24  # for each PLACE_UNIT, of the step from one side of a cell to the other
SIDES = 4
OUTERMOST = 1.3  # PLACE_UNITs from the middle to the first and last mark


def _convolutions(channels: int, *layers: tuple[int, int]) -> nn.Sequential:
    """Each layer is its width and its stride."""
    parts: list[nn.Module] = []
    for width, stride in layers:
        convolution = nn.Conv2d(channels, width, 2 + stride, stride, padding=1, bias=False)
        parts += [convolution, nn.BatchNorm2d(width), nn.ReLU(inplace=True)]
        channels = width
    return nn.Sequential(*parts)


class Eye(nn.Module):
    """Form is read from darkness and colour from a blurred picture, so neither biases the other."""

    centres: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.form = _convolutions(1, (16, 2), (32, 2), (32, 1), (64, 2), (64, 1), (64, 1))
        self.form.append(nn.Conv2d(64, 3 + len(SIZES) + len(SHAPES), 1))
        self.colour = _convolutions(3, (16, 2), (16, 1), (16, 1))
        self.colour.append(nn.Conv2d(16, len(COLORS), 1))
        along = (torch.arange(GRID) + 0.5) * STRIDE
        centres = torch.cartesian_prod(along, along).flip(-1)
        self.register_buffer("centres", centres, persistent=False)

    def forward(self, pixels: Tensor) -> Tensor:
        """(scenes, 3, SIDE, SIDE) from 0 to 1 → (scenes, MOST, FEATURES).

        A cell's features are zero unless a character is centred in it. Those cells are returned,
        padded with blank ones, since the rest of the map adds nothing to any sum over it.
        """
        bump, places, logits = self._read(pixels)
        grid = bump.unflatten(1, (GRID, GRID))
        peaks = (grid == F.max_pool2d(grid, 3, stride=1, padding=1)).flatten(1)
        heights, best = (bump.sigmoid() * peaks).topk(MOST)
        probabilities = [logits[name].softmax(-1) for name in ATTRIBUTES]
        occupied = torch.ones_like(bump[..., None])
        cells = torch.cat([occupied, *probabilities, (places - SIDE / 2) / PLACE_UNIT], -1)
        return cells.take_along_dim(best[..., None], 1) * (heights > THRESHOLD)[..., None]

    def loss(self, pixels: Tensor, truth: dict[str, Tensor]) -> Tensor:
        """`truth` has the fields of Layouts, each (scenes, MOST)."""
        bump, places, logits = self._read(pixels)
        true_places = torch.stack([truth["x"], truth["y"]], -1).float()
        squares = (self.centres[:, None] - true_places[:, None]).square().sum(-1)
        heat, nearest = (torch.exp(-squares / (2 * SPREAD**2)) * truth["present"][:, None]).max(-1)
        errors = (places - true_places.take_along_dim(nearest[..., None], 1)).abs().sum(-1) / STRIDE
        for name in ATTRIBUTES:
            labels = truth[name].long().gather(1, nearest)
            errors = errors + F.cross_entropy(
                logits[name].transpose(1, 2), labels, reduction="none", label_smoothing=SMOOTHING
            )
        finding = F.binary_cross_entropy_with_logits(bump, heat, reduction="sum") / heat.sum()
        return finding + (errors * heat.square()).sum() / heat.square().sum()

    def _read(self, pixels: Tensor) -> tuple[Tensor, Tensor, dict[str, Tensor]]:
        absorbed = 1 - pixels
        form = self.form(absorbed.amax(1, keepdim=True)).flatten(2).transpose(1, 2)
        colour = self.colour(F.avg_pool2d(absorbed, STRIDE // 2)).flatten(2).transpose(1, 2)
        bump, offset, size, shape = form.split([1, 2, len(SIZES), len(SHAPES)], -1)
        logits = {"size": size, "color": colour, "shape": shape}
        return bump.squeeze(-1), self.centres + offset * STRIDE, logits


def occupied(cells: Tensor) -> Tensor:
    """(..., MOST, 1): one for a cell that holds a character, and zero for a blank one."""
    return cells[..., :1]


def beliefs(cells: Tensor) -> Tensor:
    """(..., MOST, BELIEFS): all but the place."""
    return cells[..., :BELIEFS]


def blurred(cells: Tensor, noise: float) -> Tensor:
    """The cells, with Gaussian noise on what they say of each attribute."""
    return cells + F.pad(noise * torch.randn_like(cells[..., 1:-2]), (1, 2)) * occupied(cells)


def places(cells: Tensor) -> Tensor:
    """(..., MOST, 2): x and y in px."""
    return cells[..., -2:] * PLACE_UNIT + SIDE / 2


def marks(cells: Tensor, count: int) -> Tensor:
    """(..., MOST, 2 × count): x and y, as soft steps at evenly spaced marks."""
    along = torch.linspace(-OUTERMOST, OUTERMOST, count, device=cells.device)
    return (3 * (cells[..., -2:, None] - along)).tanh().flatten(-2) / 2


def sides(cells: Tensor) -> Tensor:
    """(..., cell, other, SIDES): whether the other cell is right of it, below, left and above."""
    at = cells[..., -2:]
    beyond = (SHARPNESS * (at[..., None, :, :] - at[..., None, :])).sigmoid()
    others = occupied(cells).mT * (1 - torch.eye(cells.shape[-2], device=cells.device))
    return torch.cat([beyond, 1 - beyond], -1) * others[..., None]
