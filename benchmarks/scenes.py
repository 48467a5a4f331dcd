"""The question test's networks: time to answer. `ask --score` gives accuracy."""

import argparse
import time

import numpy as np

from generation import registry
from generation.scenes import evaluation_data, painting

TIMED_QUESTIONS = 100


def milliseconds(name, problem):
    start = time.perf_counter()
    registry.load(name).answer(painting.paint([problem.scene]), problem.question.text)
    return 1000 * (time.perf_counter() - start)


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    problems = list(evaluation_data.sample_problems(TIMED_QUESTIONS, np.random.default_rng(0)))
    print("model               median  slowest (ms, from strokes and text to the answer)")
    for name in [entry.name for entry in registry.entries("answer")]:
        times = [milliseconds(name, each) for each in problems[:1] + problems][1:]
        print(f"{name:<18} {np.median(times):7.1f} {max(times):8.1f}")


if __name__ == "__main__":
    main()
