from dataclasses import replace

import numpy as np
import pytest

from judging.stats.power import (
    Controls,
    Plan,
    Spread,
    chance_to_pass,
    judges_for,
    measured_spread,
    plans_for,
    still_needed,
)
from judging.stats.simulation import simulate
from judging.stats.verdict import Verdict, verdict_of

RUNS = 800
SMALL = Plan(40, 49, 49, clusters=0, controls=Controls(0))


def levels(plan, level, spread=None, runs=RUNS):
    rng = np.random.default_rng(5)
    return [simulate(plan, level, spread or Spread(), rng).level() for _ in range(runs)]


def share(found, verdict):
    return np.mean([verdict_of(level) is verdict for level in found])


@pytest.mark.parametrize(
    ("plan", "spread"), [(SMALL, Spread()), (Plan(30, 100, 40, 20), Spread(clusters=0.05))]
)
def test_interval_covers_the_truth_when_judges_and_items_vary(plan, spread):
    covered = [level.low <= 0.55 <= level.high for level in levels(plan, 0.55, spread)]
    assert 0.93 <= np.mean(covered) <= 0.97


def test_a_machine_at_the_margin_rarely_passes():
    allowance = 2 * np.sqrt(0.05 * 0.95 / RUNS)
    assert share(levels(Plan(60, 150, 40), 0.55), Verdict.PASSES) <= 0.05 + allowance


@pytest.mark.parametrize("plan", [SMALL, Plan(50, 120, 30, controls=Controls(0))])
def test_calculator_agrees_with_simulation(plan):
    simulated = share(levels(plan, 0.5), Verdict.PASSES)
    assert chance_to_pass(plan, 0.05, Spread()) == pytest.approx(simulated, abs=0.05)


def test_plans_are_the_smallest_that_reach_the_power():
    plans = plans_for(49, 0.05, Spread(), power=0.9)
    assert len(plans) > 3
    for plan in plans:
        fewer = replace(plan, judges=plan.judges - 1)
        assert chance_to_pass(fewer, 0.05, Spread()) < 0.9 <= chance_to_pass(plan, 0.05, Spread())


def test_a_pilot_recovers_the_spreads():
    answers = simulate(Plan(400, 400, 100), 0.5, Spread(0.05, 0.12), np.random.default_rng(1))
    found = measured_spread(answers)
    assert (found.judges, found.items) == pytest.approx((0.05, 0.12), abs=0.01)


def test_no_number_of_judges_makes_up_for_too_few_items():
    assert judges_for(20, 20, 0.05, Spread()) is None


def test_what_is_still_needed_settles_four_studies_in_five():
    pilot = levels(Plan(12, 30, 20, clusters=0), 0.56, runs=200)
    typical = replace(pilot[0], level=0.56, error=np.mean([level.error for level in pilot]))
    more = still_needed(typical, 0.05)
    full = levels(Plan(12 + more.judges, 30 + more.items, 20, clusters=0), 0.56, runs=300)
    assert share(full, Verdict.DISTINGUISHABLE) == pytest.approx(0.8, abs=0.08)
