import numpy as np
import pytest
from scipy import stats

from judging.stats.attention import chance_to_beat, fewest_right
from judging.stats.power import Controls, Plan, Spread, chance_to_pass, plans_for
from judging.stats.simulation import simulate_verdict
from judging.stats.verdict import Verdict

PLAN = Plan(90, 200, 49)
UNCHECKED = Plan(90, 200, 49, controls=Controls(trials=0))


def passes(plan, level, guessers=0.0, runs=300):
    rng = np.random.default_rng(15)
    verdicts = [simulate_verdict(plan, level, Spread(), rng, guessers) for _ in range(runs)]
    return verdicts.count(Verdict.PASSES) / runs


@pytest.mark.parametrize("trials", range(5, 41))
def test_beating_chance_is_the_exact_binomial_test(trials):
    def p(right):
        return stats.binomtest(right, trials, alternative="greater").pvalue

    needed = fewest_right(trials)
    assert p(needed) < 0.05 <= p(needed - 1)
    assert chance_to_beat(trials, 0.5) == pytest.approx(p(needed))


@pytest.mark.parametrize("guessers", [1.0, 0.5])
def test_guessers_pass_a_flawed_machine_only_without_controls(guessers):
    assert passes(PLAN, 0.57, guessers) <= 0.05 < 0.25 < passes(UNCHECKED, 0.57, guessers)


def test_the_lucky_few_among_thousands_of_guessers_give_no_pass():
    assert passes(Plan(3_000, 200, 49), 0.57, 1.0, runs=10) == 0


@pytest.mark.parametrize(
    "plan",
    [PLAN, Plan(60, 200, 49, controls=Controls(8, 0.8)), Plan(90, 49, 49, clusters=2)],
    ids=["default", "hard controls", "two panels"],
)
def test_a_perfect_machine_passes_as_often_as_the_calculator_says(plan):
    assert chance_to_pass(plan, 0.05, Spread()) == pytest.approx(
        passes(plan, 0.5, runs=600), abs=0.05
    )


def test_the_calculator_allows_for_controls_and_alphabets_unless_told_not_to():
    def judges(**options):
        return plans_for(49, 0.05, options.pop("spread", Spread()), **options)[-1].judges

    assert judges() > judges(controls=Controls(trials=0))
    assert judges() > judges(spread=Spread(clusters=0))
