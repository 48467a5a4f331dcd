"""Exact recovery of physics formulas by Inkling, Operon and gplearn, from 1,000 samples each.

Ours take several minutes. The peers (`--methods operon gplearn`) take about eight, and need
`pip install pyoperon gplearn`. Times are CPU seconds on one core.
"""

import argparse
import json
import time
import zlib
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from statistics import mean, median
from typing import Any

import numpy as np
import sympy

from benchmarks.physics_formulas import SETS, Formula
from generation.ink.arrays import Floats
from generation.laws.discovery import discover, experiment

SAMPLES = 1000
NOISE = 0.01
NOISES = ("none", "relative", "rms")  # 1% of each value, or 1% of their RMS as in SRBench
OPERON_EVALUATIONS = 250_000  # half of SRBench's budget: about 5 s
GPLEARN_GENERATIONS = 10  # of its default 1,000 programs

Measure = Callable[..., float]


def instrument(formula: Formula, noise: str, rng: np.random.Generator) -> Measure:
    """The formula as an experiment, which answers no more than SAMPLES times."""
    rms = np.sqrt(np.mean(formula.function(*scatter(formula, rng).T) ** 2))
    errors = iter(rng.normal(0, NOISE, SAMPLES))

    def measure(**settings: float) -> float:
        value = formula.function(**settings)
        return value + next(errors) * {"none": 0.0, "relative": value, "rms": rms}[noise]

    return measure


def scatter(formula: Formula, rng: np.random.Generator) -> Floats:
    low, high = np.array(list(formula.ranges.values())).T
    return rng.uniform(low, high, (SAMPLES, len(low)))


def table(formula: Formula, measure: Measure, rng: np.random.Generator) -> tuple[Floats, Floats]:
    x = scatter(formula, rng)
    return x, np.array([measure(**dict(zip(formula.ranges, row, strict=True))) for row in x])


def active(formula: Formula, measure: Measure, rng: np.random.Generator) -> str:
    return str(experiment(measure, formula.ranges, samples=SAMPLES, rng=rng).formula)


def passive(formula: Formula, measure: Measure, rng: np.random.Generator) -> str:
    x, y = table(formula, measure, rng)
    columns = dict(zip(formula.ranges, x.T, strict=True))
    return str(discover({**columns, "result": y}, "result", rng=rng).formula)


def operon(formula: Formula, measure: Measure, rng: np.random.Generator) -> str:
    from pyoperon.sklearn import SymbolicRegressor

    x, y = table(formula, measure, rng)
    model = SymbolicRegressor(
        allowed_symbols="add,sub,mul,div,square,sqrt,exp,log,sin,cos,tanh,asin,constant,variable",
        objectives=["r2", "length"],
        optimizer_iterations=5,
        max_length=30,
        max_evaluations=OPERON_EVALUATIONS,
        model_selection_criterion="minimum_description_length",
        uncertainty=[NOISE * float(np.sqrt(np.mean(y**2)))],
        n_threads=1,
        random_state=int(rng.integers(2**31)),
    ).fit(np.asfortranarray(x), y)
    return model.get_model_string(model.model_, 9, list(formula.ranges)).replace("^", "**")


def gplearn(formula: Formula, measure: Measure, rng: np.random.Generator) -> str:
    from gplearn.genetic import SymbolicRegressor

    x, y = table(formula, measure, rng)
    model = SymbolicRegressor(
        generations=GPLEARN_GENERATIONS,
        function_set=("add", "sub", "mul", "div", "sqrt", "log", "sin", "cos"),
        stopping_criteria=1e-9,
        feature_names=list(formula.ranges),
        random_state=int(rng.integers(2**31)),
    ).fit(x, y)
    return str(model._program)


METHODS = {method.__name__: method for method in (active, passive, operon, gplearn)}


def run(method: str, formula: Formula, noise: str, seed: int) -> dict[str, Any]:
    rng = np.random.default_rng([seed, zlib.crc32(formula.name.encode())])
    measure = instrument(formula, noise, rng)
    start = time.process_time()
    found = METHODS[method](formula, measure, rng)
    return {"found": found, "seconds": time.process_time() - start}


# gplearn's notation. Its protected functions are read as the plain ones, which can only help it.
GPLEARN_NAMES = {
    "add": sympy.Add,
    "mul": sympy.Mul,
    "sub": lambda a, b: a - b,
    "div": lambda a, b: a / b,
}


def grade(formula: Formula, found: str) -> tuple[bool, bool]:
    """Whether `found` is the formula exactly, and whether it is up to a constant.

    The second is SRBench's test, for methods that do not snap their constants: after rounding,
    the ratio to the truth or the difference from it must be constant. Both are tried at points
    beyond the ranges sampled, where an approximation fails.
    """
    if found == "None":
        return False, False
    expression = sympy.sympify(found, GPLEARN_NAMES)
    x = scatter(formula, np.random.default_rng(0))[:100]
    x *= np.random.default_rng(1).uniform(0.7, 1.3, x.shape)
    truth = formula.function(*x.T)
    x, truth = x[np.isfinite(truth)], truth[np.isfinite(truth)]

    def at(candidate: sympy.Expr) -> Floats:
        if candidate.has(sympy.zoo, sympy.nan):
            return np.full(len(x), np.nan)
        return sympy.lambdify(list(formula.ranges), candidate)(*x.T) + np.zeros(len(x))

    def is_constant(values: Floats, size: float) -> bool:
        return bool(np.ptp(values) < 1e-4 * size)

    exact = np.allclose(at(expression), truth, rtol=1e-9) and not expression.has(sympy.Float)
    return exact, any(
        is_constant(values / truth, abs(np.mean(values / truth)))
        or is_constant(values - truth, truth.std())
        for values in map(at, roundings(expression))
    )


def roundings(expression: sympy.Expr) -> Iterator[sympy.Expr]:
    yield expression
    if len(terms := sympy.Add.make_args(expression)) > 1:  # Operon always adds an offset
        yield sympy.Add(*(term for term in terms if not term.is_number))
    for digits in (3, 2, 1):
        floats = expression.atoms(sympy.Float)
        yield expression.xreplace({f: sympy.Float(round(float(f), digits)) for f in floats})


def cart() -> str:
    start = time.process_time()
    ranges = {"v0": (0, 10), "t": (0, 10), "F": (1, 20), "m": (0.5, 5)}
    law = experiment(lambda v0, t, F, m: v0 * t + F * t**2 / (2 * m), ranges, target="s")
    return f"The cart: {law}, from {law.samples:,} samples in {time.process_time() - start:.2f} s"


@np.errstate(all="ignore")
def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=["active", "passive"])
    parser.add_argument("--noises", nargs="+", choices=NOISES, default=NOISES[:2])
    parser.add_argument("--set", choices=SETS, default="held-out")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="a JSON file of answers, to resume from")
    parser.add_argument("--misses", action="store_true", help="list the formulas missed")
    options = parser.parse_args()
    kept = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
    print(cart(), "(the first call, which loads the kernels)")
    print("method   noise     exact  up to a constant  mean s  median s")
    for method, noise in product(options.methods, options.noises):
        grades, seconds = [], []
        for formula in SETS[options.set]:
            if (key := f"{method} {noise} {formula.name} {options.seed}") not in kept:
                kept[key] = run(method, formula, noise, options.seed)
                if options.keep:
                    options.keep.write_text(json.dumps(kept))
            grades.append(grade(formula, kept[key]["found"]))
            seconds.append(kept[key]["seconds"])
            if options.misses and not grades[-1][0]:
                print(f"  {formula.name}: {formula.text} ≠ {kept[key]['found']}")
        exact, close = (f"{sum(marks)}/{len(marks)}" for marks in zip(*grades, strict=True))
        times = f"{mean(seconds):7.2f} {median(seconds):9.2f}"
        print(f"{method:8} {noise:8} {exact:>6} {close:>17} {times}", flush=True)


if __name__ == "__main__":
    main()
