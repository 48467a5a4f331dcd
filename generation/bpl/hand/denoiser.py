"""The network of the motor model: from noisy strokes, it guesses the ones that a person made.

It is a residual stack of dilated convolutions along each stroke. `forward` uses only what NumPy
arrays and torch tensors have in common, so training and drawing share it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generation.bpl.hand import texture
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints, Singles

DILATIONS = 1, 2, 4, 8, 1, 3, 9, 1
REACHES = 1, 2, 4, 8, 16  # points, over which the input's chords run
POINT_FEATURES = 8 * len(REACHES) + 15
STYLE_FEATURES = texture.MEASURES + 2
STROKE_FEATURES = STYLE_FEATURES + 8


@dataclass(frozen=True, eq=False)
class Batch:
    """Strokes end to end, from any number of drawings."""

    bounds: Ints  # where each stroke begins, and where the last ends
    jumps: Floats  # units that the lifted pen travelled to each stroke
    styles: Floats  # each stroke's STYLE_FEATURES
    guide: Floats  # for each point, the x and y of the same point in the character being copied
    distances: Floats  # how far each stroke's directions differ from its guide's; NaN for no guide

    @cached_property
    def stroke(self) -> Ints:
        """Which stroke each point is in."""
        return np.repeat(np.arange(len(self.jumps)), np.diff(self.bounds))

    @cached_property
    def taps(self) -> dict[int, Ints]:
        """By reach: the point that far back, the point itself and that far on, within a stroke."""
        own = np.arange(self.bounds[-1])[:, None]
        first, last = self.bounds[self.stroke, None], self.bounds[self.stroke + 1, None] - 1
        reaches = {*DILATIONS, *REACHES}
        return {r: np.clip(own + np.array([-r, 0, r]), first, last) for r in reaches}

    @cached_property
    def setting(self) -> Singles:
        """How near each point is to its stroke's ends, and the directions that its guide takes."""
        own = np.arange(self.bounds[-1])
        steps = np.column_stack(
            [own - self.bounds[self.stroke], self.bounds[self.stroke + 1] - 1 - own]
        )
        chords = np.stack([self._chords(self.guide, reach) for reach in REACHES], axis=1)
        headings = chords / (np.linalg.norm(chords, axis=3, keepdims=True) + 0.5)
        headings[np.isnan(self.distances)[self.stroke]] = 0.0
        parts = steps == 0, np.exp(-steps / 3), headings.reshape(len(own), -1)
        return np.hstack(parts, dtype=np.float32)

    def _chords(self, xy: NDArray, reach: int) -> NDArray:
        return xy.take(self.taps[reach][:, ::2], axis=0) - xy[:, None]

    def features(self, noisy: Floats, levels: Floats) -> tuple[Singles, Singles]:
        """For each point and each stroke. `levels` is each stroke's noise in place and in time."""
        xy = noisy[:, :2].astype(np.float32)
        place, time = levels.astype(np.float32)[self.stroke].T[:, :, None]
        chords = {r: self._chords(xy, r) for r in REACHES}
        of_points = [
            *(chords[r].reshape(-1, 4) / (r * SPACING) for r in REACHES),
            *(np.tanh((chords[r][:, 0] + chords[r][:, 1]) / (2 * place)) for r in REACHES[:3]),
            np.tanh(chords[2].reshape(-1, 4) / place),
            noisy[:, 2:] / np.sqrt(1 + time**2),
            self.setting,
        ]
        sizes = np.log1p(np.column_stack([np.diff(self.bounds), self.jumps])) - 2.5
        of_strokes = [np.log(levels) / 1.5, levels / np.sqrt(1 + levels**2), sizes, self.styles]
        guided = ~np.isnan(self.distances)
        of_strokes.append(np.column_stack([guided, np.nan_to_num(np.log(self.distances) + 1.5)]))
        return np.hstack(of_points, dtype=np.float32), np.hstack(of_strokes, dtype=np.float32)

    def scaling(self, levels: Floats) -> tuple[Floats, Floats]:
        """The guess is keep × noisy + gain × output (Karras et al., 2022). Place has no mean."""
        place, time = levels[self.stroke].T
        keep, ones = 1 / (1 + time**2), np.ones_like(time)
        return np.column_stack([ones, ones, keep]), np.column_stack(
            [place, place, time * keep**0.5]
        )


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """Every weight, by name."""
    found: dict[str, tuple[int, ...]] = {
        "points": (POINT_FEATURES, width),
        "strokes": (STROKE_FEATURES, 2 * width),
        "strokes.bias": (2 * width,),
        "context": (2 * width, width),
        "context.bias": (width,),
        "out": (width, 3),
        "skip": (POINT_FEATURES, 3),
    }
    for block in range(len(DILATIONS)):
        found[f"{block}.taps"] = (3 * width, width)
        found[f"{block}.context"] = found[f"{block}.out"] = (width, width)
    return found


def forward(
    weights: Mapping[str, Any], points: Any, strokes: Any, batch: Batch, take: Callable[..., Any]
) -> Any:
    """Three outputs for each point. `take(rows, indices)` gathers rows."""
    context = (strokes @ weights["strokes"] + weights["strokes.bias"]).clip(min=0)
    context = context @ weights["context"] + weights["context.bias"]
    units = points @ weights["points"] + take(context, batch.stroke)
    for block, dilation in enumerate(DILATIONS):
        around = take(units, batch.taps[dilation].ravel()).reshape(len(units), -1)
        inner = around @ weights[f"{block}.taps"]
        inner += take(context @ weights[f"{block}.context"], batch.stroke)
        units = units + inner.clip(min=0) @ weights[f"{block}.out"]
    return units @ weights["out"] + points @ weights["skip"]
