"""Trains every part of a BPL model: its prior, inventor, hand and refit."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from generation.bpl import training_data
from generation.bpl.classify.train import train_tuning
from generation.bpl.files import Weights
from generation.bpl.generative.train import train_prior
from generation.bpl.hand.train import train_hand
from generation.bpl.invent.train import train_inventor
from generation.bpl.settings import Settings
from generation.ink import datasets, public_data
from generation.ink.archive import check_destination
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.omniglot import Record, by_character
from generation.ink.progress import Progress, stage
from generation.ink.weights import Provenance

ALPHABETS = {"five-a": datasets.FIRST_FIVE, "five-b": datasets.SECOND_FIVE}
STAGES = 0, 3, 10, 90, 100  # per cent of the time gone as each of the four parts begins


def train(
    settings: Settings,
    data: Sequence[Path],
    weights: Weights,
    seed: int,
    progress: Progress,
    steps: int | None,
) -> None:
    """Train on `data`, or the public pen data. Nothing is written until every part is trained."""
    name = "bpl" if settings.prior == "background" else f"bpl-{settings.prior}"
    check_destination(weights.prior)
    provenance = Provenance.of(name, data, public_data.STROKES, seed, steps)
    records, rng = _training_data(settings, data), np.random.default_rng(seed)
    alphabets = defaultdict(list)
    for (alphabet, _), group in by_character(records).items():
        alphabets[alphabet].append([record.ink for record in group])
    if not any(sum(len(each) > 1 for each in alphabet) > 1 for alphabet in alphabets.values()):
        raise InputError(
            "Learning needs an alphabet with two characters, each drawn twice or more."
        )
    characters = [character for alphabet in alphabets.values() for character in alphabet]
    prior = train_prior(characters, seed, stage(progress, STAGES, 0))
    inventor = train_inventor(list(alphabets.values()), prior, rng, stage(progress, STAGES, 1))
    hand = train_hand(records, [], np.random.default_rng(seed), stage(progress, STAGES, 2), steps)
    rng = np.random.default_rng(seed)
    tuning = train_tuning(list(alphabets.values()), prior, rng, stage(progress, STAGES, 3))
    prior.save(weights.prior, provenance)
    inventor.save(weights.inventor, provenance)
    hand.save(weights.hand, provenance)
    tuning.save(weights.refit, provenance)


def _training_data(settings: Settings, data: Sequence[Path]) -> list[Record[Drawing]]:
    records = training_data.records(data) if data else datasets.background_strokes()
    if wanted := ALPHABETS.get(settings.prior):
        if missing := set(wanted) - {record.alphabet for record in records}:
            names = ", ".join(sorted(missing))
            raise InputError(f"This model learns from alphabets that the data lacks: {names}.")
        return [record for record in records if record.alphabet in wanted]
    return records
