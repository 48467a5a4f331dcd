"""Background alphabets: those to train on, those left out, and runs drawn from either."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from generation.ink import datasets
from generation.ink.errors import InputError
from generation.ink.omniglot import Record, by_character, read_images
from generation.ink.picture import Picture
from generation.oneshot.runs import Run

# Every fourth, from the second, of the background alphabets that have 20 characters or more and
# are not among the eight that BPL's prior is learned from. Nothing is ever trained on them.
LEFT_OUT = (
    "Anglo-Saxon_Futhorc",
    "Bengali",
    "Futurama",
    "Japanese_(hiragana)",
    "Syriac_(Estrangelo)",
)
WAYS = 20

Character = Sequence[Record[Picture]]  # by drawer
Alphabets = dict[str, list[Character]]


def training_data(data: Sequence[Path] = ()) -> Alphabets:
    """The alphabets in `data`, or in the public data, without those left out."""
    return alphabets_of(record for record in _records(data) if record.alphabet not in LEFT_OUT)


def left_out(data: Sequence[Path] = ()) -> Alphabets:
    """The left-out alphabets in `data` or the public data. Data that has none is taken whole."""
    records = _records(data)
    return alphabets_of([record for record in records if record.alphabet in LEFT_OUT] or records)


def alphabets_of(records: Iterable[Record[Picture]]) -> Alphabets:
    """Each alphabet's characters, without any that only one person drew."""
    alphabets: Alphabets = defaultdict(list)
    for (alphabet, _), character in by_character(records).items():
        if len(character) > 1:
            alphabets[alphabet].append(character)
    return dict(alphabets)


def within_alphabet(alphabets: Alphabets, count: int, rng: np.random.Generator) -> list[Run]:
    """Runs like the paper's, from each alphabet in turn, but with two drawers picked at random."""
    large = [name for name, characters in alphabets.items() if len(characters) >= WAYS]
    if not large:
        raise InputError(f"A run needs an alphabet of {WAYS} characters, each drawn twice or more.")
    names = (large[number % len(large)] for number in range(count))
    return [_run(name, alphabets[name], 1, rng) for name in names]


def across_alphabets(
    alphabets: Alphabets, count: int, shots: int, rng: np.random.Generator
) -> list[Run]:
    """The easier episodes of Sung et al. (2018), whose classes come from any alphabet."""
    characters = [character for alphabet in alphabets.values() for character in alphabet]
    return [_run("Mixed alphabets", characters, shots, rng) for _ in range(count)]


def _run(name: str, characters: Sequence[Character], shots: int, rng: np.random.Generator) -> Run:
    chosen = [characters[index] for index in rng.choice(len(characters), WAYS, replace=False)]
    query, *supports = rng.choice(min(map(len, chosen)), shots + 1, replace=False)
    classes = [[character[drawer].ink for drawer in supports] for character in chosen]
    return Run(name, classes, [character[query].ink for character in chosen], range(WAYS))


def _records(data: Sequence[Path]) -> list[Record[Picture]]:
    return read_images(*data) if data else datasets.background_images()
