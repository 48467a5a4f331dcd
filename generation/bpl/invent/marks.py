"""Diacritics: dots beside a letter."""

import numpy as np

from generation.bpl.generative.distributions import choose
from generation.bpl.invent.sketch import Sketch
from generation.ink.geometry import as_points

DOT_COUNTS = np.array([0.55, 0.35, 0.1])  # the chances of one, two and three
CLEARANCE = 11.0  # px from the letter, and from dot to dot
REACH = 1.2  # standard deviation of the places tried, in the letter's radii
PLACES = 40
SMUDGE = 1.2  # px that the pen moves while it makes a dot


def dotted(sketch: Sketch, rng: np.random.Generator) -> Sketch:
    """The letter with a row or a column of dots, in clear space near it."""
    row = CLEARANCE * rng.choice([1, 1, 1j]) * np.arange(choose(DOT_COUNTS, rng) + 1)
    places = as_points(rng.normal(0.0, REACH * sketch.radius, (PLACES, 2)))
    rows = places[:, None] + row - row.mean()
    gaps = np.abs(rows[..., None] - sketch.points).min(axis=(1, 2))
    best = rows[np.argmin(np.abs(gaps - CLEARANCE) + np.abs(places) / CLEARANCE)]
    dots = [dot + np.array([0, complex(*rng.normal(0.0, SMUDGE, 2))]) for dot in best]
    return Sketch.centred([*sketch.strokes, *dots])
