"""Invents as people do: of a few characters that come to mind, one that has the examples' gist.

The constants were set on the first half of the 2015 people's inventions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from generation.bpl.generative.distributions import pick
from generation.bpl.generative.prior import Prior
from generation.bpl.invent.appearance import ALONGSIDE, DENSITY, LOOSE_ENDS, PIECES, RADIUS
from generation.bpl.invent.critic import Context
from generation.bpl.invent.gestures import doodle
from generation.bpl.invent.inventor import DONORS, MOST_DONORS, Inventor, Task, duplicate_penalty
from generation.bpl.invent.marks import dotted
from generation.bpl.invent.reuse import Reuse
from generation.bpl.invent.sketch import Sketch
from generation.ink.arrays import Floats

# People's log radius in px and log length of line in radii, and a factor of their covariance.
USUAL, SPREADS = np.array([3.17, 2.1]), np.array([[0.22, 0.0], [0.08, 0.22]])
RANGE = 0.5  # about those; a word or a speck is brought within it
FOLLOWING = 0.2  # of the way from those to an example's
INK_TOLERANCE = 0.1
SCATTERED = 2.0  # pieces to a letter; in a script such as Braille, the parts are the whole style
PLAIN_GIST = np.array([0.6, 0.85, 0.04, 0.05, 0.4, 0.0])  # a quick hand tends to straight lines
GIST_TOLERANCES = np.array([0.25, 0.12, 0.12, 0.03, 0.22, 0.8])
DOUBLING_COSTS = np.array([14.0, 17.0, 12.0])  # nats, were all the line beside other line, by gap
END_REWARD, MOST_ENDS = 0.7, 4  # nats for each loose end
BARS, RINGS = (
    (0.5, 4.0),
    (0.17, 6.0),
)  # a gist past the first adds chances at the rate of the second


@dataclass(frozen=True)
class Care:
    """How much trouble an inventor takes."""

    tries: int
    letters: float  # the share made of remembered letters' parts; the rest are doodles
    fidelity: float  # of the way from a plain gist to the examples'
    strictness: float  # the weight of the critic, which knows real alphabets
    dots: float  # the share that get them


IDLE = Care(12, 0.08, 0.0, 0.0, 0.07)
HURRIED = Care(26, 0.4, 0.8, 0.2, 0.03)
CAREFUL = Care(45, 0.65, 1.0, 0.8, 0.0)


@dataclass(frozen=True, eq=False)
class Brief:
    """The `examples` to take a gist from, and `peers` to match in size and length of line."""

    examples: Sequence[Sketch]
    peers: Sequence[Sketch]
    care: Care

    def invent(
        self, inventor: Inventor, prior: Prior, count: int, rng: np.random.Generator
    ) -> list[Sketch]:
        """Each is drawn by importance resampling, and modelled loosely on one example."""
        if (
            self.examples
            and np.mean([e.appearance[PIECES] ** 2 for e in self.examples]) > SCATTERED
        ):
            return inventor.like(self.examples, prior, count, rng)
        made: list[Sketch] = []
        for _ in range(count):
            model = pick(self.examples, rng) if self.examples else None
            radius, density = self._effort(model, rng)
            odds = rng.gumbel(size=len(inventor.gists)) - self._unlikeness(inventor.gists, model)
            donors = [inventor.remembered[index] for index in np.argsort(-odds)[:DONORS]]
            tried = self._proposals(donors, radius, prior, rng)
            known = np.array([s.outline for s in (*donors, *self.examples, *made[-MOST_DONORS:])])
            costs = _clumsiness(tried, density) + duplicate_penalty(tried, known)
            if model:
                costs += self._unlikeness(np.array([sketch.gist for sketch in tried]), model)
                fitness = inventor.critics[Task.ALPHABET].log_weights(self._context.features(tried))
                costs -= self.care.strictness * fitness
            made.append(tried[np.argmax(rng.gumbel(size=len(tried)) - costs)])
        return [dotted(sketch, rng) if rng.random() < self.care.dots else sketch for sketch in made]

    @cached_property
    def _context(self) -> Context:
        return Context(self.examples)

    @cached_property
    def _gist(self) -> Floats:
        return np.mean([example.gist for example in self.examples] or [PLAIN_GIST], axis=0)

    def _effort(self, model: Sketch | None, rng: np.random.Generator) -> tuple[float, float]:
        """A radius and a density: a peer's, or else anyone's."""
        if self.peers:
            effort = pick(self.peers, rng).appearance[[RADIUS, DENSITY]] - USUAL
        else:
            effort = SPREADS @ rng.standard_normal(2)
        if model:
            effort += FOLLOWING * (model.appearance[[RADIUS, DENSITY]] - USUAL - effort)
        size, density = USUAL + effort.clip(-RANGE, RANGE)
        return np.exp(size), density

    def _unlikeness(self, gists: Floats, model: Sketch | None) -> Floats:
        """Nats for each row, from a gist that lies between one example's and that of them all."""
        if not model:
            return np.zeros(len(gists))
        goal = PLAIN_GIST + self.care.fidelity * ((model.gist + self._gist) / 2 - PLAIN_GIST)
        return (((gists - goal) / GIST_TOLERANCES) ** 2).sum(axis=1) / 2

    def _proposals(
        self, donors: Sequence[Sketch], radius: float, prior: Prior, rng: np.random.Generator
    ) -> list[Sketch]:
        if rng.random() < self.care.letters:
            reuse, layouts = Reuse(donors, prior), rng.integers(len(donors), size=self.care.tries)
            made = [reuse.strokes(reuse.fresh(layout, rng)) for layout in layouts.tolist()]
        else:
            _, _, curls, _, bar, _ = self._gist
            bars, rings = (
                rate * max(x - least, 0) for x, (least, rate) in ((bar, BARS), (curls, RINGS))
            )
            made = [doodle(donors, bars, rings, rng) for _ in range(self.care.tries)]
        return [Sketch.even(strokes, radius) for strokes in made]


def _clumsiness(sketches: Sequence[Sketch], density: float) -> Floats:
    """Nats for the wrong length of line, for line gone over twice, and for too few loose ends."""
    looks = np.array([sketch.appearance for sketch in sketches])
    ends = np.minimum((looks[:, LOOSE_ENDS] ** 2).sum(axis=1), MOST_ENDS)
    ink = ((looks[:, DENSITY] - density) / INK_TOLERANCE) ** 2 / 2
    return ink + looks[:, ALONGSIDE] ** 2 @ DOUBLING_COSTS - END_REWARD * ends
