"""The continuous fit: moves splines until their ink explains an image, by gradient ascent.

A spline's `knots` are its control points with the first and last replaced by its two ends.
Sub-strokes that meet share that knot, so a stroke stays joined and each knot moves only nearby ink.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from generation.bpl.generative import spline
from generation.bpl.generative.image import likelihood
from generation.bpl.generative.program import SHARP_BLUR
from generation.ink.arrays import Floats, Ints, Singles
from generation.ink.compiled import kernel

RATE = 0.5, 0.04  # px a step, at the first step and the last
BLUR = 0.9, SHARP_BLUR  # px, likewise
FLIP = 0.02
BETA_1, BETA_2 = 0.6, 0.9  # Adam's β₁ and β₂ (Kingma and Ba, 2015), for a fit of few steps
STIFFNESS = 0.3  # per px²: regularises a knot's place along its line, which pixels leave free


class Splines(NamedTuple):
    """Sub-strokes as the kernels take them.

    Point i is weights[i] times the knots from firsts[i] on, and `bounds` divide the points.
    """

    knots: Floats
    weights: Floats
    firsts: Ints
    bounds: Ints

    @classmethod
    def of(cls, strokes: Sequence[Floats]) -> "Splines":
        """From each stroke's (n, k, 2) control points."""
        controls, slots = np.concatenate(strokes), _slots(strokes)
        size = controls.shape[1]
        knots = np.zeros((slots.max() + 1, 2))
        knots[slots] = np.linalg.solve(_to_controls(size), controls)
        blocks = [spline.basis(spline.point_count(c), size) @ _to_controls(size) for c in controls]
        sizes = [len(block) for block in blocks]
        return cls(
            knots, np.concatenate(blocks), np.repeat(slots[:, 0], sizes), np.cumsum([0, *sizes])
        )


def fit(strokes: Sequence[Floats], image: Singles, steps: int) -> list[Floats]:
    """Each stroke's (n, k, 2) control points, after `steps` steps towards the image."""
    splines = Splines.of(strokes)
    _ascend(splines, image, steps)
    controls = _to_controls(strokes[0].shape[1]) @ splines.knots[_slots(strokes)]
    return np.split(controls, np.cumsum([len(stroke) for stroke in strokes[:-1]], dtype=int))


@cache
def _to_controls(size: int) -> Floats:
    to_knots = np.eye(size)
    to_knots[[0, -1]] = spline.basis(2, size)
    return np.linalg.inv(to_knots).astype(np.float64)


def _slots(strokes: Sequence[Floats]) -> Ints:
    """The numbers of each sub-stroke's knots."""
    size = strokes[0].shape[1]
    lifts = np.repeat(np.arange(len(strokes)), [len(stroke) for stroke in strokes])
    return (np.arange(len(lifts)) * (size - 1) + lifts)[:, None] + np.arange(size)


@kernel
def spline_likelihood(
    splines: Splines, image: Singles, blur: float, flip: float
) -> tuple[float, Floats]:
    """log P(image | splines), and its gradient with respect to the knots."""
    knots, weights, firsts, bounds = splines
    points, gradient = np.zeros((len(weights), 2)), np.zeros((len(knots), 2))
    for i in range(len(weights)):
        for k in range(weights.shape[1]):
            points[i, 0] += weights[i, k] * knots[firsts[i] + k, 0]
            points[i, 1] += weights[i, k] * knots[firsts[i] + k, 1]
    total, pull = likelihood(points, bounds, image, blur, flip)
    for i in range(len(weights)):
        for k in range(weights.shape[1]):
            gradient[firsts[i] + k, 0] += weights[i, k] * pull[i, 0]
            gradient[firsts[i] + k, 1] += weights[i, k] * pull[i, 1]
    return total, gradient


@kernel
def _ascend(splines: Splines, image: Singles, steps: int) -> None:
    """Adam, with one step size for each knot, while the blur narrows and the steps shrink."""
    knots = splines.knots
    home, velocity, second_moment = knots.copy(), np.zeros((len(knots), 2)), np.zeros(len(knots))
    for step in range(steps):
        done = step / max(steps - 1, 1)
        blur = max(BLUR[0] + 2 * done * (BLUR[1] - BLUR[0]), BLUR[1])
        rate = RATE[0] * math.pow(RATE[1] / RATE[0], done) / (1 - math.pow(BETA_1, step + 1.0))
        warm = 1 - math.pow(BETA_2, step + 1.0)
        _, gradient = spline_likelihood(splines, image, blur, FLIP)
        for k in range(len(knots)):
            second_moment[k] *= BETA_2
            for axis in range(2):
                pull = gradient[k, axis] - STIFFNESS * (knots[k, axis] - home[k, axis])
                velocity[k, axis] = BETA_1 * velocity[k, axis] + (1 - BETA_1) * pull
                second_moment[k] += (1 - BETA_2) * pull * pull
            for axis in range(2):
                knots[k, axis] += (
                    rate * velocity[k, axis] / (math.sqrt(second_moment[k] / warm) + 1.0)
                )
