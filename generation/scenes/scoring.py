"""How often each network is right, in all and by type of question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from generation.abilities import Answerer
from generation.ink.progress import Progress, silent
from generation.scenes.evaluation_data import Problem
from generation.scenes.meanings import ALL, DEPTHS, GROUPS
from generation.scenes.programs import hops

AT_ONCE = 50  # problems


@dataclass(frozen=True)
class Scores:
    """Counts for each of GROUPS."""

    asked: Counter[str]
    right: dict[str, Counter[str]]  # for each model

    def accuracy(self, model: str, group: str = ALL) -> float:
        return self.right[model][group] / self.asked[group]

    def table(self) -> str:
        """Markdown, with a row for each group and a column for each model."""
        rows = [["Questions", "n", *self.right]]
        for group in filter(self.asked.get, GROUPS):
            shares = [_percent(right[group], self.asked[group]) for right in self.right.values()]
            rows.append([group, f"{self.asked[group]:,}", *shares])
        first, *widths = (max(3, *map(len, column)) for column in zip(*rows, strict=True))
        rows.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
        padded = ([label.ljust(first), *map(str.rjust, cells, widths)] for label, *cells in rows)
        return "\n".join(f"| {' | '.join(cells)} |" for cells in padded)


def _percent(right: int, asked: int) -> str:
    """Rounded down, so that 100.0% means no errors."""
    return f"{1000 * right // asked / 10}%"


def types_of(problem: Problem) -> tuple[str, str]:
    """Which of KINDS and of DEPTHS the question is."""
    return problem.question.kind, DEPTHS[hops(problem.question.program)]


def score(
    models: Mapping[str, Answerer],
    problems: Iterable[Problem],
    total: int,
    progress: Progress = silent,
) -> Scores:
    """Put the same problems to every model."""
    from generation.scenes.painting import paint

    scores, remaining = Scores(Counter(), defaultdict(Counter)), iter(problems)
    while batch := list(islice(remaining, AT_ONCE)):
        pixels = paint([problem.scene for problem in batch])
        scores.asked.update(group for problem in batch for group in (ALL, *types_of(problem)))
        for name, model in models.items():
            said = model.answers(pixels, [problem.question.text for problem in batch])
            right = [
                problem for problem, text in zip(batch, said, strict=True) if text == problem.answer
            ]
            scores.right[name].update(
                group for problem in right for group in (ALL, *types_of(problem))
            )
        progress(scores.asked[ALL], total)
    return scores
