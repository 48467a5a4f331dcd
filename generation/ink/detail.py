"""How fine a drawing's detail is, whatever its size and proportions."""

from collections.abc import Sequence

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.geometry import ink_length, respaced

USUAL_SIZE = 56.0  # px, the median span of Omniglot's characters
INK_PER_CHARACTER = 4.0  # spans of line; a quarter of Omniglot's characters have more
PLAIN_INK = 1.5  # spans of line; a figure with no more is one character, however narrow
SPREADS_PER_SPAN = 3.5  # √12: evenly spread ink is this many standard deviations wide
FINEST = 1 / 10  # of the span
SMALLEST = 2.0  # px


def character_size(paths: Sequence[Floats]) -> float:
    """The span of one character; in a word or a doodle, of a patch with as much ink as one."""
    span = float(np.ptp(np.concatenate(paths)[:, :2], axis=0).max())
    if span <= SMALLEST:
        return SMALLEST
    length = max(ink_length(paths), SMALLEST)
    points = np.concatenate([respaced(path[:, :2], length / 200) for path in paths])
    area = SPREADS_PER_SPAN**2 * points.std(axis=0).prod()
    plain = span * (PLAIN_INK * span / length) ** 3
    return float(np.clip(max(INK_PER_CHARACTER * area / length, plain), FINEST * span, span))
