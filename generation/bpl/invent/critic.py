"""The importance weight of a proposed character: how much likelier it is among real letters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation.bpl.invent.appearance import distances
from generation.bpl.invent.sketch import Sketch, appearances_of, mean_appearance, outlines_of
from generation.ink.arrays import Floats

LEAST_DISTANCE = 0.02  # radii; keeps a logarithm finite
USUAL_DISTANCE = 0.2  # radii between a letter and its nearest, where there is only one example


class Context:
    """The examples, against which a candidate's style and novelty are measured."""

    def __init__(self, examples: Sequence[Sketch]) -> None:
        self.appearance = mean_appearance(examples)
        self.outlines = outlines_of(examples)
        gaps = np.sort([distances(one, self.outlines) for one in self.outlines])[:, 1:]
        gaps = gaps if gaps.size else np.array([[USUAL_DISTANCE]])
        self.novelty = _log_distances(gaps).mean(axis=0)

    def features(self, candidates: Sequence[Sketch]) -> Floats:
        """For each candidate: its appearance, how that differs from theirs, and its novelty."""
        own = appearances_of(candidates)
        novelty = _log_distances(
            np.array([distances(c.outline, self.outlines) for c in candidates])
        )
        return np.hstack([own, own - self.appearance, novelty, novelty - self.novelty])


def _log_distances(gaps: Floats) -> Floats:
    return np.log(np.column_stack([gaps.min(axis=1), gaps.mean(axis=1)]) + LEAST_DISTANCE)


@dataclass(frozen=True, eq=False)
class Critic:
    """One layer of hinge penalties on the features.

    No unit can raise a score, so a scribble far from the training data gets no bonus.
    """

    weights: Floats
    biases: Floats

    def log_weights(self, features: Floats) -> Floats:
        """log p(real) − log p(proposed) for each row, up to a constant."""
        return -np.maximum(features @ self.weights + self.biases, 0.0).sum(axis=-1)
