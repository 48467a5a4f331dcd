"""A figure with other measurements: each part has a new length and angle, and the relations hold.

Every change is a factor on a step, so it is in proportion to the part that it changes.
"""

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING
from generation.bpl.hand.relations import Figure
from generation.ink.arrays import Floats, Points
from generation.ink.detail import USUAL_SIZE
from generation.ink.geometry import as_xy

WAVES = 8  # in a random field
STEADY = 3.0  # units


def varied(
    figure: Figure, readings: Points, looseness: Floats, opening: Floats, rng: np.random.Generator
) -> Points:
    """A row of points for each looseness, where 1 is that of Omniglot's drawers."""
    points, steps, count = figure.points, figure.steps, len(looseness)
    stroke = figure.stroke[figure.starts]
    turned = np.zeros(len(steps))
    turned[figure.joints + 1] = figure.bends
    course = turned.cumsum() / c.PART_TURN + 10 * stroke  # the same all along a straight part
    along = np.arange(len(steps)) * SPACING / c.PART_LENGTH + 10 * stroke
    own = c.LENGTH * _field(np.column_stack([course, along]), count, rng)
    own = own + 1j * c.ANGLE * _field(np.column_stack([course, along / 3]), count, rng)
    # Rows and columns of the page widen and narrow, which keeps what is aligned, aligned.
    middles = _part_middles(points[figure.starts] + steps / 2, course + along / 3)
    places = np.concatenate([middles, points[figure.ties].mean(axis=1)]) / USUAL_SIZE
    wide, tall = (
        np.exp(c.PROPORTION * looseness * _field(np.column_stack([a / c.BAND, b]), count, rng))
        for a, b in ((places.real, places.imag), (places.imag, places.real))
    )
    near = np.abs(figure.gaps)[:, None] / c.CRAMPED
    opened = figure.gaps[:, None] * (1 + opening * near**2 * np.exp(1 - near**2))
    curl = np.minimum(np.convolve(np.pad(turned, 3), np.ones(7) / 7, "valid") / c.CURL, 1)[:, None]
    read = np.diff(readings).T[figure.starts] * (1 + opening * curl**2)
    vectors = np.concatenate([read, opened])
    own = own.real + 1j * own.imag * (1 - c.LEVEL * np.exp(-((np.angle(read**4) / 4 / 0.15) ** 2)))
    new_steps, gaps = np.split(vectors.real * wide + 1j * vectors.imag * tall, [len(steps)])
    moves = np.zeros((len(points), count), complex)
    moves[figure.starts + 1] = new_steps * np.exp(looseness * own)
    offsets = _field(10 * np.arange(len(figure.bounds), dtype=float)[:, None], 2 * count, rng).view(
        complex
    )
    one, other = figure.stroke[figure.ties.T]
    gaps += (offsets[other] - offsets[one]) * looseness * (c.MISS + c.SPACE * np.abs(gaps))
    chain = moves.cumsum(axis=0)
    new = figure.settled(chain, gaps)
    return _squared_up(new - new.mean(axis=0), points - points.mean()).T + points.mean()


def _squared_up(copies: Points, points: Points) -> Points:
    """Centred copies, without the stretch, slant and tilt that each has as a whole."""
    original = as_xy(points)
    steady = len(points) * STEADY**2 * np.eye(2)  # a lone line has no width to measure
    moved = np.stack([copies.real.T, copies.imag.T], axis=2)
    fitted = np.linalg.solve(original.T @ original + steady, original.T @ moved + steady)
    return (moved @ np.linalg.inv(fitted) @ np.array([1, 1j])).T.astype(complex)


def _part_middles(points: Points, course: Floats) -> Points:
    """Each point averaged with those that are near it in `course`, which only rises."""
    first, end = course.searchsorted([course - 0.3, course + 0.3])
    sums = np.append(0, points.cumsum())
    return (sums[end] - sums[first]) / (end - first)


def _field(places: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Columns of unit noise that is alike at places within about 1 (random Fourier features)."""
    waves = rng.standard_normal((places.shape[1], count * WAVES)).astype(np.float32)
    phases = places.astype(np.float32) @ waves + rng.uniform(0, 2 * np.pi, count * WAVES)
    heights = np.cos(phases, dtype=np.float32).reshape(len(places), count, WAVES)
    return heights.sum(axis=2, dtype=float) * np.sqrt(2 / WAVES)
