"""What a model can do: a protocol for each ability. Importing this loads no model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

if TYPE_CHECKING:
    from pathlib import Path

    import numpy as np
    from torch import Tensor

    from generation.bpl.classify.predictive.refit import Refit
    from generation.bpl.classify.trial import Morph
    from generation.bpl.generative.program import Parse
    from generation.bpl.parse.parser import Effort
    from generation.ink.arrays import Floats
    from generation.ink.drawing import Drawing
    from generation.ink.picture import Ink
    from generation.ink.progress import Progress

Ability = Literal[
    "exemplars",
    "invent",
    "imitate",
    "parse",
    "classify",
    "refit",
    "recognise",
    "zero-shot",
    "answer",
    "learn",
]


class Model(Protocol):
    """What every model has."""

    @property
    def version(self) -> str:
        """With a seed, it reproduces an output: all randomness comes from an `rng` argument."""


class ExemplarMaker(Model, Protocol):
    """The ability "exemplars"."""

    def exemplars(self, target: Ink, count: int, rng: np.random.Generator) -> Sequence[Ink]:
        """New examples of the character in `target`."""


class Inventor(Model, Protocol):
    """The ability "invent"."""

    def invent(
        self, examples: Sequence[Ink], count: int, rng: np.random.Generator
    ) -> Sequence[Ink]:
        """New characters in the style of `examples`, or from nothing if there are none."""


class Generator(ExemplarMaker, Inventor, Protocol):
    """A model that draws. One from another package needs only one of the two methods."""


class Imitator(Generator, Protocol):
    """The ability "imitate"."""

    def like(self, groups: Sequence[Sequence[Ink]], writers: int | None = None) -> Generator:
        """The same model, writing as the people who drew `groups` do, each group of one thing.

        Its examples are by that many `writers` in turn, or with None each by another.
        """


class Parser(Model, Protocol):
    """The ability "parse"."""

    def parse(self, ink: Ink, rng: np.random.Generator, effort: Effort = ...) -> Sequence[Parse]:
        """The ways in which the character may have been drawn, best first."""

    def exemplars_from(
        self, parses: Sequence[Parse], count: int, rng: np.random.Generator
    ) -> Sequence[Drawing]:
        """New examples of a character that has been parsed."""

    def refits(self, example: Ink, test: Ink) -> Sequence[Refit]:
        """Each parse of the example's image, refitted to the test's under the paper's model."""

    def warm(self) -> None:
        """Load the weights and compile the kernels now."""


class Classifier(Model, Protocol):
    """The ability "classify"."""

    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """A score for each class, given its examples. Higher is likelier."""


class Refitter(Classifier, Protocol):
    """The ability "refit"."""

    def morph(self, example: Ink, test: Ink) -> Morph:
        """The example's best parse, before and after it is refitted to the test."""


class Recogniser(Refitter, Protocol):
    """The ability "recognise": its scores are log probabilities, and it can reject a match."""

    def is_familiar(self, test: Ink, example: Ink) -> bool:
        """Whether the two are probably drawings of one character."""

    def warm(self) -> None:
        """Load the weights and compile the kernels now."""


class ZeroShotClassifier(Model, Protocol):
    """The ability "zero-shot"."""

    def classify_described(self, test: Ink, descriptions: Sequence[Floats]) -> Floats:
        """A score for each class, given only `oneshot.description.describe` of its program."""


@dataclass(frozen=True)
class Trace:
    """One step of a network's program."""

    name: str
    words: tuple[str, ...]  # those it attended to, if it takes its argument from the question
    attention: tuple[tuple[float, float, float], ...]  # x, y and weight, for each occupied cell


@dataclass(frozen=True)
class Answer:
    """What a network said, how sure it was and, if it writes programs, how it got there."""

    text: str
    confidence: float
    steps: tuple[Trace, ...]


class Answerer(Model, Protocol):
    """The ability "answer"."""

    name: str

    def answer(self, pixels: Tensor, question: str, among: Sequence[str] = ...) -> Answer:
        """The likeliest of `among`, about one scene as `scenes.painting.paint` gives it."""

    def answers(self, pixels: Tensor, questions: Sequence[str]) -> list[str]:
        """The answer to each question, about the scene at the same index."""

    def warm(self) -> None:
        """Load the weights now."""


class Learner(Protocol):
    """The ability "learn"."""

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = ...,
        steps: int | None = ...,
    ) -> Path:
        """Train on `data`, or on the model's usual data, and say where the weights went.

        They go to `out`; None replaces the model's own. `steps` is the length of its schedule,
        and an InputError if it has none.
        """
