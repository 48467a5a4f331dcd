"""What a drawing made with a mouse would have been with a finger or a stylus."""

import numpy as np

from generation.bpl.hand.paths import SPACING, TYPICAL_WAIT, unit_of, with_waits
from generation.ink.drawing import Drawing
from generation.ink.geometry import gaussian_smoothed, path_length

FLUENCY = 1.0, 5.0  # units of line over which a fluent hand smooths its movement
SAMPLING = 1.5, 6.0  # units of line between a fluent device's samples
LONGEST_PAUSE = 3.0  # times the mean wait, for a fluent hand


def fluent(drawing: Drawing, smoothing: float, sampling: float) -> Drawing:
    """The movement with inertia: smoothed in time, so corners, where the pen is slow, stay."""
    unit, strokes, clock = unit_of(drawing.paths), [], 0.0
    for stroke in with_waits(drawing, unit):
        waits = np.exp(stroke[1:, 2])
        times = np.cumsum([0, *np.minimum(waits, LONGEST_PAUSE * waits.mean())])
        count = max(2, round(2 * path_length(stroke)))  # two to a unit of line, on average
        ticks = np.linspace(0, times[-1], count)
        path = np.column_stack([np.interp(ticks, times, column) for column in stroke.T[:2]])
        rest = round(4 * smoothing)  # the pen starts and stops at rest
        path = gaussian_smoothed(np.pad(path, ((rest, rest), (0, 0)), "edge"), 2 * smoothing)
        kept = np.linspace(0, len(path) - 1, max(2, round(len(path) / sampling / 2))).astype(int)
        haste = TYPICAL_WAIT / np.sqrt(2 * smoothing)  # a more fluent hand is a quicker one
        clock += haste * np.exp(stroke[0, 2])
        moments = clock + haste * kept * np.median(waits) / (2 * SPACING)
        strokes.append(np.column_stack([unit * path[kept], moments]))
        clock = moments[-1]
    return Drawing(tuple(strokes))
