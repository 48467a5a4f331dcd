"""What a figure is, apart from its measurements: which ink touches, or lies beside, which.

Each point is tied to its natural neighbours on other lines, the more tightly the nearer they are.
A change to the figure is then settled by least squares, between what its lines would do and what
its ties allow. Lines give way at their bends, so straight ones stay straight.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu
from scipy.spatial import Delaunay

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.geometry import angle_between, as_points, joined

DETOUR = 1.4  # points are tied if the line between them is this many times their distance
ANCHOR = 1e-6  # holds the whole in place


class Figure:
    """Evenly spaced paths, as one chain of points. Several figures may share a chain."""

    def __init__(self, *figures: Sequence[Floats]) -> None:
        rows, self.bounds = joined([path for paths in figures for path in paths])
        self.points = as_points(rows)
        self.stroke = np.repeat(np.arange(len(self.bounds) - 1), np.diff(self.bounds))
        self.starts = np.flatnonzero(self.stroke[1:] == self.stroke[:-1])  # of the steps
        self.steps = self.points[self.starts + 1] - self.points[self.starts]
        self.joints = np.flatnonzero(np.diff(self.starts) == 1)  # steps that another follows
        sizes = np.cumsum([0, *(sum(map(len, paths)) for paths in figures)])
        self.ties = np.concatenate([self._ties(a, b) for a, b in pairwise(sizes)])
        self.gaps = self.points[self.ties[:, 1]] - self.points[self.ties[:, 0]]

    @cached_property
    def bends(self) -> Floats:
        """Radians turned at each joint, without the wobble that the next joints take back."""
        turns = np.zeros(len(self.steps))
        turns[self.joints] = angle_between(self.steps[self.joints], self.steps[self.joints + 1])
        return np.abs(np.convolve(np.pad(turns, 1), [0.25, 0.5, 0.25], "valid"))[self.joints]

    def settled(self, points: Points, gaps: Points) -> Points:
        """`points`, moved as little as will bring the ties near to `gaps`. Both may be columns."""
        strain = gaps - self._across @ points
        return points + self._solver.solve(np.asarray(self._pull @ strain))

    @cached_property
    def _across(self) -> sparse.csr_array:
        return _differences(self.ties[:, 0], self.ties[:, 1], len(self.points))

    @cached_property
    def _pull(self) -> sparse.csr_array:
        return self._across.T * (c.TIE_STRENGTH / (1 + np.abs(self.gaps)) ** c.TIE_FALL)

    @cached_property
    def _solver(self) -> SuperLU:
        count = len(self.points)
        along = _differences(self.starts, self.starts + 1, count)
        heading = np.exp(-1j * np.angle(self.steps))
        stiffness = c.STIFFNESS / (1 + (self.bends / c.STRAIGHT) ** 2)
        flex = _differences(self.joints, self.joints + 1, len(self.steps)) * heading @ along
        energy = along.T @ along + flex.T.conj() * stiffness @ flex + self._pull @ self._across
        return splu((energy + ANCHOR * sparse.eye_array(count)).tocsc().astype(complex))

    def _ties(self, first: int, end: int) -> Ints:
        points = self.points[first:end]
        reach = 4 * np.abs(points - points.mean()).max() + 1
        outside = points.mean() + reach * 1j ** np.arange(4)  # so that even a dot has triangles
        corners = np.append(points, outside).view(float).reshape(-1, 2)
        starts, others = Delaunay(corners, qhull_options="QJ").vertex_neighbor_vertices
        own = np.repeat(np.arange(len(corners)), np.diff(starts))
        a, b = first + np.array([own, others])[:, (own < others) & (others < len(points))]
        apart = (b - a) * SPACING > DETOUR * np.abs(self.points[b] - self.points[a]) + SPACING
        return np.column_stack([a, b])[apart | (self.stroke[a] != self.stroke[b])]


def _differences(starts: Ints, ends: Ints, count: int) -> sparse.csr_array:
    """The matrix that subtracts each of `starts` from its end."""
    columns = np.column_stack([starts, ends]).ravel()
    signs, rows = np.tile([-1.0, 1.0], len(starts)), 2 * np.arange(len(starts) + 1)
    return sparse.csr_array((signs, columns, rows), shape=(len(starts), count))
