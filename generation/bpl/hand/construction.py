"""Changes how a figure is put together, without bending its parts.

A junction is overshot or left open, a hook is dropped, a short stroke slides along a long one, and
the figure's columns and rows get other widths. Strokes have rows as a `Plan` has them.
"""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from generation.bpl.hand import constants as c
from generation.bpl.hand.motor import smooth_noise
from generation.bpl.hand.paths import SPACING, is_dot, is_scribble
from generation.bpl.hand.transformer import OWN_LINE
from generation.ink.arrays import Floats, Mask
from generation.ink.geometry import (
    angle_between,
    arc_lengths,
    as_points,
    as_xy,
    joined,
    path_length,
)


def rebuilt(strokes: Sequence[Floats], changes: Floats) -> list[Floats]:
    """With other ends and places. A free end changes half as much as one beside other ink.

    `changes` has a row for each point of the target, in units: how much further a stroke that ends
    there goes, and how far right and down a short one that passes it lies.
    """
    made = []
    for stroke, are_near in zip(strokes, _ends_near_ink(strokes), strict=True):
        own, length = changes[stroke[:, 2].astype(int)], path_length(stroke)
        if not is_dot(stroke[:, :2]):
            for further in own[[0, -1], 0] * np.where(are_near, 1.0, 0.5):
                stroke = _ended(stroke[::-1], length / 4 * np.tanh(4 * further / length))
            shift = own[len(own) // 2, 1:] * np.exp(-length / (2 * c.SMALL_PART))
            stroke = stroke + np.array([*shift, 0, *shift])
        made.append(stroke)
    return made


def scribbled(stroke: Floats, rng: np.random.Generator) -> Floats:
    """A scribble with each sweep somewhere else, since nobody copies one line for line."""
    if not is_scribble(xy := stroke[:, :2]):
        return stroke
    box = np.ptp(xy, axis=0)
    moves = c.WANDER * box * smooth_noise(xy.shape, box.max() / SPACING / 2, rng)
    return stroke + np.column_stack([moves, np.zeros(len(xy)), moves])


def warp(xy: Floats, stretches: Floats) -> Floats:
    """Each point's move, if the figure's columns and rows are widened by these two columns of logs.

    What was level, upright, in line or apart stays so.
    """
    widths = np.exp(c.MOST_LENGTHENING * np.tanh(stretches / c.MOST_LENGTHENING))
    lines, moves = SPACING * np.arange(len(widths)), SPACING * (widths - 1).cumsum(axis=0)
    places = xy - xy.min(axis=0)
    return np.column_stack([np.interp(places[:, n], lines, moves[:, n]) for n in (0, 1)])


def mirrored(xy: Floats, moves: Floats, share: float) -> Floats:
    """Sets of moves, each about zero. Where a figure is symmetric, that `share` of them is too."""
    xy, moves = xy - xy.mean(axis=0), moves - moves.mean(axis=1, keepdims=True)
    tree = KDTree(xy)
    for flip in ([-1, 1], [1, -1]):
        gaps, twins = tree.query(xy * flip)
        symmetry = np.exp(-((np.mean(gaps**2) / c.DOT**2) ** 2))
        moves = moves + share * symmetry * (moves[:, twins] * flip - moves) / 2
    return moves


def _ends_near_ink(strokes: Sequence[Floats]) -> Mask:
    """For each stroke, whether its start and its end have other ink close by."""
    rows, bounds = joined(strokes)
    points, ends = as_points(rows), np.column_stack([bounds[:-1], bounds[1:] - 1])[..., None]
    along = np.arange(len(rows)) + np.repeat(OWN_LINE * np.arange(len(strokes)), np.diff(bounds))
    is_other = np.abs(along - along[ends]) > OWN_LINE
    return (is_other & (np.abs(points - points[ends]) < c.NEAR)).any(axis=2)


def _ended(stroke: Floats, further: float) -> Floats:
    """Cut short, or led on round the bend that it was taking."""
    reach = min(OWN_LINE, (len(stroke) - 1) // 2)
    if further <= 0 or not reach:
        along = arc_lengths(stroke)
        stops = np.unique(along.clip(max=along[-1] + further))
        return np.column_stack([np.interp(stops, along, column) for column in stroke.T])
    before, last = np.diff(as_points(stroke)[[-1 - 2 * reach, -1 - reach, -1]])
    bend = angle_between(before, last)
    stops = np.linspace(0, further, int(further / SPACING) + 2)[1:]
    turns = bend * (abs(bend) < c.PART_TURN) * (0.5 + stops / (reach * SPACING))  # not a corner
    xy = as_xy(np.cumsum(stops[0] * np.exp(1j * (np.angle(last) + turns))))
    return np.vstack([stroke, stroke[-1] + np.column_stack([xy, np.zeros(len(xy)), xy])])
