"""What a figure is, apart from its measurements: which ink touches, or lies beside, which.

Each point is tied to its natural neighbours on other lines, the more tightly the nearer they are.
A change to the figure is then settled by least squares, between what its lines would do and what
its ties allow. A straight line gives way by growing or shrinking, and hardly turns or bends.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu
from scipy.spatial import Delaunay, KDTree

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.geometry import angle_between, as_points, as_xy, joined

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
        self.ties = np.concatenate([self._ties(first, end) for first, end in pairwise(sizes)])
        self.gaps = self.points[self.ties[:, 1]] - self.points[self.ties[:, 0]]

    @cached_property
    def bends(self) -> Floats:
        """Radians turned after each step, without the wobble that the next steps take back."""
        turns = np.zeros(len(self.steps))
        turns[self.joints] = angle_between(self.steps[self.joints], self.steps[self.joints + 1])
        return np.abs(np.convolve(np.pad(turns, 2), np.array([1, 2, 3, 2, 1]) / 9, "valid"))

    @cached_property
    def straightness(self) -> Floats:
        """Of each step, from 0 to 1."""
        return 1 / (1 + (self.bends / c.STRAIGHT) ** 2)

    @cached_property
    def mirror(self) -> tuple[Ints, float]:
        """For each step, the one opposite from left to right; and the symmetry, from 0 to 1."""
        middles = self.points[self.starts] + self.steps / 2
        centre = middles.real.mean() if len(middles) else 0.0
        gaps, partners = KDTree(as_xy(middles)).query(as_xy(2 * centre - middles.conj()))
        overall = np.sqrt(np.square(gaps).sum() / max(len(gaps), 1))
        return partners, float(np.exp(-((overall / c.SYMMETRY) ** 4)))

    def settled(self, points: Points, gaps: Points) -> Points:
        """Columns of `points`, moved as little as will bring the ties near to columns of `gaps`."""
        strain = gaps - (points[self.ties[:, 1]] - points[self.ties[:, 0]])
        strain *= np.sqrt(self._strengths)[:, None]
        in_turn = np.stack([strain.real, strain.imag], axis=1).reshape(-1, points.shape[1])
        moves = self._solver.solve(self._across.T @ in_turn)
        return points + moves[::2] + 1j * moves[1::2]

    def mended(self, points: Points) -> Points:
        """`points`, with what touched brought together again, and crushed gaps opened."""
        gaps = points[self.ties[:, 1]] - points[self.ties[:, 0]]
        lacking = np.maximum(c.LEAST_GAP - self.shares(gaps[:, None])[:, 0], 0)
        is_touching = np.abs(self.gaps) < c.TOUCHING
        wanted = np.where(is_touching, self.gaps, gaps + 2 * lacking * self.gaps)
        return self.settled(points[:, None], wanted[:, None])[:, 0]

    def damage(self, copies: Points) -> Floats:
        """For each row of points, how far its worst gaps are crushed or crossed."""
        gaps = (copies[:, self.ties[:, 1]] - copies[:, self.ties[:, 0]]).T
        lacking = np.maximum(c.LEAST_GAP - self.shares(gaps), 0)
        return np.sum(lacking[np.abs(self.gaps) > c.TOUCHING] ** 3, axis=0) ** (1 / 3)

    def shares(self, gaps: Points) -> Floats:
        """How much of each of the figure's gaps is left, in each column of `gaps`."""
        return (gaps / (self.gaps[:, None] + 1e-9)).real

    @cached_property
    def _across(self) -> sparse.csr_array:
        """From the points' moves, as x and y in turn, to each tie's strain in x and in y."""
        weights = np.sqrt(self._strengths)[:, None] * np.array([1, 1j])
        pairs = np.repeat(self.ties, 2, axis=0)
        return self._projections(pairs, weights.reshape(-1, 1) * np.array([-1, 1]))

    @cached_property
    def _strengths(self) -> Floats:
        return c.TIE_STRENGTH / (1 + np.abs(self.gaps)) ** c.TIE_FALL

    @cached_property
    def _solver(self) -> SuperLU:
        """The normal equations. Steps resist stretching and turning, and doing so unevenly."""
        along = np.exp(1j * np.angle(self.steps))
        across = 1j * along * np.sqrt(1 + c.STEADINESS * self.straightness)
        ends = np.tile(self.starts, 2)[:, None] + np.arange(2)
        of_steps = self._projections(ends, np.append(along, across)[:, None] * np.array([-1, 1]))
        before, after = along[self.joints], along[self.joints + 1]
        stiffness = np.sqrt(c.STIFFNESS * self.straightness[self.joints])[:, None]
        flex = stiffness * np.column_stack([before, -before - after, after])
        triples = np.tile(self.starts[self.joints], 2)[:, None] + np.arange(3)
        of_joints = self._projections(triples, np.vstack([flex, 1j * flex]))
        strains = sparse.vstack([of_steps, of_joints, self._across], "csr")
        energy = strains.T @ strains + ANCHOR * sparse.eye_array(strains.shape[1], format="csc")
        return splu(energy, "MMD_AT_PLUS_A", 0.0, options={"SymmetricMode": True})

    def _projections(self, points: Ints, directions: Points) -> sparse.csr_array:
        """A matrix whose rows each sum the moves of a row of `points` along their `directions`."""
        count, each = points.shape
        columns = (2 * points[:, :, None] + np.arange(2)).ravel()
        entries = as_xy(directions.ravel()).ravel(), columns, 2 * each * np.arange(count + 1)
        return sparse.csr_array(entries, shape=(count, 2 * len(self.points)))

    def _ties(self, first: int, end: int) -> Ints:
        points = self.points[first:end]
        reach = 4 * np.abs(points - points.mean()).max() + 1
        outside = points.mean() + reach * 1j ** np.arange(4)  # so that even a dot has triangles
        corners = as_xy(np.append(points, outside))
        starts, others = Delaunay(corners, qhull_options="QJ").vertex_neighbor_vertices
        own = np.repeat(np.arange(len(corners)), np.diff(starts))
        a, b = first + np.array([own, others])[:, (own < others) & (others < len(points))]
        apart = (b - a) * SPACING > DETOUR * np.abs(self.points[b] - self.points[a]) + SPACING
        return np.column_stack([a, b])[apart | (self.stroke[a] != self.stroke[b])]
