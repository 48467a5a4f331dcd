"""The copyist's network: it sees a whole figure, and says where each point should move.

A token is three points of a stroke. Blocks mix each token with the two beside it, and every second
block attends to the ink nearby. Nothing depends on absolute place, so a word is read as its letters
are. `xp` is NumPy or torch, so that training and drawing share this code.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats
from generation.ink.geometry import path_length, resample

Array = Any  # of NumPy or torch

TOKEN = 3  # points
BLOCKS = 6
CONTEXT = 48  # numbers that sum up the settings and the time
HEAD_REACHES = 6.0, 14.0, 40.0, 30.0  # units; the last head looks along its own stroke
SURROUNDINGS = 6.0, 28.0  # units, within which a point feels where the other ink lies
OWN_LINE = 4  # points before and after, which are not other ink
FIXED_FEATURES, MOVING_FEATURES, SETTINGS = 32, 22, 5
NOWHERE = 1e4  # units; padding is this far from everything


def evened(stroke: Floats) -> Floats:
    """Evenly spaced in whole tokens, with each end twice, so that a hook can grow from it."""
    tokens = max(2, round((path_length(stroke) / SPACING + 3) / TOKEN))
    return np.concatenate([stroke[:1], resample(stroke, TOKEN * tokens - 2), stroke[-1:]])


def laid_out(strokes: Sequence[Floats]) -> Floats:
    """Rows of the points before and after each one in its stroke, and then its own columns."""
    counts = [np.arange(len(stroke)) for stroke in strokes]
    return np.vstack(
        [np.column_stack([n, n[::-1], s]) for n, s in zip(counts, strokes, strict=True)]
    )


@dataclass(frozen=True, eq=False)
class Figures:
    """Targets, as (figure, point, 4) `rows` from `laid_out`. Rows of −1 pad them to one length."""

    rows: Array
    xp: Any = np

    @classmethod
    def padded(cls, figures: Sequence[Floats]) -> Self:
        """From the rows of each."""
        rows = np.full((len(figures), max(map(len, figures)), 4), -1, np.float32)
        for room, own in zip(rows, figures, strict=True):
            room[: len(own)] = own[:, :4]
        return cls(rows)

    @cached_property
    def xy(self) -> Array:
        return self.rows[..., 2:4]

    @cached_property
    def is_ink(self) -> Array:
        return self.rows[..., :1] >= 0

    @cached_property
    def _index(self) -> Array:
        """Of each point, among those of all the figures."""
        return self.xp.ones_like(self.rows[..., 0], dtype=self.xp.int64).reshape(-1).cumsum(0) - 1

    @cached_property
    def _beside(self) -> dict[int, Array]:
        """By offset: the point that many on, or the stroke's end if that is nearer."""
        counts = self.xp.asarray(self.rows[..., :2].clip(min=0), dtype=self.xp.int64).reshape(-1, 2)
        return {
            way * reach: self._index + way * counts[:, int(way > 0)].clip(max=reach)
            for reach in (1, 2, 4, 8)
            for way in (-1, 1)
        }

    @cached_property
    def along(self) -> Array:
        """Units of line before each point, with each stroke far beyond the last."""
        breaks = (self.rows[..., 0] <= 0).cumsum(1, dtype=self.rows.dtype)
        return SPACING * (self.rows[..., 0] + 1000 * breaks)

    @cached_property
    def _squares(self) -> Array:
        """The squared distance from each point to each token of its figure."""
        tokens = self.xp.where(self.is_ink, self.xy, NOWHERE)[:, None, 1::TOKEN]
        return sum((self.xy[:, :, None, axis] - tokens[..., axis]) ** 2 for axis in (0, 1))

    @cached_property
    def partner(self) -> Array:
        """For each point, the nearest point of other ink."""
        xp, (count, length) = self.xp, self.xy.shape[:2]
        is_own = abs(self.along[:, :, None] - self.along[:, None, 1::TOKEN]) <= OWN_LINE * SPACING
        tokens = xp.argmin(xp.where(is_own, NOWHERE, self._squares), axis=2)
        first = (self._index.reshape(count, length)[:, :1] + TOKEN * tokens).reshape(-1)
        gaps = [(self.towards(self.xy, first + n) ** 2).sum(axis=2) for n in range(TOKEN)]
        return first + xp.argmin(xp.stack(gaps), axis=0).reshape(-1)

    def towards(self, values: Array, others: Array | int) -> Array:
        """From each point's values to another's, which is given by index or by offset."""
        others = self._beside[others] if isinstance(others, int) else others
        return values.reshape(-1, values.shape[2])[others].reshape(values.shape) - values

    @cached_property
    def fixed(self) -> Array:
        """Of each point: its line, its stroke's ends, the nearest other ink, its surroundings."""
        xp, xy, counts = self.xp, self.xy, self.rows[..., :2].clip(min=0)
        gap, ends = self.towards(xy, self.partner), xp.exp(-counts / 2)
        own = xp.concatenate([ends, self.towards(xy, 2) - self.towards(xy, -2)], axis=2)
        partners = own + self.towards(own, self.partner)
        parts = [self.towards(xy, offset) / (abs(offset) * SPACING) for offset in self._beside]
        parts += [ends, xp.exp(-counts / 12), xp.tanh(gap / 4), partners[..., :2]]
        parts.append(partners[..., 2:] / (4 * SPACING))
        for reach in SURROUNDINGS:
            weights = xp.exp((-self._squares / (2 * reach**2)).clip(min=-30))
            mass = weights.sum(axis=2, keepdims=True)
            parts += [2 * (weights @ xy[:, 1::TOKEN] / mass - xy) / reach, xp.log(mass) - 1.5]
        return xp.concatenate(parts, axis=2) * self.is_ink

    def moving(self, moves: Array, scale: Array) -> Array:
        """Of each point, once it has made `moves` of `scale` units."""
        xp, now = self.xp, self.xy + scale * moves
        parts = [moves, 2 * self.towards(moves, self.partner)]
        parts.append(xp.tanh(self.towards(now, self.partner) / 3))
        for offset, gain in ((-1, 4.0), (1, 4.0), (-4, 1.5), (4, 1.5)):
            chord = self.towards(now, offset)
            heading = chord / xp.sqrt((chord**2).sum(axis=2, keepdims=True) + 0.5)
            parts += [gain * self.towards(moves, offset), heading]
        return xp.concatenate(parts, axis=2) * self.is_ink

    @cached_property
    def nearness(self) -> Array:
        """What each head adds to its logits: (figure, head, token, token)."""
        squares, along = self._squares[:, 1::TOKEN], self.along[:, 1::TOKEN]
        spans = [squares] * (len(HEAD_REACHES) - 1) + [(along[:, :, None] - along[:, None]) ** 2]
        logits = [-span / (2 * reach**2) for span, reach in zip(spans, HEAD_REACHES, strict=True)]
        is_ink = self.is_ink[:, None, None, ::TOKEN, 0]
        return self.xp.where(is_ink, self.xp.stack(logits, axis=1).clip(min=-40), -NOWHERE)

    @cached_property
    def joins(self) -> tuple[Array, Array]:
        """Whether each token has one before it in its stroke, and one after."""
        return self.rows[:, ::TOKEN, :1] > 0, self.rows[:, TOKEN - 1 :: TOKEN, 1:2] > 0


def shapes(width: int) -> dict[str, tuple[int, ...]]:
    """Every weight, by name."""
    found: dict[str, tuple[int, ...]] = {
        "fixed": (TOKEN * FIXED_FEATURES, width),
        "moving": (TOKEN * MOVING_FEATURES, width),
        "settings": (SETTINGS + 3, CONTEXT),
        "settings.bias": (CONTEXT,),
        "context": (CONTEXT, CONTEXT),
        "context.bias": (CONTEXT,),
        "out": (width, 2 * TOKEN),
        "last.gain.out": (CONTEXT, width),
        "skip.out": (CONTEXT, MOVING_FEATURES * 2),
    }
    for block in range(BLOCKS):
        found[f"{block}.gain.out"] = (CONTEXT, 2 * width)
        found[f"{block}.mix"], found[f"{block}.out"] = (2 * width, 3 * width), (3 * width, width)
        if block % 2:
            found[f"{block}.look"], found[f"{block}.look.out"] = (width, 3 * width), (width, width)
    return found


def attention(queries: Array, keys: Array, values: Array, nearness: Array) -> Array:
    """Torch's `scaled_dot_product_attention`, for NumPy."""
    logits = queries * queries.shape[-1] ** -0.5 @ keys.swapaxes(2, 3) + nearness
    weights = np.exp((logits - logits.max(axis=3, keepdims=True)).clip(min=-40))
    return weights @ values / weights.sum(axis=3, keepdims=True)


def velocity(
    weights: Mapping[str, Array],
    figures: Figures,
    moving: Array,
    settings: Array,
    time: Array,
    attend: Callable[..., Array] = attention,
) -> Array:
    """Where the flow takes each point next. `settings` and `time` have a row for each figure."""
    xp, (count, tokens) = figures.xp, figures.nearness.shape[::2]

    def through(name: str, units: Array) -> Array:  # as one product, which NumPy would not make
        return (units.reshape(count * tokens, -1) @ weights[name]).reshape(count, tokens, -1)

    def normal(units: Array) -> Array:
        return units * ((units * units).mean(axis=2, keepdims=True) + 1e-3) ** -0.5

    clock = [2 * time - 1, xp.cos(6 * time), xp.log(1.05 - time) + 1]
    context = xp.concatenate([settings, *clock], axis=1) @ weights["settings"]
    context = (context + weights["settings.bias"]).clip(min=0) @ weights["context"]
    context = (context + weights["context.bias"]).clip(min=0)
    units = through("fixed", figures.fixed) + through("moving", moving)
    width, (before, after) = units.shape[2], figures.joins
    for block in range(BLOCKS):
        if block % 2:
            heads = through(f"{block}.look", normal(units))
            heads = heads.reshape(count, tokens, 3, len(HEAD_REACHES), -1)
            seen = attend(*(heads[:, :, n].swapaxes(1, 2) for n in range(3)), figures.nearness)
            units = units + through(f"{block}.look.out", seen.swapaxes(1, 2))
        gains = (context @ weights[f"{block}.gain.out"])[:, None]
        own = normal(units) * (1 + gains[..., :width]) + gains[..., width:]
        earlier = xp.roll(own[..., : width // 2], 1, 1) * before
        later = xp.roll(own[..., width // 2 :], -1, 1) * after
        inner = through(f"{block}.mix", xp.concatenate([own, earlier, later], axis=2))
        units = units + through(f"{block}.out", inner.clip(min=0))
    units = normal(units) * (1 + (context @ weights["last.gain.out"])[:, None])
    skip = moving @ (context @ weights["skip.out"]).reshape(count, -1, 2)
    return through("out", units).reshape(count, -1, 2) + skip
