"""Changes how a figure is put together, without bending its parts.

A junction is overshot or left open, a hook is dropped, a fork is drawn in one movement, a short
stroke slides along a long one, and the figure's columns and rows get other widths. Strokes have
rows as a `Plan` has them.
"""

from collections.abc import Sequence
from itertools import permutations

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


def flowing(strokes: Sequence[Floats], rng: np.random.Generator) -> list[Floats]:
    """With most forks drawn in one movement, up the stem and back, as in the middle of a W."""
    made = list(strokes)
    for host, branch in permutations(range(len(made)), 2):
        one = _through_fork(made[host], made[branch])
        if one is not None and rng.random() < c.FLOW:
            made[min(host, branch)], made[max(host, branch)] = one, one[:0]
    return [stroke for stroke in made if len(stroke)]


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


def _through_fork(host: Floats, branch: Floats) -> Floats | None:
    """The two as one stroke, if the branch ends on the host so that they make a short-stemmed Y."""
    if min(len(host), len(branch)) < 3:
        return None
    gaps = np.abs(as_points(host)[1:-1, None] - as_points(branch)[[0, -1]])
    at, end = divmod(int(gaps.argmin()), 2)
    if gaps.min() > c.CONTACT:
        return None
    arms = [host[at + 1 :: -1], host[at + 1 :], branch[::-1] if end else branch]
    ways = np.array([as_points(arm[: OWN_LINE + 1] - arm[0])[-1] for arm in arms])
    opposite = np.abs(angle_between(np.roll(ways, 1), np.roll(ways, 2)))
    stem = arms.pop(opposite.argmin())
    longest = min(c.SMALL_PART / SPACING, 1.5 * min(map(len, arms)))
    if np.count_nonzero(opposite < c.FORK) != 1 or not 2 < len(stem) <= longest:
        return None
    return np.vstack([arms[0][:0:-1], stem, stem[-2:0:-1], arms[1]])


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
