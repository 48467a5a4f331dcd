"""How fine a drawing's detail is, whatever its size and proportions."""

from collections.abc import Sequence

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.geometry import arc_lengths, joined

USUAL_SIZE = 56.0  # px, the median span of Omniglot's characters
INK_PER_CHARACTER = 4.0  # spans of line; a quarter of Omniglot's characters have more
PLAIN_INK = 1.5  # spans of line; a figure with no more is one character, however narrow
SPREADS_PER_SPAN = 3.5  # √12: evenly spread ink is this many standard deviations wide
FINEST = 1 / 10  # of the span
SMALLEST = 2.0  # px
POINTS = 200  # along the ink, at which its spread is measured


def character_size(paths: Sequence[Floats]) -> float:
    """The span of one character; in a word or a doodle, of a patch with as much ink as one."""
    span = float(np.ptp(np.concatenate(paths)[:, :2], axis=0).max())
    if span <= SMALLEST:
        return SMALLEST
    length, points = _evenly_spread(paths)
    area = SPREADS_PER_SPAN**2 * points.std(axis=0).prod()
    plain = span * (PLAIN_INK * span / length) ** 3
    return float(np.clip(max(INK_PER_CHARACTER * area / length, plain), FINEST * span, span))


def _evenly_spread(paths: Sequence[Floats]) -> tuple[float, Floats]:
    """The ink's length, and each path respaced. An image has hundreds, so all go in one pass."""
    points, bounds = joined(paths)
    along = arc_lengths(points)
    starts, lengths = along[bounds[:-1]], along[bounds[1:] - 1] - along[bounds[:-1]]
    length = max(float(lengths.sum()), SMALLEST)
    counts = np.maximum(2, np.round(lengths * POINTS / length).astype(int) + 1)
    path = np.repeat(np.arange(len(paths)), counts)
    steps = np.arange(len(path)) - (np.cumsum(counts) - counts)[path]
    stops = starts[path] + steps * (lengths / (counts - 1))[path]
    return length, np.column_stack([np.interp(stops, along, points[:, axis]) for axis in (0, 1)])
