import numpy as np

from judging.design import Exclusions
from judging.stats.exclusions import Reason, excluded


def judge(number, *, caught=4, ms=(900, 100), left=10, answers=20):
    place = np.arange(answers)
    return {
        "judge": np.full(answers, number),
        "correct": place < caught,
        "is_catch": place < 4,
        "side": (place >= left).astype(int),
        "response_ms": np.resize(ms, answers),
    }


def apply(rules, *judges):
    return excluded(rules, **{key: np.concatenate([j[key] for j in judges]) for key in judges[0]})


JUDGES = (
    judge(7, caught=3, left=19),  # exactly on every limit
    judge(3, caught=2, left=20),
    judge(9, ms=(100, 499, 60_000)),
    judge(5, left=0),
    judge(1, left=0, answers=8),  # too few answers to call it a habit
)


def test_each_rule_names_those_who_break_it():
    assert apply(Exclusions(), *JUDGES) == {3: Reason.CATCH, 9: Reason.FAST, 5: Reason.SIDE}


def test_rules_can_be_turned_off():
    off = Exclusions(min_catch_accuracy=None, min_median_ms=None, max_same_side=None)
    assert apply(off, *JUDGES) == {}
