from itertools import product

import numpy as np
import pytest
import sympy

from generation.ink.errors import InputError
from generation.laws.discovery import discover, experiment
from generation.laws.writing import for_sympy


def is_exactly(law, text):
    names = {symbol.name: symbol for symbol in law.formula.free_symbols}
    return sympy.expand(law.formula - sympy.sympify(text, names)) == 0


def cart(v0, t, F, m):
    return v0 * t + F * t**2 / (2 * m)


def test_the_cart_comes_exactly_from_its_merged_templates():
    calls = []

    def measure(**settings):
        calls.append(settings)
        return cart(**settings)

    law = experiment(measure, {"v0": (0, 10), "t": (0, 10), "F": (1, 20), "m": (0.5, 5)})
    assert is_exactly(law, "v0*t + F*t**2/(2*m)")
    assert len(calls) == law.samples <= 1000
    assert law.error < 1e-9
    assert sum(step.startswith("Template") for step in law.steps) == 4
    assert not any(step.startswith("Revised") for step in law.steps)


def test_an_experiment_may_fail_at_some_settings():
    law = experiment(lambda a, b: a / b if a < 4 else np.nan, {"a": (1, 5), "b": (1, 5)})
    assert is_exactly(law, "a/b")


def test_a_grid_gives_real_slices():
    v0, t, F, m = np.array(list(product(range(6), range(7), range(1, 7), range(1, 7))), float).T
    law = discover({"v0": v0, "t": t, "F": F, "m": m, "s": cart(v0, t, F, m)}, "s")
    assert is_exactly(law, "v0*t + F*t**2/(2*m)")
    assert law.steps[0] == "The table has slices in v0, t, F, m."


@pytest.mark.parametrize(
    ("text", "low", "noise"),
    [
        ("2*pi*sqrt(a)/sqrt(b)", 1, 0.01),
        ("a*exp(-b/c)", 1, 0.01),
        ("a*b/(c + b)", 1, 0.01),
        ("3*a**2*b - 2*c + 1", -3, 0),
        ("a*b + sin(2*c)", -3, 0.01),
    ],
)
def test_scattered_rows_with_an_irrelevant_column(rng, text, low, noise):
    columns = dict(zip("abcd", rng.uniform(low, 4, (4, 300)), strict=True))
    y = sympy.lambdify(list(columns), sympy.sympify(text))(**columns)
    assert is_exactly(discover({**columns, "y": y * rng.normal(1, noise, 300)}, "y"), text)


def test_a_measured_constant_is_not_snapped_and_a_slip_is_set_aside(rng):
    mass, radius = 10 ** rng.uniform(20, 26, 80), 10 ** rng.uniform(5, 8, 80)
    pull = 6.674e-11 * mass / radius**2 * rng.normal(1, 0.001, 80)
    pull[::70] *= 10
    law = discover({"M": mass, "r": radius, "g": pull}, "g")
    constant, rest = law.formula.as_coeff_Mul()
    assert rest == sympy.sympify("M/r**2")
    assert float(constant) == pytest.approx(6.674e-11, rel=5e-4, abs=0)


def test_keplers_third_law_from_nine_orbits():
    axes = [0.387, 0.723, 1, 1.524, 5.203, 9.537, 19.19, 30.07, 39.48]
    years = [0.241, 0.615, 1, 1.881, 11.86, 29.46, 84.01, 164.8, 248]
    law = discover({"a": axes, "T": years}, "T")
    assert law.formula.as_coeff_Mul()[1] == sympy.sympify("a**(3/2)")


@pytest.mark.parametrize(
    ("start", "step", "text"),
    [(1_700_000_000, 60, "20 + (t - 1700000000)/600"), (1990, 1, "5*2**(t - 1990)")],
)
def test_lines_and_growth_far_from_zero(start, step, text):
    t = start + step * np.arange(25.0)
    y = [float(sympy.sympify(text).subs("t", int(now))) for now in t]
    law = discover({"t": t, "y": y}, "y")
    assert sympy.simplify(law.formula - sympy.sympify(text)) == 0
    assert f"t - {start}" in str(law)


def test_noisy_growth_in_unix_time_can_be_evaluated_from_its_text(rng):
    t = 1.7e9 + 60 * np.arange(30)
    y = 7.3 * np.exp((t - t[0]) / 777)
    law = discover({"t": t, "y": y * rng.normal(1, 0.002, 30)}, "y")
    assert sympy.lambdify("t", sympy.sympify(for_sympy(law.formula)))(t) == pytest.approx(y, 0.005)


def test_whole_bases_are_found(rng):
    a, b, c = rng.integers(1, 9, (3, 60))
    law = discover({"a": a, "b": b, "c": c, "y": 2.0**a * 3.0**b * 7.0**c}, "y")
    assert str(law) == "y = 2**a*3**b*7**c"
    lengths, errors = zip(*((c.length, c.seen_error) for c in law.front), strict=True)
    assert len(lengths) > 1
    assert (np.diff(lengths) > 0).all() and (np.diff(errors) < 0).all()


@pytest.mark.parametrize("rows", [15, 300])
def test_noise_has_no_law(rng, rows):
    law = discover(dict(zip("aby", rng.uniform(1, 5, (3, rows)), strict=True)), "y")
    assert law.formula is None
    assert str(law) == "no law found"


def test_a_random_walk_has_no_law_however_well_a_curve_follows_it(rng):
    law = discover({"t": np.arange(90), "y": np.cumsum(rng.normal(0.4, 1, 90))}, "y")
    assert law.error < 0.5
    assert law.formula is None


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([3] * 20, "'x' is constant"),
        (["red"] * 20, "'x' is text"),
        ([np.inf] + [1] * 19, "'x' has a value beyond"),
        ([1, 2], "'x' has 2 rows"),
        ([1, 2, 3] + [np.nan] * 17, "'x' is mostly empty"),
    ],
)
def test_bad_columns_are_named(column, message):
    with pytest.raises(InputError, match=message):
        discover({"x": column, "y": range(20)}, "y")
