"""The separate marks in an image, measured, and how much each looks like a drawn line."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from generation.ink.arrays import Floats, Ints, Mask, Singles

TOUCHING = np.ones((3, 3), bool)
ROUND = 3.0  # a disc is this long in its own widths, as they are measured here
LINE = 25.0  # a mark as long as this is surely a line
DOT = 4.5  # and one as short as this is a dot
AMPLE = 0.5  # of the image's side; a larger mark is no likelier to be the drawing
FRAME_RIM = 0.8  # a mark that takes this share of the image's rim is a frame or a table


@dataclass(frozen=True)
class Marks:
    """Each array has a value for each mark. In `labels` they are numbered from 1."""

    labels: NDArray[np.int32]
    inked: Ints  # the places of their pixels, in the flattened image
    boxes: Ints  # top, left, bottom and right
    area: Floats
    width: Floats  # px, of its line
    strength: Floats  # its mean contrast
    central: Floats  # from 1 in the middle of the image to near 0 in a corner
    rim: Floats  # the share of the image's outermost pixels that it takes

    @classmethod
    def of(cls, mask: Mask, contrast: Singles) -> Self:
        labels, count = ndimage.label(mask, TOUCHING)
        rows, columns = np.divmod(inked := np.flatnonzero(mask), mask.shape[1])
        owners, padded = labels.take(inked) - 1, np.pad(mask, 1).view(np.uint8)

        def total(values: np.ndarray | None) -> Floats:
            return np.bincount(owners, values, count).astype(np.float64)

        area = total(None)
        beside = padded[:-2, 1:-1] + padded[2:, 1:-1] + padded[1:-1, :-2] + padded[1:-1, 2:]
        outline = total(4 - beside.take(inked))
        away = ((rows + 0.5) / len(mask) - 0.5) ** 2 + ((columns + 0.5) / mask.shape[1] - 0.5) ** 2
        rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
        boxes = [(r.start, c.start, r.stop, c.stop) for r, c in ndimage.find_objects(labels)]
        return cls(
            labels,
            inked,
            np.array(boxes, np.int64).reshape(-1, 4),
            area,
            2 * area / (outline * np.pi / 4),  # steps overstate a slanting outline by 4/π
            total(contrast.take(inked)) / area,
            total(np.exp(-away / 0.06)) / area,
            np.bincount(rim, minlength=count + 1)[1:] / len(rim),
        )

    def __len__(self) -> int:
        return len(self.area)

    @property
    def length(self) -> Floats:
        return self.area / self.width

    @property
    def span(self) -> Ints:
        return (self.boxes[:, 2:] - self.boxes[:, :2]).max(axis=1)

    @property
    def middles(self) -> Floats:
        return (self.boxes[:, :2] + self.boxes[:, 2:]) / 2

    @property
    def is_dot(self) -> Mask:
        return self.length < DOT * self.width

    @property
    def merit(self) -> Floats:
        """High for a long, dark, winding line near the middle."""
        slender = np.clip((self.length / self.width - ROUND) / LINE, 0.02, 1)
        size = np.sqrt(self.span * np.minimum(self.length, 4 * self.span)) / max(self.labels.shape)
        winding = np.interp(self.length / self.span, (1, 1.5), (0.4, 1))
        return (
            size.clip(0, AMPLE)
            * slender
            * winding
            * self.central
            * self.strength**0.4
            * (self.rim < FRAME_RIM)
        )

    def is_box(self, index: int) -> bool:
        """Whether the mark keeps to the sides of its own box, as a window's frame does."""
        if self.span[index] < LINE * self.width[index]:
            return False
        top, left, bottom, right = self.boxes[index] + np.array([1, 1, -1, -1]) * round(
            2 * self.width[index] + 1
        )
        return bool(
            np.sum(self.labels[top:bottom, left:right] == index + 1) < 0.1 * self.area[index]
        )

    def share_in(self, region: Mask) -> Floats:
        """How much of each mark lies in the region."""
        return self.means(region[None])[:, 0]

    def means(self, planes: NDArray) -> Floats:
        """For each mark, its mean in each of the planes."""
        owners = self.labels.take(self.inked)
        sums = [np.bincount(owners, plane.take(self.inked))[1:] for plane in planes]
        return np.transpose(sums) / self.area[:, None]

    def mask(self, which: Mask) -> Mask:
        mask = np.zeros(self.labels.shape, bool)
        mask.put(self.inked, which[self.labels.take(self.inked) - 1])
        return mask

    def box(self, which: Mask) -> Ints:
        boxes = self.boxes[which]
        return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])

    def gaps(self, which: Mask) -> Floats:
        """From each mark to the box round some of them, as a share of that box's longer side."""
        box = self.box(which)
        apart = np.maximum(self.boxes[:, :2] - box[2:], box[:2] - self.boxes[:, 2:]).clip(0)
        return np.hypot(*apart.T) / (box[2:] - box[:2]).max()
