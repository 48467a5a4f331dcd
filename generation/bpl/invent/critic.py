"""The importance weight of a proposed character: how much likelier it is among real letters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from generation.bpl.invent.appearance import distances
from generation.bpl.invent.sketch import Sketch
from generation.ink.arrays import Floats

LEAST_DISTANCE = 0.02  # radii; keeps a logarithm finite
USUAL_DISTANCE = 0.2  # radii between a letter and its nearest, where there is only one example


class Company:
    """The examples that a new character must suit, and yet differ from."""

    def __init__(self, examples: Sequence[Sketch]) -> None:
        self.usual = np.mean([example.appearance for example in examples], axis=0)
        self.outlines = np.array([example.outline for example in examples])
        gaps = np.sort([distances(one, self.outlines) for one in self.outlines])[:, 1:]
        apart = _remoteness(gaps if gaps.size else np.array([[USUAL_DISTANCE]]))
        self.apart = apart.mean(axis=0)

    def evidence(self, candidates: Sequence[Sketch]) -> Floats:
        """For each candidate: its appearance, how that differs from theirs, and its novelty."""
        own = np.array([candidate.appearance for candidate in candidates])
        novelty = _remoteness(np.array([distances(c.outline, self.outlines) for c in candidates]))
        return np.hstack([own, own - self.usual, novelty, novelty - self.apart])


def _remoteness(gaps: Floats) -> Floats:
    return np.log(np.column_stack([gaps.min(axis=1), gaps.mean(axis=1)]) + LEAST_DISTANCE)


@dataclass(frozen=True, eq=False)
class Critic:
    """A learned list of faults, each a hinge on the evidence.

    It can only object, so a scribble unlike anything that it has seen gains nothing by that.
    """

    weights: Floats
    biases: Floats

    def log_weights(self, evidence: Floats) -> Floats:
        """log p(real) − log p(proposed) for each row, up to a constant."""
        return -np.maximum(evidence @ self.weights + self.biases, 0.0).sum(axis=-1)
