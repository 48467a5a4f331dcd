import numpy as np
import pytest
import sympy

from generation.laws.discovery import discover
from generation.laws.fitting import Data, values
from generation.laws.search import Search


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
