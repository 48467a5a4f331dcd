"""A token as one vector, and the kernels that take it to the pen's points and back.

The vector has a row for each sub-stroke: its shape, and then SCALE, X, Y and SPOT. A sub-stroke
begins (X, Y) away from that spot on its parent, an earlier sub-stroke, or from the origin if it has
none. That covers all four relations, and the joins within a stroke. The affine comes last.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from generation.bpl.generative import spline
from generation.bpl.generative.program import (
    Attachment,
    CharacterType,
    Relation,
    StrokeToken,
    StrokeType,
    Token,
    anchor,
)
from generation.ink.arrays import Floats, Ints
from generation.ink.compiled import kernel

SCALE, X, Y, SPOT = -4, -3, -2, -1  # a row's last columns
PLACING = 4  # how many of those there are
AFFINE = 4  # numbers: the stretch and then the shift
NO_PARENT = -1
NUDGE = 1e-5  # of a spot, for the slope of a spline

_bump: Callable[..., Any] = kernel(spline.bump)


def parents_of(character: CharacterType) -> Ints:
    """The sub-stroke that each begins on."""
    firsts = np.cumsum([0, *(len(stroke.scales) for stroke in character.strokes)])
    parents = np.arange(firsts[-1]) - 1
    for first, stroke in zip(firsts, character.strokes, strict=False):
        relation = stroke.relation
        parents[first] = {
            Attachment.INDEPENDENT: NO_PARENT,
            Attachment.START: firsts[relation.stroke],
            Attachment.END: firsts[relation.stroke + 1] - 1,
            Attachment.ALONG: firsts[relation.stroke] + relation.substroke,
        }[relation.kind]
    return parents


def of_type(character: CharacterType) -> Floats:
    """The vector of the type's token with no noise."""
    rows = []
    for stroke in character.strokes:
        relation = stroke.relation
        start = relation.position if relation.kind is Attachment.INDEPENDENT else (0.0, 0.0)
        rows.append(_rows(stroke, start, relation.kind, relation.spot))
    return np.append(np.vstack(rows), [1.0, 1.0, 0.0, 0.0])


def of_token(token: Token, relations: Sequence[Relation]) -> Floats:
    """The vector of a token whose type has these relations."""
    rows = []
    for stroke, relation in zip(token.strokes, relations, strict=True):
        start = stroke.start - _origin(relation, stroke.spot, token.strokes)
        rows.append(_rows(stroke, start, relation.kind, stroke.spot))
    return np.concatenate([np.vstack(rows).ravel(), token.stretch, token.shift])


def to_token(vector: Floats, character: CharacterType, blur: float, flip: float) -> Token:
    """The inverse of `of_token`."""
    sizes = [len(stroke.scales) for stroke in character.strokes]
    blocks = np.split(vector[:-AFFINE].reshape(sum(sizes), -1), np.cumsum(sizes)[:-1])
    strokes: list[StrokeToken] = []
    for rows, stroke in zip(blocks, character.strokes, strict=True):
        spot = float(rows[0, SPOT])
        start = rows[0, [X, Y]] + _origin(stroke.relation, spot, strokes)
        shapes = rows[:, :SCALE].reshape(stroke.shapes.shape)
        strokes.append(StrokeToken(shapes, rows[:, SCALE], start, spot))
    return Token(tuple(strokes), vector[-4:-2], vector[-2:], blur, flip)


def _origin(relation: Relation, spot: float, earlier: Sequence[StrokeToken]) -> Floats:
    independent = relation.kind is Attachment.INDEPENDENT
    return np.zeros(2) if independent else anchor(relation, spot, earlier)


def _rows(
    stroke: StrokeType | StrokeToken, start: Floats | Sequence[float], kind: Attachment, spot: float
) -> Floats:
    rows = np.zeros((len(stroke.scales), stroke.shapes[0].size + PLACING))
    rows[:, :SCALE] = stroke.shapes.reshape(len(rows), -1)
    rows[:, SCALE], rows[1:, SPOT] = stroke.scales, 1.0
    rows[0, X:] = *start, spot if kind is Attachment.ALONG else kind is Attachment.END
    return rows


@kernel
def point_bounds(vector: Floats, parents: Ints) -> Ints:
    """Where each sub-stroke's points begin and end, with `spline.point_count` of them."""
    controls, bounds = _controls(vector, parents), np.zeros(len(parents) + 1, dtype=np.int64)
    size = controls.shape[1]
    most = spline.MAX_POINTS * size // spline.CONTROL_POINTS
    for s in range(len(parents)):
        length, (x, y) = 0.0, _point(controls, s, 0.0)
        for i in range(1, 2 * size):
            next_x, next_y = _point(controls, s, i / (2 * size - 1))
            length, x, y = length + math.hypot(next_x - x, next_y - y), next_x, next_y
        count = math.ceil(length / spline.POINT_SPACING)
        bounds[s + 1] = bounds[s] + min(max(count, spline.MIN_POINTS), most)
    return bounds


@kernel
def points_of(vector: Floats, parents: Ints, bounds: Ints) -> Floats:
    """The token's (n, 2) points, as they lie on the page."""
    controls, points = _controls(vector, parents), np.empty((bounds[-1], 2))
    for s in range(len(parents)):
        step = 1 / (bounds[s + 1] - bounds[s] - 1)
        for i in range(bounds[s], bounds[s + 1]):
            points[i, 0], points[i, 1] = _point(controls, s, (i - bounds[s]) * step)
    for axis in range(2):
        centre, stretch, shift = _mean(points, axis), vector[axis - 4], vector[axis - 2]
        for i in range(len(points)):
            points[i, axis] = centre + stretch * (points[i, axis] - centre) + shift
    return points


@kernel
def moves(vector: Floats, parents: Ints, bounds: Ints, steps: Floats) -> Floats:
    """How each point moves with each of the steps, to first order."""
    found, points = np.empty((len(steps), bounds[-1], 2)), points_of(vector, parents, bounds)
    nudged = np.empty(len(vector))
    for n in range(len(steps)):
        for i in range(len(vector)):
            nudged[i] = vector[i] + NUDGE * steps[n, i]
        moved = points_of(nudged, parents, bounds)
        for i in range(len(points)):
            for axis in range(2):
                found[n, i, axis] = (moved[i, axis] - points[i, axis]) / NUDGE
    return found


@kernel
def pulled_back(
    vector: Floats, parents: Ints, bounds: Ints, points: Floats, pulls: Floats
) -> Floats:
    """The gradient with respect to the vector, from `pulls`, that with respect to its points."""
    gradient, controls = np.zeros(len(vector)), _controls(vector, parents)
    shared = np.empty(2)  # every point moves the affine's centre
    for axis in range(2):
        centre, stretch = _mean(points, axis), vector[axis - 4]
        for i in range(len(points)):
            gradient[axis - 4] += pulls[i, axis] * (points[i, axis] - centre) / stretch
            gradient[axis - 2] += pulls[i, axis]
        shared[axis] = (1 - stretch) * gradient[axis - 2] / len(points)
    on_controls = np.zeros(controls.shape)
    for s in range(len(parents) - 1, -1, -1):
        step = 1 / (bounds[s + 1] - bounds[s] - 1)
        for i in range(bounds[s], bounds[s + 1]):
            x, y = vector[-4] * pulls[i, 0] + shared[0], vector[-3] * pulls[i, 1] + shared[1]
            _pull(on_controls, s, (i - bounds[s]) * step, x, y)
        _pull_row(vector, parents[s], s, controls, on_controls, gradient)
    return gradient


@kernel
def _controls(vector: Floats, parents: Ints) -> Floats:
    """The (n, k, 2) control points, before the affine."""
    width = (len(vector) - AFFINE) // len(parents)
    controls = np.empty((len(parents), (width - PLACING) // 2, 2))
    for s in range(len(parents)):
        row = vector[s * width : (s + 1) * width]
        for k in range(controls.shape[1]):
            controls[s, k, 0] = row[SCALE] * row[2 * k]
            controls[s, k, 1] = row[SCALE] * row[2 * k + 1]
        x, y = _point(controls, parents[s], row[SPOT]) if parents[s] != NO_PARENT else (0.0, 0.0)
        own_x, own_y = _point(controls, s, 0.0)
        for k in range(controls.shape[1]):
            controls[s, k, 0] += x + row[X] - own_x
            controls[s, k, 1] += y + row[Y] - own_y
    return controls


@kernel
def _pull_row(
    vector: Floats, parent: int, s: int, controls: Floats, on_controls: Floats, gradient: Floats
) -> None:
    """The adjoint of one turn of `_controls`."""
    width = 2 * controls.shape[1] + PLACING
    row, own = vector[s * width : (s + 1) * width], gradient[s * width : (s + 1) * width]
    for k in range(controls.shape[1]):
        own[X] += on_controls[s, k, 0]
        own[Y] += on_controls[s, k, 1]
    _pull(on_controls, s, 0.0, -own[X], -own[Y])
    for i in range(width - PLACING):
        own[i] = row[SCALE] * on_controls[s, i // 2, i % 2]
        own[SCALE] += row[i] * on_controls[s, i // 2, i % 2]
    if parent != NO_PARENT:
        _pull(on_controls, parent, row[SPOT], own[X], own[Y])
        x0, y0 = _point(controls, parent, row[SPOT] - NUDGE)
        x1, y1 = _point(controls, parent, row[SPOT] + NUDGE)
        own[SPOT] = (own[X] * (x1 - x0) + own[Y] * (y1 - y0)) / (2 * NUDGE)


@kernel
def _weights(spot: float, size: int) -> tuple[tuple[int, ...], tuple[float, ...]]:
    """The four control points about a spot, and their `spline.weights`."""
    k = min(int(spot * (size - 1)), size - 2)
    f = spot * (size - 1) - k
    first, last = _bump(1 + f) if k > 0 else 0.0, _bump(2 - f) if k < size - 2 else 0.0
    second, third = _bump(f), _bump(1 - f)
    share = 1 / (first + second + third + last)
    near = max(k - 1, 0), k, k + 1, min(k + 2, size - 1)
    return near, (first * share, second * share, third * share, last * share)


@kernel
def _point(controls: Floats, s: int, spot: float) -> tuple[float, float]:
    near, weights = _weights(spot, controls.shape[1])
    x = y = 0.0
    for i in range(4):
        x += weights[i] * controls[s, near[i], 0]
        y += weights[i] * controls[s, near[i], 1]
    return x, y


@kernel
def _pull(on_controls: Floats, s: int, spot: float, x: float, y: float) -> None:
    """The adjoint of `_point`."""
    near, weights = _weights(spot, on_controls.shape[1])
    for i in range(4):
        on_controls[s, near[i], 0] += weights[i] * x
        on_controls[s, near[i], 1] += weights[i] * y


@kernel
def _mean(points: Floats, axis: int) -> float:
    total = 0.0
    for i in range(len(points)):
        total += points[i, axis]
    return total / len(points)
