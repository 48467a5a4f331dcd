"""Invents as people do: of a few characters that come to mind, one that is new and easy to draw.

The constants were set on the first half of the 2015 people's inventions.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from generation.bpl.generative.distributions import pick
from generation.bpl.invent import costs
from generation.bpl.invent.appearance import DENSITY, RADIUS
from generation.bpl.invent.gestures import doodles, simplified, with_line
from generation.bpl.invent.inventor import DONORS, MOST_DONORS, Inventor, duplicate_penalty
from generation.bpl.invent.marks import dotted, has_dot, has_ring, ringed
from generation.bpl.invent.motifs import Motifs
from generation.bpl.invent.sketch import Sketch, mean_appearance
from generation.ink.arrays import Floats, Points

# People's log radius in px and log length of line in radii, and a factor of their covariance.
USUAL, SPREADS = np.array([3.17, 2.1]), np.array([[0.22, 0.0], [0.08, 0.22]])
SIZES = 2.65, 3.67  # the range of the log radius, to which a speck is brought
USUAL_LETTER = 2.15  # the log length of line in the examples that those people had
TRIES, FINALISTS = 20, 3
SCRIBBLING = 2.0  # a doodle's odds rise with this power of the line wanted, over the examples'
MARK_INK = 0.22  # of the log length of line, left for a line or a ring
NOTICE = 0.85  # the chance of a dot or a ring, over the root of the share of examples with one
STRAY_RINGS = 0.2  # any script has about this share
IDLE_DOTS = 0.07


@dataclass(frozen=True)
class Care:
    """How an inventor goes about it."""

    doodles: float  # the odds of one, against 1 for each example to take parts from
    lines: float  # the share of the others that get a plain line added
    following: float  # the share that it takes of the examples' departure from USUAL_LETTER
    ink: tuple[float, float]  # the range of the log length of line; a lone line has 1.5
    thrift: float  # the weight of `costs.fuss`
    haste: float  # the most that a character is simplified, from 0 to 1


IDLE = Care(60.0, 0.1, 0.0, (1.65, 2.6), 1.0, 1.0)
HURRIED = Care(4.5, 0.2, 0.45, (1.75, 2.38), 1.0, 1.0)
CAREFUL = Care(0.4, 0.0, 0.0, (2.0, 2.55), 0.3, 0.3)  # its peers are the examples


@dataclass(frozen=True, eq=False)
class Brief:
    """The `examples` to take motifs from, and `peers` to match in size and length of line."""

    examples: Sequence[Sketch]
    peers: Sequence[Sketch]
    care: Care
    memory: Inventor

    def invent(self, count: int, rng: Generator) -> list[Sketch]:
        """With no examples, a few remembered characters lend their parts to each."""
        made: list[Sketch] = []
        for _ in range(count):
            donors = self.examples or [pick(self.memory.remembered, rng) for _ in range(DONORS)]
            radius, density = self._effort(rng)
            wants_dot, wants_ring = rng.random(2) < self._mark_chances
            sketch = self._new_body(donors, made, radius, density - MARK_INK * wants_ring, rng)
            if wants_ring and not has_ring(sketch):
                sketch = ringed(sketch, rng)
            made.append(dotted(sketch, rng) if wants_dot and not has_dot(sketch) else sketch)
        return made

    def _new_body(
        self,
        donors: Sequence[Sketch],
        made: Sequence[Sketch],
        radius: float,
        density: float,
        rng: Generator,
    ) -> Sketch:
        """A doodle or a graft. Plain examples may have no graft that is not one of them again."""
        odds = self.care.doodles / len(donors)
        if self.examples:
            odds *= np.exp(SCRIBBLING * (density - self._style[DENSITY]))
        is_doodle = rng.random() * (1 + odds) < odds
        for _ in range(FINALISTS):
            sketch = self._body(is_doodle, donors, made, radius, density, rng)
            if not costs.copying([sketch], donors)[0]:
                break
            is_doodle = True
        return sketch

    def _body(
        self,
        is_doodle: bool,
        donors: Sequence[Sketch],
        made: Sequence[Sketch],
        radius: float,
        density: float,
        rng: Generator,
    ) -> Sketch:
        """One of some doodles or of some grafts, by importance resampling."""
        if is_doodle:
            proposals = doodles(() if self.examples else donors, TRIES, rng)
        else:
            proposals = self._grafts(donors, density, rng)
        tried = [Sketch.even(strokes, radius) for strokes in proposals]
        cost = costs.clumsiness(tried, density)
        cost += costs.copying(tried, [*donors, *made[-MOST_DONORS:]])
        if self.examples or not is_doodle:  # from nothing, people do scribble
            cost += self.care.thrift * costs.fuss(tried)
        if is_doodle and self.examples:
            cost += costs.unlikeness(tried, self._style)
        finalists = [tried[n] for n in np.argsort(cost - rng.gumbel(size=TRIES))[:FINALISTS]]
        # Memory is too large to check every try against.
        best = finalists[np.argmin(duplicate_penalty(finalists, self.memory.outlines))]
        if is_doodle:
            return best
        return Sketch.even(simplified(best.strokes, rng.uniform(0, self.care.haste), rng), radius)

    def _grafts(
        self, donors: Sequence[Sketch], density: float, rng: Generator
    ) -> list[list[Points]]:
        motifs = self._motifs if self.examples else Motifs(donors)
        if rng.random() < self.care.lines:
            return [with_line(motifs.character(density - MARK_INK, rng), rng) for _ in range(TRIES)]
        return [motifs.character(density, rng) for _ in range(TRIES)]

    def _effort(self, rng: Generator) -> tuple[float, float]:
        """A radius and a density: a peer's, or else anyone's."""
        if self.peers:
            size, density = pick(self.peers, rng).appearance[[RADIUS, DENSITY]]
        else:
            size, density = USUAL + SPREADS @ rng.standard_normal(2)
        if self.examples:
            density += self.care.following * (self._style[DENSITY] - USUAL_LETTER)
        return np.exp(np.clip(size, *SIZES)), np.clip(density, *self.care.ink)

    @cached_property
    def _motifs(self) -> Motifs:
        return Motifs(self.examples[:: 1 + (len(self.examples) - 1) // MOST_DONORS])

    @cached_property
    def _style(self) -> Floats:
        return mean_appearance(self.examples)

    @cached_property
    def _mark_chances(self) -> Floats:
        """Of a dot and of a ring. People notice a dot even in one example of ten."""
        if not self.examples:
            return np.array([IDLE_DOTS, 0.0])
        shares = np.mean([(has_dot(e), has_ring(e)) for e in self.examples], axis=0)
        return NOTICE * np.sqrt((shares - (0, STRAY_RINGS)).clip(0))
