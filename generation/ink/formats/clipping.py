"""What is left of lines and fills inside clip paths, masks and viewports."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from generation.ink.arrays import Floats, Mask
from generation.ink.errors import InputError

MAX_WORK = 50_000_000  # comparisons of a point or a segment with an edge; about two seconds
OVERHEAD = 2_000  # comparisons that take as long as beginning a batch of them
BATCH = 2**18  # comparisons held in memory at once
TOO_INTRICATE = "Its clip paths, masks or overlaps are too intricate. Export it as a PNG."


@dataclass(frozen=True, eq=False)
class Region:
    """The inside of some closed outlines, each of (n, 2) points, as far as its own clips allow."""

    outlines: Sequence[Floats]
    is_even_odd: bool = False
    reveals: bool = True  # or else it hides
    clips: tuple["Clip", ...] = ()

    @cached_property
    def edges(self) -> Floats:
        """(n, 2, 2): the two ends of each."""
        return np.concatenate([np.stack([o, np.roll(o, -1, 0)], 1) for o in self.outlines])


@dataclass(frozen=True, eq=False)
class Clip:
    """Regions painted in turn. Ink shows where the last to be painted reveals it."""

    regions: Sequence[Region]
    background: bool = False  # whether ink shows outside them all

    @classmethod
    def rectangle(cls, box: Sequence[float], place: Callable[[Floats], Floats] = np.array) -> Self:
        """From its left, top, width and height."""
        corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1.0]]) * box[2:] + box[:2]
        return cls([Region([place(corners)])])


def shown(clips: Sequence[Clip], inside: Callable[[Region], Mask]) -> Mask:
    """Which places every clip shows, given those that lie `inside` a region's outlines."""
    result = np.array(True)
    for clip in clips:
        painted = np.array(clip.background)
        for region in clip.regions:
            painted = np.where(
                inside(region) & shown(region.clips, inside), region.reveals, painted
            )
        result = result & painted
    return result


class Cutter:
    """Cuts the lines of one file. One that runs within `tolerance` of a clip's edge is kept."""

    def __init__(self, tolerance: float) -> None:
        self.tolerance, self.work = tolerance, 0

    def lines(self, lines: Sequence[Floats], clips: Sequence[Clip]) -> list[Floats]:
        """The pieces that show. Columns after x and y are interpolated."""
        if not (clips := self._affecting(lines, clips)):
            return list(lines)
        return [piece for line in lines for piece in self._cut(line, clips, np.logical_or)]

    def rim(self, fill: Region, clips: Sequence[Clip]) -> list[Floats]:
        """The outline of as much of a fill as shows."""
        if not (clips := self._affecting(fill.outlines, clips)):
            return list(fill.outlines)
        clips = [Clip([fill]), *clips]
        loops = [np.vstack([o, o[:1]]) for region in self._regions(clips) for o in region.outlines]
        return [piece for loop in loops for piece in self._cut(loop, clips, np.logical_xor)]

    def shows(self, points: Floats, clips: Sequence[Clip]) -> Mask:
        def inside(region: Region) -> Mask:
            batches = self._batches(len(points), len(region.edges))
            winding = np.concatenate([_winding(points[rows], region.edges) for rows in batches])
            return (winding % 2 if region.is_even_odd else winding) != 0

        return np.broadcast_to(shown(clips, inside), len(points))

    def spend(self, comparisons: int) -> None:
        self.work += comparisons + OVERHEAD
        if self.work > MAX_WORK:
            raise InputError(TOO_INTRICATE)

    def _affecting(self, lines: Sequence[Floats], clips: Sequence[Clip]) -> list[Clip]:
        """Without those that show all of the box around `lines`, as most do."""
        points = np.concatenate(lines)[:, :2]
        low, high = points.min(axis=0), points.max(axis=0)

        def affects(clip: Clip) -> bool:
            edges = self._edges([clip])
            meets = (edges.min(axis=1) <= high) & (edges.max(axis=1) >= low)
            return bool(meets.all(axis=1).any() or not self.shows(points[:1], [clip])[0])

        return list(filter(affects, clips))

    def _cut(self, line: Floats, clips: Sequence[Clip], keep: np.ufunc) -> Iterator[Floats]:
        """`keep` decides on each piece, from whether its left and its right side show."""
        numbers = np.arange(len(line))
        stops = np.union1d(numbers, self._crossings(line[:, :2], self._edges(clips)).round(9))
        points = np.column_stack([np.interp(stops, numbers, column) for column in line.T])
        steps = np.diff(points[:, :2], axis=0)
        lengths = np.linalg.norm(steps, axis=1, keepdims=True)
        aside = self.tolerance * steps[:, ::-1] * (1, -1) / np.where(lengths, lengths, 1)
        middles = points[:-1, :2] + steps / 2
        kept = keep(self.shows(middles + aside, clips), self.shows(middles - aside, clips))
        if (moves := np.flatnonzero(lengths)).size:  # a resting pen goes with the step before it
            kept = kept[moves[(np.cumsum(lengths > 0) - 1).clip(0)]]
        changes = np.flatnonzero(np.diff(kept, prepend=False, append=False))
        for first, last in changes.reshape(-1, 2):
            own = first + 1 + np.flatnonzero(stops[first + 1 : last] % 1 == 0)
            yield points[[first, *own, last]]

    def _crossings(self, line: Floats, edges: Floats) -> Floats:
        """Where edges cross the line: the number of the segment, plus the share of it gone."""
        found, steps = [], np.diff(line, axis=0)
        along = edges[:, 1] - edges[:, 0]
        for rows in self._batches(len(steps), len(edges)):
            step, gap = steps[rows, None], edges[:, 0] - line[rows, None]
            turn = _cross(step, along)
            with np.errstate(all="ignore"):  # parallel ones never cross
                ours, theirs = _cross(gap, along) / turn, _cross(gap, step) / turn
            meets = (ours > 0) & (ours < 1) & (np.abs(theirs - 0.5) <= 0.5 + 1e-9)
            found.append((rows[:, None] + ours)[meets])
        return np.concatenate(found)

    def _batches(self, count: int, edges: int) -> list[np.ndarray]:
        self.spend(count * edges)
        return np.array_split(np.arange(count), count * edges // BATCH + 1)

    def _edges(self, clips: Sequence[Clip]) -> Floats:
        return np.concatenate([np.empty((0, 2, 2)), *(r.edges for r in self._regions(clips))])

    def _regions(self, clips: Sequence[Clip]) -> Iterator[Region]:
        for region in (region for clip in clips for region in clip.regions):
            self.spend(len(region.edges))
            yield region
            yield from self._regions(region.clips)


def _winding(points: Floats, edges: Floats) -> Floats:
    """How often the edges wind round each point."""
    starts, ends = edges[:, 0] - points[:, None], edges[:, 1] - points[:, None]
    direction = (ends[..., 1] > 0).astype(int) - (starts[..., 1] > 0)
    return (direction * (direction * _cross(starts, ends) > 0)).sum(axis=1)


def _cross(one: Floats, other: Floats) -> Floats:
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
