"""Dealing trials, and storing each answer once. Answers are scored here, never in the browser."""

import json
import random
from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from generation.ink.errors import InputError
from judging import notifications, presets
from judging.models import Cell, Condition, Item, Participant, Study, Trial, prepared
from judging.models.keys import new_keys
from judging.runner import dealing, seats
from judging.runner.withholding import withheld_items

SEED_BITS = 256
PRELOADED = 2  # trials that a page holds: the one on show, and the next

# These are written out, because the ORM takes ten times as long to build them as they take.
ANSWER = """
    UPDATE judging_trial
    SET choice = %s, correct = %s, response_ms = %s, replays = %s, answered_at = %s
    WHERE id = %s AND choice IS NULL
"""
DEAL = """
    INSERT INTO judging_trial ("key", participant_id, item_id, position, "order", replays) VALUES
"""
DEALT_ROW = "(%s, %s, %s, %s, %s, 0)"

_random = random.SystemRandom()  # sides must not follow from any seed that a study publishes


@dataclass(frozen=True)
class BlindTrial:
    """A trial as it is sent to the browser: without its truth, item or condition."""

    key: str
    position: int
    prompt: str
    options: list[str]


@dataclass(frozen=True)
class Score:
    right: int
    answered: int

    @property
    def percent(self) -> int:
        return round(100 * self.right / self.answered) if self.answered else 0

    @classmethod
    def total(cls, scores: Collection["Score"]) -> "Score":
        return cls(sum(each.right for each in scores), sum(each.answered for each in scores))


def deal(participant: Participant) -> tuple[int, int]:
    """Top the participant's trials up to their quota, as far as items allow. Returns `progress`."""
    own = _dealt(participant.pk)
    dealt = {position: item for _, position, item, _ in own}
    answered = sum(choice is not None for *_, choice in own)
    if (wanted := participant.quota - len(dealt)) <= 0 or participant.condition_id is None:
        return len(dealt), answered
    pool = [dealing.Card(*row) for row in _cards(participant.condition_id)]
    plan, seat = participant.study.plan, participant.seat or 0
    preset, barred = presets.find(participant.study.preset), _barred_items(participant)
    share: dealing.Share = dealing.by_cluster if preset.deals_by_cluster else seats.share
    if participant.study.rules.is_public:
        share = dealing.overlapping(share)
    chosen = dealing.choose(pool, {*dealt.values()}, barred, wanted, seat, plan, share)
    rng = random.Random(_random.getrandbits(SEED_BITS))
    rows = [
        (card.pk, position, json.dumps(_order(card, preset.shuffled, rng)))
        for position, card in enumerate(dealing.shuffled(chosen, rng), max(dealt, default=-1) + 1)
    ]
    _insert(participant, rows)
    return len(dealt) + len(chosen), answered


def progress(participant: Participant) -> tuple[int, int]:
    """How many trials they have been dealt, and how many they have answered."""
    return next((row[1:] for row in _progress(participant.pk)), (0, 0))


def has_more(participant: Participant) -> bool:
    """Whether another round could be dealt, now or once the stimuli are made."""
    unseen = Item.objects.filter(condition=participant.condition_id, is_retired=False)
    dealt = participant.trials.values_list("item", flat=True)
    unseen = unseen.exclude(pk__in={*dealt, *_barred_items(participant)})
    return participant.study.phase == Study.Phase.BUILDING or unseen.exists()


def upcoming(participant: Participant, held: Collection[str] = ()) -> list[BlindTrial]:
    """The next trials, for a page that already has those whose keys are in `held`."""
    first, second = [*held, "", ""][:PRELOADED]
    if (count := PRELOADED - len(held)) <= 0:
        return []
    rows = _upcoming(participant.pk, first, second, count=count)
    return [
        BlindTrial(key, position, prompt, arranged(options, order))
        for key, position, order, prompt, options in rows
    ]


def arranged(options: list[str], order: list[int]) -> list[str]:
    return [options[option] for option in order]


def record_answer(
    participant: Participant, key: str, choice: int, response_ms: int, replays: int = 0
) -> int | None:
    """Store a trial's first answer, and return its position. Any later answer changes nothing."""
    found = _unanswered(key, participant.pk)
    if not found or participant.study.phase == Study.Phase.REVEALED:
        return None
    [(pk, position, order, truth)] = found
    if not 0 <= choice < len(order):
        raise InputError(f"This trial has {len(order)} options, so {choice} is not one of them.")
    is_right = order[choice] == truth
    written = prepared.write(ANSWER, choice, is_right, response_ms, replays, timezone.now(), pk)
    notifications.results_changed(participant.study)
    return position if written else None


def score(trials: QuerySet[Trial]) -> Score:
    return Score(**trials.aggregate(right=Count("pk", Q(correct=True)), answered=Count("choice")))


def block_score(participant: Participant, position: int) -> Score | None:
    """The score of the block that ends at `position`, if one does."""
    size = participant.study.design["feedback_every"]  # `plan` would check all of it
    if not size or (position + 1) % size:
        return None
    block = [right for (right,) in _block(participant.pk, position + 1 - size, position)]
    found = Score(sum(block), len(block))
    # A block answered out of order could be made to give away a single trial.
    return found if found.answered == size else None


@transaction.atomic
def answer_as_model(
    condition: Condition, model: str, choices: Mapping[Item, int], version: str = ""
) -> Participant:
    """Record the option that `model` picks in each item. Its first pick stands."""
    participant, _ = Participant.objects.get_or_create(
        study_id=condition.study_id,
        condition=condition,
        model=model,
        stage=Participant.Stage.DONE,
        defaults={"survey": {"version": version} if version else {}},
    )
    answers = [
        Trial(
            participant=participant,
            item=item,
            position=item.pk,  # unique, whichever worker gets here first
            order=_in_order(item.option_count),
            choice=option,
            correct=option == item.truth,
            answered_at=timezone.now(),
        )
        for item, option in choices.items()
    ]
    Trial.objects.bulk_create(answers, ignore_conflicts=True)
    return participant


def model_versions(study: Study) -> dict[str, str]:
    """The models that have answered in the study, each with its version if that was kept."""
    models = study.participants.machines().order_by("pk").values_list("model", "survey")
    return {model: notes.get("version", "") for model, notes in models}


def drop_withheld(participant: Participant) -> None:
    """Take back unanswered trials of a game whose drawings a study has since begun to use."""
    if items := withheld_items(participant):
        dealt = _dealt(participant.pk)
        if barred := [pk for pk, _, item, choice in dealt if choice is None and item in items]:
            Trial.objects.filter(pk__in=barred, choice=None).delete()


def _barred_items(participant: Participant) -> Set[int]:
    """Items that this participant must not be dealt: withheld, revealed, or their own drawings."""
    study = participant.study
    if study.rules.judges_own_drawings or study.plan.people != "collection":
        return withheld_items(participant)
    own = Q(sample__visitor=participant.visitor_id, sample__visitor__isnull=False)
    if participant.recruiter_id:
        own |= Q(sample__visitor__participants__recruiter_id=participant.recruiter_id)
    cells = Cell.objects.filter(own, item__condition=participant.condition_id)
    barred = set(cells.values_list("item", flat=True))
    if study.rules.has_projector:
        revealed = Item.objects.filter(condition=participant.condition_id, is_revealed=True)
        barred.update(revealed.values_list("pk", flat=True))
    return barred


def _in_order(option_count: int) -> list[int]:
    return list(range(option_count))


def _order(card: dealing.Card, is_shuffled: bool, rng: random.Random) -> list[int]:
    order = _in_order(card.option_count)
    return rng.sample(order, len(order)) if is_shuffled or card.is_catch else order


def _insert(participant: Participant, rows: list[tuple[int, int, str]]) -> None:
    """Store trials, from each one's item, position and order."""
    if rows:
        keyed = zip(new_keys(len(rows)), rows, strict=True)
        values = [value for key, row in keyed for value in (key, participant.pk, *row)]
        prepared.write(DEAL + ", ".join([DEALT_ROW] * len(rows)), *values)


@prepared.rows
def _cards(condition: int) -> QuerySet:
    return (
        Item.objects.filter(condition=condition).order_by("pk").values_list(*dealing.Card._fields)
    )


@prepared.rows
def _dealt(participant: int) -> QuerySet:
    own = Trial.objects.filter(participant=participant)
    return own.values_list("pk", "position", "item", "choice")


@prepared.rows
def _progress(participant: int) -> QuerySet:
    own = Trial.objects.filter(participant=participant)
    return own.values_list("participant").annotate(Count("pk"), Count("choice"))


@prepared.rows
def _unanswered(key: str, participant: int) -> QuerySet:
    trial = Trial.objects.filter(key=key, participant=participant, choice=None)
    return trial.values_list("pk", "position", "order", "item__truth")


@prepared.rows
def _upcoming(participant: int, first: str, second: str, *, count: int) -> QuerySet:
    waiting = Trial.objects.filter(participant=participant, choice=None).order_by("position")
    new = waiting.exclude(key__in=[first, second])
    return new.values_list("key", "position", "order", "item__prompt", "item__options")[:count]


@prepared.rows
def _block(participant: int, first: int, last: int) -> QuerySet:
    own = Trial.objects.answered().filter(participant=participant)
    return own.filter(position__gte=first, position__lte=last).values_list("correct")
