"""Features of a refit, whose weighted sum scores whether two images show one character.

The 2015 model adds up independent pixels, which counts one misplaced line hundreds of times.
These measures take the place of that sum, and their weights are learned from background trials.
"""

import math

import numpy as np

from generation.bpl.classify.cloud import Cloud
from generation.bpl.classify.matching import Fit, directions
from generation.ink.arrays import Floats, Singles
from generation.ink.compiled import kernel

# Of the token's ink against the image's, and then of the image's against the token's.
SIDE_MEASURES = (
    "mismatch",
    "worst mismatch",
    "mismatch of ends",
    "mismatch of dots",
    "near miss",
    "far miss",
    "near offset",
    "near amount",
    "far offset",
    "far amount",
    "ends",
    "dots",
    "outskirts",
    "ink",
)
TOKEN_MEASURES = "squared amounts", "heavy-tailed amounts", "log determinant", "turning", "length"
SIDE = len(SIDE_MEASURES)
MEASURES = 2 * SIDE + len(TOKEN_MEASURES)

NEAR_MISS, FAR_MISS = 0.05, 0.2  # radii
DAMPING = 0.75  # sums are divided by this power of the ink's amount: its points are not independent
LEAST_AFFINITY = 1e-3
TAIL = 10.0  # squared standard deviations, beyond which a token's cost grows slowly


@kernel
def measures(token: Cloud, image: Cloud, fit: Fit) -> Floats:
    """The MEASURES numbers named above."""
    found = np.zeros(MEASURES)
    _side(token, fit.places, image, image.places, fit.affinities, found[:SIDE])
    _side(image, image.places, token, fit.places, fit.affinities.T.copy(), found[SIDE : 2 * SIDE])
    own = found[2 * SIDE :]
    for axis in range(2):
        for mode in range(fit.amounts.shape[1]):
            own[0] += fit.amounts[axis, mode] ** 2
            own[2] += math.log(fit.roots[axis, mode, mode])
    own[1] = math.log1p(own[0] / TAIL)
    own[3] = _turning(token, fit.places)
    own[4] = abs(found[SIDE - 1] - found[2 * SIDE - 1])
    return found


@kernel
def _side(
    own: Cloud, places: Singles, other: Cloud, others: Singles, affinities: Singles, found: Floats
) -> None:
    """How well each of one side's points is matched by the best of the other side's."""
    ink = own.weights.sum()
    damping, descriptors = ink**-DAMPING, own.descriptors
    for i in range(len(own.weights)):
        j, weight = affinities[i].argmax(), own.weights[i] * damping
        mismatch = -math.log(affinities[i, j] + LEAST_AFFINITY)
        miss = (places[0, i] - others[0, j]) ** 2 + (places[1, i] - others[1, j]) ** 2
        end, dot = descriptors[0, i] ** 2 + descriptors[1, i] ** 2, 1 - own.lineness[i]
        found[0] += weight * mismatch
        found[1] = max(found[1], mismatch)
        found[2] += weight * mismatch * end
        found[3] += weight * mismatch * dot
        found[4] += weight * math.log1p(miss / NEAR_MISS**2)
        found[5] += weight * math.log1p(miss / FAR_MISS**2)
        for reach in range(2):
            x, y, amount = 3 * reach, 3 * reach + 1, 3 * reach + 2
            dx, dy = (
                descriptors[x, i] - other.descriptors[x, j],
                descriptors[y, i] - other.descriptors[y, j],
            )
            found[6 + 2 * reach] += weight * math.sqrt(dx * dx + dy * dy + 0.01)
            found[7 + 2 * reach] += weight * abs(
                descriptors[amount, i] - other.descriptors[amount, j]
            )
        found[10] += weight * end
        found[11] += weight * dot
        found[12] += weight * (descriptors[3, i] ** 2 + descriptors[4, i] ** 2)
    found[13] = math.log(ink)


@kernel
def _turning(token: Cloud, places: Singles) -> float:
    """How far the refit has turned the token's lines."""
    before, after, total = directions(token.places, token), directions(places, token), 0.0
    for i in range(len(token.weights)):
        change = (after[0, i] - before[0, i]) ** 2 + (after[1, i] - before[1, i]) ** 2
        total += token.weights[i] * change
    return total * token.weights.sum() ** -DAMPING
