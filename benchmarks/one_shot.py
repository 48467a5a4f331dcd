"""One-shot classification: errors on the paper's 400 trials and on left-out alphabets, and time."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from scipy import stats

from generation import registry
from generation.ink import datasets
from generation.oneshot import background, description
from generation.oneshot.runs import read_runs, score

MAIN = "best", "relation", "cosine", "bpl", "hausdorff"
SEED = 2015  # not the seed that `learn best` draws its runs with
QUICK_RUNS, RUNS = 5, 100


def model_named(name):
    """Any that classifies; `cosine`, the network with a fixed distance; or a network's weights."""
    if name == "cosine":
        return SimpleNamespace(classify=registry.load("relation").cosines)
    if name.endswith(".npz"):
        return type(registry.load("relation"))(Path(name))
    return registry.load(name, "classify")


def by_runs(result):
    """A run's trials share their drawers, so the interval is over runs, or Wilson's if wider."""
    rates = np.array(result.errors_by_run) * len(result.errors_by_run) / result.trials
    half = stats.t.ppf(0.975, len(rates) - 1) * stats.sem(rates)
    low, high = result.interval
    low, high = max(0, min(low, rates.mean() - half)), max(high, rates.mean() + half)
    return f"{result.errors:4} of {result.trials}  {rates.mean():6.2%} ({low:.2%} to {high:.2%})"


def paper(names, count):
    runs = read_runs(datasets.one_shot_runs())[:count]
    for name in names:
        print(f"{name:23} {score(model_named(name), runs)}", flush=True)


def random_drawers(names, count):
    runs = background.within_alphabet(background.left_out(), count, np.random.default_rng(SEED))
    for name in names:
        print(f"{name:24}{by_runs(score(model_named(name), runs))}", flush=True)


def across(names, count):
    for shots in (1, 5):
        rng = np.random.default_rng(SEED)
        runs = background.across_alphabets(background.left_out(), count, shots, rng)
        for name in names:
            print(f"{name:16}{shots} shot  {by_runs(score(model_named(name), runs))}", flush=True)


def zero_shot(_, count):
    from generation.oneshot.relation.zero_shot import program_of

    rng, alphabets = np.random.default_rng(SEED), background.left_out()
    model = SimpleNamespace(classify=registry.load("relation", "zero-shot").classify_described)
    kinds = {
        "within an alphabet": background.within_alphabet(alphabets, count, rng),
        "across alphabets": background.across_alphabets(alphabets, count, 1, rng),
    }
    for kind, runs in kinds.items():
        described = [
            replace(run, classes=[description.describe(program_of(c, rng)) for [c] in run.classes])
            for run in runs
        ]
        print(f"{kind:24}{by_runs(score(model, described))}", flush=True)


def one_trial(_, count):
    """All that the page's worker does for a trial: `best`, and the morph as SVG."""
    from generation.oneshot import display

    model = registry.load("best", "recognise")
    model.warm()
    runs = background.within_alphabet(background.left_out(), count, np.random.default_rng(SEED))
    seconds = np.zeros((len(runs), 2))
    for number, run in enumerate(runs):
        for turn, test in enumerate(run.tests[:2]):
            start = time.perf_counter()
            [example] = run.classes[model.classify(test, run.classes).argmax()]
            display.morph(model.morph(example, test), test)
            seconds[number, turn] = time.perf_counter() - start
    for kind, times in zip(("21 new images", "known classes"), seconds.T, strict=True):
        print(f"{kind:24}median {np.median(times):.3f} s, worst {times.max():.3f} s")


MEASURES = {
    "paper": (paper, MAIN),
    "drawers": (random_drawers, MAIN),
    "across": (across, ("relation", "cosine")),
    "zero-shot": (zero_shot, ()),
    "trial": (one_trial, ()),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", nargs="?", choices=MEASURES, help="default: each, briefly")
    parser.add_argument("models", nargs="*", help="names, `cosine`, or a network's .npz")
    parser.add_argument("--runs", type=int, help="of 20 trials each")
    options = parser.parse_args()
    count = options.runs or (RUNS if options.measure else QUICK_RUNS)
    for name in [options.measure] if options.measure else reversed(MEASURES):
        measure, models = MEASURES[name]
        print(f"\n{name}")
        measure(options.models or models, count)


if __name__ == "__main__":
    main()
