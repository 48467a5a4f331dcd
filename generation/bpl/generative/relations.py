"""Relations R: where a stroke begins, given the strokes before it."""

import math
from collections.abc import Sequence

import numpy as np

from generation.bpl.generative.distributions import HISTOGRAMS, choose
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import Attachment, Relation, StrokeToken, StrokeType
from generation.bpl.generative.program import anchor as anchor
from generation.ink.arrays import Floats
from generation.ink.compiled import kernel

OUT_OF_REACH = 50.0  # squared standard deviations, beyond which a density counts as zero


def sample(prior: Prior, earlier: Sequence[StrokeType], rng: np.random.Generator) -> Relation:
    """A relation for the next stroke. The first stroke's is always independent."""
    kind = Attachment(choose(prior.attachments, rng) if earlier else Attachment.INDEPENDENT)
    if kind is Attachment.INDEPENDENT:
        return Relation(kind, prior.positions.sample(len(earlier), rng))
    stroke = int(rng.integers(len(earlier)))
    if kind is not Attachment.ALONG:
        return Relation(kind, stroke=stroke)
    substroke = int(rng.integers(len(earlier[stroke].scales)))
    return Relation(kind, stroke=stroke, substroke=substroke, spot=rng.random())


def log_prob(prior: Prior, relation: Relation, earlier: Sequence[StrokeType]) -> float:
    """log P(R | the earlier strokes)."""
    weight = math.log(prior.attachments[relation.kind]) if earlier else 0.0
    if relation.kind is Attachment.INDEPENDENT:
        return weight + prior.positions.log_prob(relation.position, len(earlier))
    choices = len(earlier[relation.stroke].scales) if relation.kind is Attachment.ALONG else 1
    return weight - math.log(len(earlier) * choices)


def likeliest(prior: Prior, start: Floats, earlier: Sequence[StrokeToken]) -> Relation:
    """The relation that best explains a stroke's start."""
    independent = Relation(Attachment.INDEPENDENT, (float(start[0]), float(start[1])))
    if not earlier:
        return independent
    spread, weights = prior.spreads.start, prior.attachments
    nearness = [attachment_densities(start, np.concatenate(s.curves), spread) for s in earlier]
    joined = np.array(nearness) * weights[1:] / len(earlier)
    if weights[0] * prior.positions.at(start)[min(len(earlier), HISTOGRAMS - 1)] >= joined.max():
        return independent
    stroke, column = divmod(int(joined.argmax()), joined.shape[1])
    if (kind := Attachment(column + 1)) is not Attachment.ALONG:
        return Relation(kind, stroke=stroke)
    gaps = [np.hypot(*(curve - start).T) for curve in earlier[stroke].curves]
    substroke = int(np.argmin([gap.min() for gap in gaps]))
    spot = int(gaps[substroke].argmin()) / (len(gaps[substroke]) - 1)
    return Relation(kind, stroke=stroke, substroke=substroke, spot=spot)


@kernel
def attachment_densities(start: Floats, path: Floats, spread: Floats) -> tuple[float, float, float]:
    """The density of `start` if it is attached to the path's start, to its end, or along it."""
    peak = 1 / (2 * math.pi * spread[0] * spread[1])
    first = last = total = 0.0
    for i in range(len(path)):
        dx, dy = (start[0] - path[i, 0]) / spread[0], (start[1] - path[i, 1]) / spread[1]
        squared = dx * dx + dy * dy
        last = peak * math.exp(-0.5 * squared) if squared < OUT_OF_REACH else 0.0
        first = first if i else last
        total += last
    return first, last, total / len(path)
