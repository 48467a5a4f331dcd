"""How a character's proportions vary between drawers, while it stays the same character.

The ink is a frame of nodes held by springs: against stretching, turning and bending, and between
ink that touches or lies side by side. A network sets each spring's stiffness, so that straight
lines stay straight and junctions stay joined while limbs lengthen and slide. The nodes' moves are
Gaussian: the springs' thermal motion, plus a smooth warp of the whole page.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from generation.bpl.hand.corners import corners
from generation.bpl.hand.network import Network, forward_rows
from generation.bpl.hand.paths import DOT, neighbours
from generation.bpl.hand.placing import LEAST_RADIUS
from generation.ink.arrays import Floats, Ints, Points, Singles
from generation.ink.geometry import as_points, as_xy, joined, parted

STRIDE = 3  # points from one node to the next
MOST_NODES = 160  # more ink gets a longer stride
REACH = 16.0  # px; nodes this near may be tied together
TIP = 3  # nodes that follow a free end as it lengthens
KNOTS = np.linspace(-1.5, 1.5, 5)  # of the warp's bumps, in radii
KNOT_WIDTH = 0.5
TERMS = 2 * (len(KNOTS) + 4)
MOST_LOG_STIFFNESS = 7.0  # stiffness is in 1/px²
# A Gaussian fit makes room for the few drawers who leave a joint open or put a dot far away, and
# then lets everyone do it a little. So those springs have a least stiffness.
JOINT = 4.0  # px; an end this near to other ink is held to it
JOINT_LOG_STIFFNESS = 1.5
LOOSE_PART = 4  # nodes; a stroke with no more is anchored, as a whole, to within about 2.5 px
LOOSE_LOG_STIFFNESS = -1.8


class Kind(IntEnum):
    """What a spring resists. The last three tie a node to another that is near it on the page."""

    SHIFT_X = 0
    SHIFT_Y = 1
    STRETCH = 2
    TURN = 3
    UNEVEN_STRETCH = 4
    BEND = 5
    ACROSS_OTHER = 6
    ACROSS_OWN = 7
    APART = 8


@dataclass(frozen=True, eq=False)
class Frame:
    """Nodes along some paths, and their springs. Coordinate 2i is node i's x, and 2i + 1 its y."""

    nodes: Ints  # indices among all the points
    basis: Floats  # by coordinate and term, the warp
    tips: Floats  # by coordinate and free end, the moves that lengthen it by a pixel
    kinds: Ints
    columns: Ints  # for each spring, the six coordinates that it reads
    factors: Floats  # and what it multiplies them by
    features: Singles
    floors: Floats  # each spring's least log stiffness

    def entries(self) -> tuple[Ints, Floats]:
        """For each spring: its places in the flattened precision matrix, and what it adds there."""
        places = self.columns[:, :, None] * len(self.basis) + self.columns[:, None, :]
        products = self.factors[:, :, None] * self.factors[:, None, :]
        return places.reshape(len(places), -1), products.reshape(len(places), -1)

    def bent(self, paths: Sequence[Floats], moves: Floats) -> list[Floats]:
        """The paths, with their nodes' coordinates moved and the points between following."""
        points, bounds = joined(paths)
        every = np.arange(len(points))
        shifts = np.column_stack([np.interp(every, self.nodes, moves[axis::2]) for axis in (0, 1)])
        pairs = zip(paths, parted(shifts, bounds), strict=True)
        return [path + (shift if len(path) > DOT else shift[0]) for path, shift in pairs]


class Movement(NamedTuple):
    """A frame, how its nodes really moved, and the covariance of all else that moved them."""

    frame: Frame
    moves: Floats
    others: Floats


@dataclass(frozen=True, eq=False)
class Springs:
    """The network that gives log stiffnesses, and the standard deviations of the warp's terms."""

    network: Network
    spreads: Floats

    def covariance(self, frame: Frame, looseness: Mapping[Kind, float]) -> Floats:
        """Of a frame's moves. `looseness` is taken off the log stiffness of those kinds."""
        looser = np.array([looseness.get(kind, 0.0) for kind in Kind])
        logs = forward_rows(self.network.of(0), frame.features)[:, 0] - looser[frame.kinds]
        stiffness = np.exp(logs.clip(frame.floors, MOST_LOG_STIFFNESS))
        (places, products), size = frame.entries(), len(frame.basis)
        precision = np.bincount(places.ravel(), (stiffness[:, None] * products).ravel(), size**2)
        terms = frame.basis * self.spreads
        return np.linalg.inv(precision.reshape(size, size)) + terms @ terms.T


@dataclass(frozen=True, eq=False)
class _Nodes:
    """Points about the ink's centre, and for each the first and last node of its stroke."""

    points: Points
    first: Ints
    last: Ints
    radius: float

    def along(self, count: int) -> Points:
        """From each node to the one `count` further on in its stroke."""
        return (
            self.points[np.clip(np.arange(len(self.points)) + count, self.first, self.last)]
            - self.points
        )

    @property
    def tangents(self) -> Points:
        return _unit(self.along(1) - self.along(-1))

    @property
    def inward(self) -> Ints:
        """How many nodes each is from its stroke's nearer end."""
        every = np.arange(len(self.points))
        return np.minimum(every - self.first, self.last - every)


def frame(paths: Sequence[Floats]) -> Frame:
    """The frame of evenly spaced paths."""
    xy, bounds = joined(paths)
    stride = max(STRIDE, len(xy) / MOST_NODES)
    spots, limits = joined(
        [start + _spots(path, stride) for start, path in zip(bounds, paths, strict=False)]
    )
    first, last = (np.repeat(ends, np.diff(limits)) for ends in (limits[:-1], limits[1:] - 1))
    radius = float(np.sqrt(xy.var(axis=0).sum() + LEAST_RADIUS**2))
    nodes = _Nodes(as_points(xy[spots] - xy.mean(axis=0)), first, last, radius)
    kinds, triples, weights, ways = _springs(nodes)
    floors = _floors(nodes, kinds, triples[:, 0], triples[:, 1])
    return Frame(
        nodes=spots,
        basis=_basis(nodes.points / radius) * radius,
        tips=_tips(nodes, held=triples[floors == JOINT_LOG_STIFFNESS, 0]),
        kinds=kinds,
        columns=(2 * triples[:, :, None] + np.arange(2)).reshape(len(kinds), -1),
        factors=(weights * ways[:, None]).view(np.float64),
        features=_features(nodes, kinds, triples[:, 0], triples[:, 1], ways),
        floors=floors,
    )


def _spots(path: Floats, stride: float) -> Ints:
    """A dot has one node. A line has one at each end and corner, so that corners stay sharp."""
    if len(path) <= DOT:
        return np.zeros(1, np.int64)
    fixed = [0, *(corners(path) if stride == STRIDE else []), len(path) - 1]
    runs = [np.linspace(a, b, 1 + max(1, round((b - a) / stride))) for a, b in pairwise(fixed)]
    return np.unique(np.concatenate(runs).round().astype(np.int64))


def _basis(points: Points) -> Floats:
    """Along each axis: bumps that keep upright and level lines straight, stretch, shear, bows."""
    basis = np.zeros((len(points), 2, 2, TERMS // 2))
    for axis, (own, other) in enumerate(((points.real, points.imag), (points.imag, points.real))):
        bumps = np.exp(-0.5 * ((own[:, None] - KNOTS) / KNOT_WIDTH) ** 2)
        basis[:, axis, axis] = np.column_stack([bumps, own, other, own * other, other**2])
    return basis.reshape(-1, TERMS)


def _tips(nodes: _Nodes, held: Ints) -> Floats:
    every = np.arange(len(nodes.points))
    free = np.setdiff1d(every[(nodes.inward == 0) & (nodes.last - nodes.first >= TIP)], held)[
        :, None
    ]
    taper = np.maximum(1 - np.abs(every - free) / TIP, 0) * (nodes.first == nodes.first[free])
    return (taper * nodes.tangents).view(np.float64).T


def _unit(vectors: Points) -> Points:
    return np.exp(1j * np.angle(vectors))


def _springs(nodes: _Nodes) -> tuple[Ints, Ints, Ints, Points]:
    """For each spring: its kind, three nodes, their weights, and the direction in which it acts."""
    points, tangents, every = nodes.points, nodes.tangents, np.arange(len(nodes.points))
    steps, inner, (one, other) = every[every < nodes.last], every[nodes.inward > 0], _near(nodes)
    headings = _unit(nodes.along(1)[steps])
    alone = np.column_stack([every, every, every]), (1, 0, 0)
    step = np.column_stack([steps, steps + 1, steps]), (1, -1, 0)
    curve = np.column_stack([inner, inner - 1, inner + 1]), (-2, 1, 1)
    tie = np.column_stack([one, other, one]), (1, -1, 0)
    table = {
        Kind.SHIFT_X: (*alone, np.ones_like(points)),
        Kind.SHIFT_Y: (*alone, 1j * np.ones_like(points)),
        Kind.STRETCH: (*step, headings),
        Kind.TURN: (*step, 1j * headings),
        Kind.UNEVEN_STRETCH: (*curve, tangents[inner]),
        Kind.BEND: (*curve, 1j * tangents[inner]),
        Kind.ACROSS_OTHER: (*tie, 1j * tangents[other]),
        Kind.ACROSS_OWN: (*tie, 1j * tangents[one]),
        Kind.APART: (*tie, _unit(points[one] - points[other])),
    }
    triples, weights, ways = zip(*(table[kind] for kind in Kind), strict=True)
    kinds = np.repeat(np.arange(len(Kind)), [len(way) for way in ways])
    return kinds, np.concatenate(triples), np.array(weights)[kinds], np.concatenate(ways)


def _near(nodes: _Nodes) -> tuple[Ints, Ints]:
    """Pairs of nodes that are close on the page, but not next to each other in a stroke."""
    one, other = neighbours(as_xy(nodes.points), REACH).T
    apart = (nodes.first[one] != nodes.first[other]) | (np.abs(one - other) > 1)
    return one[apart], other[apart]


def _features(nodes: _Nodes, kinds: Ints, one: Ints, other: Ints, ways: Points) -> Singles:
    """The line around a spring's first two nodes, how they lie, and its angle to the axes."""
    turns = [np.angle(1e-9 - nodes.along(r) * nodes.along(-r).conj()) for r in (1, 2, 4)]
    inward, length = nodes.inward, np.log(nodes.last - nodes.first + 1) - 2
    looks = np.column_stack([*np.sqrt(np.abs(turns)), inward == 0, np.exp(-inward / 3), length])
    gaps = (nodes.points[one] - nodes.points[other]) * ways.conj()
    columns = [
        np.eye(len(Kind))[kinds],
        looks[one],
        looks[other],
        np.log(np.abs(gaps) + 1) - 2,
        np.exp(-np.abs(gaps.real) / 3),
        np.exp(-np.abs(gaps.imag) / 3),
        ((nodes.tangents[one] * nodes.tangents[other].conj()) ** 2).real,
        (ways**2).real,
        (ways**4).real,
        np.maximum((ways**4).real, 0) ** 8,
        nodes.first[one] == nodes.first[other],
        np.full(len(kinds), np.log(nodes.radius / 22)),
        np.full(len(kinds), min(np.log(len(looks) / 30), 1.5)),
    ]
    return np.column_stack(columns).astype(np.float32)


def _floors(nodes: _Nodes, kinds: Ints, one: Ints, other: Ints) -> Floats:
    """An end may slide along the line that it meets, unless it meets that line's end."""
    offsets = (nodes.points[one] - nodes.points[other]) * nodes.tangents[other].conj()
    ends, sizes = nodes.inward == 0, (nodes.last - nodes.first + 1)[one]
    meeting = ends[one] & (np.maximum(np.abs(offsets.real), np.abs(offsets.imag)) < JOINT)
    joints = meeting & ((kinds == Kind.ACROSS_OTHER) | ((kinds > Kind.ACROSS_OTHER) & ends[other]))
    loose = (kinds <= Kind.SHIFT_Y) & (sizes <= LOOSE_PART)
    floors = (JOINT_LOG_STIFFNESS, LOOSE_LOG_STIFFNESS - np.log(sizes))
    return np.select([joints, loose], floors, -MOST_LOG_STIFFNESS)
