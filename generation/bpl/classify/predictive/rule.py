"""The test T gets the class C with the greatest log P(T | C) + log P(C | T) − log P(C).

Every class's best parse is refitted, both ways, and then the other parses of the classes that lead.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from generation.bpl.classify.predictive.refit import Program, Refit, Target, likeliest
from generation.bpl.classify.trial import CACHE_SIZE, Bitmap, bitmaps, close_calls, log_mean
from generation.bpl.generative.prior import Prior
from generation.bpl.parse.parser import parser
from generation.bpl.settings import Settings
from generation.ink.arrays import Floats
from generation.ink.errors import naming
from generation.ink.picture import Ink

BEST, OTHERS = slice(1), slice(1, None)
RIVALS, MARGIN = 8, 1000.0  # so many classes, within so many nats of the leader, get the others


class Explained:
    """An image's programs, the paper's Z for log P(image), and each program's log weight."""

    def __init__(self, target: Target, programs: Sequence[Program]) -> None:
        self.target, self.programs = target, programs
        joints = np.array([program.joint for program in programs])
        self.evidence = float(np.logaddexp.reduce(joints))
        self.weights = joints - self.evidence


class Pair:
    """An example and a test, with the refits so far of each one's parses to the other."""

    def __init__(self, example: Explained, test: Explained) -> None:
        self.example, self.ways = example, ((example, test), (test, example))
        self.found = [np.full(len(source.programs), -np.inf) for source, _ in self.ways]

    def climb(self, parses: slice) -> None:
        for (source, other), found in zip(self.ways, self.found, strict=True):
            found[parses] = [p.climb(other.target).value for p in source.programs[parses]]

    @property
    def score(self) -> float:
        ways = zip(self.ways, self.found, strict=True)
        both = sum(np.logaddexp.reduce(source.weights + found) for (source, _), found in ways)
        return both - self.example.evidence


class Predictive:
    """Sees images alone, even when given strokes. The same images always get the same scores."""

    def __init__(self, settings: Settings, prior: Prior) -> None:
        self.settings, self.prior = settings, prior
        self._explained = lru_cache(CACHE_SIZE)(self._explain)

    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """Each class's score in nats. Classes far behind have that of their best parses alone."""
        image, examples = bitmaps(test, classes)
        with naming("The test image"):
            tested = self._explained(image)
        pairs = []
        for number, group in enumerate(examples, 1):
            with naming(f"Class {number}"):
                pairs.append([Pair(self._explained(example), tested) for example in group])
        scores = np.array([_climbed(group, BEST) for group in pairs])
        for number in close_calls(scores, MARGIN, RIVALS):
            scores[number] = _climbed(pairs[number], OTHERS)
        return scores

    def refits(self, example: Ink, test: Ink) -> list[Refit]:
        """Each of the example's parses, refitted to the test."""
        with naming("The test image"):
            target = Target(Bitmap.of(test).mask)
        with naming("The example"):
            explained = self._explained(Bitmap.of(example))
        weighted = zip(explained.programs, explained.weights.tolist(), strict=True)
        return [program.refit(target, weight) for program, weight in weighted]

    def morph(self, example: Ink, test: Ink) -> Refit:
        """The likeliest of those."""
        return likeliest(self.refits(example, test))

    def _explain(self, image: Bitmap) -> Explained:
        parses = parser(self.settings)(image.picture, self.prior, np.random.default_rng(0))
        target, affine_only = Target(image.mask), self.settings.token == "affine"
        return Explained(target, [Program(p, target, self.prior, affine_only) for p in parses])


def _climbed(pairs: Sequence[Pair], parses: slice) -> float:
    """A class's score once these parses are refitted too. Its examples' odds are averaged."""
    for pair in pairs:
        pair.climb(parses)
    return log_mean([pair.score for pair in pairs])
