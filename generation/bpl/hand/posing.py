"""A figure as a whole: its size, its width for its height, its slant and its place on the page."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from generation.bpl.hand import constants as c
from generation.ink.arrays import Floats, Points
from generation.ink.drawing import FRAME
from generation.ink.geometry import as_points, as_xy

SLANT = 2  # its place in a pose
THINNEST = 3.0  # units; a lone line is measured as if it were this wide
MARGIN = 2.5  # px between the pen's centre and the frame's edge


@dataclass(frozen=True, eq=False)
class Poses:
    """How poses vary among copies of one thing, and their `pull` towards a `mean`."""

    covariance: Floats
    mean: Floats = field(default_factory=lambda: np.zeros(5))
    pull: Floats = field(default_factory=lambda: np.zeros(5))

    @classmethod
    def usual(cls, looseness: float) -> Self:
        return cls(np.diag(looseness * np.array(c.POSE_SPREADS)) ** 2)

    @property
    def spreads(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    def updated(self, groups: Sequence[Floats]) -> Self:
        """After seeing rows of poses, a group for each thing drawn."""
        freedom = sum(len(group) - 1 for group in groups)
        if not freedom:
            return self
        squares = sum(len(group) * np.cov(group.T, bias=True) for group in groups)
        covariance = (squares + c.PRIOR_WEIGHT * self.covariance) / (freedom + c.PRIOR_WEIGHT)
        means, within = np.array([group.mean(axis=0) for group in groups]), np.diag(covariance)
        between = len(means) * means.var(axis=0) + c.PRIOR_WEIGHT * 4 * within
        pull = within / (within + between / (len(means) - 1 + c.PRIOR_WEIGHT))
        pull *= len(means) / (len(means) + 2 * c.PRIOR_WEIGHT)  # a few things give a poor mean
        return type(self)(covariance, means.mean(axis=0), pull)

    def changes(self, target: Points, count: int, rng: np.random.Generator) -> Floats:
        """Rows of changes to the target's pose, which is itself one noisy draw."""
        towards = np.clip(self.pull * (self.mean - pose_of(target)), -self.spreads, self.spreads)
        return towards + self.luck(count, rng)

    def luck(self, count: int, rng: np.random.Generator) -> Floats:
        """Rows of changes about no change."""
        values, axes = np.linalg.eigh(self.covariance)
        luck = rng.standard_normal((count, 5)).clip(-2, 2) * np.sqrt(values.clip(0)) @ axes.T
        luck[:, SLANT] *= c.UPRIGHT * np.abs(luck[:, SLANT]) / (self.spreads[SLANT] + 1e-9)
        return luck


def pose_of(points: Points) -> Floats:
    """The log of the size and of the aspect, the slant, and the middle's x and y."""
    xy = as_xy(points)
    (xx, cross), (_, yy) = np.cov(xy.T, bias=True) + (0.05 * points.var() + 1) * np.eye(2)
    middle = (xy.min(axis=0) + xy.max(axis=0)) / 2
    return np.array([np.log(xx + yy) / 2, np.log(xx / yy) / 2, cross / (xx + yy), *middle])


def proportioned(points: Points, model: Points, share: float = 1.0) -> Points:
    """With the centre and the size of `model`, and that `share` of the way to its proportions."""
    xy = as_xy(points - points.mean())
    wanted, own = _squared_size(as_xy(model)), _squared_size(xy)
    scales = (wanted / own) ** share * (wanted.sum() / own.sum()) ** (1 - share)
    return model.mean() + as_points(xy * np.sqrt(scales))


def _squared_size(xy: Floats) -> Floats:
    """In x and y. The eye goes by the ink's box as well as by its spread."""
    return xy.std(axis=0) * np.ptp(xy, axis=0) / 3 + THINNEST**2


def posed(points: Points, change: Floats) -> Points:
    """With one change of pose. Its slant both leans the uprights and tilts the line."""
    size, aspect, slant, right, down = change
    aspect = np.clip(aspect, -c.MOST_LENGTHENING / 2, c.MOST_LENGTHENING / 2)
    x, y = as_xy(points - points.mean()).T
    tilt = (1 - c.LEANING) * min(1.0, y.std() / (x.std() + 1e-9))
    x, y = (x + 2 * c.LEANING * slant * y) * np.exp(aspect), y - 2 * tilt * slant * x
    scale = np.exp(size - aspect * (x.var() + 1) / (points.var() + 2))
    return points.mean() + scale * (x + 1j * y) + right + 1j * down


def framed(paths: Sequence[Floats]) -> list[Floats]:
    """Paths moved, and if need be shrunk, just enough to lie inside the frame."""
    points = np.concatenate(paths)[:, :2]
    low, high = points.min(axis=0), points.max(axis=0)
    room = FRAME - 1 - 2 * MARGIN
    scale = room / max(room, (high - low).max())
    centre, half = (low + high) / 2, scale * (high - low) / 2
    goal = np.minimum(np.maximum(centre, MARGIN + half), MARGIN + room - half)
    return [np.hstack([(path[:, :2] - centre) * scale + goal, path[:, 2:]]) for path in paths]
