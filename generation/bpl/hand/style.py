"""How some people write, measured from a few of their drawings: their texture and their care."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand import constants as c
from generation.bpl.hand.copyist import DRAWS, SCALE, noise
from generation.bpl.hand.device import COARSEST, Device
from generation.bpl.hand.paths import spaced, unit_of, with_waits
from generation.bpl.hand.posing import Poses, pose_of
from generation.bpl.hand.texture import MEASURES, ON_AXIS, texture
from generation.bpl.hand.transformer import Figures, evened, laid_out
from generation.bpl.parse.tracing import traced
from generation.ink.arrays import Floats, Points
from generation.ink.drawing import FRAME, Drawing
from generation.ink.geometry import as_points, as_xy
from generation.ink.picture import Ink, Picture

MOST_GROUPS, MOST_DRAWINGS, MOST_IN_GROUP = 16, 96, 9  # more would add time, and little else
OUTLINE_POINTS = 80
TRIAL_COPIES = 5


@dataclass(frozen=True, eq=False)
class Specimen:
    """A drawing in the hand's units. Recorded strokes have waits, and traced ones have none."""

    strokes: list[Floats]
    unit: float

    @classmethod
    def of(cls, ink: Ink | Sequence[Floats]) -> Self:
        """From strokes, a picture, or (n, 2) paths."""
        if isinstance(ink, Drawing):
            unit = unit_of(ink.paths)
            return cls(with_waits(ink, unit), unit)
        paths = (
            [np.asarray(path, float) for path in ink] if isinstance(ink, Sequence) else traced(ink)
        )
        unit = unit_of(paths)
        return cls([spaced(path / unit) for path in paths], unit)

    @property
    def is_recorded(self) -> bool:
        return self.strokes[0].shape[1] > 2

    @cached_property
    def paths(self) -> list[Floats]:
        return [stroke[:, :2] for stroke in self.strokes]

    @cached_property
    def span(self) -> float:
        return float(np.ptp(np.concatenate(self.paths), axis=0).max())

    @cached_property
    def points(self) -> Points:
        return as_points(np.concatenate(self.paths))


@dataclass(frozen=True, eq=False)
class Style:
    """Whom the hand imitates. The default is as many people as there are examples.

    writers: how many people the examples are by; None for a different one each time.
    textures: that of each of their drawings; with none, the target's or those of the training data.
    looseness: how much their copies of one thing differ in shape; Omniglot's drawers have about 1.
    poses: how their copies differ as wholes. This and looseness are None if no repeats were seen.
    """

    writers: int | None = None
    textures: Floats = field(default_factory=lambda: np.empty((0, MEASURES)))
    looseness: float | None = None
    poses: Poses | None = None
    device: Device = field(default_factory=Device)
    specimens: Sequence[Specimen] = ()  # those that it was measured from
    is_coarse: bool = False  # whether those were all small pictures, which hide the device
    are_inventors: bool = False  # who write what they have in mind, and copy nothing

    @property
    def mousiness(self) -> float:
        """From 0 for a finger or a stylus to 1 for a mouse, which runs exactly along the axes."""
        shares = self.textures[:, ON_AXIS][~np.isnan(self.textures[:, ON_AXIS])]
        return float(np.interp(shares.mean(), c.MOUSE_ON_AXIS, (0, 1))) if len(shares) else 1.0

    @property
    def usual_looseness(self) -> float:
        """What to expect of these writers, if none of their repeats has been seen."""
        return float(np.interp(self.mousiness, (0, 1), c.LOOSENESS))

    def usual_poses(self, looseness: float) -> Poses:
        return Poses.usual(looseness * (c.ONE_WRITER if self.writers == 1 else 1.0))

    @classmethod
    def of(cls, like: Sequence[Sequence[Ink]], writers: int | None = None) -> Self:
        """From groups of drawings. Those in one group show the same thing."""
        like = _some(like)
        groups = [[Specimen.of(ink) for ink in group] for group in like]
        specimens = [specimen for group in groups for specimen in group]
        repeats = [group for group in groups if len(group) > 1]
        style = cls(
            writers,
            np.array([texture(s.strokes) for s in specimens]).reshape(-1, MEASURES),
            device=Device.of([ink for group in like for ink in group if isinstance(ink, Drawing)]),
            specimens=specimens,
            is_coarse=bool(like) and not any(is_fine(ink) for group in like for ink in group),
        )
        if not repeats:
            return style
        looseness = _looseness(repeats, style.usual_looseness)
        poses = [np.array([pose_of(s.unit * s.points) for s in group]) for group in groups]
        return replace(
            style, looseness=looseness, poses=style.usual_poses(looseness).updated(poses)
        )

    def completed(self, target: Ink | Sequence[Floats], specimen: Specimen) -> Self:
        """With what is not known of these people taken from the target that they will copy."""
        if is_fine(target) and not len(self.textures):
            device = Device.of([target] if isinstance(target, Drawing) else [])
            return replace(self, textures=texture(specimen.strokes)[None], device=device)
        is_coarse = isinstance(target, Picture) and not is_fine(target)
        if is_coarse and self.device == Device() and self.mousiness > 0.5:
            return replace(self, device=Device(grid=COARSEST))
        return self


def is_fine(target: Ink | Sequence[Floats]) -> bool:
    """Whether it shows a hand's texture. Bare paths do not, nor does Omniglot's broad pen."""
    is_large = isinstance(target, Picture) and target.pixels.shape != (FRAME, FRAME)
    return is_large or isinstance(target, Drawing)


def _some(like: Sequence[Sequence[Ink]]) -> list[Sequence[Ink]]:
    """Groups from all through the list, those with repeats first."""
    groups = [group for group in like if len(group) > 1]
    groups = _spread_out(groups, MOST_GROUPS)
    each = min(MOST_IN_GROUP, MOST_DRAWINGS // max(len(groups), 1))
    lone = _spread_out(
        [group for group in like if len(group) == 1], 2 * (MOST_GROUPS - len(groups))
    )
    return [*(_spread_out(group, each) for group in groups), *lone]


def _spread_out(items: Sequence, most: int) -> list:
    count = min(most, len(items))
    return [items[number * len(items) // count] for number in range(count)]


def _looseness(groups: Sequence[Sequence[Specimen]], usual: float) -> float:
    """From how much their copies differ, against the same things moved by the copyist's noise."""
    rng, logs, weights = np.random.default_rng(0), [np.log(usual)], [c.PRIOR_WEIGHT]
    for group in groups:
        figures = Figures.padded([laid_out([*map(evened, group[0].paths)])] * TRIAL_COPIES)
        moved = figures.xy + SCALE * noise(figures, rng.standard_normal((TRIAL_COPIES, *DRAWS)))
        ours = [*map(as_points, moved)]
        ratio = _dissimilarity([specimen.points for specimen in group]) / _dissimilarity(ours)
        logs.append(np.log(np.clip(ratio, *c.LOOSENESS_RANGE)))
        weights.append(len(group) - 1)
    return float(np.exp(np.average(logs, weights=weights)))


def _dissimilarity(figures: Sequence[Points]) -> float:
    """The typical distance from one figure's ink to another's, once both have one pose."""
    outlines = []
    for points in figures:
        xy = as_xy(points[:: 1 + len(points) // (2 * OUTLINE_POINTS)] - points.mean())
        values, axes = np.linalg.eigh(xy.T @ xy / len(xy) + 25 * np.eye(2))
        outlines.append(xy @ (axes / np.sqrt(values)) @ axes.T)
    tables = [cdist(one, other) for one, other in combinations(outlines, 2)]
    return float(np.median([t.min(axis=0).mean() + t.min(axis=1).mean() for t in tables])) + 0.02
