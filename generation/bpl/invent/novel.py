"""Proposes characters straight from the prior, with no reuse of parts."""

from dataclasses import replace

import numpy as np

from generation.bpl.generative import relations, type_level
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import StrokeToken, StrokeType
from generation.bpl.invent.sketch import points_of
from generation.ink.arrays import Points

Plan = tuple[StrokeType, ...]


class Novel:
    """A `Proposer` whose plans are character types."""

    def __init__(self, prior: Prior) -> None:
        self.prior = prior

    def fresh(self, model: int, rng: np.random.Generator) -> Plan:
        """A type from the prior, whichever example it is to be measured against."""
        return type_level.sample(self.prior, rng).strokes

    def varied(self, plan: Plan, rng: np.random.Generator) -> Plan:
        """The same type, but for one stroke's parts or its relation."""
        slot = int(rng.integers(len(plan)))
        stroke = plan[slot]
        if slot and rng.random() < 0.5:
            stroke = replace(stroke, relation=relations.sample(self.prior, plan[:slot], rng))
        else:
            stroke = StrokeType(
                *self.prior.primitives.sample(len(stroke.scales), rng), stroke.relation
            )
        return (*plan[:slot], stroke, *plan[slot + 1 :])

    def strokes(self, plan: Plan) -> list[Points]:
        """The type as it would be drawn with no noise."""
        drawn: list[StrokeToken] = []
        for stroke in plan:
            start = relations.anchor(stroke.relation, stroke.relation.spot, drawn)
            drawn.append(StrokeToken(stroke.shapes, stroke.scales, start))
        return [points_of(np.concatenate(stroke.curves)) for stroke in drawn]
