"""BPL as the registry offers it: one class for the full model and every lesion."""

import copy
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from generation import pytorch
from generation.bpl import exemplars
from generation.bpl.files import Weights
from generation.bpl.generative import token_level, type_level
from generation.bpl.generative.levels import Levels
from generation.bpl.generative.prior import Prior, load_prior
from generation.bpl.generative.program import Parse
from generation.bpl.hand.model import Hand, copyist_path
from generation.bpl.hand.posing import framed
from generation.bpl.hand.style import Style
from generation.bpl.invent.inventor import Inventor, Task, proposals
from generation.bpl.invent.sketch import Sketch
from generation.bpl.parse.parser import FULL, QUICK, Effort, parser, type_of
from generation.bpl.settings import VARIANTS, Settings
from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_character
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from generation.ink.weights import UNKNOWN, read_provenance, version_of

if TYPE_CHECKING:  # drawing needs none of these, and starts sooner without them
    from generation.bpl.classify.classifier import Refitter
    from generation.bpl.classify.predictive.refit import Refit
    from generation.bpl.classify.predictive.rule import Predictive
    from generation.bpl.classify.trial import Bitmap, Morph

MOST_EXAMPLES = 500  # the largest Omniglot alphabet has 55 letters


class BPL(Levels):
    """Parses, redraws, invents and classifies characters. Weights load on first use."""

    def __init__(self, settings: Settings, weights: Weights | None = None) -> None:
        self.settings = settings
        self.weights = weights or Weights.shipped(settings)
        self.style = Style()

    @cached_property
    def version(self) -> str:
        """Changes with the source, the weights and the settings."""
        return version_of(__file__, astuple(self.weights), self.settings)

    @cached_property
    def prior(self) -> Prior:
        return load_prior(self.settings, self.weights.prior)

    @cached_property
    def hand(self) -> Hand:
        return Hand.load(self.weights.hand, self.weights.copyist)

    @cached_property
    def inventor(self) -> Inventor:
        return Inventor.read(self.weights.inventor)

    @cached_property
    def refitter(self) -> "Refitter":
        from generation.bpl.classify.classifier import Refitter
        from generation.bpl.classify.tuning import Tuning

        return Refitter(self.prior, Tuning.read(self.weights.refit))

    @cached_property
    def predictive(self) -> "Predictive":
        from generation.bpl.classify.predictive.rule import Predictive

        return Predictive(self.settings, self.prior)

    @property
    def classifier(self) -> "Refitter | Predictive":
        """The fitted score goes with the learned hand, and the paper's rule with its tokens."""
        return self.refitter if self.settings.token == "learned" else self.predictive

    def like(self, groups: Sequence[Sequence[Ink]], writers: int | None = None) -> Self:
        """The same model, writing as the people who drew `groups` do, each group of one thing.

        Its examples are by that many `writers` in turn, or with None each by another.
        """
        if writers is not None and writers < 1:
            raise InputError(f"There must be at least one writer, not {writers}.")
        for part in ("version", "prior", "hand", "inventor"):  # loaded once, for every copy
            getattr(self, part)
        other = copy.copy(self)
        other.style = Style.of(groups, writers)
        return other

    def parse(self, ink: Ink, rng: np.random.Generator, effort: Effort = FULL) -> list[Parse]:
        """Five distinct parses of an image or of recorded strokes, best first."""
        return parser(self.settings)(ink, self.prior, rng, effort)

    def exemplars(self, target: Ink, count: int, rng: np.random.Generator) -> list[Drawing]:
        """New examples of the character in `target`."""
        if self.settings.token == "learned":
            return self._by_hand(target, count, rng)
        return self.exemplars_from(self.parse(target, rng), count, rng)

    def exemplars_from(
        self, parses: Sequence[Parse], count: int, rng: np.random.Generator
    ) -> list[Drawing]:
        """New examples of a character that has been parsed."""
        best = parses[0].token
        if self.settings.token == "learned":
            return self._by_hand(best.paths, count, rng)
        if self.settings.token == "affine":
            tokens = [exemplars.warped(best, self.prior, rng) for _ in range(count)]
        else:
            tokens = [exemplars.resampled(parses, self.prior, rng) for _ in range(count)]
        return [self._ordered(self._timed(token.paths, rng), rng) for token in tokens]

    def invent(
        self, examples: Sequence[Ink], count: int, rng: np.random.Generator
    ) -> list[Drawing]:
        """New characters in the style of `examples`, or from nothing if there are none."""
        if len(examples) > MOST_EXAMPLES:
            raise InputError(f"There are {len(examples):,} examples; the limit is {MOST_EXAMPLES}.")
        parses = []
        for number, example in enumerate(examples, 1):
            with naming(f"Example {number}"):
                parses.append(self.parse(example, rng, QUICK))
        if self.settings.invention == "warped-copies":
            return self._copies(parses, count, rng)
        sketches = [Sketch.of(best.token.paths) for best, *_ in parses]
        if self.settings.invention in ("motifs", "other-alphabet"):
            return self._by_motifs(examples, sketches, count, rng)
        return self._all_written(self._sketches(sketches, count, rng), self.style, rng)

    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """A score for each class, given its examples. Higher is likelier."""
        return self.classifier.classify(test, classes)

    def morph(self, example: Ink, test: Ink) -> "Morph":
        """The example's best parse, before and after it is refitted to the test."""
        return self.classifier.morph(example, test)

    def refits(self, example: Ink, test: Ink) -> list["Refit"]:
        """Each parse of the example's image, refitted to the test's under the paper's model."""
        return self.predictive.refits(example, test)

    def score(self, examples: Sequence["Bitmap"], test: "Bitmap", effort: Effort) -> float:
        """The log odds, up to a constant, that `test` belongs with any one of `examples`."""
        return self.refitter.score(examples, test, effort)

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = silent,
        steps: int | None = None,
        keep_hand: bool = False,
    ) -> Path:
        """Train every part. The prior goes to `out` and the rest beside it; None replaces ours.

        `keep_hand` leaves the hand as it is, which saves most of the time.
        """
        pytorch.require("Training")
        from generation.bpl.train import train  # brings scikit-learn and torch

        weights = Weights.beside(out) if out else self.weights
        kept = self.weights if keep_hand else None
        train(self.settings, data, weights, seed, progress, steps, kept)
        if not out:
            load_prior.cache_clear()
            for loaded in ("version", "prior", "hand", "inventor", "refitter", "predictive"):
                vars(self).pop(loaded, None)
        return weights.prior

    def warm(self) -> None:
        """Load the weights and compile the kernels, so that the first visitor need not wait."""
        rng = np.random.default_rng(0)
        cross = Drawing.from_paths([[(20, 50), (85, 50)], [(50, 20), (50, 85)]])
        self.exemplars(as_character(cross), 1, rng)
        self.parse(as_character(cross), rng, QUICK)
        self.invent([], 1, rng)

    def _by_hand(
        self, target: Ink | Sequence[Floats], count: int, rng: np.random.Generator
    ) -> list[Drawing]:
        return [self._ordered(d, rng) for d in self.hand.exemplars(target, count, rng, self.style)]

    def _copies(
        self, parses: list[list[Parse]], count: int, rng: np.random.Generator
    ) -> list[Drawing]:
        if not parses:
            raise InputError("The novelty control warps the examples, so it needs at least one.")
        chosen = np.resize(rng.permutation(len(parses)), count)
        return [self.exemplars_from(parses[index], 1, rng)[0] for index in chosen]

    def _by_motifs(
        self, examples: Sequence[Ink], sketches: list[Sketch], count: int, rng: np.random.Generator
    ) -> list[Drawing]:
        """With no other style, it writes like the examples. Recorded ones always get care."""
        from generation.bpl.invent.brief import CAREFUL, Brief, care_for
        from generation.bpl.invent.motifs import are_scattered

        style = self.style
        if examples and not style.specimens:
            style = Style.of([[example] for example in examples], style.writers or 1)
        peers = [Sketch.of([s.unit * path for path in s.paths]) for s in style.specimens]
        are_recorded = examples and all(isinstance(example, Drawing) for example in examples)
        care = CAREFUL if are_recorded else care_for(sketches, peers)
        if self.settings.invention == "other-alphabet":
            sketches = self.inventor.another_alphabet(sketches, rng)
        if are_scattered(sketches):
            made = self.inventor.like(sketches, self.prior, count, rng)
        else:
            made = Brief(sketches, peers, care, self.inventor).invent(count, rng)
        return self._all_written(made, style, rng)

    def _sketches(
        self, examples: list[Sketch], count: int, rng: np.random.Generator
    ) -> list[Sketch]:
        """As in the paper: from the examples' parts, from remembered parts, or from the prior."""
        invention, prior = self.settings.invention, self.prior
        if not self.settings.type_learning:  # so no critic and no memory either
            if examples:
                return proposals(Task.ALPHABET, examples, prior, count, rng)
            types = (type_level.sample(prior, rng) for _ in range(count))
            return [Sketch.of(token_level.sample(prior.spreads, t, rng).paths) for t in types]
        if examples and invention == "reuse":
            return self.inventor.like(examples, prior, count, rng)
        task = Task.PRIOR if invention == "prior" else Task.REUSE
        return self.inventor.from_nothing(task, prior, count, rng)

    def _all_written(
        self, sketches: list[Sketch], style: Style, rng: np.random.Generator
    ) -> list[Drawing]:
        styles = self.hand.in_turn(style, len(sketches), rng)
        return [self._written(*each, rng) for each in zip(sketches, styles, strict=True)]

    def _written(self, sketch: Sketch, style: Style, rng: np.random.Generator) -> Drawing:
        """A token of an invented type."""
        paths = framed(sketch.paths)
        if self.settings.token == "learned":
            return self.hand.write(paths, rng, style)
        character = type_of(paths, self.prior, self.settings)
        return self._timed(token_level.sample(self.prior.spreads, character, rng).paths, rng)

    def _timed(self, paths: Sequence[Floats], rng: np.random.Generator) -> Drawing:
        return self.hand.timed(framed(paths), rng)

    def _ordered(self, drawing: Drawing, rng: np.random.Generator) -> Drawing:
        if self.settings.order == "random":
            return self._timed(exemplars.shuffled(drawing.paths, rng), rng)
        if self.settings.order == "reversed":
            return self._timed(exemplars.backwards(drawing.paths), rng)
        return drawing


def load(name: str, weights: Path | None = None) -> BPL:
    """The variant that the registry calls `name`, with the weights that `learn name` wrote."""
    if not weights:
        return BPL(VARIANTS[name])
    shipped = Weights.shipped(Settings())
    if name == "hand":
        return BPL(Settings(), replace(shipped, hand=weights, copyist=copyist_path(weights)))
    if name == "copyist":
        return BPL(Settings(), replace(shipped, copyist=weights))
    parts = Weights.beside(weights)
    if read_provenance(weights).command == UNKNOWN and not parts.copyist.exists():
        parts = replace(parts, copyist=shipped.copyist)  # from 0.1.0; its hand says what to do
    if missing := [str(path) for path in astuple(parts) if not path.is_file()]:
        raise InputError(f"{weights} needs the files written beside it: {', '.join(missing)}.")
    load_prior.cache_clear()  # the file may have been written again
    return BPL(VARIANTS[name], parts)
