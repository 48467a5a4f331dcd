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
from generation.bpl.invent.appearance import ASPECT, DENSITY, RADIUS, TOUCHING
from generation.bpl.invent.gestures import doodles, simplified, with_line
from generation.bpl.invent.inventor import DONORS, MOST_DONORS, Inventor, duplicate_penalty
from generation.bpl.invent.likeness import Likeness
from generation.bpl.invent.marks import dots_of, ringed, rings_of, with_dots
from generation.bpl.invent.motifs import Motifs
from generation.bpl.invent.sketch import Sketch, mean_appearance, scaled
from generation.ink.arrays import Floats, Points
from generation.ink.geometry import as_xy

# People's log radius in px and log length of line in radii, and a factor of their covariance.
USUAL, SPREADS = np.array([3.17, 2.1]), np.array([[0.22, 0.0], [0.08, 0.22]])
SIZES = 2.65, 3.67  # the range of the log radius, to which a speck is brought
USUAL_LETTER = 2.15  # the log length of line in the examples that those people had
TRIES, FINALISTS = 20, 3
GRAFTINGS = 2  # rounds of tries that may end in a copy, before as many of doodles
KINDS = 5  # of doodle among the tries, so that one may suit the examples
SCRIBBLING = 2.0  # a doodle's odds rise with this power of the line wanted, over the examples'
LINE_INK, RING_INK = 0.22, 0.45  # of the log length of line, for a line and for each radius of ring
NOTICE = 0.85  # the chance of a dot or a ring, over the root of the share of examples with one
STRAY_RINGS = 0.2  # any script has about this share
IDLE_DOTS = 0.05
TAP = np.zeros(2, complex)
MOST_STRETCH = 0.25  # of the log width and height, towards the proportions wanted


@dataclass(frozen=True)
class Care:
    """How an inventor goes about it."""

    doodles: float  # the odds of one, against 1 for each example to take parts from
    lines: float  # the share that get a plain line added
    following: float  # the share that it takes of the examples' departure from USUAL_LETTER
    ink: tuple[float, float]  # the range of the log length of line; a lone line has 1.5
    thrift: float  # the weight of `costs.fuss`
    haste: float  # how far a graft is simplified, and marks are changed, from 0 to 1
    heed: float  # the weight of `Likeness.lack`


IDLE = Care(60.0, 0.0, 0.0, (1.65, 2.6), 0.3, 1.0, 0.0)
HURRIED = Care(4.5, 0.25, 0.45, (1.75, 2.38), 1.0, 1.0, 1.6)
CAREFUL = Care(0.2, 0.0, 0.0, (2.0, 2.55), 0.3, 0.3, 2.0)  # its peers are the examples


def care_for(examples: Sequence[Sketch], peers: Sequence[Sketch]) -> Care:
    """Beside the alphabet's own letters it takes care. Beside other inventors it hurries."""
    if not examples:
        return IDLE
    return CAREFUL if np.median(costs.copying(peers, examples)) > 0 else HURRIED


@dataclass(frozen=True, eq=False)
class Aim:
    """The character wanted: its radius in px, and the logs of its length of line and its aspect."""

    radius: float
    density: float
    aspect: float

    def sized(self, strokes: Sequence[Points]) -> Sketch:
        """At this radius, and stretched up to two thirds of the way to these proportions."""
        width, height = np.ptp(as_xy(np.concatenate(strokes)), axis=0) + TOUCHING
        lack = self.aspect - np.log(width / height)
        factor = np.exp(np.clip(lack / 3, -MOST_STRETCH, MOST_STRETCH))
        return Sketch.even([scaled(s, complex(factor, 1 / factor)) for s in strokes], self.radius)


@dataclass(frozen=True, eq=False)
class Brief:
    """The `examples` to take motifs from, and `peers` to match in size, shape and ink."""

    examples: Sequence[Sketch]
    peers: Sequence[Sketch]
    care: Care
    memory: Inventor

    def invent(self, count: int, rng: Generator) -> list[Sketch]:
        """With no examples, a few remembered characters lend their parts to each."""
        made: list[Sketch] = []
        for _ in range(count):
            donors = self.examples or [pick(self.memory.remembered, rng) for _ in range(DONORS)]
            wants_dot, wants_ring = rng.random(2) < self._mark_chances
            rings = pick(self._rings, rng) if wants_ring else []
            sketch = self._new_body(donors, made, self._aim(RING_INK * sum(rings), rng), rng)
            if rings and not rings_of(sketch):
                sketch = ringed(sketch, rings, rng)
            if wants_dot and not dots_of(sketch):
                sketch = with_dots(sketch, pick(self._dots or [[TAP]], rng), rng)
            made.append(sketch)
        return made

    def _new_body(
        self, donors: Sequence[Sketch], made: Sequence[Sketch], aim: Aim, rng: Generator
    ) -> Sketch:
        """A doodle or a graft. Plain examples may have no graft that is not one of them again."""
        odds = self.care.doodles / len(donors)
        if self.examples:
            odds *= np.exp(SCRIBBLING * (aim.density - self._density))
        is_doodle = rng.random() * (1 + odds) < odds
        for attempt in range(2 * GRAFTINGS):
            sketch = self._body(is_doodle or attempt >= GRAFTINGS, donors, made, aim, rng)
            if not costs.copying([sketch], donors)[0]:
                break
        return sketch

    def _body(
        self,
        is_doodle: bool,
        donors: Sequence[Sketch],
        made: Sequence[Sketch],
        aim: Aim,
        rng: Generator,
    ) -> Sketch:
        """One of some doodles or of some grafts, by importance resampling."""
        tried = [*map(aim.sized, self._proposals(is_doodle, donors, aim, rng))]
        cost = costs.clumsiness(tried, aim.density)
        cost += costs.copying(tried, [*donors, *made[-MOST_DONORS:]])
        cost += self.care.thrift * costs.fuss(tried)
        if self.examples:
            cost += self.care.heed * self._likeness.lack(tried)
        finalists = [tried[n] for n in np.argsort(cost - rng.gumbel(size=TRIES))[:FINALISTS]]
        # Memory is too large to check every try against.
        best = finalists[np.argmin(duplicate_penalty(finalists, self.memory.outlines))]
        if is_doodle:
            return best
        haste = self.care.haste * rng.uniform(0.5, 1)
        return Sketch.even(simplified(best.strokes, haste, rng), aim.radius)

    def _proposals(
        self, is_doodle: bool, donors: Sequence[Sketch], aim: Aim, rng: Generator
    ) -> list[list[Points]]:
        has_line = rng.random() < self.care.lines
        if is_doodle:
            kinds, stock = KINDS if self.examples else 1, self.memory.remembered
            made = [d for _ in range(kinds) for d in doodles(stock, TRIES // kinds, rng)]
        else:
            motifs = self._motifs if self.examples else Motifs(donors)
            made = [motifs.character(aim.density - LINE_INK * has_line, rng) for _ in range(TRIES)]
        return [with_line(strokes, rng) for strokes in made] if has_line else made

    def _aim(self, spared: float, rng: Generator) -> Aim:
        """A peer's, or else anyone's, less the density that is `spared` for marks."""
        if self.peers:
            size, density, aspect = pick(self.peers, rng).appearance[[RADIUS, DENSITY, ASPECT]]
        else:
            size, density, aspect = *USUAL + SPREADS @ rng.standard_normal(2), 0.0
        if self.examples:
            density += self.care.following * (self._density - USUAL_LETTER)
        radius, density = np.exp(np.clip(size, *SIZES)), np.clip(density, *self.care.ink)
        return Aim(radius, density - spared, aspect)

    @cached_property
    def _motifs(self) -> Motifs:
        return Motifs(self.examples[:: 1 + (len(self.examples) - 1) // MOST_DONORS])

    @cached_property
    def _density(self) -> float:
        return float(mean_appearance(self.examples)[DENSITY])

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self.examples, self.memory.traits)

    @cached_property
    def _dots(self) -> list[list[Points]]:
        """Those of each example that has any. In haste they shrink to taps."""
        marked = filter(None, map(dots_of, self.examples))
        return [[d - self.care.haste * (d - d.mean()) for d in dots] for dots in marked]

    @cached_property
    def _rings(self) -> list[list[float]]:
        """Likewise, as radii. In haste they are drawn larger."""
        marked = filter(None, map(rings_of, self.examples))
        return [[(1 + self.care.haste / 3) * radius for radius in radii] for radii in marked]

    @cached_property
    def _mark_chances(self) -> Floats:
        """Of a dot and of a ring. People notice a dot even in one example of ten."""
        if not self.examples:
            return np.array([IDLE_DOTS, 0.0])
        shares = np.array([len(self._dots), len(self._rings)]) / len(self.examples)
        return NOTICE * np.sqrt((shares - (0, STRAY_RINGS)).clip(0))
