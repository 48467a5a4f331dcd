"""What a game's pages show after the reveal: scores, reviews and the ID level."""

from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from judging.models import Item, Participant, Study, Trial
from judging.runner import trials
from judging.runner.withholding import withheld_items
from judging.stats.level import Level, id_level

LATEST_PLAYERS = 500


@dataclass(frozen=True)
class ReviewedTrial:
    """An answered trial with its truth. Places count from the left."""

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

    prompt: str
    person: str
    machine: str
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


def overall(study: Study) -> trials.Score:
    """Everyone's score; or in a public game, where players pile up for ever, the latest ones'."""
    people = study.participants.counted().order_by("-pk").values_list("pk", flat=True)
    chosen = list(people[:LATEST_PLAYERS]) if study.rules.is_public else people
    return trials.score(Trial.objects.filter(participant__in=chosen))


def model_scores(participant: Participant) -> dict[str, trials.Score]:
    """Each model's score on the items that the participant answered, best first."""
    models = list(participant.study.participants.machines().values_list("pk", flat=True))
    # A model's trial has its item's id as its position, which is indexed beside the participant.
    answered = participant.trials.answered().values("item")
    same = Trial.objects.filter(participant__in=models, position__in=answered)
    rows = (
        same.values_list("participant__model")
        .annotate(right=Count("pk", Q(correct=True)), answered=Count("choice"))
        .order_by("-right", "participant__model")
    )
    return {model: trials.Score(right, answered) for model, right, answered in rows}


def review(participant: Participant, count: int) -> list[ReviewedTrial]:
    """The last `count` answers, but for drawings that have since been hidden or withheld."""
    answered = participant.trials.answered().filter(item__is_retired=False).order_by("-position")
    shown = answered.exclude(item__in=withheld_items(participant)).select_related("item")
    return [
        ReviewedTrial(
            prompt=trial.item.prompt,
            options=trials.arranged(trial.item.options, trial.order),
            choice=trial.choice or 0,
            truth=trial.order.index(trial.item.truth),
            explanation=trial.item.explanation,
        )
        for trial in reversed(list(shown[:count]))
    ]


def tallies(items: QuerySet[Item]) -> list[Tally]:
    """The items, from the one whose machine side fooled the most judges."""
    return [_tally(*row) for row in _ranked(items)]


def extremes(study: Study, count: int) -> tuple[list[Tally], list[Tally]]:
    """The items on which the machine did best, and those on which it did worst."""
    ranked = [row for row in _ranked(Item.objects.filter(condition__study=study)) if row[1]]
    count = min(count, (len(ranked) + 1) // 2)
    best, worst = ranked[:count], ranked[count:][::-1][:count]
    return [_tally(*row) for row in best], [_tally(*row) for row in worst]


def _ranked(items: QuerySet[Item]) -> list[tuple[int, int, int]]:
    """Each item's id, judges and judges fooled. Ranked with add-one smoothing."""
    by_people = Q(trials__participant__model="")
    rows = (
        items.filter(is_retired=False)
        .values_list("pk")
        .annotate(
            judged=Count("trials__choice", by_people),
            fooled=Count("trials", by_people & Q(trials__correct=False)),
        )
    )
    return sorted(rows, key=lambda row: -(row[2] + 1) / (row[1] + 2))


def _tally(pk: int, judged: int, fooled: int) -> Tally:
    prompt, (person, machine) = Item.objects.values_list("prompt", "options").get(pk=pk)
    return Tally(prompt, person, machine, judged, fooled)
