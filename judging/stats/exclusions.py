"""Which judges a study's rules leave out of the analysis, and why."""

from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

from judging.design import Exclusions
from judging.stats.attention import fewest_right

MIN_ANSWERS_FOR_SIDE = 10  # an honest judge picks one side ten times running 1 time in 512


class Reason(StrEnum):
    CONTROL = "did not beat chance on the control trials"
    CATCH = "missed catch trials"
    FAST = "answered too fast"
    SIDE = "kept to one side"


def excluded(
    rules: Exclusions,
    *,
    judge: NDArray,
    correct: NDArray[np.bool_],
    is_catch: NDArray[np.bool_],
    side: NDArray,
    response_ms: NDArray,
    is_control: NDArray[np.bool_] | None = None,
    control_trials: int = 0,
) -> dict[int, Reason]:
    """The first rule that each excluded judge broke. The arrays have an entry for each answer.

    Controls are among the catch trials. A judge is out on missing too many to beat chance.
    """
    judges, code, answers = np.unique(judge, return_inverse=True, return_counts=True)
    broken = {}
    if is_control is not None and control_trials:
        missed = np.bincount(code, is_control & ~correct)
        broken[Reason.CONTROL] = missed > control_trials - fewest_right(control_trials)
        is_catch = is_catch & ~is_control
    if rules.min_catch_accuracy is not None:
        caught, catches = np.bincount(code, is_catch & correct), np.bincount(code, is_catch)
        broken[Reason.CATCH] = (catches > 0) & (
            caught / np.maximum(catches, 1) < rules.min_catch_accuracy
        )
    if rules.min_median_ms is not None:
        broken[Reason.FAST] = _medians(response_ms, code, answers) < rules.min_median_ms
    if rules.max_same_side is not None:
        left = np.bincount(code, side == 0)
        usual = np.maximum(left, answers - left) / answers
        broken[Reason.SIDE] = (answers >= MIN_ANSWERS_FOR_SIDE) & (usual > rules.max_same_side)
    return {
        number: reason
        for reason, mask in reversed(broken.items())
        for number in judges[mask].tolist()
    }


def _medians(values: NDArray, code: NDArray, counts: NDArray) -> NDArray:
    ranked = values[np.lexsort((values, code))]
    starts = np.cumsum(counts) - counts
    return (ranked[starts + (counts - 1) // 2] + ranked[starts + counts // 2]) / 2
