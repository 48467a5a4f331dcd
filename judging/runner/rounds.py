"""A player's finished rounds. A game without Play on has just the one."""

from bisect import bisect
from dataclasses import dataclass
from itertools import groupby

from django.urls import reverse

from judging.models import Participant
from judging.runner.trials import Score


@dataclass(frozen=True)
class Round:
    number: int  # from 1
    key: str  # of its first trial, which is answered and so authorises nothing
    items: dict[int, int]  # by position
    score: Score

    @property
    def address(self) -> str:
        return reverse("judging:round", args=[self.key])


def of(participant: Participant) -> list[Round]:
    """The rounds with an answer in them, oldest first. The last may be unfinished."""
    answered = participant.trials.answered().order_by("position")
    rows = answered.values_list("position", "key", "item", "correct")
    grouped = groupby(rows, lambda row: bisect(participant.round_starts, row[0]))
    found = []
    for number, (_, own) in enumerate(grouped, 1):
        positions, keys, items, correct = zip(*own, strict=True)
        score = Score(sum(correct), len(correct))
        found.append(Round(number, keys[0], dict(zip(positions, items, strict=True)), score))
    return found


def finished(participant: Participant) -> list[Round]:
    """Those whose answers may be shown."""
    if participant.stage == Participant.Stage.DONE:
        return of(participant)
    current = max(participant.round_starts, default=0)
    return [played for played in of(participant) if min(played.items) < current]


def earlier_trials(participant: Participant) -> int:
    """How many they had before their present round."""
    starts = participant.round_starts
    return participant.trials.filter(position__lt=starts[-1]).count() if starts else 0
