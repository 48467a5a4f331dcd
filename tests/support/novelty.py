"""How far invented characters lie from their nearest source, beside real letters."""

from dataclasses import dataclass

import numpy as np

from generation.bpl.invent.appearance import OUTLINE_POINTS, distances
from judging.machine.glyph import look, subsampled

CLOSEST_SHARE = 0.05  # a character is a near copy if it is as close as this share of real letters
LEAST_RATIO, MOST_NEAR_COPIES = 0.95, 0.10


@dataclass(frozen=True)
class Novelty:
    """Invented characters' distances from their nearest source, against real unseen letters'."""

    ratio: float  # of the medians
    near_copies: float

    @classmethod
    def of(cls, invented, real):
        close = np.quantile(real, CLOSEST_SHARE)
        return cls(np.median(invented) / np.median(real), np.mean(np.less(invented, close)))

    @property
    def passed(self):
        return self.ratio >= LEAST_RATIO and self.near_copies <= MOST_NEAR_COPIES

    def __str__(self):
        verdict = "new" if self.passed else "COPIES"
        return (
            f"{self.ratio:.2f} of real letters' distance, {self.near_copies:4.0%} near: {verdict}"
        )


def outlines(inks):
    """Skeletons of the pictures, without their place and size."""
    points = (
        np.resize(subsampled(look(i).outline, OUTLINE_POINTS), (OUTLINE_POINTS, 2)) for i in inks
    )
    return np.array([each.T for each in points], order="C")


def nearest(inks, sources):
    return [distances(outline, sources).min() for outline in outlines(inks)]


def from_examples(prompts, invented, real):
    """Each prompt has its own examples, invented characters and real letters."""
    sources = [outlines(prompt) for prompt in prompts]
    sides = ([*map(nearest, side, sources)] for side in (invented, real))
    return Novelty.of(*map(np.concatenate, sides))


def from_training(training, invented, real):
    return Novelty.of(
        *(nearest([i for grid in side for i in grid], training) for side in (invented, real))
    )
