"""Real drawings, each with its type, and what each part of the hand can learn from one."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from generation.bpl.hand import consensus
from generation.bpl.hand.paths import FINE, JITTER, SPACING, at_shares, shares, spaced, steadied
from generation.bpl.hand.placing import placed, placement, sized
from generation.bpl.hand.springs import Movement, Springs, frame
from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.geometry import arc_lengths, joined, resample
from generation.ink.omniglot import Record, by_character

TOUCH_UP = 4.0  # px; a stroke this short, and this near to a longer one, adds nothing
PARSE_SMOOTHING = (JITTER, 2.5)  # px; paths traced from an image are smoother than the pen was
# What the springs leave to the pen, in px: smooth wobble, how far along it reaches, and grain.
WOBBLE, WOBBLE_LENGTH, GRAIN = 1.1, 7.0, 0.5
FREE_SHIFT = 10.0  # px; a drawing's place, like its size, is not the springs' business

Tracing = tuple[list[Floats], list[Floats]]  # evenly spaced guides, and the ink for each point


@dataclass(frozen=True, eq=False)
class Example:
    """A real drawing: finely spaced strokes of x, y and t, and a type for its `paths`."""

    drawer: int
    fine: list[Floats]
    type: list[Floats]
    common: Floats  # the mean placement of its character

    @cached_property
    def paths(self) -> list[Floats]:
        """Its strokes, evenly spaced."""
        return _paths(self.fine)

    @cached_property
    def tracing(self) -> Tracing:
        """Its type, and its ink."""
        return self._traced(self.type)

    def timed(self) -> list[Floats]:
        """Its ink with times, spaced as unevenly as the pen's."""
        return self._traced(self.type, columns=3)[1]

    def blurred(self, rng: np.random.Generator) -> list[Floats]:
        """Its paths as a parse of its image might give them, where its type lies."""
        width = rng.uniform(*PARSE_SMOOTHING)
        pairs = zip(self.fine, self.type, strict=True)
        return placed([resample(steadied(s[:, :2], width), len(p)) for s, p in pairs], self.common)

    def movement(self) -> Movement:
        """How its type's nodes moved."""
        even, ink = self.tracing
        points, bounds = joined(even)
        nodes = (skeleton := frame(even)).nodes
        moves = np.concatenate(sized(ink, placement(even))) - points
        stroke, along = np.searchsorted(bounds, nodes, "right"), nodes * SPACING / WOBBLE_LENGTH
        wobble = (stroke[:, None] == stroke) * np.exp(-0.5 * (along[:, None] - along) ** 2)
        each_axis = WOBBLE**2 * wobble + GRAIN**2 * np.eye(len(nodes)) + FREE_SHIFT**2
        growth = (points[nodes] - points.mean(axis=0)).ravel()
        others = np.kron(each_axis, np.eye(2)) + np.outer(growth, growth)
        return Movement(skeleton, moves[nodes].ravel(), others)

    def guided(self, springs: Springs, rng: np.random.Generator) -> Tracing:
        """A guide that it may have followed, drawn from the springs' posterior, and its ink."""
        skeleton, moves, others = self.movement()
        prior = springs.covariance(skeleton, {})
        guess, rest = (np.linalg.cholesky(c) @ rng.standard_normal(len(c)) for c in (prior, others))
        guess += prior @ np.linalg.solve(prior + others, moves - guess - rest)
        even, ink = self.tracing
        guides = sized(skeleton.bent(even, guess), placement(ink))
        pairs = zip(guides, self.type, strict=True)
        return self._traced([at_shares(guide, shares(path)) for guide, path in pairs])

    def _traced(self, guides: Sequence[Floats], columns: int = 2) -> Tracing:
        """Respace guides that have a point for each of its type's."""
        even, ink = [], []
        for guide, stroke in zip(guides, self.fine, strict=True):
            marked = spaced(np.column_stack([guide, np.linspace(0, 1, len(guide))]))
            even.append(marked[:, :2])
            ink.append(at_shares(stroke[:, :columns], marked[:, 2]))
        return even, ink


def examples(records: Iterable[Record[Drawing]]) -> Iterator[Example]:
    """Each drawing that enough others resemble. Drawers are numbered across the alphabets."""
    drawers: dict[tuple[str, int], int] = {}
    for group in by_character(records).values():
        fines = [_main_strokes(record.ink) for record in group]
        evens = [_paths(fine) for fine in fines]
        common = np.mean([placement(paths) for paths in evens], axis=0)
        for record, fine, tidy in zip(group, fines, consensus.types(evens), strict=True):
            if tidy is not None:
                drawer = drawers.setdefault((record.alphabet, record.drawer), len(drawers))
                yield Example(drawer, fine, tidy, common)


def _paths(fine: Sequence[Floats]) -> list[Floats]:
    return [spaced(stroke[:, :2]) for stroke in fine]


def _main_strokes(drawing: Drawing) -> list[Floats]:
    """Finely spaced strokes, without touch-ups."""
    strokes = []
    for stroke in drawing.strokes:
        times = spaced(stroke, FINE)[:, 2]
        times[0] = stroke[0, 2]  # the pen may have rested before it moved
        strokes.append(np.column_stack([steadied(stroke[:, :2]), times]))
    long = [stroke[:, :2] for stroke in strokes if arc_lengths(stroke)[-1] >= TOUCH_UP]
    ink = np.concatenate([np.empty((0, 2)), *long])
    return [
        stroke
        for stroke in strokes
        if arc_lengths(stroke)[-1] >= TOUCH_UP or (cdist(stroke[:, :2], ink) > TOUCH_UP).all()
    ]
