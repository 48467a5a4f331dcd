"""Everything that is said about each condition: the dashboard and `analyze` both print this."""

from dataclasses import asdict, dataclass
from typing import Any

from judging.stats.answers import Answers, groups, tally
from judging.stats.attention import Attention, attention_of
from judging.stats.difference import Difference, difference
from judging.stats.level import ALPHA, MIN_CLUSTERS, Level, id_level
from judging.stats.power import Needed, Spread, measured_spread, still_needed
from judging.stats.scores import Scores, judges_scores
from judging.stats.verdict import MARGIN, Verdict, counted, holm, no_pass, sentence, verdict_of


@dataclass(frozen=True)
class Finding:
    """One condition's level, verdict and supporting tests."""

    condition: str
    level: Level
    verdict: Verdict
    sentence: str
    notes: tuple[str, ...]
    attention: Attention | None  # None without control trials: attention was not checked
    margin: float
    p_holm: float
    p_equivalence: float
    needed: Needed | None
    spread: Spread
    scores: Scores
    difference: Difference | None  # from the first condition
    groups: dict[str, Level]  # each drawer or alphabet, when there are too few to cluster by

    def as_json(self) -> dict[str, Any]:
        """The finding as one JSON object, with levels as fractions."""
        fields = asdict(self)
        level = fields.pop("level")
        return {"condition": self.condition, "id_level": level.pop("level"), **level, **fields}


def findings(
    answers: Answers, margin: float = MARGIN, controls: Answers | None = None
) -> list[Finding]:
    """A finding for each condition that has answers, with Holm's correction across them.

    `controls` are the answers to control trials, excluded judges' too.
    """
    parts, checks = answers.by_condition(), controls.by_condition() if controls else {}
    levels = {name: part.level() for name, part in parts.items()}
    corrected = holm([level.p_differs() for level in levels.values()])
    return [
        _finding(name, parts, levels[name], p_holm, margin, checks.get(name))
        for name, p_holm in zip(parts, corrected, strict=True)
    ]


def _finding(
    name: str,
    parts: dict[str, Answers],
    level: Level,
    p_holm: float,
    margin: float,
    controls: Answers | None,
) -> Finding:
    part, first = parts[name], next(iter(parts))
    attention = attention_of(part, controls) if controls else None
    verdict = verdict_of(level, margin, p_holm, attention)
    unsettled = verdict is Verdict.INCONCLUSIVE
    if unsettled and attention and not attention.allows_pass:
        needed, said = None, no_pass(level, attention)
    else:
        needed = still_needed(level, margin, len(parts)) if unsettled and level.general else None
        said = sentence(level, verdict, margin, needed)
    few = _groups(part) if not level.clusters else {}
    return Finding(
        condition=name,
        level=level,
        verdict=verdict,
        sentence=said,
        notes=_notes(level, verdict, p_holm, len(few)),
        attention=attention,
        margin=margin,
        p_holm=p_holm,
        p_equivalence=level.p_within(margin),
        needed=needed,
        spread=measured_spread(part),
        scores=judges_scores(*tally(part.judge, part.correct)),
        difference=None if name == first else difference(part, parts[first], first),
        groups=few,
    )


def _groups(part: Answers) -> dict[str, Level]:
    if part.cluster is None:
        return {}
    levels = {
        part.cluster_names[code]: id_level(part.correct[rows], part.judge[rows], part.item[rows])
        for code, rows in groups(part.cluster)
    }
    return dict(sorted(levels.items()))


def _notes(level: Level, verdict: Verdict, p_holm: float, few: int) -> tuple[str, ...]:
    notes = []
    if level.level in (0, 1):
        outcome = "right" if level.level else "wrong"
        notes.append(f"Every answer was {outcome}, so the interval is a cautious exact one.")
    if few:
        notes.append(
            f"The items come from {counted(few, 'group')} of drawers, fewer than {MIN_CLUSTERS}, "
            "so the verdict holds for these drawers only."
        )
    if verdict is Verdict.PASSES and p_holm < ALPHA:
        notes.append("The level differs from chance, but by less than the margin.")
    if verdict is Verdict.INCONCLUSIVE and level.general and level.p_differs() < ALPHA:
        notes.append("The interval excludes 50%, but not after Holm's correction.")
    return tuple(notes)
