"""People's errors beside the models' in the one-shot trials."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from generation import registry
from judging.items.one_shot import MODELS
from judging.models import Study, Trial
from judging.stats.level import Level, id_level


@dataclass(frozen=True)
class Errors:
    """Each model is scored on the trials that people answered, each counted as often as they
    answered it, or on all of them until someone has."""

    trials: int
    people: Level | None  # of wrong answers
    models: dict[registry.Entry, float]


def errors(study: Study) -> Errors | None:
    """None until a trial has been made."""
    trials = Trial.objects.filter(participant__study=study)
    people = np.array(trials.by_people().values_list("correct", "participant", "item"), dtype=int)
    right, players, items = people.reshape(-1, 3).T
    by_models = trials.exclude(participant__model="")
    if not (weights := Counter(items.tolist() or set(by_models.values_list("item", flat=True)))):
        return None
    wrong: Counter[str] = Counter()
    for model, item in by_models.filter(correct=False).values_list("participant__model", "item"):
        wrong[model] += weights[item]
    models = {registry.find(model): wrong[model] / weights.total() for model in MODELS}
    return Errors(len(weights), id_level(1 - right, players, items) if len(right) else None, models)
