"""Invents characters by iterated importance resampling: many are proposed, and a critic picks."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Protocol, Self, TypeVar

import numpy as np

from generation.bpl.generative.distributions import pick
from generation.bpl.generative.prior import Prior
from generation.bpl.invent.appearance import ASPECT, DENSITY, PIECES, SLANT, distances
from generation.bpl.invent.critic import Context, Critic
from generation.bpl.invent.likeness import traits_of
from generation.bpl.invent.marks import dotted
from generation.bpl.invent.novel import Novel
from generation.bpl.invent.reuse import Reuse
from generation.bpl.invent.sketch import Sketch, appearances_of, mean_appearance, outlines_of
from generation.ink.arrays import Floats, Points
from generation.ink.weights import Provenance, read_weights, write_weights

FIRST_ROUND, LATER_ROUND = 60, 20  # proposals in each
ROUNDS = 4, 6, 8, 10  # for a character of one, two, three and more strokes
INVERSE_TEMPERATURE = 1.4  # of the resampling: above 1 to make up for so few proposals
DONORS = 10  # remembered characters that stand in for the examples where there are none
MOST_DONORS = 30  # of more examples, this many at random lend their parts to each character
# The critic alone prefers simple characters, so each new one is also scored by a Gaussian about
# one example's appearance, with these standard deviations.
STYLE_SPREADS = {DENSITY: 0.1, PIECES: 0.17, ASPECT: 0.25, SLANT: 0.07}
DUPLICATE, DUPLICATE_COST = 0.11, 15.0  # radii within which a character repeats another, and nats
DOTTED = 0.15  # many scripts put dots on their letters, though the eight with pen data hardly do
STORED_STEP = 1 / 8  # px


class Task(StrEnum):
    """What is asked for. Each has its own critic."""

    ALPHABET = "alphabet"  # the examples' parts, in their style
    REUSE = "reuse"  # the parts of remembered characters
    PRIOR = "prior"  # no reuse


Plan = TypeVar("Plan")


class Proposer(Protocol[Plan]):
    """Makes plans for characters, in a form of its own."""

    def fresh(self, model: int, rng: np.random.Generator) -> Plan: ...

    def varied(self, plan: Plan, rng: np.random.Generator) -> Plan: ...

    def strokes(self, plan: Plan) -> list[Points]: ...


def proposer(task: Task, examples: Sequence[Sketch], prior: Prior) -> Proposer:
    return Novel(prior) if task is Task.PRIOR else Reuse(examples, prior)


def proposals(
    task: Task, examples: Sequence[Sketch], prior: Prior, count: int, rng: np.random.Generator
) -> list[Sketch]:
    """Characters that no critic has seen, each the size of one of the examples."""
    source = proposer(task, examples, prior)
    return [
        Sketch.centred(source.strokes(source.fresh(model, rng)), examples[model].radius)
        for model in rng.integers(len(examples), size=count).tolist()
    ]


@dataclass(frozen=True, eq=False)
class Inventor:
    """The characters remembered from each background alphabet, and a critic for each task."""

    alphabets: list[list[Sketch]]
    critics: dict[Task, Critic]

    @cached_property
    def remembered(self) -> list[Sketch]:
        return [sketch for alphabet in self.alphabets for sketch in alphabet]

    @cached_property
    def outlines(self) -> Floats:
        """Those of the remembered characters."""
        return outlines_of(self.remembered)

    @cached_property
    def traits(self) -> Floats:
        """Those of the remembered characters: one parse in three is enough."""
        return traits_of(self.remembered[::3])

    def like(
        self, examples: Sequence[Sketch], prior: Prior, count: int, rng: np.random.Generator
    ) -> list[Sketch]:
        """New characters for the examples' alphabet, each modelled on a different example."""
        made: list[Sketch] = []
        for model in np.resize(rng.permutation(len(examples)), count).tolist():
            others = [examples[i] for i in rng.permutation(len(examples)) if i != model]
            donors = [examples[model], *others][:MOST_DONORS]
            made.append(self._best(Task.ALPHABET, donors, made, prior, rng))
        return made

    def from_nothing(
        self, task: Task, prior: Prior, count: int, rng: np.random.Generator
    ) -> list[Sketch]:
        """New characters of no alphabet."""
        made: list[Sketch] = []
        for _ in range(count):
            donors = mixed_examples(self.alphabets, rng)
            # Dense characters tend to come out as scribbles, so model it on the plainer of two.
            donors[:2] = sorted(donors[:2], key=lambda sketch: sketch.appearance[DENSITY])
            made.append(self._best(task, donors, made, prior, rng))
        return [dotted(sketch, rng) if rng.random() < DOTTED else sketch for sketch in made]

    def another_alphabet(
        self, examples: Sequence[Sketch], rng: np.random.Generator
    ) -> list[Sketch]:
        """Characters of a remembered alphabet, but not of the one most like the examples."""
        choices = self.alphabets
        if examples and len(choices) > 1:
            scale = appearances_of(self.remembered).std(axis=0) + 1e-9
            own = mean_appearance(examples)
            gaps = [np.abs((mean_appearance(other) - own) / scale).sum() for other in choices]
            choices = [choices[i] for i in np.argsort(gaps, kind="stable")[1:]]
        alphabet = pick(choices, rng)
        return [alphabet[i] for i in rng.permutation(len(alphabet))[:DONORS]]

    def _best(
        self,
        task: Task,
        examples: Sequence[Sketch],
        made: Sequence[Sketch],
        prior: Prior,
        rng: np.random.Generator,
    ) -> Sketch:
        """A character modelled on the first example: pick a plan, then vary it and pick again."""
        source, context = proposer(task, examples, prior), Context(examples)
        known = outlines_of([*examples, *made[-MOST_DONORS:]])
        plans = [source.fresh(0, rng) for _ in range(FIRST_ROUND)]
        for later in reversed(range(ROUNDS[min(len(examples[0].strokes), len(ROUNDS)) - 1])):
            sketches = [Sketch.centred(source.strokes(plan), examples[0].radius) for plan in plans]
            weights = INVERSE_TEMPERATURE * self.critics[task].log_weights(
                context.features(sketches)
            )
            weights -= _style_penalty(sketches, examples[0]) + duplicate_penalty(sketches, known)
            best = int(np.argmax(weights + rng.gumbel(size=len(weights))))
            if later:
                plans = [
                    plans[best],
                    *(source.varied(plans[best], rng) for _ in range(LATER_ROUND)),
                ]
        return sketches[best]

    def save(self, path: Path, provenance: Provenance) -> None:
        """Write the inventor as plain arrays."""
        sketches = self.remembered
        points = np.concatenate([sketch.points for sketch in sketches]).view(np.float64)
        critics = {
            f"{task}.{name}": array.astype(np.float32)
            for task, critic in self.critics.items()
            for name, array in vars(critic).items()
        }
        arrays = {
            "characters": [len(alphabet) for alphabet in self.alphabets],
            "strokes": [len(sketch.strokes) for sketch in sketches],
            "sizes": [len(stroke) for sketch in sketches for stroke in sketch.strokes],
            "points": np.round(points / STORED_STEP).astype(np.int16),
            **critics,
        }
        write_weights(path, arrays, provenance)

    @classmethod
    def read(cls, path: Path) -> Self:
        """The inventor that `save` wrote."""
        arrays = read_weights(path)
        points = (arrays["points"] * STORED_STEP).view(np.complex128)
        strokes = iter(np.split(points, np.cumsum(arrays["sizes"])))
        sketches = (Sketch(tuple(islice(strokes, count))) for count in arrays["strokes"])
        return cls(
            [list(islice(sketches, count)) for count in arrays["characters"]],
            {t: Critic(*(arrays[f"{t}.{f.name}"] for f in fields(Critic))) for t in Task},
        )


def mixed_examples(alphabets: Sequence[Sequence[Sketch]], rng: np.random.Generator) -> list[Sketch]:
    """Characters drawn from all the alphabets."""
    chosen = (alphabets[i] for i in rng.integers(len(alphabets), size=DONORS).tolist())
    return [pick(alphabet, rng) for alphabet in chosen]


def _style_penalty(sketches: Sequence[Sketch], model: Sketch) -> Floats:
    gaps = appearances_of(sketches) - model.appearance
    return 0.5 * ((gaps[:, list(STYLE_SPREADS)] / list(STYLE_SPREADS.values())) ** 2).sum(axis=1)


def duplicate_penalty(sketches: Sequence[Sketch], outlines: Floats) -> Floats:
    """Nats for each sketch that repeats one of the outlines."""
    return DUPLICATE_COST * np.array(
        [distances(s.outline, outlines).min() < DUPLICATE for s in sketches]
    )
