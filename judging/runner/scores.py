"""What a game's pages show after the reveal: scores, reviews and the ID level."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from judging.models import Item, Participant, Study, Trial, prepared
from judging.models.trial import TrialQuerySet
from judging.runner import trials
from judging.runner.withholding import withheld_items
from judging.stats.level import Level, id_level

LATEST_PLAYERS = 200
REVEALED_PAIRS = 4  # each of the machine's best and worst


@dataclass(frozen=True)
class ReviewedTrial:
    """An answered trial with its truth. Places count from the left."""

    item: int
    prompt: str
    options: list[str]
    choice: int
    truth: int
    explanation: str

    @property
    def is_right(self) -> bool:
        return self.choice == self.truth


@dataclass(frozen=True)
class Tally:
    """One item of a Turing test, with how many judged it and how many picked the person."""

    item: int
    prompt: str
    person: str
    machine: str
    judged: int
    fooled: int


class _Votes(NamedTuple):
    item: int
    judged: int
    fooled: int


def level(study: Study) -> Level | None:
    """People's share of right answers, or None before the first."""
    answers = Trial.objects.by_people().filter(participant__study=study)
    rows = list(answers.values_list("correct", "participant", "item", "item__cluster"))
    if not rows:
        return None
    correct, judges, items, clusters = zip(*rows, strict=True)
    return id_level(correct, judges, items, clusters)


def others(participant: Participant) -> dict[int, trials.Score]:
    """Other people's score on each item that they have answered.

    A public game's players pile up for ever, so only the latest are read, and by player: a filter
    on the items would have the database read every answer that those have ever had.
    """
    study = participant.study
    latest = LATEST_PLAYERS if study.rules.is_public else None
    rows = _by_item(participant.condition_id, participant.pk, latest=latest)
    return {item: trials.Score(right, count) for item, right, count in rows}


def model_scores(study: Study, items: Collection[int]) -> dict[str, trials.Score]:
    """Each model's score on `items`, best first."""
    models = list(study.participants.machines().values_list("pk", flat=True))
    # A model's trial has its item's id as its position, which is indexed beside the participant.
    same = Trial.objects.filter(participant__in=models, position__in=items)
    rows = _counted(same, "participant__model").order_by("-right", "participant__model")
    return {model: trials.Score(right, answered) for model, right, answered in rows}


def review(participant: Participant, positions: Collection[int]) -> list[ReviewedTrial]:
    """The answers at `positions`, but for drawings that have since been hidden or withheld."""
    answered = participant.trials.answered().filter(position__in=positions, item__is_retired=False)
    shown = answered.exclude(item__in=withheld_items(participant)).select_related("item")
    return [
        ReviewedTrial(
            item=trial.item_id,
            prompt=trial.item.prompt,
            options=trials.arranged(trial.item.options, trial.order),
            choice=trial.choice or 0,
            truth=trial.order.index(trial.item.truth),
            explanation=trial.item.explanation,
        )
        for trial in shown.order_by("position")
    ]


def tallies(items: QuerySet[Item]) -> list[Tally]:
    """The items, from the one whose machine side fooled the most judges."""
    return [_tally(*row) for row in _ranked(items)]


def extremes(items: QuerySet[Item]) -> tuple[list[Tally], list[Tally]]:
    """The items on which the machine fooled the most, and those on which it was most caught."""
    ranked = _ranked(items)
    best = [row for row in ranked if row.fooled][:REVEALED_PAIRS]
    caught = [row for row in reversed(ranked) if row.fooled < row.judged and row not in best]
    worst = caught[:REVEALED_PAIRS]
    return [_tally(*row) for row in best], [_tally(*row) for row in worst]


@prepared.rows
def _by_item(condition: int | None, apart_from: int, *, latest: int | None) -> QuerySet:
    people = Participant.objects.counted().filter(condition=condition)
    chosen = people.exclude(visitor=None).exclude(pk=apart_from).order_by("-seat")[:latest]
    return _counted(Trial.objects.filter(participant__in=chosen), "item")


def _counted(answers: TrialQuerySet, by: str) -> QuerySet:
    """Each value of `by`, with its right answers and all its answers."""
    grouped = answers.answered().values_list(by)
    return grouped.annotate(right=Count("pk", Q(correct=True)), answered=Count("pk"))


def _ranked(items: QuerySet[Item]) -> list[_Votes]:
    """From the item that fooled the most, with add-one smoothing."""
    by_people = Q(trials__participant__model="")
    rows = (
        items.filter(is_retired=False)
        .values_list("pk")
        .annotate(
            judged=Count("trials__choice", by_people),
            fooled=Count("trials", by_people & Q(trials__correct=False)),
        )
    )
    votes = map(_Votes._make, rows)
    return sorted(votes, key=lambda row: (-(row.fooled + 1) / (row.judged + 2), row.item))


def _tally(pk: int, judged: int, fooled: int) -> Tally:
    prompt, (person, machine) = Item.objects.values_list("prompt", "options").get(pk=pk)
    return Tally(pk, prompt, person, machine, judged, fooled)
