"""Coverage, false passes and power, in simulated studies whose judges and items both vary."""

import argparse
from dataclasses import replace

import numpy as np

from judging.stats.answers import tally
from judging.stats.level import ALPHA, CHANCE
from judging.stats.power import Controls, Plan, Spread, chance_to_pass
from judging.stats.scores import judges_scores
from judging.stats.simulation import simulate, simulate_verdict
from judging.stats.verdict import MARGIN, Verdict

PLANS = (
    Plan(12, 30, 20, clusters=0),
    Plan(40, 49, 49, clusters=0),
    Plan(400, 49, 49, clusters=0),
    Plan(80, 196, 49, clusters=0),
    Plan(90, 200, 49, clusters=20),
)
FLAWED = 0.57  # a level outside the margin, which half the judges' guessing would bring inside it


def measure(plan: Plan, runs: int, rng: np.random.Generator) -> dict[str, float]:
    def passes(plan: Plan, level: float, guessers: float = 0.0) -> float:
        verdicts = [simulate_verdict(plan, level, Spread(), rng, guessers) for _ in range(runs)]
        return verdicts.count(Verdict.PASSES) / runs

    covers = false_effects = 0
    for _ in range(runs):
        perfect = simulate(plan, CHANCE, Spread(), rng)
        level, test = perfect.level(), judges_scores(*tally(perfect.judge, perfect.correct)).test
        covers += level.low <= CHANCE <= level.high
        false_effects += test is not None and test.p < ALPHA
    unchecked = replace(plan, controls=Controls(trials=0))
    return {
        "the interval covers 50%": covers / runs,
        "the t test finds an effect at 50%": false_effects / runs,
        "passes at 55%": passes(plan, CHANCE + MARGIN),
        "passes at 50%": passes(plan, CHANCE),
        "  the calculator says": chance_to_pass(plan, MARGIN, Spread()),
        "passes when all guess": passes(plan, FLAWED, 1),
        "  without controls": passes(unchecked, FLAWED, 1),
        "passes at 57% when half guess": passes(plan, FLAWED, 0.5),
        "  and without controls": passes(unchecked, FLAWED, 0.5),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2_000, help="studies behind each figure")
    parser.add_argument("--judges", type=int, help="only the plan with this many")
    options = parser.parse_args()
    for plan in PLANS:
        if options.judges in (None, plan.judges):
            print(f"{plan.judges} judges, {plan.items} items, {plan.clusters} clusters")
            for name, share in measure(plan, options.runs, np.random.default_rng(2015)).items():
                print(f"  {name:36} {share:6.1%}", flush=True)


if __name__ == "__main__":
    main()
