"""A search's result as a law or a mere fit, with the formulas that trade length for error."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import sympy

from generation.laws import trees
from generation.laws.constants import Snapped, unsnapped
from generation.laws.evidence import Evidence
from generation.laws.fitting import Data, fit, values
from generation.laws.law import Candidate, Law, Points
from generation.laws.simple_values import Simple
from generation.laws.solving import Solution
from generation.laws.verdict import leaves_pattern, unseen_slips
from generation.laws.writing import factored_brackets, from_origins, from_origins_for_people

GAIN = 0.96  # a longer formula joins the front with at most this share of the last one's error
SHORTER, LONGER = 6, 2  # the most formulas shown on each side of the best
NO_ERROR = 1e-7  # past this, a longer formula only fits the table's rounding
CURVE_POINTS = 400


def reported(solution: Solution, objection: str | None, samples: int) -> Law:
    """A mere fit keeps its constants as fitted: no simple value is true of a wrong formula."""
    evidence, steps = solution.evidence, list(solution.steps)
    result = unsnapped(solution.fitted) if objection else solution.snapped
    best, fitted = _candidate(result, evidence), result.fitted
    total = len(result.simple) + len(result.errors)
    snaps = f", and snapped {len(result.simple)} of {total} to simple values"
    steps.append(f"Fitted the constants on {len(fitted.data):,} rows{snaps * (not objection)}.")
    if result.simple and fitted.error > NO_ERROR:
        taken = (f"{_measured(simple)} as {simple.value}" for simple in result.simple.values())
        steps.append(f"Took {', '.join(taken)}.")
    for simple in result.near:
        steps.append(f"Kept {_measured(simple)}. More rows might single out {simple.value}.")
    if not objection and leaves_pattern(fitted):
        steps.append("A faint pattern remains in the errors: the formula is close, and not exact.")
    if not objection and (slips := unseen_slips(fitted.tree, evidence).sum()):
        steps.append(f"The error includes {slips:,} unseen row(s) far from the others' trend.")
    front, points = _front(best, solution), _points(fitted.tree, evidence)
    return Law(evidence.target, best, objection, front, tuple(steps), samples, points)


def _measured(simple: Simple) -> str:
    """A constant can lie beside a simple value by chance, so the reader gets the measurement."""
    places = max(1 - math.floor(math.log10(simple.error)), 0)
    return f"{simple.estimate:.{places}f} ± {simple.error:.{places}f}"


def _front(best: Candidate, solution: Solution) -> tuple[Candidate, ...]:
    """Chosen on the seen rows alone, so that the errors on unseen rows stay a fair test."""
    evidence, rows = solution.evidence, solution.fitted.data
    data = replace(rows, unit=np.full(len(rows), np.abs(rows.y).max()))  # as errors are reported
    scored = sorted(
        (f.cost, evidence.error(f.tree, f.data), n, f.tree) for n, f in enumerate(solution.tried)
    )
    fits = (fit(tree, data) for *_, tree in _improving(scored, np.inf))
    rivals = [_candidate(unsnapped(f), evidence) for f in fits if np.isfinite(f.error)]
    ranked = [(c.length, c.seen_error, c) for c in rivals]
    shorter = [c for n, error, c in _improving(ranked, np.inf) if n < best.length]
    shorter = [c for c in shorter if c.seen_error > best.seen_error]
    longer = [c for *_, c in _improving((r for r in ranked if r[0] > best.length), best.seen_error)]
    return (*shorter[:1], *shorter[1:][1 - SHORTER :], best, *longer[:LONGER])


def _improving(rows: Iterable[tuple], error: float) -> Iterator[tuple]:
    """Of rows that start with a length and an error, shortest first, those that gain enough."""
    for row in rows:
        if error > NO_ERROR and row[1] < GAIN * error:
            error = row[1]
            yield row


def _candidate(result: Snapped, evidence: Evidence) -> Candidate:
    formula, tree = _simplest(result, evidence), result.fitted.tree
    origins = dict(zip(evidence.names, evidence.origins.tolist(), strict=True))
    errors = (evidence.error(tree, rows) for rows in (evidence.seen, evidence.unseen))
    text = from_origins_for_people(formula, origins)
    return Candidate(from_origins(formula, origins), text, result.fitted.cost, *errors)


def _simplest(result: Snapped, evidence: Evidence) -> sympy.Expr:
    """Simplify, knowing which variables are positive; then forget that, so that names compare."""
    positive = evidence.seen.x.min(axis=0) > 0
    symbols = [
        sympy.Symbol(name, positive=bool(sure) or None)
        for name, sure in zip(evidence.names, positive, strict=True)
    ]
    plain = result.expression(symbols)
    is_long = len(result.fitted.tree) > 2 and not plain.has(sympy.Float)
    whole = sympy.factor_terms(plain) if is_long else plain
    simplest = min(plain, whole, factored_brackets(plain), key=sympy.count_ops)
    return simplest.xreplace({symbol: sympy.Symbol(symbol.name) for symbol in symbols})


def _points(tree: trees.Sum, evidence: Evidence) -> Points:
    data, used, curve = evidence.data, trees.variables(tree), None
    if len(used) == 1:
        x = np.quantile(data.x, np.linspace(0, 1, CURVE_POINTS), axis=0)
        curve = (x + evidence.origins)[:, used[0]], values(tree, Data.of(x, np.ones(len(x))))
    variables = {evidence.names[j]: data.x[:, j] + evidence.origins[j] for j in used}
    return Points(variables, data.y, values(tree, data), evidence.is_unseen, curve)
