"""Can judges tell, does the machine pass, or is it too early to say?"""

from collections.abc import Sequence
from enum import StrEnum

import numpy as np

from judging.stats.attention import Attention
from judging.stats.level import ALPHA, CHANCE, Level
from judging.stats.power import Needed

MARGIN = 0.05  # the machine passes inside 50 ± 5 points, unless a study fixes another margin


class Verdict(StrEnum):
    DISTINGUISHABLE = "distinguishable"
    PASSES = "passes"
    INCONCLUSIVE = "inconclusive"


def holm(p_values: Sequence[float]) -> list[float]:
    """The p values after Holm's step-down correction, in their own order."""
    order = np.argsort(p_values)
    stepped = np.asarray(p_values)[order] * np.arange(len(order), 0, -1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(stepped), 1.0)
    return adjusted.tolist()


def verdict_of(
    level: Level,
    margin: float = MARGIN,
    p_holm: float | None = None,
    attention: Attention | None = None,
) -> Verdict:
    """The verdict on one condition. `p_holm` is its p value corrected across conditions.

    A difference from chance that is shown to be smaller than the margin is still a pass. Where
    there were control trials, a pass also needs judges who beat chance on them.
    """
    if not level.general:
        return Verdict.INCONCLUSIVE
    if level.p_within(margin) < ALPHA and (attention is None or attention.allows_pass):
        return Verdict.PASSES
    if (level.p_differs() if p_holm is None else p_holm) < ALPHA:
        return Verdict.DISTINGUISHABLE
    return Verdict.INCONCLUSIVE


def sentence(level: Level, verdict: Verdict, margin: float, needed: Needed | None) -> str:
    """The verdict in one plain sentence."""
    share = percent(level.level)
    band = f"50 ± {100 * margin:g} points"
    if verdict is Verdict.PASSES:
        return f"The machine passes: judges were right {share} of the time, within {band}."
    if verdict is Verdict.DISTINGUISHABLE and level.level > CHANCE:
        return f"Judges can tell: they picked out the machine {share} of the time."
    if verdict is Verdict.DISTINGUISHABLE:
        return (
            f"Judges can tell, the wrong way round: right only {share} of the time, "
            "they take the machine for the person."
        )
    if not level.general:
        lone = "judge" if level.judges == 1 else "item"
        return f"Inconclusive: {share} right, but one {lone} cannot speak for others."
    if needed is None:
        return f"Inconclusive: {share} right, too near the edge of {band} to settle either way."
    more = f"{counted(needed.judges, 'more judge')} and {counted(needed.items, 'more item')}"
    fresh = ", from new drawers, alphabets or words," if level.clusters else ""
    return f"Inconclusive: if the level stays near {share}, about {more}{fresh} would settle it."


def no_pass(level: Level, attention: Attention) -> str:
    """Why these judges cannot show that the machine passes."""
    if not attention.tested:
        reason = "no judge has had enough control trials to beat chance on them"
    elif not attention.has_enough_judges:
        judges = f"{attention.attentive:,} of {counted(attention.tested, 'judge')}"
        reason = f"only {judges} beat chance on the control trials"
    else:
        share = f"{attention.share_of_answers:.0%} of the answers"
        reason = f"only {share} come from judges who beat chance on the control trials"
    return f"No pass: {reason}, so {percent(level.level)} right may be mere guessing."


def percent(share: float) -> str:
    """A fraction as a percentage, to one decimal."""
    return f"{100 * share:.1f}%"


def counted(count: int, noun: str) -> str:
    """A count with its noun, singular or plural."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
