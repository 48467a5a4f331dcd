import math
import re

import numpy as np
import pytest
import sympy

from generation.ink.errors import InputError
from generation.laws.columns import choose
from generation.laws.constants import MAX_CHANCE, snapped
from generation.laws.discovery import discover
from generation.laws.evidence import Evidence
from generation.laws.fitting import Data, fit
from generation.laws.simple_values import likeliest
from generation.laws.splitting import unseen_rows
from generation.laws.trees import Term
from generation.laws.verdict import objection


def test_noise_pasted_three_times_is_ten_rows_of_noise(rng):
    x, y = np.tile(rng.uniform(1, 5, (2, 10)), 3)
    law = discover({"x": x, "y": y}, "y")
    assert (law.formula, law.samples) == (None, 10)


def test_noise_over_the_years_is_best_fitted_by_one_number(rng):
    law = discover({"year": np.arange(2001, 2021), "y": rng.normal(50, 1, 20)}, "y")
    assert law.formula is None
    assert law.closest.is_number


def test_too_few_distinct_rows_are_refused():
    with pytest.raises(InputError, match="there are 3 complete, distinct"):
        discover({"x": [1, 2, 4] * 9, "y": [3, 1, 2] * 9}, "y")


@pytest.mark.parametrize("copy", ["rounded", "in batches"])
def test_copies_of_a_row_stay_on_one_side(rng, copy):
    rows = rng.uniform(1, 5, (20, 3))
    if copy == "rounded":
        table = np.vstack([rows, rows.round(5), rows.round(3)])
    else:
        table = np.column_stack([np.repeat([1, 2, 3], 20), np.tile(rows, (3, 1))])
    sides = unseen_rows(table[:, :-1], table[:, -1], rng).reshape(3, 20)
    assert (sides == sides[0]).all()
    assert sides[0].sum() == 4


@pytest.mark.parametrize(
    ("name", "start", "is_skipped"),
    [
        *((name, 1, True) for name in ("rownames", "Unnamed: 0", "X", "car")),
        *(("subjectID", 57, True), ("trial_index", 3, True), ("car", 101, True)),
        *(("t", 0, False), ("Time (s)", 1, False), ("when", 2001, False), ("index", 1.3, False)),
    ],
)
def test_an_index_is_known_by_its_name_or_its_steps(rng, name, start, is_skipped):
    columns = {name: start + np.arange(20), "a": rng.random(20), "y": rng.random(20)}
    assert (name in choose(columns, "y", None).skipped) == is_skipped
    assert list(choose(columns, "y", [name]).variables) == [name]


def test_a_count_is_a_variable_where_it_gives_a_close_law(rng):
    n, a = np.arange(1, 15), rng.uniform(1, 5, 14)
    law = discover({"n": n, "a": a, "y": a * n**2}, "y")
    assert (str(law), law.skipped) == ("y = a*n**2", {})


def test_sorted_results_with_uneven_steps_have_no_law_in_their_rank(rng):
    rank = np.arange(1.0, 61)
    y = np.sort(rank + rng.uniform(-0.7, 0.7, 60))
    evidence = Evidence.of("y", ["k"], rank[:, None], y, rng)
    line = fit((Term(1.0, (0.0,)), Term(1.0, (1.0,))), evidence.seen)
    assert objection(line, evidence) is None
    assert "numbered in order of their results" in objection(line, evidence, counters=[0])


def test_a_snapped_constant_is_given_as_measured_too(rng):
    x = rng.uniform(1, 5, 100)
    law = discover({"x": x, "y": 2 * x * rng.normal(1, 0.01, 100)}, "y")
    assert str(law) == "y = 2*x"
    took = re.fullmatch(r"Took (\S+) ± (\S+) as 2\.", law.steps[-1])
    assert float(took[1]) == pytest.approx(2, abs=0.01)
    assert float(took[2]) == pytest.approx(2 * 0.01 / math.sqrt(80), rel=0.3)


@pytest.mark.parametrize(("power", "written"), [(12, "12"), (1.4, "7/5"), (1.4137, "1.4137")])
def test_an_uncommon_exponent_is_snapped_like_a_scale(rng, power, written):
    x = rng.uniform(1, 2, (40, 1))
    fitted = fit((Term(3.0, (power + 0.01,)),), Data.of(x, 3 * x[:, 0] ** power))
    assert snapped(fitted).expression([sympy.Symbol("x")]) == sympy.sympify(f"3*x**({written})")


def test_two_trends_do_not_explain_each_other(rng):
    a, y = 5 + np.linspace(0, 1, 40) + rng.normal(0, 0.05, (2, 40))
    law = discover({"a": a, "y": y}, "y")
    assert law.error < 0.4
    assert "drift" in law.objection


def test_a_step_is_no_law():
    x = np.random.default_rng(5).uniform(1, 5, 24)
    assert discover({"x": x, "y": x > 3}, "y").formula is None


def test_a_table_sorted_by_its_target_keeps_its_law(rng):
    a, b = rng.uniform(1, 5, (2, 60))
    order = np.argsort(y := a * b * rng.normal(1, 0.04, 60))
    assert discover({"a": a[order], "b": b[order], "y": y[order]}, "y").formula is not None


@pytest.mark.parametrize(
    ("number", "error", "value"),
    [
        (0.1993, 0.0003, None),  # Kepler's constant in days and millions of km
        (1.3, 0.02, None),
        (9.81, 0.001, None),
        (-2.001, 0.002, "-2"),
        (1 / (4 * math.pi), 3e-5, "1/(4*pi)"),
        (1 / 600, 1e-12, "1/600"),
    ],
)
def test_a_constant_is_snapped_only_if_the_data_single_it_out(number, error, value):
    found = likeliest(number, error, spare=6, further=[], variables=1)
    assert (found and found.value) == (value and sympy.sympify(value))


@pytest.mark.parametrize(("variables", "share"), [(1, 1e-3), (4, 1e-3), (4, 3e-3)])
def test_about_one_arbitrary_constant_in_a_hundred_is_snapped(rng, variables, share):
    found = [likeliest(n, share * n, 50, [], variables) for n in 10 ** rng.uniform(-1, 1, 500)]
    assert sum(simple.chance <= MAX_CHANCE for simple in found if simple) <= 10


def test_a_constant_that_is_only_near_a_simple_value_is_kept_as_measured(rng):
    a, b, c = rng.uniform(1, 5, (3, 40))
    law = discover({"a": a, "b": b, "c": c, "y": 5 * a * b * c * rng.normal(1, 0.004, 40)}, "y")
    assert law.formula.has(sympy.Float)
    assert re.fullmatch(r"Kept \S+ ± \S+\. More rows might single out 5\.", law.steps[-1])


@pytest.mark.parametrize(("seed", "rows", "slip"), [(1, 15, 0), (6, 24, 9999)])
def test_one_slip_in_a_short_table_neither_bends_its_law_nor_hides_it(seed, rows, slip):
    a, b = np.random.default_rng(seed).uniform(1, 5, (2, rows)).round(2)
    law = discover({"a": a, "b": b, "y": np.where(np.arange(rows) == 2, slip, a * b)}, "y")
    assert str(law) == "y = a*b"
    assert any("1 " in step and "far from the others" in step for step in law.steps)


def test_a_long_series_is_no_law_however_close(rng):
    x = rng.uniform(0.1, 1, (200, 1))
    evidence = Evidence.of("y", ["x"], x, np.tan(x[:, 0]), rng)
    series = fit(tuple(Term(0.1, (power / 2,)) for power in range(10)), evidence.seen)
    assert series.error < 1e-3
    assert "could imitate any" in objection(series, evidence)
