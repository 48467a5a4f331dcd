"""How often `discover` reports a law in noise, misses a plain one, or snaps a constant wrongly.

The 200 tables of noise take about four minutes. Seed 0 is for tuning, so score on another.
"""

import argparse
import time
from collections import Counter
from collections.abc import Callable

import numpy as np
import sympy

from generation.ink.arrays import Floats
from generation.laws.discovery import discover

Columns = dict[str, Floats]
ROWS = (12, 15, 20, 30, 50, 100)
INDEX_NAMES = ("index", "rownames", "id", "trial", "X", "k", "car")


def noise(rng: np.random.Generator, rows: int) -> Floats:
    shapes = (rng.uniform(1, 5, rows), rng.normal(size=rows), rng.lognormal(0, 1, rows))
    return shapes[rng.integers(len(shapes))]


def plain(rng: np.random.Generator, rows: int) -> Columns:
    return {name: noise(rng, rows) for name in "yabc"[: rng.integers(2, 5)]}


def pasted(rng: np.random.Generator, rows: int) -> Columns:
    copies = rng.integers(2, 6)
    return {name: np.tile(column, copies) for name, column in plain(rng, min(rows, 20)).items()}


def pasted_and_numbered(rng: np.random.Generator, rows: int) -> Columns:
    """Each copy has its own row numbers and batch."""
    columns = {name: np.tile(noise(rng, rows := min(rows, 20)), 3) for name in "ya"}
    return numbered(columns, rng) | {"batch": np.repeat([1.0, 2, 3], rows)}


def pasted_and_rounded(rng: np.random.Generator, rows: int) -> Columns:
    columns = plain(rng, min(rows, 20))
    return {n: np.concatenate([c, c.round(4), c.round(3)]) for n, c in columns.items()}


def sorted_and_numbered(rng: np.random.Generator, rows: int) -> Columns:
    columns = plain(rng, rows)
    return numbered({n: c[np.argsort(columns["y"])] for n, c in columns.items()}, rng)


def drifting_and_numbered(rng: np.random.Generator, rows: int) -> Columns:
    return numbered(plain(rng, rows) | {"y": trend(rng, rows)}, rng)


def two_trends(rng: np.random.Generator, rows: int) -> Columns:
    return {"y": trend(rng, rows), "a": trend(rng, rows)}


def two_walks(rng: np.random.Generator, rows: int) -> Columns:
    return {"y": walk(rng, rows), "a": walk(rng, rows)}


def walk_in_years(rng: np.random.Generator, rows: int) -> Columns:
    return {"y": walk(rng, rows), "year": 2020.0 - np.arange(rows)[::-1]}


def prices_in_unix_time(rng: np.random.Generator, rows: int) -> Columns:
    return {"y": 50 * np.exp(walk(rng, rows) / 30), "t": 1.7e9 + 86400 * np.arange(rows)}


def trend(rng: np.random.Generator, rows: int) -> Floats:
    return 5 + np.linspace(0, 1, rows) + rng.normal(0, rng.uniform(0.03, 0.2), rows)


def walk(rng: np.random.Generator, rows: int) -> Floats:
    return np.cumsum(rng.normal(rng.uniform(0, 0.5), 1, rows))


def numbered(columns: Columns, rng: np.random.Generator) -> Columns:
    return columns | {str(rng.choice(INDEX_NAMES)): np.arange(1.0, len(columns["y"]) + 1)}


NOISE: tuple[Callable[[np.random.Generator, int], Columns], ...] = (
    *(plain, pasted, pasted_and_numbered, pasted_and_rounded, sorted_and_numbered),
    *(drifting_and_numbered, two_trends, two_walks, walk_in_years, prices_in_unix_time),
)
# Each has one variable that steps evenly, where a law is hardest to tell from a drift.
LAWS = {
    "line": ("x", 1, lambda s: 2 + 3 * s),
    "square": ("t", 0, lambda s: 5 * (s + 0.1) ** 2),
    "cooling": ("minute", 0, lambda s: 20 + 60 * np.exp(-3 * s)),
    "line in years": ("year", 1920, lambda s: 310 + 80 * s),
    "growth in years": ("year", 1920, lambda s: 100 * np.exp(2 * s)),
}


def law_table(kind: str, rng: np.random.Generator, rows: int, share: float) -> Columns:
    """With noise of a `share` of the results' standard deviation."""
    name, start, function = LAWS[kind]
    y = function(np.linspace(0, 1, rows))
    return {name: start + np.arange(rows), "y": y + rng.normal(0, share * y.std(), rows)}


def count_false_laws(seed: int, tables: range) -> None:
    false = Counter[str]()
    for n in tables:
        rng, kind = np.random.default_rng([seed, n]), NOISE[n % len(NOISE)]
        law = discover(kind(rng, rows := rng.choice(ROWS)), "y")
        false[kind.__name__] += law.formula is not None
        if law.formula is not None:
            print(f"  table {n}, {kind.__name__}, {rows} rows: {law}, error {law.error:.1%}")
    print(f"False laws in {len(tables)} tables of noise: {false.total()} {dict(+false)}")


def count_missed_laws(seed: int, tables: range) -> None:
    found, tried = Counter[float](), Counter[float]()
    for n in tables:
        rng, kind = np.random.default_rng([seed, n]), list(LAWS)[n % len(LAWS)]
        share = (0.01, 0.03, 0.1)[n % 3]
        law = discover(law_table(kind, rng, rows := rng.choice(ROWS), share), "y")
        tried[share] += 1
        found[share] += law.formula is not None
        print(f"  {kind}, {rows} rows, {share:.0%} noise: {law.objection or law}")
    print("Called a law:", *(f"{found[s]}/{tried[s]} at {s:.0%} noise;" for s in tried))


def count_false_snaps(seed: int, tables: range) -> None:
    snaps = 0
    for n in tables:
        rng = np.random.default_rng([seed, n])
        x = rng.uniform(1, 5, rows := rng.choice(ROWS))
        y = 10 ** rng.uniform(-1, 1) * x * rng.normal(1, 0.01, rows)
        snaps += not discover({"x": x, "y": y}, "y").closest.has(sympy.Float)
    print(f"Arbitrary constants snapped, at 1% noise: {snaps} of {len(tables)}")


COUNTS = {"noise": count_false_laws, "laws": count_missed_laws, "snaps": count_false_snaps}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", choices=COUNTS, nargs="?", default="noise")
    parser.add_argument("--tables", type=int, nargs=2, default=(0, 200), metavar=("FROM", "TO"))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cpu, wall = time.process_time(), time.monotonic()
    COUNTS[options.count](options.seed, range(*options.tables))
    print(f"{time.process_time() - cpu:.0f} CPU s, {time.monotonic() - wall:.0f} s in all")


if __name__ == "__main__":
    main()
