"""Draws from the springs: one character in other proportions, with its parts kept apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from generation.bpl.hand.paths import neighbours
from generation.bpl.hand.placing import LEAST_RADIUS, placement, sized
from generation.bpl.hand.springs import Frame, Kind, Springs, frame
from generation.bpl.hand.symmetry import Mirror, mirrors
from generation.ink.arrays import Floats, Ints, Points
from generation.ink.geometry import as_points, as_xy

TOUCHING = 6.5  # px; the ink of lines this near runs together, or was meant to
CLEARANCE = 13.0  # px that people leave between lines which face each other
DETAIL = 15.0  # px; distances up to this are small details
# Two nodes face each other if the way along the ink is this many times longer, and this many px:
# the sides of a sharp corner do not.
DETOUR, LEAST_DETOUR = 2.8, 36.0
SLACK = 2.0  # px by which a clearance may be missed
MOST_PUSHES = 48
CLEARING_ROUNDS = 2
BUSY = 8  # strokes; a drawing with more, as few real ones are, varies less
MOST_REACH = 0.35  # of the nodes' root-mean-square move, in radii


@dataclass(frozen=True)
class Freedom:
    """Corrections to the springs' maximum-likelihood fit, which real variation outruns.

    gain: multiplies every move.
    unevenness: the most, either way, of the log of a further gain, drawn for each example.
    looseness: as in `Springs.covariance`.
    tips: the standard deviation, in px, of a further change in the length of each free end.
    aspect, shear: multiply the change in width against height, and in slant.
    crush: the least share of their size that small details keep.
    echo: how much of its mirror twin's move a node takes on.
    balancing: rounds in which a nearly symmetric character is drawn towards its mirror image.
    """

    gain: float
    unevenness: float
    looseness: Mapping[Kind, float]
    tips: float
    aspect: float
    shear: float
    crush: float
    echo: float
    balancing: int


@dataclass(frozen=True, eq=False)
class Variation:
    """The ways in which some evenly spaced paths may vary."""

    paths: Sequence[Floats]
    springs: Springs
    freedom: Freedom

    def sample(self, rng: np.random.Generator) -> list[Floats]:
        """The paths, point for point, in new proportions."""
        gain = self.freedom.gain * np.exp(self.freedom.unevenness * rng.uniform(-1, 1))
        gain *= min(1.0, np.sqrt(BUSY / len(self.paths)))
        moves = gain * self._root @ rng.standard_normal(len(self._root))
        moves = self._balanced(self._tamed(self._evened(self._paired(moves))))
        for _ in range(CLEARING_ROUNDS):
            moves = self._cleared(moves)
        return sized(self._frame.bent(self.paths, moves), placement(self.paths))

    @cached_property
    def _mirrors(self) -> list[Mirror]:
        return mirrors(np.concatenate(self.paths))

    @cached_property
    def _frame(self) -> Frame:
        return frame(self.paths)

    @cached_property
    def _covariance(self) -> Floats:
        tips = self.freedom.tips * self._frame.tips
        return self.springs.covariance(self._frame, self.freedom.looseness) + tips @ tips.T

    @cached_property
    def _root(self) -> NDArray:
        return np.linalg.cholesky(self._covariance)

    @cached_property
    def _smoother(self) -> NDArray:
        """From wished-for moves, to the springs' posterior mean given them to within a pixel."""
        return np.linalg.solve(self._covariance + np.eye(len(self._root)), self._covariance)

    @cached_property
    def _nodes(self) -> Points:
        return as_points(np.concatenate(self.paths)[self._frame.nodes])

    @cached_property
    def _clearances(self) -> tuple[Ints, Ints, Floats]:
        """Pairs of nodes that could collide, and how far apart each should stay."""
        distances = np.abs(self._nodes[:, None] - self._nodes)
        one, other = np.nonzero(np.triu((distances > TOUCHING) & (distances < 2 * DETAIL)))
        across = distances[one, other]
        around = _along_ink(np.concatenate(self.paths), self._frame.nodes)[one, other]
        least = np.minimum(self.freedom.crush * across, DETAIL)
        facing = around > np.maximum(DETOUR * across, LEAST_DETOUR)
        return one, other, np.maximum(least, facing * CLEARANCE)

    def _cleared(self, moves: Floats) -> Floats:
        """The likeliest change, under the springs, that pushes crowded nodes apart."""
        nodes, (one, other, least) = self._nodes + moves.view(np.complex128), self._clearances
        ways = self._nodes[one] - self._nodes[other]
        ways /= np.abs(ways)
        gaps = nodes[one] - nodes[other]
        lacks = least - np.where((gaps * ways.conj()).real > 0, 1, -1) * np.abs(gaps)
        worst = np.argsort(-lacks)[:MOST_PUSHES]
        worst = worst[lacks[worst] > 0]
        pushes, rows = np.zeros((len(worst), len(nodes)), np.complex128), np.arange(len(worst))
        pushes[rows, one[worst]], pushes[rows, other[worst]] = ways[worst], -ways[worst]
        reading = pushes.view(np.float64)
        response = self._covariance @ reading.T
        forces = np.linalg.solve(reading @ response + SLACK**2 * np.eye(len(worst)), lacks[worst])
        return moves + response @ forces

    def _paired(self, moves: Floats) -> Floats:
        """Moves of the same size, in which each half of a symmetric character echoes the other."""
        nodes, echo = as_xy(self._nodes), self.freedom.echo
        for mirror in self._mirrors:
            twins = self._smoother @ mirror.reflected(nodes, moves.reshape(-1, 2)).ravel()
            moves = (moves + echo * twins) / np.hypot(1, echo)
        return moves

    def _balanced(self, moves: Floats) -> Floats:
        """Moves that draw a character towards any mirror image that it should match exactly."""
        for mirror in [m for m in self._mirrors if m.exact] * self.freedom.balancing:
            gaps = mirror.gaps(np.concatenate(self._frame.bent(self.paths, moves)))
            moves = moves + self._smoother @ gaps[self._frame.nodes].ravel() / 2
        return moves

    def _tamed(self, moves: Floats) -> Floats:
        """Moves without the Gaussian's long tail, in which the character is no longer itself."""
        shifts, nodes = moves.view(np.complex128), self._nodes
        reach = shifts.std() / np.hypot(nodes.std(), LEAST_RADIUS) / MOST_REACH
        return moves / (1 + reach**4) ** 0.25

    def _evened(self, moves: Floats) -> Floats:
        """Moves with their overall change of aspect and slant rescaled."""
        nodes = as_xy(self._nodes - self._nodes.mean())
        spread = nodes.T @ nodes + len(nodes) * LEAST_RADIUS**2 * np.eye(2)
        linear = np.linalg.solve(spread, nodes.T @ moves.reshape(-1, 2))
        kept = np.where(np.eye(2), self.freedom.aspect, self.freedom.shear)
        return moves - (nodes @ ((1 - kept) * linear)).ravel()


def _along_ink(points: Floats, nodes: Ints) -> Floats:
    """The length of the shortest way between each two nodes that never leaves the ink."""
    one, other = neighbours(points, TOUCHING).T
    lengths = np.hypot(*(points[one] - points[other]).T) + 1e-9
    links = csr_array((lengths, (one, other)), shape=(len(points),) * 2)
    return dijkstra(links, directed=False, indices=nodes)[:, nodes]
