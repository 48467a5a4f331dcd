"""Simulated judges, for checking the statistics and the power calculator. They are not people."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from judging.stats.answers import Answers
from judging.stats.attention import attention_of, fewest_right
from judging.stats.level import CHANCE
from judging.stats.power import Plan, Spread
from judging.stats.verdict import MARGIN, Verdict, verdict_of


def simulate(plan: Plan, level: float, spread: Spread, rng: np.random.Generator) -> Answers:
    """One condition's answers, dealt evenly, from judges and items that vary around `level`."""
    judge = np.repeat(np.arange(plan.judges), plan.trials)
    rounds = -(-len(judge) // plan.items)
    pool = np.tile(np.arange(plan.items), (rounds, 1))
    item = rng.permuted(pool, axis=1).ravel()[: len(judge)]
    chance = (
        level
        + _effects(spread.judges, plan.judges, rng)[judge]
        + _effects(spread.items, plan.items, rng)[item]
    )
    cluster = item % plan.clusters if plan.clusters else None
    if cluster is not None:
        chance += _effects(spread.clusters, plan.clusters, rng)[cluster]
    names = tuple(f"group {n + 1}" for n in range(plan.clusters))
    correct = rng.random(len(judge)) < chance
    return Answers(correct, judge, item, np.zeros_like(judge), ("simulated",), cluster, names)


def simulate_verdict(
    plan: Plan, level: float, spread: Spread, rng: np.random.Generator, guessers: float = 0.0
) -> Verdict:
    """A whole study with its control trials, in which a share of the judges click at random."""
    answers, guessing = simulate(plan, level, spread, rng), round(guessers * plan.judges)
    coins = rng.random(len(answers)) < CHANCE
    answers = replace(answers, correct=np.where(answers.judge < guessing, coins, answers.correct))
    if not (count := plan.controls.trials):
        return verdict_of(answers.level())
    judge, item = np.divmod(np.arange(plan.judges * count), count)
    right = rng.random(len(judge)) < np.where(judge < guessing, CHANCE, plan.controls.level)
    controls = Answers(right, judge, item, np.zeros_like(judge), answers.condition_names)
    kept = answers.take((np.bincount(judge, right) >= fewest_right(count))[answers.judge])
    if not kept:
        return Verdict.INCONCLUSIVE
    return verdict_of(kept.level(), MARGIN, attention=attention_of(kept, controls))


def _effects(deviation: float, count: int, rng: np.random.Generator) -> NDArray[np.float64]:
    """Bell-shaped but bounded, so that few chances leave 0 to 1: Beta(4, 4), rescaled."""
    return (rng.beta(4, 4, count) - 0.5) * 6 * deviation
