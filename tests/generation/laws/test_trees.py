import numpy as np
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from generation.laws import kernels, trees
from generation.laws.fitting import Data, Fit, fit, values
from generation.laws.functions import Function
from generation.laws.merging import merged
from generation.laws.simplifying import simplified
from generation.laws.trees import Factor, Term, applied
from generation.laws.writing import for_sympy

X = np.random.default_rng(0).uniform(0.5, 2, (30, 2))
DATA = Data(X, np.ones(len(X)), np.ones(len(X)))

exponents = st.tuples(*[st.sampled_from([-1.0, 0.0, 0.5, 1.0, 2.0])] * 2)
monomials = st.builds(Term, st.floats(0.5, 2), exponents, st.just(()))
varying = st.lists(monomials.filter(lambda term: not term.is_constant), min_size=1, max_size=2)
brackets = st.builds(
    Factor, st.just(Function.IDENTITY), varying.map(tuple), st.sampled_from([-1.0, 0.5, 1.0, 2.0])
)
curves = st.builds(
    Factor,
    st.sampled_from([Function.EXP, Function.LOG, Function.SIN]),
    varying.map(tuple),
    st.just(1.0),
)
factors = st.lists(brackets | curves, max_size=2).map(tuple)
sums = st.lists(st.builds(Term, st.floats(-2, 2), exponents, factors), min_size=1, max_size=3)


@given(sums.map(tuple))
def test_tidying_keeps_the_function(tree):
    before = values(tree, DATA)
    assert values(trees.tidy(tree), DATA) == pytest.approx(before, rel=1e-6, abs=1e-6)


@pytest.mark.parametrize("function", list(Function)[1:])
def test_values_match_numpy_and_slopes_match_finite_differences(function):
    inner = (Term(0.1, (1.0, -1.0)), Term(0.2, (0.0, 1.0)))
    start = Fit.of((Term(1.5, (2.0, 0.0), (Factor(function, inner, -2.0),)),), DATA)
    a, b = X.T
    reference = getattr(
        np, {"ASIN": "arcsin", "ATAN": "arctan"}.get(function.name, function.name.lower())
    )
    assert start.output == pytest.approx(1.5 * a**2 / reference(0.1 * a / b + 0.2 * b) ** 2)
    free = start.everything
    for slope, step in zip(start.jacobian(free), 1e-7 * np.eye(len(free)), strict=True):
        numbers = start.numbers.copy()
        kernels.move(numbers, free, step, DATA.centres)
        change = (Fit(DATA, start.nodes, numbers).output - start.output) / 1e-7
        assert slope == pytest.approx(change, rel=1e-3, abs=1e-3)


def test_merging_aligns_the_insides_of_a_shared_function():
    # Slices of sin(3ab²) through a = 1 and b = 1.
    in_a, in_b = ((applied(Function.SIN, (Term(3.0, (e,)),)),) for e in (1.0, 2.0))
    readings = merged([trees.widened(in_a, [0], 2), trees.widened(in_b, [1], 2)], np.ones(2))
    data = Data.of(X, np.sin(3 * X[:, 0] * X[:, 1] ** 2))
    assert fit(readings[0], data).is_exact


@given(
    st.sampled_from(["E", "I", "S", "N", "lambda", "pi", "sum", "µ", "x²"]) | st.text(min_size=1)
)
def test_sympy_reads_back_any_name(name):
    formula = sympy.pi * sympy.sqrt(sympy.Symbol(name)) + sympy.E
    assert sympy.sympify(for_sympy(formula)) == formula


@np.errstate(all="ignore")
def test_exponents_are_rounded_even_if_their_variances_overflow(rng, monkeypatch):
    x = rng.uniform(1, 5, (20, 1))
    start = Fit.of((Term(3.0, (2.0,)),), Data.of(x, 3 * x[:, 0] ** 2))
    loose = start.refit(start.everything)
    monkeypatch.setattr(Fit, "covariance", lambda _, free: np.diag(np.full(len(free), np.inf)))
    assert simplified(loose, force=True).tree[0].exponents == (2.0,)
