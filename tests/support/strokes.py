"""Whether two drawings of a character have the same strokes, directions and order."""

from itertools import permutations

import numpy as np
from scipy.optimize import linear_sum_assignment

from generation.ink.geometry import path_length, resample

POINTS = 16  # on each stroke, for matching
SAME_STROKE = 0.35  # mean gap between matched strokes, in the character's radii
TOUCH_UP = 3.0  # px: a shorter stroke on other ink leaves no trace in the image


def visible(drawing):
    """The strokes, at unit radius about the ink's centre, without touch-ups."""
    even = [resample(path, 2 + int(path_length(path))) for path in drawing.paths]
    long = [path for path in even if path_length(path) >= TOUCH_UP] or even[:1]
    ink = np.concatenate(long)
    kept = [
        path
        for path in even
        if any(path is other for other in long) or np.hypot(*(ink - path[0]).T).min() > TOUCH_UP
    ]
    radius = max(np.sqrt(ink.var(axis=0).sum()), 1.0)
    return np.array([(resample(path, POINTS) - ink.mean(axis=0)) / radius for path in kept])


def agreement(one, other):
    """Same count; then, over strokes that both drew, the shares with one direction and order."""
    a, b = visible(one), visible(other)
    ahead, back = (np.linalg.norm(a[:, None] - way, axis=-1).mean(-1) for way in (b, b[:, ::-1]))
    gaps = np.minimum(ahead, back)
    pairs = [
        (i, j)
        for i, j in zip(*linear_sum_assignment(gaps), strict=True)
        if gaps[i, j] < SAME_STROKE
    ]
    directions = [ahead[pair] <= back[pair] for pair in pairs]
    orders = [j < m for (i, j), (k, m) in permutations(pairs, 2) if i < k]
    same = len(a) == len(b) == len(pairs)
    return [len(a) == len(b)], [same], directions, orders, [same and all(directions + orders)]
