"""The refit: finds the token of one image's parse that best lies on another image's ink.

Points are matched softly, from both sides, under a heavy-tailed kernel that narrows step by step.
Given the matches the token is linear in its modes, so each step is one small linear solve.
"""

import math
from typing import NamedTuple

import numpy as np

from generation.bpl.classify.cloud import Cloud
from generation.ink.arrays import Singles
from generation.ink.compiled import kernel

Single = np.float32

# Chosen on background alphabets. Lengths are in radii.
STEPS = 12
FIRST_WIDTH, LAST_WIDTH = 0.3, 0.1  # of the kernel
TURN_COST = Single(3.0)  # for each squared unit of difference in direction
# Likewise, for each of `Cloud.descriptors`.
DESCRIPTOR_COSTS = np.array([10, 10, 7, 8, 8, 5], dtype=Single)
UNMATCHED = Single(0.02)  # a point with less affinity than this in all stops pulling
PRECISION = Single(70.0)  # of one match, against the prior


class Fit(NamedTuple):
    """A refitted token.

    places: (2, n) points.
    amounts: (axis, mode), in prior standard deviations.
    roots: (axis, mode, mode), the Cholesky factors of the amounts' posterior precision.
    affinities: (n, m), from 0 to 1, between the token's points and the image's.
    """

    places: Singles
    amounts: Singles
    roots: Singles
    affinities: Singles


@kernel
def refit(token: Cloud, modes: Singles, image: Cloud, start: Singles) -> Fit:
    """Move `token` along its (axis, mode, point) `modes`, beginning at the places `start`."""
    count, size = len(token.weights), modes.shape[1]
    places, unlike = start.copy(), _descriptor_costs(token.descriptors, image.descriptors)
    amounts, roots = np.zeros((2, size), Single), np.zeros((2, size, size), Single)
    affinities, ahead = np.empty_like(unlike), directions(image.places, image)
    precisions, pulls = np.empty(count, Single), np.empty((2, count), Single)
    for step in range(STEPS + 1):
        width = FIRST_WIDTH * (LAST_WIDTH / FIRST_WIDTH) ** min(step / (STEPS - 1), 1.0)
        _match(places, directions(places, token), image.places, ahead, unlike, width, affinities)
        if step < STEPS:
            _pull(token, image, affinities, precisions, pulls)
            for axis in range(2):
                _solve(modes[axis], precisions, pulls[axis], roots[axis], amounts[axis])
                _move(token.places[axis], modes[axis], amounts[axis], places[axis])
    return Fit(places, amounts, roots, affinities)


@kernel
def directions(places: Singles, cloud: Cloud) -> Singles:
    """The cosine and sine of twice each point's angle, so that either way along is the same."""
    doubled = np.empty_like(places)
    for i in range(places.shape[1]):
        before, after = cloud.neighbours[0, i], cloud.neighbours[1, i]
        dx, dy = places[0, after] - places[0, before], places[1, after] - places[1, before]
        scale = cloud.lineness[i] / (dx * dx + dy * dy + Single(1e-4))
        doubled[0, i], doubled[1, i] = (dx * dx - dy * dy) * scale, (dx + dx) * dy * scale
    return doubled


@kernel
def _descriptor_costs(descriptors: Singles, others: Singles) -> Singles:
    costs = np.zeros((descriptors.shape[1], others.shape[1]), Single)
    for i in range(descriptors.shape[1]):
        for k in range(len(descriptors)):
            own, cost, row, other = descriptors[k, i], DESCRIPTOR_COSTS[k], costs[i], others[k]
            for j in range(len(row)):
                row[j] += cost * (own - other[j]) * (own - other[j])
    return costs


@kernel
def _match(
    places: Singles,
    ahead: Singles,
    targets: Singles,
    targets_ahead: Singles,
    unlike: Singles,
    width: float,
    affinities: Singles,
) -> None:
    """(1 + cost / 8)⁻⁴: a Gaussian near its peak, with tails that still reach far ink."""
    nearness, one, eighth = Single(1 / (width * width)), Single(1), Single(0.125)
    xs, ys, cosines, sines = targets[0], targets[1], targets_ahead[0], targets_ahead[1]
    for i in range(places.shape[1]):
        x, y, cosine, sine = places[0, i], places[1, i], ahead[0, i], ahead[1, i]
        row, costs = affinities[i], unlike[i]
        for j in range(len(row)):
            dx, dy, dc, ds = x - xs[j], y - ys[j], cosine - cosines[j], sine - sines[j]
            cost = nearness * (dx * dx + dy * dy) + TURN_COST * (dc * dc + ds * ds) + costs[j]
            root = one / (one + eighth * cost)
            row[j] = (root * root) * (root * root)


@kernel
def _pull(
    token: Cloud, image: Cloud, affinities: Singles, precisions: Singles, pulls: Singles
) -> None:
    """Each point shares its weight among the other side's. Gives each token point's total share,
    and that times the shift from its home to the mean of its matches."""
    xs, ys, weights = image.places[0], image.places[1], image.weights
    shares = np.zeros(len(weights), Single)
    for i in range(len(precisions)):
        row, weight = affinities[i], token.weights[i]
        for j in range(len(row)):
            shares[j] += row[j] * weight
    for j in range(len(shares)):
        shares[j] = weights[j] / (shares[j] + UNMATCHED)
    for i in range(len(precisions)):
        row, total = affinities[i], UNMATCHED
        for j in range(len(row)):
            total += row[j] * weights[j]
        own, precision, x, y = Single(1) / total, Single(0), Single(0), Single(0)
        for j in range(len(row)):
            share = row[j] * (weights[j] * own + shares[j])
            precision, x, y = precision + share, x + share * xs[j], y + share * ys[j]
        force = PRECISION * token.weights[i]
        precisions[i] = force * precision
        pulls[0, i] = force * (x - precision * token.places[0, i])
        pulls[1, i] = force * (y - precision * token.places[1, i])


@kernel
def _solve(
    modes: Singles, precisions: Singles, pulls: Singles, root: Singles, amounts: Singles
) -> None:
    """(I + modes diag(precisions) modesᵀ) amounts = modes pulls, by Cholesky's method."""
    weighted = np.empty_like(precisions)
    for a in range(len(modes)):
        mode, pulled = modes[a], Single(0)
        for i in range(len(precisions)):
            weighted[i] = mode[i] * precisions[i]
            pulled += mode[i] * pulls[i]
        for b in range(a + 1):
            other, entry = modes[b], Single(0)
            for i in range(len(precisions)):
                entry += weighted[i] * other[i]
            for k in range(b):
                entry -= root[a, k] * root[b, k]
            root[a, b] = math.sqrt(max(entry, Single(0)) + 1) if a == b else entry / root[b, b]
        for k in range(a):
            pulled -= root[a, k] * amounts[k]
        amounts[a] = pulled / root[a, a]
    for a in range(len(modes) - 1, -1, -1):
        for k in range(a + 1, len(modes)):
            amounts[a] -= root[k, a] * amounts[k]
        amounts[a] /= root[a, a]


@kernel
def _move(home: Singles, modes: Singles, amounts: Singles, places: Singles) -> None:
    for i in range(len(home)):
        places[i] = home[i]
    for a in range(len(modes)):
        mode, amount = modes[a], amounts[a]
        for i in range(len(home)):
            places[i] += amount * mode[i]
