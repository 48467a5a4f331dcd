"""People beside models in an accuracy test, in all and by group of items."""

from collections import Counter, defaultdict
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from generation import registry
from generation.scenes.meanings import ALL
from judging.items.questions import SEPARATOR
from judging.models import Item, Study, Trial
from judging.presets import AccuracyTest
from judging.results.records import Records
from judging.runner import places, trials
from judging.stats import text
from judging.stats.level import Level, id_level
from judging.stats.verdict import counted, percent

Solved = dict[registry.Entry, set[int]]  # the items that each model got right


@dataclass(frozen=True)
class Comparison:
    """Shares of right answers. Each model is scored on the items that people answered, each
    counted as often as they answered it, or on all of them until someone has."""

    group: str
    items: int
    people: Level | None
    models: dict[registry.Entry, float]

    @property
    def errors(self) -> "Comparison":
        """The same, as shares of wrong answers."""
        people = self.people and replace(
            self.people,
            level=1 - self.people.level,
            low=1 - self.people.high,
            high=1 - self.people.low,
        )
        models = {model: 1 - share for model, share in self.models.items()}
        return replace(self, people=people, models=models)

    def as_json(self) -> dict[str, Any]:
        people = self.people and asdict(self.people)
        models = {model.name: share for model, share in self.models.items()}
        return {"group": self.group, "items": self.items, "people": people, "models": models}

    def __str__(self) -> str:
        models = "; ".join(f"{each.title} {percent(share)}" for each, share in self.models.items())
        if not (level := self.people):
            return f"No person's answers count yet. The models' accuracy: {models}."
        return (
            f"People were right on {percent(level.level)} of trials ({text.interval(level)}; "
            f"{counted(level.answers, 'answer')} by {counted(level.judges, 'participant')} to "
            f"{counted(level.items, 'item')}). On the same trials: {models}."
        )


@dataclass(frozen=True)
class Accuracy:
    """`comparisons` follow the exclusion rules, and begin with that of all the items."""

    comparisons: list[Comparison]
    with_everyone: Comparison | None  # where someone is excluded
    exclusions: dict[str, int]  # participants, by reason
    finished: int
    planned: int
    is_provisional: bool

    @property
    def overall(self) -> Comparison | None:
        """None until an item has been made."""
        return self.comparisons[0] if self.comparisons else None


def summarise(study: Study, test: AccuracyTest, records: Records) -> Accuracy:
    members, solved = _members(study), _solved(study)

    def compare(group: str, kept: NDArray[np.bool_]) -> Comparison:
        kept = kept & np.isin(records.rows["item_id"], members[group])
        answers, answered = records.answers.take(kept), records.rows["item_id"][kept].tolist()
        weights = Counter(answered or members[group])
        models = {
            m: sum(weights[i] for i in right) / weights.total() for m, right in solved.items()
        }
        clusters = answers.cluster if test.deals_by_cluster else None
        level = (
            id_level(answers.correct, answers.judge, answers.item, clusters) if answered else None
        )
        return Comparison(group, len(weights), level, models)

    finished, planned = places.finishers(study).count(), study.plan.judges
    return Accuracy(
        comparisons=[compare(g, ~records.is_excluded) for g in test.groups if g in members],
        with_everyone=compare(ALL, ~records.is_catch) if records.exclusions else None,
        exclusions=dict(Counter(map(str, records.exclusions.values()))),
        finished=finished,
        planned=planned,
        is_provisional=study.rules.recruits and finished < planned,
    )


def _members(study: Study) -> dict[str, list[int]]:
    members = defaultdict(list)
    items = Item.objects.filter(condition__study=study, is_catch=False)
    for item, cluster in items.values_list("pk", "cluster"):
        for group in (ALL, *cluster.split(SEPARATOR)):
            members[group].append(item)
    return members


def _solved(study: Study) -> Solved:
    right = Trial.objects.filter(participant__study=study, correct=True)
    return {
        registry.find(model): set(
            right.filter(participant__model=model).values_list("item", flat=True)
        )
        for model in trials.model_versions(study)
    }
