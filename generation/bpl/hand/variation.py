"""A figure with other measurements: each part has a new length and angle, and the relations hold.

Every change is a factor on a step, so it is in proportion to the part that it changes. Arrays here
have a row for each step or tie, and a column for each copy.
"""

import numpy as np

from generation.bpl.hand import constants as c
from generation.bpl.hand.paths import SPACING
from generation.bpl.hand.relations import Figure
from generation.ink.arrays import Floats, Points
from generation.ink.detail import USUAL_SIZE
from generation.ink.geometry import as_xy

WAVES = 8  # in a random field
APART = 10.0  # places this far apart in a field are unrelated
THINNEST = 3.0  # units; a lone line is measured as if it were this wide


def varied(
    figure: Figure, readings: Points, looseness: Floats, tidying: Floats, rng: np.random.Generator
) -> Points:
    """A row of points for each row of `readings`, with the figure's own pose.

    `tidying` is how far each copy opens tight loops and narrow gaps, and makes lines level.
    Each is the least damaged of a few attempts, as a writer redraws what has gone wrong.
    """
    rows = np.repeat(np.arange(len(readings)), c.ATTEMPTS)
    attempts = _attempts(figure, readings[rows], looseness[rows], tidying[rows], rng)
    best = figure.damage(attempts).reshape(-1, c.ATTEMPTS).argmin(axis=1)
    return attempts[c.ATTEMPTS * np.arange(len(readings)) + best]


def _attempts(
    figure: Figure, readings: Points, looseness: Floats, tidying: Floats, rng: np.random.Generator
) -> Points:
    steps, gaps = _opened(figure, np.diff(readings).T[figure.starts], c.OPENING * tidying)
    steps = _remeasured(figure, steps, looseness, tidying, rng)
    steps, gaps = _reproportioned(figure, steps, gaps, looseness, rng)
    moves = np.zeros((len(figure.points), len(looseness)), complex)
    moves[figure.starts + 1] = steps
    copies = figure.settled(moves.cumsum(axis=0), gaps + _misses(figure, looseness, rng))
    centre = figure.points.mean()
    return centre + _unposed(copies - copies.mean(axis=0), figure.points - centre)


def _opened(figure: Figure, steps: Points, opening: Floats) -> tuple[Points, Points]:
    """People make sure of a detail by drawing it a little larger."""
    near = np.abs(figure.gaps)[:, None] / c.CRAMPED
    curl = np.minimum(figure.bends * c.CRAMPED / (2 * SPACING), 1)[:, None]
    widening = opening * near**2 * np.exp(1 - near**2)
    return steps * (1 + opening * curl**2), figure.gaps[:, None] * (1 + widening)


def _remeasured(
    figure: Figure, steps: Points, looseness: Floats, tidying: Floats, rng: np.random.Generator
) -> Points:
    """Each part longer or shorter, and turned. Level and upright lines mostly become exactly so."""
    turned, along = _course(figure)
    longer = (c.LENGTH * (c.ARC_SHARE + (1 - c.ARC_SHARE) * figure.straightness))[:, None] * _field(
        np.column_stack([turned, along]), len(looseness), rng
    )
    turn = c.ANGLE * _field(np.column_stack([turned, along / 3]), len(looseness), rng)
    longer, turn = _mirrored(figure, longer, 1), _mirrored(figure, turn, -1)
    off_axis = np.angle(steps**4) / 4
    level = figure.straightness[:, None] * np.exp(-((off_axis / c.LEVEL) ** 2))
    level = level * np.minimum(tidying, 1)
    return steps * np.exp(
        looseness * longer + 1j * ((1 - level) * looseness * turn - level * off_axis)
    )


def _mirrored(figure: Figure, noise: Floats, sign: int) -> Floats:
    """People vary the two halves of a symmetric figure together."""
    partners, symmetry = figure.mirror
    share = 0.8 * symmetry
    return (noise + sign * share * noise[partners]) / np.sqrt(1 + share**2)


def _reproportioned(
    figure: Figure, steps: Points, gaps: Points, looseness: Floats, rng: np.random.Generator
) -> tuple[Points, Points]:
    """Rows and columns of the page widen and narrow, which keeps what is aligned, aligned."""
    turned, along = _course(figure)
    middles = _running_mean(figure.points[figure.starts] + figure.steps / 2, turned + along / 3)
    x, y = as_xy(np.concatenate([middles, figure.points[figure.ties].mean(axis=1)])).T / USUAL_SIZE
    if figure.mirror[1] > 0.6:
        x = np.abs(x - figure.points.real.mean() / USUAL_SIZE)
    wide, tall = (
        _field(np.column_stack([a / c.BAND, b]), len(looseness), rng) for a, b in ((x, y), (y, x))
    )
    wide, tall = np.exp(c.PROPORTION * looseness * np.array([wide, tall]))
    both = np.concatenate([steps, gaps])
    both = both.real * wide + 1j * both.imag * tall
    return both[: len(steps)], both[len(steps) :]


def _misses(figure: Figure, looseness: Floats, rng: np.random.Generator) -> Points:
    """Each part is placed by eye: a little off what it touches, and more off what is farther."""
    turned = np.zeros(len(figure.points))
    turned[figure.starts] = turned[figure.starts + 1] = _course(figure)[0] / 3
    offsets = _field(turned[:, None], 2 * len(looseness), rng).view(complex)
    slip = offsets[figure.ties[:, 1]] - offsets[figure.ties[:, 0]]
    return slip * looseness * (c.MISS + c.SPACE * np.abs(figure.gaps)[:, None])


def _course(figure: Figure) -> tuple[Floats, Floats]:
    """How far the line has turned, and has run, at each step, counted in parts."""
    strokes = APART * figure.stroke[figure.starts]
    along = np.arange(len(figure.steps)) * SPACING / c.PART_LENGTH
    return figure.bends.cumsum() / c.PART_TURN + 3 * strokes, along + strokes


def _unposed(copies: Points, points: Points) -> Points:
    """Rows of centred copies, each brought back to the width and height of `points`."""
    original, moved = as_xy(points), np.stack([copies.real.T, copies.imag.T], axis=2)
    fitted = np.sqrt((moved.var(axis=1) + THINNEST**2) / (original.var(axis=0) + THINNEST**2))
    x, y = np.moveaxis(moved / fitted[:, None], 2, 0)
    return x + 1j * y


def _running_mean(points: Points, course: Floats) -> Points:
    """Each point averaged with those in the same part. `course` only rises."""
    first, end = course.searchsorted([course - 0.3, course + 0.3])
    sums = np.append(0, points.cumsum())
    return (sums[end] - sums[first]) / (end - first)


def _field(places: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Columns of unit noise that is alike at places within about 1 (random Fourier features)."""
    waves = rng.standard_normal((places.shape[1], count * WAVES))
    phases = places @ waves + rng.uniform(0, 2 * np.pi, count * WAVES)
    heights = np.cos(phases, dtype=np.float32).reshape(len(places), count, WAVES)
    return (heights.sum(axis=2, dtype=float) * np.sqrt(2 / WAVES)).clip(-2, 2)
