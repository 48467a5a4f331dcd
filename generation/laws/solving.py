"""From slices and samples to a law: templates, merging, revision, snapping, and the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import sympy

from generation.ink.progress import Progress
from generation.laws import trees
from generation.laws.constants import Snapped, snapped
from generation.laws.fitting import EXACT, Data, Fit
from generation.laws.merging import lifted, merged
from generation.laws.noise import has_pattern, outliers, reweighted, robust_length
from generation.laws.search import SHORT, Search
from generation.laws.slices import Slice, shared_template
from generation.laws.trees import Sum
from generation.laws.writing import for_people, open_form

SEARCH_ROWS = 256  # enough to tell shapes apart; the finalists are fitted on all
ROUNDS = 36
FINAL_ROUNDS = 5
FINAL_ROWS = 1000
FINALISTS = 12
MIN_EXPLAINED = 0.5  # of the variance in unseen rows
MAX_PATTERNED_ERROR = 0.01  # a formula that leaves a pattern must be short, and this close
ROUNDING = 2e-14  # the relative error that the arithmetic leaves in a true formula


@dataclass(frozen=True)
class Law:
    """What was found. `formula` is None when no law was; `closest` is the best try either way.

    `error` is the root-mean-square error of `closest` on `unseen` rows that played no part in
    finding it, as a share of their spread: the error of always guessing one number.
    """

    target: str
    formula: sympy.Expr | None
    closest: sympy.Expr
    error: float
    unseen: int
    samples: int
    steps: tuple[str, ...]

    def __str__(self) -> str:
        if self.formula is None:
            return "no law found"
        return f"{self.target} = {for_people(self.formula)}"


@dataclass(frozen=True, eq=False)
class Evidence:
    """Rows to learn from, in random order; rows to test on; and each variable's slices."""

    target: str
    names: Sequence[str]
    seen: Data
    unseen: Data
    slices: Sequence[list[Slice]]
    samples: int


def solve(evidence: Evidence, steps: list[str], progress: Progress) -> Law:
    """The law in the evidence, if there is one. `steps` says how the evidence was gathered."""
    search = Search(evidence.seen.rows(slice(SEARCH_ROWS)))
    merge_slices(evidence.names, evidence.slices, search, steps)
    merged_shape = trees.shape(search.best.tree) if search.found else None
    search.open()
    search.run(ROUNDS, progress)
    result = _finish(search, evidence.seen, steps)
    if trees.shape(result.fitted.tree) != merged_shape:
        form = open_form(result.fitted.tree, evidence.names)
        steps.append(f"Revised, comparing {len(search.found)} candidate(s): {form}")
    steps.append(
        f"Fitted the constants on {len(result.fitted.data):,} rows, and snapped "
        f"{len(result.simple)} of {len(result.fitted.scales)} to simple values."
    )
    return _verdict(result, evidence, steps)


def merge_slices(
    names: Sequence[str], sliced: Sequence[list[Slice]], search: Search, steps: list[str]
) -> None:
    """Find each variable's template, and offer the search the ways to merge them."""
    templates: list[Sum] = []
    for variable, (name, slices) in enumerate(zip(names, sliced, strict=True)):
        if slices and (template := shared_template(slices)):
            steps.append(f"Template in {name} alone: {open_form(template, [name])}")
            templates.append(lifted(template, variable, len(names)))
            through = slices[0].through
    if templates:
        search.offer(merged(templates, through))
    if search.found:
        steps.append(f"Merged the templates: {open_form(search.best.tree, names)}")


def _finish(search: Search, seen: Data, steps: list[str]) -> Snapped:
    """Weigh the rows by the noise now known, and choose among the best trees on all of them."""
    leaders, data = search.ranked(FINALISTS), seen
    if not leaders[0].is_exact:
        leaders += sorted(search.found.values(), key=robust_length)[: FINALISTS // 2]
        data = _weighted(min(leaders, key=robust_length).tree, seen)
    final = Search(data.rows(slice(FINAL_ROWS)))
    final.offer(leader.tree for leader in leaders)
    final.open()
    final.run(FINAL_ROUNDS)
    data = (
        seen if final.best.is_exact and len(data) == len(seen) else _weighted(final.best.tree, seen)
    )
    if len(data) < len(seen):
        steps.append(f"Set aside {len(seen) - len(data):,} row(s) far from the others' trend.")
    leaders = final.ranked(2 * FINALISTS)
    close = [f.tree for f in leaders if f.length < leaders[0].length + 2 * FINALISTS]
    whole = Search(data)
    whole.offer(close)
    if not whole.found:  # each leader is undefined in some row that it had not met
        whole.open()
    return min(map(snapped, whole.ranked(2 * FINALISTS)), key=lambda result: result.length)


def _weighted(tree: Sum, data: Data) -> Data:
    """The rows that are not outliers, each in units of its likely noise."""
    weighed = reweighted(Fit.of(tree, data))
    return weighed.rows(~outliers(Fit.of(tree, weighed)))


def _verdict(result: Snapped, evidence: Evidence, steps: list[str]) -> Law:
    seen, unseen, fitted = evidence.seen, evidence.unseen, result.fitted
    closest = _simplest(result, evidence)
    error = _error(fitted.tree, unseen, seen)
    tame_error = _error(fitted.tree, _weighted(fitted.tree, unseen), seen)
    law = Law(evidence.target, closest, closest, error, len(unseen), evidence.samples, tuple(steps))
    used = [
        j for j, name in enumerate(evidence.names) if sympy.Symbol(name) in closest.free_symbols
    ]
    is_short = fitted.cost <= SHORT
    if not used or 1 - min(error, tame_error) ** 2 < MIN_EXPLAINED:
        reason = "no formula explains even half of the variation in unseen rows"
    elif fitted.error < (EXACT if is_short else ROUNDING) or not _leaves_pattern(fitted, used):
        return law
    elif is_short and error <= MAX_PATTERNED_ERROR:
        note = "A faint pattern remains in the errors: the formula is close, and not exact."
        return replace(law, steps=(*steps, note))
    else:
        reason = "the closest formula leaves a pattern in its errors, so it only approximates"
    return replace(law, formula=None, steps=(*steps, f"No law: {reason}."))


def _error(tree: Sum, unseen: Data, seen: Data) -> float:
    """As a share of the error of guessing one number. Where the tree is undefined, it is that."""
    guesses = np.array([[seen.y.mean()], [np.median(seen.y)]])
    spread = np.sqrt(np.mean((unseen.y - guesses) ** 2, axis=1)).min() or seen.y.std()
    misses = (unseen.y - Fit.of(tree, unseen).output) / spread
    return float(np.sqrt(np.mean(np.where(np.abs(misses) < 1e100, misses, 1.0) ** 2)))


def _leaves_pattern(fitted: Fit, used: list[int]) -> bool:
    rows = slice(FINAL_ROWS)
    return has_pattern(fitted.data.x[rows][:, used], fitted.residual[rows])


def _simplest(result: Snapped, evidence: Evidence) -> sympy.Expr:
    """Simplify, knowing which variables are positive; then forget that, so that names compare."""
    positive = evidence.seen.x.min(axis=0) > 0
    symbols = [
        sympy.Symbol(name, positive=bool(sure) or None)
        for name, sure in zip(evidence.names, positive, strict=True)
    ]
    plain = result.expression(symbols)
    shorter = sympy.factor_terms(plain) if len(result.fitted.tree) > 2 else plain
    simplest = min(plain, shorter, key=sympy.count_ops)
    return simplest.xreplace({symbol: sympy.Symbol(symbol.name) for symbol in symbols})
