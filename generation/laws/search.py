"""A best-first search over trees, for the shortest description of the data."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, cycle, islice

from generation.ink.progress import Progress, silent
from generation.laws import trees
from generation.laws.edits import edits, removals
from generation.laws.fitting import Data, Fit
from generation.laws.initial_guesses import initial_guesses
from generation.laws.matching import matches
from generation.laws.noise import has_pattern
from generation.laws.parts import Parts
from generation.laws.relations import is_rounded, relations
from generation.laws.simplifying import settled, simplified
from generation.laws.trees import Sum

# The nats of formula that an e-fold drop in error is worth, taken in turn when choosing a tree to
# edit. By description length alone, long approximations would crowd out short stepping stones.
ERROR_WEIGHTS = (12.0, 5.0, 30.0)
MAX_COST = 110.0
SHORT = 45.0  # nats
LAST_DIGITS = 1e-6  # a table's rounding can leave a pattern in errors this small
PRECISE = 1e-3  # a pattern in errors this small may be too fine to detect
LOOK_UP_ROUND = 4  # most formulas are found sooner, and more cheaply
PROMISING = 6  # edits of each tree that are fitted to the end
TRIAL_STEPS = 7
COST_PER_ROUND = 4.0  # a longer formula has more rivals, so it must lead for more rounds


@dataclass
class Search:
    """The trees tried so far on one set of data."""

    data: Data
    found: dict[tuple, Fit] = field(default_factory=dict)
    edited: set[float] = field(default_factory=set)

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.data)

    @property
    def best(self) -> Fit:
        return min(self.found.values(), key=lambda fitted: fitted.length)

    def ranked(self, count: int) -> list[Fit]:
        return sorted(self.found.values(), key=lambda fitted: fitted.length)[:count]

    def offer(self, candidates: Iterable[Sum]) -> None:
        """Fit and keep each tree, with its exponents as they are."""
        for tree in candidates:
            self._keep(settled(tree, self.data))

    def loosen(self, start: Fit) -> None:
        """Fit a tree with its exponents free, and keep what it simplifies to."""
        loose = start.refit(start.everything)
        if math.isfinite(loose.error):
            self._keep(cautious := simplified(loose, force=False))
            if len(cautious.constants) > len(cautious.scales) or not cautious.is_exact:
                self._keep(simplified(loose, force=True))

    def open(self) -> None:
        """Try the plainest guesses, unless the answer is already here."""
        for tree in initial_guesses(self.parts):
            if self.found and self.best.is_exact:
                break
            self.offer([tree])
            if len(list(trees.walk(tree))) <= 3:  # a power law, or one times an exponential
                self.loosen(Fit.of(tree, self.data))

    def look_up(self) -> None:
        """Try relations and the catalogue, unless the best tree so far leaves plain noise."""
        best = self.best
        if best.error < PRECISE or has_pattern(self.data.x, best.residual):
            forms = relations(best)
            for tree in chain(
                *(form.rational() for form in forms),
                matches(self.data),  # before roots, which write some products clumsily
                *(form.quadratic() for form in forms),
                *(form.transcendental() for form in forms if not is_rounded(self.data.y)),
            ):
                self.offer([tree])
                if self.best.is_exact:
                    break

    def run(self, rounds: int, progress: Progress = silent, looks_up: bool = False) -> None:
        """Edit one tree a round, until the best is exact or has long left only noise."""
        leader, led = self.best, 0
        for done, rate in enumerate(islice(cycle(ERROR_WEIGHTS), rounds)):
            if _is_final(leader, led) or not (waiting := self._waiting()):
                break
            self._edit(min(waiting, key=lambda f: f.cost + rate * f.log_error), rate)
            if looks_up and done == LOOK_UP_ROUND and not self.best.is_exact:
                self.look_up()
            led = led + 1 if (best := self.best).length > leader.length - 1 else 0
            leader = best
            progress(done + 1, rounds)
        self.trim()

    def trim(self) -> None:
        """Shorten the best tree until no small change helps."""
        leader = None
        while (best := self.best) is not leader:
            leader = best
            self.offer(removals(best))

    def _waiting(self) -> list[Fit]:
        """The trees not yet edited. A lone power law goes first, before anything imitates the
        function that it lacks; then a sum of them."""
        waiting = [f for f in self.found.values() if _signature(f) not in self.edited]
        plain = [f for f in waiting if not any(term.factors for term in f.tree)]
        lone = [f for f in plain if len(f.tree) == 1]
        return [lone, plain, waiting][min(len(self.edited), 2)] or waiting

    def _edit(self, parent: Fit, rate: float) -> None:
        self.edited.add(_signature(parent))
        held, freed = [], []
        for tree in edits(parent, self.parts):
            start = Fit.of(tree, self.data)
            tight = start.refit(start.scales, TRIAL_STEPS // 2)
            if math.isfinite(tight.error):
                cost = trees.cost(tree)
                tight = tight.refit(tight.outermost, TRIAL_STEPS // 2 + 1)
                loose = tight.refit(tight.everything, TRIAL_STEPS)
                held.append((cost + rate * tight.log_error, tight))
                freed.append((cost + max(ERROR_WEIGHTS) * loose.log_error, loose))
        self.offer(tight.refit(tight.outermost).tree for tight in _leaders(held, PROMISING))
        for loose in _leaders(freed, PROMISING):
            self.loosen(loose)

    def _keep(self, fitted: Fit) -> None:
        if math.isfinite(fitted.length) and fitted.cost <= MAX_COST:
            key = trees.shape(fitted.tree)
            if key not in self.found or fitted.length < self.found[key].length - 0.01:
                self.found[key] = fitted


def _leaders(scored: list[tuple[float, Fit]], count: int) -> list[Fit]:
    """The best few, without duplicates of one function."""
    distinct: dict[float, Fit] = {}
    for _, fitted in sorted(scored, key=lambda pair: pair[0]):
        distinct.setdefault(round(fitted.log_error, 4), fitted)
    return list(distinct.values())[:count]


def _signature(fitted: Fit) -> float:
    """The same for two ways of writing one function."""
    return round(fitted.log_error, 5)


def _is_final(leader: Fit, led: int) -> bool:
    if leader.is_exact and leader.cost <= SHORT:
        return True
    if leader.is_exact:  # a long formula can match anything, so look a little further
        return led >= len(ERROR_WEIGHTS)
    if led <= leader.cost / COST_PER_ROUND:
        return False
    return leader.error < LAST_DIGITS or not has_pattern(leader.data.x, leader.residual)
