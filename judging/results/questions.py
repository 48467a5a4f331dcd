"""People against networks in the question test, by type of question."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from generation import registry
from generation.scenes.meanings import ALL, GROUPS
from judging.items.questions import SEPARATOR
from judging.models import Item, Study, Trial
from judging.stats.level import Level, id_level


@dataclass(frozen=True)
class Comparison:
    """One type of question. Each model is scored on the questions that people answered, each
    counted as often as they answered it, or on all of them until someone has."""

    group: str
    questions: int
    people: Level | None
    models: dict[registry.Entry, float]


def compare(study: Study) -> list[Comparison]:
    """A comparison for each of GROUPS that the study has questions of."""
    members = defaultdict(list)
    for item, cluster in Item.objects.filter(condition__study=study).values_list("pk", "cluster"):
        for group in (ALL, *cluster.split(SEPARATOR)):
            members[group].append(item)
    trials = Trial.objects.filter(participant__study=study)
    people = np.array(trials.by_people().values_list("correct", "participant", "item"), dtype=int)
    solved = defaultdict(set)
    by_models = trials.filter(correct=True).exclude(participant__model="")
    for model, item in by_models.values_list("participant__model", "item"):
        solved[model].add(item)
    return [
        _comparison(group, members[group], people.reshape(-1, 3), solved)
        for group in GROUPS
        if group in members
    ]


def _comparison(
    group: str, items: list[int], people: np.ndarray, solved: dict[str, set[int]]
) -> Comparison:
    right, judges, answered = people[np.isin(people[:, 2], items)].T
    weights = Counter(answered.tolist() or items)
    models = {
        entry: sum(weights[item] for item in solved[entry.name]) / weights.total()
        for entry in registry.entries("answer")
    }
    level = id_level(right, judges, answered) if len(right) else None
    return Comparison(group, len(weights), level, models)
