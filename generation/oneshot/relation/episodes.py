"""Training episodes, made where the network is: rival characters, each by several drawers.

Every tensor has a fixed shape and nothing waits for the device, so a GPU replays a whole step
as one graph. Lengths are in halves of the canvas.
"""

import math

import torch
from torch import Tensor

from generation.oneshot.relation import invented
from generation.oneshot.relation.framing import crop, interpolation, plane, sample

CANVAS, CANVAS_FILL = 96, 0.64  # px, and the share that ink spans: the rest is room to distort
WAYS, DRAWERS = 24, 4
PLAIN, COMPOUND, INVENTED = 2, 1, 1  # episodes of each kind in a batch
BASES, MARKS = 6, 4  # a compound episode pairs each of its bases with each of its marks
SKEW = 0.13  # the deviation of a warp's linear terms
BENDS = (4, 0.075), (10, 0.014)  # a warp's knots a side, and how far each strays
LARGEST_WARP = 0.75  # the largest warp of one drawing, as a share of a whole episode's
ANY_ANGLE = 0.3  # of episodes; the others turn by right angles


class Episodes:
    """Draws batches from (character, drawer, row, column) masks and each character's alphabet."""

    def __init__(self, masks: Tensor, alphabets: Tensor) -> None:
        canvases = [crop(drawings.float(), CANVAS, CANVAS_FILL).half() for drawings in masks]
        self.canvases, self.alphabets, self.device = torch.stack(canvases), alphabets, masks.device

    def draw(self) -> Tensor:
        """Images by episode, way and drawer."""
        with self.device:
            kinds = (
                self._drawings(self._negatives(PLAIN, WAYS)),
                self._compounds(COMPOUND),
                invented.alphabets(INVENTED, WAYS, DRAWERS, CANVAS, CANVAS_FILL),
            )
            images = torch.cat(kinds)
            return crop(_distorted(images)).unflatten(0, images.shape[:3])

    def _negatives(self, episodes: int, ways: int) -> Tensor:
        """Neighbours in a shuffle that keeps alphabets together, so that most share one."""
        count = len(self.alphabets)
        alphabet_rank = torch.rand(episodes, count).argsort(1)[:, self.alphabets]
        order = (alphabet_rank + 0.9 * torch.rand(episodes, count)).argsort(1)
        return order.gather(1, (torch.randint(count, (episodes, 1)) + torch.arange(ways)) % count)

    def _drawings(self, characters: Tensor) -> Tensor:
        drawers = torch.rand(*characters.shape, self.canvases.shape[1]).argsort(-1)
        return self.canvases[characters[..., None], drawers[..., :DRAWERS]].float()

    def _compounds(self, episodes: int) -> Tensor:
        """New characters of two real ones side by side, whose rivals share one of the two."""
        bases = self._drawings(self._negatives(episodes, BASES).repeat_interleave(MARKS, 1))
        marks = self._drawings(self._negatives(episodes, MARKS).repeat(1, BASES))
        share, overlap, height, rise = torch.rand(4, episodes, 1, 1)
        share, overlap, height = 0.5 + 0.2 * share, 0.12 * overlap, 0.35 + 0.6 * height
        level, rise = torch.zeros_like(rise), (1 - height) * (2 * rise - 1)
        return torch.maximum(
            _placed(bases, (share + overlap, level + 0.9), (share - 1, level)),
            _placed(marks, (1 - share + overlap, height), (share, rise)),
        )


def _placed(images: Tensor, size: tuple[Tensor, Tensor], middle: tuple[Tensor, Tensor]) -> Tensor:
    """Images shrunk and moved to about this width and height, and this x and y."""
    shape = *images.shape[:3], 2
    sizes = torch.stack(size, -1) * (0.1 * torch.randn(shape)).exp()
    middles = CANVAS_FILL * torch.stack(middle, -1) + 0.03 * torch.randn(shape)
    grid = (plane(CANVAS, images.device) - middles.view(-1, 1, 1, 2)) / sizes.view(-1, 1, 1, 2)
    return sample(images.flatten(0, 2), grid).view_as(images)


def _distorted(images: Tensor) -> Tensor:
    """Augmentation: a warp and rotation for each episode, then a warp and pen for each image."""
    episodes, count = len(images), images.shape[:3].numel()
    places = plane(CANVAS, images.device)
    scripts = (places + _warps(episodes, places)) @ _turns(episodes)[:, None]
    hands = LARGEST_WARP * torch.rand(count, 1, 1, 1) * _warps(count, places)
    ink = sample(images.flatten(0, 2), scripts.repeat_interleave(count // episodes, 0) + hands)
    floor, gain = torch.rand(2, count, 1, 1)
    return ((ink - 0.25 * floor) * 1.2 * (1 + gain)).clamp(0, 1)


def _warps(count: int, places: Tensor) -> Tensor:
    """Displacements of `places`: a linear map, a broad bend and a narrow wobble."""
    fields = (SKEW * torch.randn(count, 2, 2) @ places.flatten(0, 1).T).unflatten(2, (CANVAS, -1))
    for knots, spread in BENDS:
        cubic = interpolation(knots, CANVAS, places.device)
        fields += cubic @ (spread * torch.randn(count, 2, knots, knots)) @ cubic.T
    return fields.permute(0, 2, 3, 1)


def _turns(count: int) -> Tensor:
    quarters = 4 * torch.rand(count)
    angle = torch.where(torch.rand(count) < ANY_ANGLE, quarters, quarters.floor()) * math.pi / 2
    flip = 1 - 2 * (torch.rand(count) < 0.5).float()
    entries = flip * angle.cos(), -angle.sin(), flip * angle.sin(), angle.cos()
    return torch.stack(entries, 1).view(count, 2, 2)
