"""Where one side's sizes were lost in capture, the other's must not give it away.

Many data sets and models fit each drawing to one size, and so does `placed` where people's screens
differed. Beside such a side, any difference of size within a grid would be a tell.
"""

from collections.abc import Sequence

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import FITTED_SPAN, Drawing
from generation.ink.picture import Ink

SAME_SIZE = 0.02  # of the largest; allows for rounding and smoothing


def are_lost(side: Sequence[Ink]) -> bool:
    """Whether drawings of different proportions are all one size. A copier's are not different."""
    shorter, longer = _lengths(side)
    return bool(np.ptp(longer) <= SAME_SIZE * longer.max() < np.ptp(shorter))


def evened(people: Sequence[Ink], machine: Sequence[Ink]) -> tuple[Sequence[Ink], Sequence[Ink]]:
    """Both sides as they are, unless one has lost its sizes."""
    if are_lost(people) == are_lost(machine):
        return people, machine
    return _sized_like(people, machine), _sized_like(machine, people)


def _sized_like(side: Sequence[Ink], other: Sequence[Ink]) -> Sequence[Ink]:
    """Strokes get one size. Resizing an image would change its pen, so strokes take its size."""
    drawings = [ink for ink in side if isinstance(ink, Drawing)]
    are_strokes = all(isinstance(ink, Drawing) for ink in other)
    if len(drawings) < len(side) or (are_strokes and are_lost(side)):
        return side
    spans = np.resize(1.0 if are_strokes else _lengths(other)[1], len(side))
    spans *= FITTED_SPAN / np.median(spans)
    return [drawing.fitted(span) for drawing, span in zip(drawings, spans, strict=True)]


def _lengths(side: Sequence[Ink]) -> Floats:
    """The shorter sides of the drawings' boxes, and the longer."""
    return np.sort([_box(ink) for ink in side], axis=1).T


def _box(ink: Ink) -> Floats:
    if isinstance(ink, Drawing):
        return np.ptp(ink.points[:, :2], axis=0)
    inked = (np.flatnonzero(ink.mask.any(axis=axis)) for axis in (0, 1))
    return np.array([np.ptp(line) + 1 if len(line) else 1 for line in inked]) / max(ink.mask.shape)
