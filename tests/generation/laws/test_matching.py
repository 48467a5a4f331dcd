from itertools import product

import numpy as np
import pytest
import sympy

from generation.laws.discovery import discover
from generation.laws.fitting import Data, values
from generation.laws.relations import Relations
from generation.laws.search import Search
from generation.laws.trees import constant
from generation.laws.writing import factored_brackets


def table(text, x):
    return sympy.lambdify(list("abc"[: x.shape[1]]), sympy.sympify(text))(*x.T)


@pytest.mark.parametrize(
    "text",
    [
        "3.7*sin(a*b/2)**2/sin(a/2)**2",
        "sqrt(b*tanh(a*b))",
        "(a - b)/log(a/b)",
        "1.3*b*tan(a) - 0.4*b**2/cos(a)**2",
        "sqrt(a**2 + 2.5*b**2 - a*b*cos(a - b))",
        "2.5*(1 + a)**b",
        "1 - exp(-(a/b)**a)",
        "(a**2 - 0.7*b)/(1 + a*b + b**2)",
        "(a + b)/2 + sqrt((a - b)**2/4 + 1.7)",
        "atan((a - b)/(2 + a*b))",
        "a*sin(b) + sqrt(a**2*sin(b)**2 + 3*b)",
        "a/(b + (a - b)*exp(-a*b))",
    ],
)
@np.errstate(all="ignore")
def test_what_is_looked_up_holds_beyond_the_rows(rng, text):
    x, further = rng.uniform(0.2, 1.2, (60, 2)), rng.uniform(1.6, 3, (20, 2))
    search = Search(Data.of(x, table(text, x)))
    search.open()
    search.look_up()
    truth = table(text, further)
    assert values(search.best.tree, Data.of(further, truth)) == pytest.approx(truth, rel=1e-6)


def test_a_table_rounded_to_seven_digits_gives_the_root_of_a_function(rng):
    x = rng.uniform(0.2, 2, (80, 2))
    y = [float(f"{value:.7g}") for value in table("sqrt(b*tanh(a*b))", x)]
    assert str(discover({"a": x[:, 0], "b": x[:, 1], "y": y}, "y")) == "y = sqrt(b)*sqrt(tanh(a*b))"


@pytest.mark.parametrize("seed", range(5))
@np.errstate(all="ignore")
def test_any_short_ratio_of_polynomials_is_found_on_a_grid_and_noise_gives_none(seed):
    rng = np.random.default_rng(seed)
    x = np.array(list(product([1.0, 2, 3], [1.0, 2, 4, 5, 7], [0.5, 1, 2, 3, 4, 6])))
    terms = rng.permutation(["1", "a", "b", "c", "a*b", "b*c", "c**2", "a*b*c"])
    text = "({}*{} - {}*{})/({}*{} + {}*{})".format(
        *(part for term in terms[:4] for part in (rng.uniform(1, 3), term))
    )
    y, further = table(text, x), rng.uniform(8, 20, (10, 3))

    def found(y):
        return list(Relations(Data.of(x, y), [0, 1, 2], constant(1.0, 3)).rational())

    truth = table(text, further)
    assert values(found(y)[0], Data.of(further, truth)) == pytest.approx(truth, rel=1e-6)
    assert not found(y + rng.normal(0, 0.01, len(y)))


def test_brackets_are_factored_and_lose_needless_minus_signs():
    clumsy = sympy.sympify("-v*(a*d - b*c)/(-a*c - a*d - b*c - b*d)")
    assert str(factored_brackets(clumsy)) == "v*(a*d - b*c)/((a + b)*(c + d))"


def test_decibels_keep_their_base(rng):
    x = rng.uniform(1, 5, 20)
    assert str(discover({"x": x, "y": 20 * np.log10(x)}, "y")) == "y = 20*log(x)/log(10)"
