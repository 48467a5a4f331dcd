"""Trains the warp's spreads from pairs of drawings, and a score's weights from one-shot trials."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle, islice

import numpy as np

from generation import logistic
from generation.bpl.classify.reading import Reading, fit, of_frames, one_way
from generation.bpl.classify.tuning import Tuning
from generation.bpl.classify.warp import TERMS, Deformable, Strokes
from generation.bpl.generative.prior import Prior
from generation.bpl.generative.program import Parse
from generation.bpl.parse.parser import QUICK, parse
from generation.ink.arrays import Floats
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.ink.picture import Ink
from generation.ink.progress import Progress, silent

RUNS, WAYS = 40, 20
PAIRED_RUNS, ROUNDS = 8, 6  # that the spreads are learned from, and of their EM
FIRST_SPREAD = 0.08
PENALTY = 3e-3  # on the squared weights of standardised measures

Alphabet = Sequence[Sequence[Ink]]  # by character, then drawer


@dataclass(frozen=True, eq=False)
class Example:
    reading: Reading
    parse: Parse


Run = list[tuple[Example, Example]]  # two people's drawings of each character


def train_tuning(
    alphabets: Sequence[Alphabet],
    prior: Prior,
    rng: np.random.Generator,
    progress: Progress = silent,
) -> Tuning:
    """From runs within each alphabet in turn."""
    usable = [[each for each in alphabet if len(each) > 1] for alphabet in alphabets]
    if not (usable := [alphabet for alphabet in usable if len(alphabet) > 1]):
        raise InputError("Classifying is learned from two characters or more, each drawn twice.")
    runs = []
    for alphabet in islice(cycle(usable), RUNS):
        runs.append(_run(alphabet, prior, rng))
        progress(len(runs), 2 * RUNS)
    pairs = [pair for run in runs[:PAIRED_RUNS] for pair in run]
    spreads, trials = train_spreads(pairs, prior), []
    for number, run in enumerate(runs, 1):
        trials += [*_trials(run, prior, spreads)]
        progress(RUNS + number, 2 * RUNS)
    return Tuning(spreads, train_weights(trials))


def train_spreads(pairs: Run, prior: Prior) -> Floats:
    """Expectation-maximisation: a term grows if refits use it more than its prior expects."""
    spreads = np.array([0.5 if term == "program" else FIRST_SPREAD for term in TERMS])
    for _ in range(ROUNDS):
        used, expected = sum(_use(*pair, prior, spreads) for pair in pairs)  # type: ignore[misc]
        spreads = spreads * np.sqrt(used / expected)
    return spreads


def train_weights(runs: Sequence[Floats], penalty: float = PENALTY) -> Floats:
    """Logistic regression on (test, class, measure) arrays, in which test i belongs to class i."""
    centred = [run - run.mean(axis=1, keepdims=True) for run in runs]
    deviations = np.concatenate([run.reshape(-1, run.shape[-1]) for run in centred]).std(0) + 1e-6
    leads = np.concatenate([_leads(run) for run in centred]) / deviations
    return logistic.fit(leads, 2 * penalty * sum(map(len, runs))) / deviations


def _leads(run: Floats) -> Floats:
    """For each test and each wrong class, the right class's measures less the wrong one's."""
    return (run.diagonal().T[:, None] - run)[~np.eye(len(run), dtype=bool)]


def _run(alphabet: Alphabet, prior: Prior, rng: np.random.Generator) -> Run:
    def example(ink: Ink) -> Example:
        picture = as_character(ink)
        return Example(Reading(picture.mask), parse(picture, prior, rng, QUICK)[0])

    characters = [alphabet[index] for index in rng.permutation(len(alphabet))[:WAYS]]
    one, other = rng.choice(min(map(len, characters)), 2, replace=False)
    return [(example(drawings[one]), example(drawings[other])) for drawings in characters]


def _use(source: Example, target: Example, prior: Prior, spreads: Floats) -> Floats:
    """Each term's part in one refit's posterior second moment, and in its prior's."""
    strokes = Strokes.of(source.parse, source.reading.frame, prior)
    deformable = Deformable.of(strokes, spreads)
    _, amounts, roots, _ = fit(deformable, source.reading, target.reading)
    moments = np.linalg.inv(roots @ roots.mT) + amounts[:, :, None] * amounts[:, None]
    duals = (deformable.modes / np.square(deformable.modes).sum(axis=-1, keepdims=True))[:, None]
    terms = duals @ strokes.terms @ duals.mT
    return np.array([np.einsum("atij,aij->t", terms, moments), np.einsum("atii->t", terms)])


def _trials(run: Run, prior: Prior, spreads: Floats) -> tuple[Floats, Floats]:
    """The measures of each person's drawings as tests, with the other's as the classes."""

    def onto(sources: Sequence[Example], targets: Sequence[Example]) -> Floats:
        parses = (
            Deformable.of(Strokes.of(s.parse, s.reading.frame, prior), spreads) for s in sources
        )
        pairs = zip(parses, sources, strict=True)
        return np.array([[one_way(p, s.reading, t.reading) for t in targets] for p, s in pairs])

    def whole(refits: Floats, tests: Sequence[Example], classes: Sequence[Example]) -> Floats:
        frames = [[of_frames(each.reading, test.reading) for each in classes] for test in tests]
        return np.concatenate([refits, frames], axis=-1)

    first, second = zip(*run, strict=True)
    refits = onto(first, second) + onto(second, first).swapaxes(0, 1)
    return whole(refits, first, second), whole(refits.swapaxes(0, 1), second, first)
