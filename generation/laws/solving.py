"""From slices and samples to the best formula: templates, merging, revision and snapping."""

from collections.abc import Sequence
from dataclasses import dataclass

from generation.ink.progress import Progress
from generation.laws import trees
from generation.laws.constants import Snapped, snapped
from generation.laws.evidence import Evidence
from generation.laws.fitting import Data, Fit
from generation.laws.merging import merged
from generation.laws.noise import robust_length, unswayed, weighted
from generation.laws.search import Search
from generation.laws.slices import Slice, shared_template
from generation.laws.trees import Sum
from generation.laws.writing import labels, open_form

SEARCH_ROWS = 256  # enough to tell shapes apart; the finalists are fitted on all
ROUNDS = 36
FINAL_ROUNDS = 5
FINAL_ROWS = 1000
FINALISTS = 12


@dataclass(frozen=True, eq=False)
class Solution:
    """The best formula as fitted and as snapped, all those tried, and how it was reached."""

    evidence: Evidence
    fitted: Fit
    snapped: Snapped
    tried: list[Fit]
    steps: tuple[str, ...]


def solve(
    evidence: Evidence,
    slices: Sequence[list[Slice]],
    steps: list[str],
    progress: Progress,
    rounds: int = ROUNDS,
) -> Solution:
    """`slices` has each variable's, and `steps` says how the evidence was gathered."""
    names, steps = labels(evidence.names, evidence.origins.tolist()), list(steps)
    search = Search(evidence.seen.rows(slice(SEARCH_ROWS)))
    merge_slices(names, slices, search, steps)
    merged_shape = trees.shape(search.best.tree) if search.found else None
    search.open()
    search.run(rounds, progress, looks_up=True)
    finalists = [(fitted, snapped(fitted)) for fitted in _finalists(search, evidence.seen, steps)]
    fitted, result = min(finalists, key=lambda pair: pair[1].length)
    if trees.shape(fitted.tree) != merged_shape:
        form = open_form(fitted.tree, names)
        steps.append(f"Revised, comparing {len(search.found)} candidate(s): {form}")
    return Solution(evidence, fitted, result, list(search.found.values()), tuple(steps))


def merge_slices(
    names: Sequence[str], sliced: Sequence[list[Slice]], search: Search, steps: list[str]
) -> None:
    """Find each variable's template, and offer the search the ways to merge them."""
    templates: list[Sum] = []
    for variable, (name, slices) in enumerate(zip(names, sliced, strict=True)):
        if slices and (template := shared_template(slices)):
            steps.append(f"Template in {name} alone: {open_form(template, [name])}")
            templates.append(trees.widened(template, [variable], len(names)))
            through = slices[0].through
    if templates:
        search.offer(merged(templates, through))
    if search.found:
        steps.append(f"Merged the templates: {open_form(search.best.tree, names)}")


def _finalists(search: Search, seen: Data, steps: list[str]) -> list[Fit]:
    """Weigh the rows by the noise now known, and fit the best trees on all of them."""
    leaders, data = search.ranked(FINALISTS), seen
    robust = sorted(map(unswayed, search.found.values()), key=robust_length)[: FINALISTS // 2]
    # A formula may be exact only by a spike at one slip, where a shorter one leaves that row out.
    if not leaders[0].is_exact or robust_length(robust[0]) < robust_length(leaders[0]) - 1:
        leaders += robust
        data = weighted(min(leaders, key=robust_length).tree, seen)
    final = Search(data.rows(slice(FINAL_ROWS)))
    final.offer(leader.tree for leader in leaders)
    final.open()
    final.run(FINAL_ROUNDS)
    data = (
        seen if final.best.is_exact and len(data) == len(seen) else weighted(final.best.tree, seen)
    )
    if len(data) < len(seen):
        steps.append(f"Set aside {len(seen) - len(data):,} row(s) far from the others' trend.")
    leaders = final.ranked(2 * FINALISTS)
    close = [f.tree for f in leaders if f.length < leaders[0].length + 2 * FINALISTS]
    whole = Search(data)
    whole.offer(close)
    if not whole.found:  # each leader is undefined in some row that it had not met
        whole.open()
    return whole.ranked(2 * FINALISTS)
