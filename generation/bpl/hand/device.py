"""What a mouse or a tablet does to a movement as it records it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.geometry import turning_angles

MOST_SKIPPED = 7  # points between two samples
CUSP = 0.8  # radians; the pen all but stops at such a turn, so a sample falls there
COARSEST = 1.0  # px, the grid of Omniglot's mice


@dataclass(frozen=True)
class Device:
    """It samples the pen every `tick` ms, on a grid of `grid` px. Zero is perfect."""

    tick: float = 0.0
    grid: float = 0.0

    @classmethod
    def of(cls, drawings: Sequence[Drawing]) -> Self:
        """The one that recorded most of these."""
        return cls(*np.median([_measured(d) for d in drawings] or [(0.0, 0.0)], axis=0).tolist())

    def recorded(self, stroke: Floats) -> Floats:
        """Where the pen is quick the samples make a polygon, and where slow, a staircase."""
        halved = np.repeat(stroke, 2, axis=0)[:-1]
        halved[1::2] += np.diff(stroke, axis=0) / 2
        ticks = np.diff(halved[:, 2]) / max(self.tick, 1e-9)
        clock = np.cumsum(ticks.clip(0.5 / MOST_SKIPPED, 1.0)).astype(int)
        kept = (np.diff(clock, prepend=[-1, 0]) > 0) | (np.abs(turning_angles(halved)) > CUSP)
        kept[-1] = True
        if self.grid:
            halved[:, :2] = self.grid * np.round(halved[:, :2] / self.grid)
        return halved[kept]


def _measured(drawing: Drawing) -> tuple[float, float]:
    """The usual time from one place to the next, and the grid if all places lie on one."""
    moved = (s[np.diff(s[:, :2], axis=0, prepend=np.inf).any(axis=1)] for s in drawing.strokes)
    steps = np.abs(np.concatenate([np.diff(stroke, axis=0) for stroke in moved]))
    if not len(across := steps[:, 0][steps[:, 0] > 1e-3]):
        return 0.0, 0.0
    multiples = across / (grid := across.min())
    is_grid = grid <= COARSEST and np.median(np.abs(multiples - multiples.round())) < 0.05
    return float(np.median(steps[:, 2])), float(grid) * is_grid
