"""Where an evenly spaced path turns sharply."""

import math

import numpy as np

from generation.ink.arrays import Floats, Ints
from generation.ink.geometry import as_points

CHORD, LONG_CHORD = 2, 5  # points on each side, over which a turn is measured
LEAST_TURN = math.radians(42)
CONCENTRATION = 0.68  # of the turn over the long chords, in the short; a circle's is 0.4


def turns(path: Floats, chord: int = CHORD) -> Floats:
    """At each point, the angle between the chords before and after it. At the ends it is zero."""
    points, every = as_points(path), np.arange(len(path))
    before, after = (points[np.clip(every + reach, 0, len(path) - 1)] for reach in (-chord, chord))
    return np.abs(np.angle((after - points) * (points - before).conj() + 1e-9))


def corners(path: Floats) -> Ints:
    """The indices at which two straighter runs meet: not those of a tight curve, or of a hook."""
    near, far = turns(path), turns(path, LONG_CHORD)
    peaks = (near >= np.roll(near, 1)) & (near > np.roll(near, -1))
    found = np.flatnonzero(
        peaks & (near > LEAST_TURN) & (near > CONCENTRATION * far) & (far > LEAST_TURN)
    )
    return found[(found > CHORD) & (found < len(path) - 1 - CHORD)]
