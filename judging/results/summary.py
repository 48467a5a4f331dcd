"""What a study's answers show, condition by condition."""

from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judging import presets
from judging.design import PEOPLE, UPLOAD
from judging.machine.report import Report
from judging.models import Condition, Study
from judging.results.machine_judge import examination
from judging.results.records import Records
from judging.runner import places
from judging.stats.answers import Answers, groups, tally
from judging.stats.level import Level
from judging.stats.report import Finding, findings
from judging.stats.scores import side_of_chance

BLOCK = 10  # trials, where feedback does not set a block of at least MIN_BLOCK
MIN_BLOCK = 5
SCORE_BINS = 50  # at most
TIME_EDGES = np.geomspace(100, 100_000, 31)  # ms; the end bins take everything beyond them
EXTREMES = 3  # items at each end
ALL_EXCLUDED = "Every judge so far is excluded, so there is no verdict and no pass."
CONTROL_CAVEAT = "In this control “the machine” is other people, so the level should be near 50%."


@dataclass(frozen=True)
class ItemScore:
    pk: int
    name: str
    right: int
    answers: int


@dataclass(frozen=True, eq=False)
class Behaviour:
    """How one condition's judges answered."""

    score_edges: NDArray
    judges: NDArray  # in each bin of scores
    judges_off_chance: NDArray
    block: int
    blocks: list[tuple[int, Level]]
    times: NDArray  # answers in each bin of TIME_EDGES
    median_ms: float
    most_convincing: list[ItemScore]
    least_convincing: list[ItemScore]


@dataclass(frozen=True)
class Outcome:
    """One condition. `finding` follows the exclusion rules, and `with_everyone` ignores them."""

    condition: Condition
    paper: float | None
    finished: int
    planned: int
    is_provisional: bool
    finding: Finding | None
    with_everyone: Finding | None
    behaviour: Behaviour | None
    examination: Report | None

    @property
    def caveat(self) -> str:
        """What a reader must know before a verdict that speaks of “the machine”."""
        is_control = self.condition.machine == PEOPLE
        return CONTROL_CAVEAT if is_control else ""

    def as_json(self) -> dict[str, Any] | None:
        """The finding. Where every judge is excluded its figures are null, and it says why."""
        if self.finding or not self.with_everyone:
            return self.finding.as_json() if self.finding else None
        everyone = self.with_everyone.as_json()
        said = {"condition": self.condition.name, "sentence": ALL_EXCLUDED, "judges": 0}
        return dict.fromkeys(everyone) | said | {"without_exclusions": everyone}


@dataclass(frozen=True)
class Summary:
    outcomes: list[Outcome]
    margin: float
    exclusions: dict[str, int]  # judges, by reason

    @property
    def findings(self) -> list[Finding]:
        return [outcome.finding for outcome in self.outcomes if outcome.finding]

    def as_json(self) -> list[dict[str, Any]]:
        return [found for outcome in self.outcomes if (found := outcome.as_json())]


def summarise(study: Study, records: Records) -> Summary:
    """The outcome of each of the study's conditions."""
    design, test = study.plan, presets.find_test(study.preset)
    # Other grids, or other people, make another test.
    paper = test.paper if design.cells == test.cells and design.people != UPLOAD else {}
    kept = ~records.is_catch & ~records.is_excluded
    controls = records.answers.take(records.is_control)
    found = _findings(records.answers.take(kept), design.margin, controls)
    everyone = found
    if records.exclusions:
        everyone = _findings(records.answers.take(~records.is_catch), design.margin, controls)
    block = design.feedback_every if design.feedback_every >= MIN_BLOCK else BLOCK
    behaviours = _behaviours(records, kept, block)
    finished = Counter(places.finishers(study).values_list("condition", flat=True))
    has_plan = study.rules.has_planned_sample
    outcomes = [
        Outcome(
            condition=condition,
            paper=paper.get(condition.machine),
            finished=finished[condition.pk],
            planned=design.judges,
            is_provisional=has_plan and finished[condition.pk] < design.judges,
            finding=found.get(condition.name),
            with_everyone=everyone.get(condition.name),
            behaviour=behaviours.get(condition.name),
            examination=examination(condition),
        )
        for condition in study.conditions.all()
    ]
    return Summary(outcomes, design.margin, dict(Counter(map(str, records.exclusions.values()))))


def _findings(answers: Answers, margin: float, controls: Answers) -> dict[str, Finding]:
    return {finding.condition: finding for finding in findings(answers, margin, controls)}


def _behaviours(records: Records, kept: NDArray, block: int) -> dict[str, Behaviour]:
    answers, found = records.answers, {}
    for code, name in enumerate(answers.condition_names):
        if (own := kept & (answers.condition == code)).any():
            found[name] = _behaviour(
                answers.take(own), records.rows[own], records.item_names, block
            )
    return found


def _behaviour(answers: Answers, rows: NDArray, names: tuple[str, ...], block: int) -> Behaviour:
    right, trials = tally(answers.judge, answers.correct)
    longest = int(trials.max())
    step = -(-longest // SCORE_BINS)  # whole scores to a bin, so that no bin is favoured
    edges = (np.arange(0, longest + step + 1, step) - 0.5) / longest
    scores, ranked = right / trials, _ranked_items(answers, rows, names)
    shown = min(EXTREMES, len(ranked) // 2)
    return Behaviour(
        score_edges=edges,
        judges=np.histogram(scores, edges)[0],
        judges_off_chance=np.histogram(scores[side_of_chance(right, trials) != 0], edges)[0],
        block=block,
        blocks=[(n, answers.take(part).level()) for n, part in groups(rows["position"] // block)],
        times=np.histogram(rows["ms"].clip(TIME_EDGES[0], TIME_EDGES[-1]), TIME_EDGES)[0],
        median_ms=float(np.median(rows["ms"])),
        most_convincing=ranked[:shown],
        least_convincing=ranked[::-1][:shown],
    )


def _ranked_items(answers: Answers, rows: NDArray, names: tuple[str, ...]) -> list[ItemScore]:
    """From the least often caught, by Laplace's rule, so that 0 of 9 leads 0 of 1."""
    keys, first = np.unique(rows["item_id"], return_index=True)
    right, seen = tally(rows["item_id"], answers.correct)
    return [
        ItemScore(int(keys[n]), names[answers.item[first[n]]], int(right[n]), int(seen[n]))
        for n in np.argsort((right + 1) / (seen + 2), kind="stable")
    ]
