"""`best`: the Relation Network scores every class, and BPL's refit joins it on close calls."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from generation.bpl.classify.train import train_weights
from generation.bpl.classify.trial import Morph, bitmaps, close_calls
from generation.bpl.model import BPL
from generation.bpl.parse.parser import QUICK
from generation.ink import public_data
from generation.ink.archive import check_destination
from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent
from generation.ink.weights import Provenance, read_weights, refuse_steps, version_of, write_weights
from generation.oneshot import background
from generation.oneshot.relation.model import RelationClassifier

SHIPPED = Path(__file__).with_name("weights") / "best.npz"
CLOSE = 4.0  # of the network's logits; classes this near its leader are refitted
RUNS = 100  # that the weights are set on
PENALTY = 1e-5
FALSE_REJECTIONS = 0.02  # the share of true matches that `is_familiar` rejects


@dataclass(frozen=True)
class Mixture:
    """The weight of each model's score, and the least logit of a likely match."""

    relation: float
    refit: float
    familiar: float


class Combination:
    def __init__(self, network: RelationClassifier, bpl: BPL, weights: Path = SHIPPED) -> None:
        self.network, self.bpl, self.weights = network, bpl, weights

    @cached_property
    def version(self) -> str:
        return version_of(__file__, [self.weights], (self.network.version, self.bpl.version))

    @cached_property
    def mixture(self) -> Mixture:
        arrays = read_weights(self.weights)
        return Mixture(**{name: float(arrays[name]) for name in arrays})

    def classify(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """Each class's log probability, up to a constant."""
        return self._scores(test, classes) @ (self.mixture.relation, self.mixture.refit)

    def morph(self, example: Ink, test: Ink) -> Morph:
        """The example's best parse, before and after it is refitted to the test."""
        return self.bpl.morph(example, test)

    def is_familiar(self, test: Ink, example: Ink) -> bool:
        """Whether the two are as alike as nearly all pairs of drawings of one character."""
        return bool(self.network.classify(test, [[example]])[0] >= self.mixture.familiar)

    def warm(self) -> None:
        """Load the weights and compile the kernels, so that the first trial need not wait."""
        corner = Drawing.from_paths([[(20, 20), (20, 85), (85, 85)]])
        self.classify(corner, [[corner], [corner]])

    def learn(
        self,
        data: Sequence[Path],
        out: Path | None,
        seed: int,
        progress: Progress = silent,
        steps: int | None = None,
    ) -> Path:
        """Fit only the mixture, on alphabets that neither model was trained on."""
        refuse_steps("best", steps)
        path, rng = check_destination(out or self.weights), np.random.default_rng(seed)
        provenance = Provenance.of("best", data, public_data.IMAGES, seed)
        scored = []
        for run in background.within_alphabet(background.left_out(data), RUNS, rng):
            scored.append(np.array([self._scores(test, run.classes) for test in run.tests]))
            progress(len(scored), RUNS)
        familiar = np.quantile([run[..., 0].diagonal() for run in scored], FALSE_REJECTIONS)
        relation, refit = train_weights(scored, PENALTY)
        write_weights(path, asdict(Mixture(relation, refit, float(familiar))), provenance)
        for loaded in ("version", "mixture"):
            vars(self).pop(loaded, None)
        return path

    def _scores(self, test: Ink, classes: Sequence[Sequence[Ink]]) -> Floats:
        """For each class, the network's logit, and BPL's log odds against the network's leader."""
        logits = self.network.classify(test, classes)
        odds = np.zeros_like(logits)
        if close := close_calls(logits, CLOSE):
            image, examples = bitmaps(test, classes)
            with suppress(InputError):  # too speckled to parse, so the network decides alone
                scores = [self.bpl.score(examples[n], image, QUICK) for n in close]
                odds[close] = np.subtract(scores, scores[0])
        return np.column_stack([logits, odds])
