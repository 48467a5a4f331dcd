"""Climbs the objective: the token by gradient steps with momentum, and then the blur and flips.

A token's variables are far from independent on the page, since a sub-stroke carries all that
follows it. So steps are scaled by the Gauss-Newton curvature of ink that is held to its own lines.
"""

import math
from typing import NamedTuple

import numpy as np

from generation.bpl.classify.predictive import pen
from generation.bpl.classify.predictive.objective import Tokens, clipped, objective
from generation.bpl.classify.predictive.pen import AFFINE
from generation.bpl.generative.spline import POINT_SPACING
from generation.bpl.generative.token_level import BLUR_RANGE, FLIP_RANGE
from generation.ink.arrays import Floats, Singles
from generation.ink.compiled import kernel

SLIDING = 0.15  # how firmly ink is held along its line, as a share of across it
MOMENTUM = 0.65
FENCE_COST = 20.0  # nats for each px; about what a point is worth
NOISE_STEPS = 0.3, 0.7  # in the logs of the blur and of the flip probability
NOISE_REACH = 3.0  # such steps, at most, in one round
NOISE_ROUNDS = 2


class Schedule(NamedTuple):
    """A climb. Each pair is for its first step and its last, and the rest are geometric.

    rate: about how many px the ink moves in a step, before momentum.
    firmness: the pixels' curvature for each px of line. With little, only broad moves are made.
    """

    steps: int
    rate: tuple[float, float]
    firmness: tuple[float, float]
    blur: tuple[float, float]
    flip: tuple[float, float]


class Modes(NamedTuple):
    """Directions in which a token may move, independent under both its prior and its ink.

    axes: (m, d), each one prior standard deviation long.
    reach: (m,) the squared px by which each moves the ink, summed over every px of line.
    """

    axes: Singles
    reach: Floats

    @classmethod
    def of(cls, vector: Floats, tokens: Tokens, affine_only: bool = False) -> "Modes":
        """About the token `vector`."""
        roots = np.diag(tokens.deviations * (not affine_only))
        roots[-AFFINE:, -AFFINE:] = np.linalg.cholesky(np.linalg.inv(tokens.affine)).T
        roots = roots[roots.any(axis=1)]
        count = (len(vector) - AFFINE) // len(tokens.parents) - pen.PLACING  # points of each line
        bounds = count * np.arange(len(tokens.parents) + 1)
        lines = pen.points_of(vector, tokens.parents, bounds).reshape(-1, count, 2)
        along = np.reshape(np.gradient(lines, axis=1), (-1, 2)) @ [1, 1j] + pen.NUDGE
        moves = pen.moves(vector, tokens.parents, bounds, roots) @ [1, 1j]
        moves *= along.conj() / np.sqrt(np.abs(along))
        ends = np.tile(np.arange(count) % (count - 1) == 0, len(lines))
        held = np.hstack([moves.imag, moves.real * np.sqrt(np.where(ends, 1.0, SLIDING))])
        reach, turned = np.linalg.eigh(held @ held.T)
        return cls(np.ascontiguousarray(turned.T @ roots, dtype=np.float32), reach.clip(0))


@kernel
def ascend(
    start: Floats, tokens: Tokens, modes: Modes, image: Singles, schedule: Schedule
) -> Floats:
    """The token that the climb ends at. A step's length is set, and the gradient only aims it."""
    vector, (axes, reach) = clipped(start, tokens), modes
    velocity, slopes = np.zeros(len(axes)), np.empty(len(axes))
    for step in range(schedule.steps):
        done = step / (schedule.steps - 1)
        blur, flip = _between(schedule.blur, done), _between(schedule.flip, done)
        bounds = pen.point_bounds(vector, tokens.parents)
        gradient = objective(vector, tokens, bounds, image, blur, flip, FENCE_COST)[1]
        slack, squares = 1 / _between(schedule.firmness, done), 1e-18
        for m in range(len(axes)):
            slope = 0.0
            for i in range(len(vector)):
                slope += axes[m, i] * gradient[i]
            slopes[m] = slope / math.sqrt(slack + reach[m])
            squares += slopes[m] ** 2
        rate = _between(schedule.rate, done) * math.sqrt(POINT_SPACING * bounds[-1] / squares)
        for m in range(len(axes)):
            velocity[m] = MOMENTUM * velocity[m] + rate * slopes[m]
            amount = velocity[m] / math.sqrt(slack + reach[m])
            for i in range(len(vector)):
                vector[i] += amount * axes[m, i]
    return clipped(vector, tokens)


@kernel
def _between(ends: tuple[float, float], share: float) -> float:
    return ends[0] * math.pow(ends[1] / ends[0], share)


@kernel
def fit_noise(
    vector: Floats, tokens: Tokens, image: Singles, blur: float, flip: float
) -> tuple[float, float, float]:
    """The token's value at a better blur and flip probability, and those: by parabolas in logs."""
    bounds = pen.point_bounds(vector, tokens.parents)
    value = objective(vector, tokens, bounds, image, blur, flip, 0.0)[0]
    noise, tried = np.empty(2), np.zeros(3)
    noise[0], noise[1] = blur, flip
    for turn in range(2 * NOISE_ROUNDS):
        which = turn % 2
        low, high = FLIP_RANGE if which else BLUR_RANGE
        level, middle, best = value, noise[which], noise[which]
        for n in range(3):  # one step down, one step up, and the vertex
            bend = max(2 * level - tried[0] - tried[1], 1e-9)
            move = 2.0 * n - 1 if n < 2 else (tried[1] - tried[0]) / (2 * bend)
            move = NOISE_STEPS[which] * min(max(move, -NOISE_REACH), NOISE_REACH)
            noise[which] = min(max(middle * math.exp(move), low), high)
            tried[n] = objective(vector, tokens, bounds, image, noise[0], noise[1], 0.0)[0]
            if tried[n] > value:
                value, best = tried[n], noise[which]
        noise[which] = best
    return value, noise[0], noise[1]
