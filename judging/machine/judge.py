"""Trains each kind of judge afresh on some groups of pairs, and scores them on the others."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy import special

from generation import pytorch
from generation.ink.arrays import Floats
from generation.ink.errors import InputError, MissingDataError
from judging.machine import statistical
from judging.machine.report import Report
from judging.machine.sides import Pair
from judging.machine.threads import in_parallel
from judging.stats.level import ALPHA, CHANCE, Level, id_level

FOLDS = 4
FEWEST_PAIRS = 12
# Two pairs each help to judge the other, so luck counts twice. For the sign of a linear score at
# chance, that multiplies the level's variance by this.
DESIGN_EFFECT = 1 + 2 / np.pi
STATISTICS, NETWORK = "shape and motion statistics", "a small neural network"
PRETRAINED = "pretrained image features"


def examine(pairs: Sequence[Pair], seed: int = 0, *, network: bool = True) -> Report:
    """How often a judge picks the machine's side in groups that it did not learn from.

    `network=False` leaves out both neural judges, and with them torch and the download.
    """
    groups, fold = _grouping(pairs)
    neural, missing = _neural_scores(pairs, fold, seed) if network else ({}, "")
    measures, differences = statistical.tabulate(pairs)
    scores = {STATISTICS: _held_out(differences, fold, statistical.fit_and_score), **neural}
    coin = np.random.default_rng(seed).random(len(pairs)) < CHANCE
    right = {kind: np.where(score == 0, coin, score > 0) for kind, score in scores.items()}
    levels = {kind: _level(each, groups, _alpha(len(right))) for kind, each in right.items()}
    caught = any(level.low > CHANCE for level in levels.values())
    tells = statistical.tells(measures, differences) if caught else {}
    report = Report(levels, tuple(tells), len(set(groups)) > 1, missing)
    return replace(report, examples=tuple(tells.values()), right=tuple(right[report.kind].tolist()))


def check_enough(count: int) -> None:
    if count < FEWEST_PAIRS:
        raise InputError(f"The machine judge needs {FEWEST_PAIRS} items; there are {count}.")


def _level(right: NDArray[np.bool_], groups: Sequence[str], alpha: float) -> Level:
    """A few groups can agree by luck, and that makes the level no surer than separate trials."""
    levels = id_level(right, clusters=groups, alpha=alpha), id_level(right, alpha=alpha)
    return max(levels, key=lambda level: level.high - level.low)


def _alpha(kinds: int) -> float:
    """What makes a 95% interval for the strongest of some kinds, each cross-validated.

    The strongest of several errs high and not low, so Bonferroni's correction is of that one tail.
    """
    return float(2 * special.ndtr(special.ndtri(ALPHA / max(kinds, 2)) * np.sqrt(DESIGN_EFFECT)))


def _grouping(pairs: Sequence[Pair]) -> tuple[list[str], NDArray[np.intp]]:
    check_enough(len(pairs))
    groups = [pair.group for pair in pairs]
    return groups, _folds(groups) if len(set(groups)) > 1 else np.arange(len(pairs)) % FOLDS


def _neural_scores(
    pairs: Sequence[Pair], fold: NDArray[np.intp], seed: int
) -> tuple[dict[str, Floats], str]:
    """The scores of the judges that need torch, and a sentence on any that could not run."""
    if lacking := pytorch.lacking("Only the statistics judged: each neural judge"):
        return {}, f"{lacking}."
    from judging.machine import network, pretrained

    with ThreadPoolExecutor(1) as pool:  # embedding releases the GIL, so it overlaps the rest
        embedded = pool.submit(pretrained.encode, pairs)
        statistical.tabulate(pairs)  # each side keeps its statistics
        spots = network.encode(pairs)
    # A thread for each fold, since its matrices are too small to share out.
    train = partial(network.fit_and_score, seed=seed)
    small = _held_out(spots, fold, train, in_parallel)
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
    data: NDArray,
    fold: NDArray[np.intp],
    judge: Callable[[NDArray, NDArray], Floats],
    mapper: Callable[..., Iterable[Floats]] = map,
) -> Floats:
    scores, parts = np.zeros(len(data)), [fold == number for number in np.unique(fold)]
    found = mapper(lambda unseen: judge(data[~unseen], data[unseen]), parts)
    for unseen, values in zip(parts, found, strict=True):
        scores[unseen] = values
    return scores
