"""What a scene can hold, and random arrangements of it, many at a time."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Mask

Bytes = NDArray[np.int8]

SHAPES = ("circle", "cross", "zigzag", "wedge", "fork")
COLORS = ("red", "green", "blue", "yellow", "black")
SIZES = ("small", "large")
ATTRIBUTES = {"size": SIZES, "color": COLORS, "shape": SHAPES}  # in the order of English adjectives

SIDE = 128  # px, of a scene
SPANS = (16, 28)  # px, the longer side of a small and of a large character
BORDER = 18  # px, the least distance from a centre to the edge
CLEARANCE = 4  # px, the least space between two characters
STAGGER = 8  # px; centres differ by this much on both axes, so that left and above are plain
FEWEST, MOST = 3, 6  # characters in a scene

# No network sees these in training. Every shape and every colour is in one pair.
LEFT_OUT = (
    ("circle", "green"),
    ("cross", "yellow"),
    ("zigzag", "red"),
    ("wedge", "black"),
    ("fork", "blue"),
)
_UNSEEN_COLOR = np.array([COLORS.index(dict(LEFT_OUT)[shape]) for shape in SHAPES])


@dataclass(frozen=True, eq=False)
class Layouts:
    """Scenes as symbols. Each array is (MOST, scenes); an attribute is an index into its names."""

    present: Mask
    shape: Bytes
    color: Bytes
    size: Bytes
    x: Bytes
    y: Bytes

    @property
    def left_out(self) -> Mask:
        """Which characters are of a pair that training leaves out."""
        return self.present & (self.color == _UNSEEN_COLOR[self.shape])

    def __len__(self) -> int:
        return self.present.shape[1]

    def __getitem__(self, scenes: slice | NDArray) -> Self:
        return type(self)(*(getattr(self, field.name)[:, scenes] for field in fields(self)))


def random_layouts(count: int, rng: np.random.Generator, left_out: float = 0.0) -> Layouts:
    """`count` scenes, in which a share `left_out` of the characters are of the left-out pairs."""
    slots = (MOST, count)
    present = np.arange(MOST)[:, None] < rng.integers(FEWEST, MOST + 1, count)
    shape = rng.integers(len(SHAPES), size=slots, dtype=np.int8)
    size = rng.integers(len(SIZES), size=slots, dtype=np.int8)
    unseen = _UNSEEN_COLOR[shape]
    seen = (unseen + rng.integers(1, len(COLORS), slots)) % len(COLORS)
    color = np.where(rng.random(slots) < left_out, unseen, seen).astype(np.int8)
    layouts = Layouts(present, shape, color, size, np.zeros_like(size), np.zeros_like(size))
    unplaced = np.arange(count)
    while len(unplaced):
        layouts.x[:, unplaced] = _staggered(len(unplaced), rng)
        layouts.y[:, unplaced] = _staggered(len(unplaced), rng)
        unplaced = unplaced[collisions(layouts[unplaced]).any(axis=(0, 1))]
    return layouts


def collisions(layouts: Layouts) -> Mask:
    """(MOST, MOST, scenes): whether two characters are too close to be told apart."""
    reach = np.array(SPANS, dtype=np.int8)[layouts.size] // 2
    apart = np.maximum(abs(layouts.x - layouts.x[:, None]), abs(layouts.y - layouts.y[:, None]))
    both = layouts.present & layouts.present[:, None] & ~np.eye(MOST, dtype=bool)[..., None]
    return both & (apart < reach + reach[:, None] + CLEARANCE)


def _staggered(count: int, rng: np.random.Generator) -> NDArray[np.int64]:
    slack = SIDE - 2 * BORDER - STAGGER * (MOST - 1)
    ordered = np.sort(rng.integers(slack + 1, size=(MOST, count)), axis=0)
    return rng.permuted(BORDER + ordered + STAGGER * np.arange(MOST)[:, None], axis=0)
