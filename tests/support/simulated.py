"""Studies filled with simulated judges, and a made-up stand-in for Omniglot's evaluation set."""

import zipfile

import numpy as np
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils import timezone

from judging import kinds
from judging.design import UPLOAD, Arm, Design
from judging.models import Item, Participant, Study, Trial
from judging.models.keys import new_key
from judging.stats.power import Plan, Spread
from judging.stats.simulation import simulate
from judging.studies import lifecycle

SMALL = Plan(judges=12, items=30, trials=20, clusters=3)


def researcher(name):
    return User.objects.get_or_create(username=name, is_staff=True)[0]


def judged_study(owner, levels, plan=SMALL, kind=kinds.STUDY, **design):
    """An open study with a condition for each name in `levels`, and blank items."""
    arms = [Arm(name=name, machine=UPLOAD) for name in levels]
    design = Design(**{"conditions": arms, "judges": plan.judges, "trials": plan.trials, **design})
    study = lifecycle.create(owner, "Simulated judges", "exemplars", design, kind)
    study.phase, study.opened_at = Study.Phase.OPEN, timezone.now()
    study.save()
    for condition in study.conditions.all():
        Item.objects.bulk_create(
            Item(
                condition=condition,
                name=f"item{n}",
                cluster=f"alphabet{n % plan.clusters}",
                truth=1,
                options=["", ""],
            )
            for n in range(plan.items)
        )
        add_judges(condition, plan, levels[condition.name])
    return study


def add_judges(condition, plan, level, median_ms=2500, **fields):
    rng = np.random.default_rng(condition.study.participants.count())
    items = list(condition.items.order_by("pk").values_list("pk", flat=True))
    fields = {"stage": Participant.Stage.DONE, "finished_at": timezone.now(), **fields}
    judges = Participant.objects.bulk_create(
        Participant(study=condition.study, condition=condition, **fields)
        for _ in range(plan.judges)
    )
    answers = simulate(plan, level, Spread(), rng)
    sides, count = rng.integers(2, size=len(answers)), len(answers)
    columns = {
        "key": [new_key() for _ in range(count)],
        "participant_id": [judges[n].pk for n in answers.judge.tolist()],
        "item_id": np.take(items, answers.item).tolist(),
        "position": (np.arange(count) % plan.trials).tolist(),
        "order": np.where(sides == answers.correct, "[0, 1]", "[1, 0]").tolist(),
        "choice": sides.tolist(),
        "correct": answers.correct.tolist(),
        "response_ms": (median_ms * rng.lognormal(0, 0.5, count)).astype(int).tolist(),
        "replays": [0] * count,
        "answered_at": [connection.ops.adapt_datetimefield_value(timezone.now())] * count,
    }
    # Plain SQL, because the ORM takes a minute over the benchmark's million.
    names, places = '", "'.join(columns), ", ".join(["%s"] * len(columns))
    with transaction.atomic(), connection.cursor() as cursor:
        insert = f'INSERT INTO {Trial._meta.db_table} ("{names}") VALUES ({places})'
        cursor.executemany(insert, zip(*columns.values(), strict=True))


def write_evaluation_set(folder, alphabets=2, characters=6, drawers=10):
    """Wobbly zigzags, in the layout of strokes_evaluation.zip."""
    rng = np.random.default_rng(0)
    with zipfile.ZipFile(folder / "strokes_evaluation.zip", "w") as archive:
        for alphabet, character in np.ndindex(alphabets, characters):
            corners = rng.uniform(20, 85, (4, 2))
            place = f"strokes_evaluation/Script{alphabet}/character{character + 1:02}"
            for drawer in range(1, drawers + 1):
                own = corners + rng.normal(0, 3, corners.shape)
                points = np.concatenate([np.linspace(*own[n : n + 2], 8) for n in range(3)])
                lines = [f"{x:.1f},{-y:.1f},{20 * n}" for n, (x, y) in enumerate(points)]
                name = f"{place}/{alphabet:02}{character:02}_{drawer:02}.txt"
                archive.writestr(name, "\n".join(["START", *lines, "BREAK", ""]))
