"""A year's rows, inserted in bulk. It runs inside a site: see `crowd.age`."""

import random
import secrets
import time
from datetime import timedelta
from itertools import cycle, islice

from django.db import connection, transaction
from django.utils import timezone

from generation.models import Job, Sample, Visitor
from judging import kinds
from judging.models import Cell, Condition, Item, Participant, Study, Trial
from judging.studies import games

LONG_AGO = timezone.now() - timedelta(days=30)
CLOSED_STUDIES, DUELS, JOBS = 10, 1000, 5000
REPLY = ("parse", *["exemplar"] * 9)


def fill(presets, samples, answers):
    """Half of the answers are to these public games, and half to closed studies of their items."""
    public = [_made(games.demonstration(preset)) for preset in presets]
    with transaction.atomic():
        closed = [_closed_copy(game) for game in islice(cycle(public), CLOSED_STUDIES)]
        for studies, each in ((public, 10), (closed, 50)):
            for study in studies:
                _judges(study, -(-answers // (2 * len(studies) * each)), each)
        _drawings(-(-(samples - Sample.objects.count()) // (1 + len(REPLY))))
        _duels(public[0])
        Job.objects.bulk_create(
            Job(queue="live", state="done", finished=timezone.now()) for _ in range(JOBS)
        )
    if connection.vendor == "postgresql":  # as autovacuum would have, by then
        connection.cursor().execute("VACUUM ANALYZE")
        connection.cursor().execute("CHECKPOINT")


def _made(game):
    while game.phase != Study.Phase.OPEN:
        assert not game.problem, game.problem
        time.sleep(0.2)
        game.refresh_from_db()
    return game


def _copy(row, **changes):
    fields = [field for field in row._meta.fields if not field.unique]
    return type(row)(**{f.attname: getattr(row, f.attname) for f in fields} | changes)


def _closed_copy(game):
    study = _copy(game, kind=kinds.STUDY.name, phase=Study.Phase.CLOSED, title="Closed")
    study.save()
    (arm := _copy(game.conditions.get(), study_id=study.pk)).save()
    for item in Item.objects.filter(condition__study=game):
        (twin := _copy(item, condition_id=arm.pk)).save()
        cells = list(item.cells.select_related("sample"))
        samples = Sample.objects.bulk_create(_copy(cell.sample) for cell in cells)
        Cell.objects.bulk_create(
            Cell(item=twin, sample=sample, option=cell.option)
            for cell, sample in zip(cells, samples, strict=True)
        )
    return study


def _visitors(count):
    return Visitor.objects.bulk_create(Visitor() for _ in range(count))


def _judges(study, count, each):
    arm = study.conditions.get()
    items = list(arm.items.values_list("pk", flat=True))
    ended = {"stage": "done", "quota": each, "seen_at": LONG_AGO, "finished_at": LONG_AGO}
    judges = Participant.objects.bulk_create(
        Participant(study=study, condition=arm, visitor=visitor, seat=seat, **ended)
        for seat, visitor in enumerate(_visitors(count))
    )
    given = {"order": [0, 1], "response_ms": 2000, "answered_at": LONG_AGO}
    Trial.objects.bulk_create(
        Trial(participant=judge, item_id=item, position=n, choice=side, correct=side == 1, **given)
        for judge in judges
        for n, item in enumerate(random.choices(items, k=each))
        for side in [random.randrange(2)]
    )


def _drawings(count):
    """Visitors' characters and the replies. They hold real ink, each under a digest of its own."""
    inks = cycle(Sample.objects.exclude(model="").values_list("data", flat=True)[:500])

    def sample(label, **source):
        return Sample(data=next(inks), digest=secrets.token_hex(16), label=label, **source)

    characters = Sample.objects.bulk_create(
        sample("character", visitor=visitor, pointer="touch") for visitor in _visitors(count)
    )
    replies = (sample(label, prompt=c, model="bpl") for c in characters for label in REPLY)
    while batch := list(islice(replies, 5000)):
        Sample.objects.bulk_create(batch)


def _duels(game):
    ended = {"kind": kinds.DUEL.name, "phase": Study.Phase.REVEALED, "title": "Duel"}
    duels = Study.objects.bulk_create(_copy(game, **ended) for _ in range(DUELS))
    Condition.objects.bulk_create(Condition(study=duel, name="BPL") for duel in duels)
