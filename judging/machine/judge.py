"""Trains each kind of judge afresh on some groups of pairs, and scores them on the others."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from generation.ink.arrays import Floats
from generation.ink.errors import InputError, MissingDataError
from judging.machine import statistical
from judging.machine.report import Report
from judging.machine.sides import Pair
from judging.stats.level import CHANCE, id_level

FOLDS = 4
FEWEST_PAIRS = 12
STATISTICS, NETWORK = "shape and motion statistics", "a small neural network"
PRETRAINED = "pretrained image features"


def examine(pairs: Sequence[Pair], seed: int = 0, *, network: bool = True) -> Report:
    """How often a judge picks the machine's side in groups that it did not learn from.

    `network=False` leaves out both neural judges, and with them torch and the download.
    """
    if len(pairs) < FEWEST_PAIRS:
        raise InputError(f"The machine judge needs {FEWEST_PAIRS} items; there are {len(pairs)}.")
    groups = [pair.group for pair in pairs]
    across_groups = len(set(groups)) > 1
    fold = _folds(groups) if across_groups else np.arange(len(pairs)) % FOLDS
    neural, missing = _neural_scores(pairs, fold, seed) if network else ({}, "")
    measures, differences = statistical.tabulate(pairs)
    scores = {STATISTICS: _held_out(differences, fold, statistical.fit_and_score), **neural}
    coin = np.random.default_rng(seed).random(len(pairs)) < CHANCE
    levels = {
        kind: id_level(np.where(score == 0, coin, score > 0), clusters=groups)
        for kind, score in scores.items()
    }
    caught = any(level.low > CHANCE for level in levels.values())
    tells = statistical.tells(measures, differences) if caught else []
    return Report(levels, tuple(tells), across_groups, missing)


def _neural_scores(
    pairs: Sequence[Pair], fold: NDArray[np.intp], seed: int
) -> tuple[dict[str, Floats], str]:
    """The scores of the judges that need torch, and a sentence on any that could not run."""
    from judging.machine import network, pretrained
    from judging.machine.threads import in_parallel

    with ThreadPoolExecutor(1) as pool:  # embedding releases the GIL, so the two overlap
        embedded = pool.submit(pretrained.encode, pairs)
        statistical.tabulate(pairs)  # each side keeps its statistics
    train = partial(network.fit_and_score, seed=seed)
    # On one thread: its matrices are too small to share out.
    [small] = in_parallel(lambda spots: _held_out(spots, fold, train), [network.encode(pairs)])
    try:
        large = _held_out(embedded.result(), fold, pretrained.fit_and_score)
    except MissingDataError as error:
        return {NETWORK: small}, str(error)
    return {NETWORK: small, PRETRAINED: large}, ""


def _folds(groups: Sequence[str]) -> NDArray[np.intp]:
    """Whole groups dealt into folds of about equal size."""
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    filled, fold = np.zeros(FOLDS), np.zeros(len(sizes), np.intp)
    for index in np.argsort(-sizes, kind="stable"):
        fold[index] = filled.argmin()
        filled[fold[index]] += sizes[index]
    return fold[group]


def _held_out(
    data: NDArray, fold: NDArray[np.intp], judge: Callable[[NDArray, NDArray], Floats]
) -> Floats:
    scores = np.zeros(len(data))
    for number in np.unique(fold):
        scores[fold == number] = judge(data[fold != number], data[fold == number])
    return scores
