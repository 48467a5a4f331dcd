"""Removing what visitors left long ago. Whatever a researcher owns or a study uses is kept."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from generation import results, rooms
from generation.models import Collection, Result, Sample
from generation.tasks.invent import INVENTION, LETTER
from judging import kinds
from judging.models import Cell, Participant, Study
from judging.studies import games


@dataclass(frozen=True)
class Stale:
    """Old rows of one sort."""

    name: str
    rows: QuerySet
    batch: int  # rows in a transaction, which must be short on a site that is in use
    delete: Callable[[QuerySet], object] = QuerySet.delete

    def remove(self) -> None:
        found = list(self.rows.values_list("pk", flat=True))
        for start in range(0, len(found), self.batch):
            with transaction.atomic():  # filtered again, in case one has come back into use
                self.delete(self.rows.filter(pk__in=found[start : start + self.batch]))


def stale(before: datetime) -> list[Stale]:
    """What nobody has added to since `before`."""
    return [
        Stale("games", _games(before), 1, _delete_games),
        Stale("players of the public games", _players(before), 200),
        Stale("rooms", _rooms(before), 1),
        Stale("results", Result.objects.filter(created__lt=before), 50, _delete_results),
        Stale("drawings", _drawings(before), 200),
    ]


def _games(before: datetime) -> QuerySet[Study]:
    """Duels, practice and classes, and public games that have been replaced."""
    started = Q(kind__in=kinds.where(lambda rules: rules.game is not None))
    replaced = Q(kind__in=kinds.where(lambda rules: rules.is_public), phase=Study.Phase.CLOSED)
    played = Participant.objects.filter(study=OuterRef("pk"), seen_at__gte=before)
    old = Study.objects.filter(started | replaced, owner=None, created_at__lt=before)
    return old.exclude(Exists(played)).exclude(collection__in=_used_by_studies())


def _players(before: datetime) -> QuerySet[Participant]:
    public = Study.objects.filter(kind__in=kinds.where(lambda rules: rules.is_public), owner=None)
    current = public.exclude(phase=Study.Phase.CLOSED)
    return Participant.objects.people().filter(study__in=current, seen_at__lt=before)


def _rooms(before: datetime) -> QuerySet[Collection]:
    drawn = Sample.objects.filter(collection=OuterRef("pk"), created__gte=before)
    old = rooms.all_rooms().filter(owner=None, created__lt=before)
    return old.exclude(Exists(drawn)).exclude(pk__in=_used_by_studies())


def _drawings(before: datetime) -> QuerySet[Sample]:
    """Those from the visitors' pages. The machine's replies go with them."""
    from_pages = Q(visitor__isnull=False, drawer="") | Q(label__in=(LETTER, INVENTION))
    old = Sample.objects.filter(from_pages, collection=None, created__lt=before)
    in_item = Cell.objects.filter(sample=OuterRef("pk"))
    answered = Sample.objects.filter(prompt=OuterRef("pk"), created__gte=before)
    in_result = Result.objects.filter(drawings=OuterRef("pk"), created__gte=before)
    in_use = Exists(in_item) | Exists(answered) | Exists(in_result)
    return old.exclude(in_use).exclude(review=Sample.Review.APPROVED).only("pk")


def _used_by_studies() -> list[int]:
    """The collections that researchers' designs take their people from."""
    managed = Study.objects.filter(kind__in=kinds.where(lambda rules: rules.is_managed))
    return [pk for pk in managed.values_list("design__people_collection", flat=True) if pk]


def _delete_games(old: QuerySet[Study]) -> None:
    for study in old:
        games.delete(study)


def _delete_results(old: QuerySet[Result]) -> None:
    for result in old:
        results.delete(result)
