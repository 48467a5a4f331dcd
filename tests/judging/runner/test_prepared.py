"""A prepared query must give what the ORM gives. CI runs these on PostgreSQL too."""

from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from generation.models import Visitor
from judging.models import Participant, Study, prepared
from judging.runner import places, stages
from tests.judging.playing import BARE, Player, plain_study

pytestmark = pytest.mark.django_db
NOW = timezone.now()
AWKWARD = "100% 's' $1 %s"


def people(visitor, seat, since, *, model):
    found = Participant.objects.filter(visitor=visitor, seat=seat, seen_at__gte=since)
    return found.exclude(model=model).order_by("pk")


def columns(*values, **constants):
    return people(*values, **constants).values_list("visitor", "seen_at", "survey", "is_counted")


def with_study(*values, **constants):
    return people(*values, **constants).select_related("study")


def fields(record):
    return {field.attname: getattr(record, field.attname) for field in record._meta.fields}


def test_rows_and_records_are_the_orms_whatever_the_arguments():
    study, visitors = plain_study(), [None, Visitor.objects.create().pk]
    seats, times = [None, 0, 70_000], [NOW, NOW - timedelta(microseconds=1)]
    Participant.objects.bulk_create(
        Participant(study=study, is_preview=True, survey={"a": [1]}, **own)
        for each in product(visitors, seats, times, ["", AWKWARD])
        for own in [dict(zip(("visitor_id", "seat", "seen_at", "model"), each, strict=True))]
    )
    rows, records = prepared.rows(columns), prepared.records(with_study)
    for *values, model in product(visitors, seats, times, ["", AWKWARD]):
        assert rows(*values, model=model) == list(columns(*values, model=model)) != []
        found, expected = records(*values, model=model), with_study(*values, model=model)
        assert [*map(fields, found)] == [*map(fields, expected)]
        assert fields(found[0].study) == fields(Study.objects.get())


def test_locking_rereads_a_study_or_says_that_it_has_gone():
    study = plain_study()
    Study.objects.update(title="Renamed")
    study.lock()
    assert study.title == "Renamed"
    Study.objects.all().delete()
    with pytest.raises(Study.DoesNotExist):
        study.lock()


def test_a_judge_keeps_their_place_without_the_studys_lock_unless_about_to_lapse(monkeypatch):
    study, locks = plain_study(**BARE, lapse_minutes=2), []
    key = Player().join(study).home.split("/")[2]
    monkeypatch.setattr(Study, "lock", lambda study: locks.append(study))
    for idle, expected in ((70, 0), (110, 1)):
        Participant.objects.update(seen_at=timezone.now() - timedelta(seconds=idle))
        stages.check_in(key)
        assert len(locks) == expected
        assert places.holders(study).get().seen_at > timezone.now() - timedelta(seconds=60)
