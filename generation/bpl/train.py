"""Trains every part of a BPL model: its prior, inventor, hand and refit."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from numpy.random import default_rng

from generation.bpl import training_data
from generation.bpl.classify.predictive.train import with_refitted_spreads
from generation.bpl.classify.train import train_tuning
from generation.bpl.files import Weights
from generation.bpl.generative.train import train_prior
from generation.bpl.hand.train import train_hand
from generation.bpl.invent.train import train_inventor
from generation.bpl.settings import Settings
from generation.ink import datasets, public_data
from generation.ink.archive import check_destination, write_file
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.ink.omniglot import Record, by_character
from generation.ink.progress import Progress, stage
from generation.ink.weights import Provenance

ALPHABETS = {"five-a": datasets.FIRST_FIVE, "five-b": datasets.SECOND_FIVE}
STAGES = 0, 2, 3, 10, 90, 100  # per cent of the time gone as each step begins
STAGES_WITHOUT_HAND = 0, 15, 25, 65, 65, 100


def train(
    settings: Settings,
    data: Sequence[Path],
    weights: Weights,
    seed: int,
    progress: Progress,
    steps: int | None,
    kept: Weights | None = None,
) -> None:
    """Train on `data`, or the public pen data. Nothing is written until every part is trained.

    With `kept`, the hand is not trained: it is that model's.
    """
    name = "bpl" if settings.prior == "background" else f"bpl-{settings.prior}"
    check_destination(weights.prior)
    provenance = Provenance.of(name, data, public_data.STROKES, seed, steps)
    if kept:
        provenance = replace(provenance, command=f"{provenance.command} --keep-hand")
    records, marks = _training_data(settings, data), STAGES_WITHOUT_HAND if kept else STAGES
    alphabets = _alphabets(records)
    characters = [character for alphabet in alphabets for character in alphabet]
    prior = train_prior(characters, seed, stage(progress, marks, 0))
    prior = with_refitted_spreads(characters, prior, default_rng(seed), stage(progress, marks, 1))
    inventor = train_inventor(alphabets, prior, default_rng(seed), stage(progress, marks, 2))
    hand = kept or train_hand(records, [], default_rng(seed), stage(progress, marks, 3), steps)
    tuning = train_tuning(alphabets, prior, default_rng(seed), stage(progress, marks, 4))
    prior.save(weights.prior, provenance)
    inventor.save(weights.inventor, provenance)
    tuning.save(weights.refit, provenance)
    if isinstance(hand, Weights):
        write_file(weights.hand, hand.hand.read_bytes())
        write_file(weights.copyist, hand.copyist.read_bytes())
    else:
        hand.save(weights.hand, provenance)


def _alphabets(records: Sequence[Record[Drawing]]) -> list[list[list[Drawing]]]:
    alphabets = defaultdict(list)
    for (alphabet, _), group in by_character(records).items():
        alphabets[alphabet].append([record.ink for record in group])
    if not any(sum(len(each) > 1 for each in alphabet) > 1 for alphabet in alphabets.values()):
        raise InputError(
            "Learning needs an alphabet with two characters, each drawn twice or more."
        )
    return list(alphabets.values())


def _training_data(settings: Settings, data: Sequence[Path]) -> list[Record[Drawing]]:
    records = training_data.records(data) if data else datasets.background_strokes()
    if wanted := ALPHABETS.get(settings.prior):
        if missing := set(wanted) - {record.alphabet for record in records}:
            names = ", ".join(sorted(missing))
            raise InputError(f"This model learns from alphabets that the data lacks: {names}.")
        return [record for record in records if record.alphabet in wanted]
    return records
