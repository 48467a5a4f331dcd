"""The fitted score: how well a class's parses bend onto the test, and the test's onto the class."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from generation.bpl.classify.evidence import MEASURES
from generation.bpl.classify.reading import Reading, fit, of_frames, one_way
from generation.bpl.classify.trial import CACHE_SIZE, Bitmap, Morph, bitmaps, close_calls, log_mean
from generation.bpl.classify.tuning import Tuning
from generation.bpl.classify.warp import Deformable, Strokes
from generation.bpl.generative.prior import Prior
from generation.bpl.parse.parser import FULL, QUICK, Effort, parse
from generation.ink.arrays import Floats
from generation.ink.errors import naming
from generation.ink.picture import Ink

CLOSE = 2.0  # log odds; classes this near the leader get the full refit


class Refitter:
    """Sees images alone, even when given strokes. The same images always get the same scores."""

    def __init__(self, prior: Prior, tuning: Tuning) -> None:
        self.prior, self.tuning = prior, tuning
        self._reading = lru_cache(CACHE_SIZE)(lambda image: Reading(image.mask))
        self._parses = lru_cache(CACHE_SIZE)(self._parse)

    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """Each class's log odds: from one quick parse, and from all five where it is close."""
        image, examples = bitmaps(test, classes)
        with naming("The test image"):
            self._parses(image, QUICK)
        scores = np.zeros(len(examples))
        for number, group in enumerate(examples):
            with naming(f"Class {number + 1}"):
                scores[number] = self.score(group, image, QUICK)
        for number in close_calls(scores, CLOSE):
            scores[number] = self.score(examples[number], image, FULL)
        return scores

    def score(self, examples: Sequence[Bitmap], test: Bitmap, effort: Effort) -> float:
        """The log odds, up to a constant, that `test` belongs with any one of `examples`."""
        return log_mean([self._both_ways(example, test, effort) for example in examples])

    def morph(self, example: Ink, test: Ink) -> Morph:
        """The example's best parse, refitted to the test."""
        first, second = Bitmap.of(example), Bitmap.of(test)
        best, target = self._parses(first, FULL)[0], self._reading(second)
        ends = best.cloud.places, fit(best, self._reading(first), target).places
        return Morph(*(np.split(target.frame.to_pixels(end.T), best.breaks) for end in ends))

    def _both_ways(self, example: Bitmap, test: Bitmap, effort: Effort) -> float:
        # Parsing comes first, since it refuses an image that is too intricate to read quickly.
        forward, backward = self._parses(example, effort), self._parses(test, effort)
        first, second = self._reading(example), self._reading(test)
        starts = (False,) if effort == QUICK else (False, True)
        weights, frame_weights = np.split(self.tuning.weights, [MEASURES])
        total = float(of_frames(first, second) @ frame_weights)
        for parses, source, target in (forward, first, second), (backward, second, first):
            found = [one_way(each, source, target, start) for each in parses for start in starts]
            total += log_mean(np.array(found) @ weights)
        return total

    def _parse(self, image: Bitmap, effort: Effort) -> list[Deformable]:
        parses = parse(image.picture, self.prior, np.random.default_rng(0), effort)
        frame = self._reading(image).frame
        return [
            Deformable.of(Strokes.of(p, frame, self.prior), self.tuning.spreads) for p in parses
        ]
