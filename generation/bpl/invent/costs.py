"""What counts against a proposed character, in nats. Each function gives a cost for each sketch.

The weights were set on the first half of the 2015 people's inventions.
"""

from collections.abc import Sequence

import numpy as np

from generation.bpl.invent import appearance as at
from generation.bpl.invent.sketch import Sketch, appearances_of
from generation.ink.arrays import Floats

INK_TOLERANCE = 0.12  # standard deviation of the log length of line
DOUBLING = np.array([14, 17, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0])  # were all the line at each NEARNESS
CROWDING = np.array([0, 0, 0, 14, 7, 0, 9, 9, 9, 4, 0, 0])
STEERING = np.array([0, 0.45, 0.85, 0.3, 0, 0, 0])  # for a radius of line with each BENDING
END_REWARD, MOST_ENDS = 0.55, 4  # for each loose end
FREE_STROKES = 3
LIMB_REWARD = 0.55  # more, for each end that is far from other ink
HOLLOW = 9.0  # for the ink's mean distance from its centre, in radii: 1 for an O
NEW, COPYING = 0.165, 100.0  # radii from every known character, and the cost of each radius less


def clumsiness(sketches: Sequence[Sketch], density: float) -> Floats:
    """For the wrong length of line, for line gone over twice, and for too few loose ends."""
    looks = appearances_of(sketches)
    ends = np.minimum((looks[:, at.LOOSE_ENDS] ** 2).sum(axis=1), MOST_ENDS)
    ink = ((looks[:, at.DENSITY] - density) / INK_TOLERANCE) ** 2 / 2
    return ink + looks[:, at.NEARNESS] ** 2 @ DOUBLING - END_REWARD * ends


def fuss(sketches: Sequence[Sketch]) -> Floats:
    """For crowded lines, long curves, many strokes, and a hollow or lopsided outline."""
    looks = appearances_of(sketches)
    curves = np.expm1(looks[:, at.DENSITY]) * (looks[:, at.BENDING] ** 2 @ STEERING)
    lifts = (np.exp(looks[:, at.STROKES]) - FREE_STROKES).clip(0)
    limbs = np.minimum(looks[:, at.CLEAR_ENDS] ** 2, MOST_ENDS)
    outline = HOLLOW * looks[:, at.HOLLOWNESS] - LIMB_REWARD * limbs + looks[:, at.ASYMMETRY]
    return looks[:, at.NEARNESS] ** 2 @ CROWDING + curves + lifts + outline


def copying(sketches: Sequence[Sketch], known: Sequence[Sketch]) -> Floats:
    """For coming near a known character. Stretching one does not make it new."""
    outlines = np.array([_unstretched(sketch) for sketch in known])
    gaps = np.array([at.distances(_unstretched(sketch), outlines).min() for sketch in sketches])
    return COPYING * (NEW - gaps).clip(0)


def _unstretched(sketch: Sketch) -> Floats:
    """Its outline, about as wide as it is high. A lone line stays a line."""
    return sketch.outline / np.sqrt(0.1 + 1.8 * sketch.outline.var(axis=1, keepdims=True))
