"""What sets an alphabet apart from characters at large, and how much of that a sketch lacks."""

from collections.abc import Sequence

import numpy as np

from generation.bpl.invent import appearance as at
from generation.bpl.invent.sketch import Sketch
from generation.ink.arrays import Floats

ZONES = np.linspace(0, 1, 4)[:, None]  # centres, across a character's box and down it
AXES = np.exp(0.5j * np.pi * np.arange(4))[:, None]  # level, falling, upright and rising; doubled
TINY = 1e-6
MEASURES = np.r_[at.ASPECT, at.HOLLOWNESS, at.ASYMMETRY, at.LINES, at.LOOSE_ENDS, at.PIECES]


class Likeness:
    """A diagonal linear discriminant between the `examples` and some `usual` rows of traits.

    It rewards what most examples have and other scripts lack, such as a bar along the top.
    """

    def __init__(self, examples: Sequence[Sketch], usual: Floats) -> None:
        own = traits_of(examples)
        self.mean = own.mean(axis=0)
        gaps = self.mean - usual.mean(axis=0)
        weights = gaps / (own.var(axis=0) + usual.var(axis=0) + TINY)
        self.weights = weights / np.sqrt(gaps @ weights + TINY)

    def lack(self, sketches: Sequence[Sketch]) -> Floats:
        """How far each falls short of the examples' mean, in standard deviations, or else 0."""
        return ((self.mean - traits_of(sketches)) @ self.weights).clip(0)


def traits_of(sketches: Sequence[Sketch]) -> Floats:
    """For each, which way its lines run in each zone, how they bend and end, and its outline."""
    return np.array([np.append(_zoned(each), each.appearance[MEASURES]) for each in sketches])


def _zoned(sketch: Sketch) -> Floats:
    """The square root of the share of line along each axis in each zone. Zones overlap."""
    steps = np.concatenate([np.diff(stroke) for stroke in sketch.strokes])
    places = np.concatenate([stroke[1:] for stroke in sketch.strokes])
    along = (np.exp(2j * np.angle(steps)) / AXES).real.clip(0) ** 2
    down, across = _memberships(places.imag), _memberships(places.real)
    return np.sqrt((along[:, None] * down) @ across.T / len(steps)).ravel()


def _memberships(values: Floats) -> Floats:
    """A lone line has the pen's width, and so lies in the middle zones."""
    shares = (values - values.min() + at.TOUCHING / 2) / (np.ptp(values) + at.TOUCHING)
    return (1 - np.abs(shares - ZONES) * (len(ZONES) - 1)).clip(0)
