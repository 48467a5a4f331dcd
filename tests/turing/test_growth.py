"""A site that has been up for a year. SQLite counts the steps that each request's queries take."""

import io
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from generation.models import Collection, Job, Result, Sample, Visitor, withheld
from generation.web import disk
from judging import kinds
from judging.models import Cell, Condition, Item, Participant, Study, Trial
from judging.studies import build
from tests.judging.playing import BARE, Player, plain_study, use_scribe
from tests.support.visitors import STROKES, Browser, run_jobs

pytestmark = pytest.mark.django_db
NOW = timezone.now()
LONG_AGO = NOW - timedelta(days=400)
PILE = 300  # rows of each sort; reading one takes at least three steps


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


def with_drawings(study, name):
    """Give each item a data set's drawing."""
    for item in Item.objects.filter(condition__study=study):
        label = f"{name}-{item.name}"
        sample = Sample.objects.create(data=b"", digest=label, label=label, dataset="omniglot")
        Cell.objects.create(item=item, sample=sample, option=0)
    return study


def public_game():
    game = with_drawings(plain_study(**BARE), "game")
    Study.objects.filter(pk=game.pk).update(kind=kinds.DEMO.name)
    return game


def pile_up(game, paid):
    """Past players of the game, closed studies that showed its drawings, and visitors' things."""
    visitors = Visitor.objects.bulk_create(Visitor() for _ in range(PILE))
    closed = Study.objects.bulk_create(
        Study(phase="closed", design=paid.design, preset=paid.preset) for _ in visitors
    )
    arms = Condition.objects.bulk_create(Condition(study=study) for study in closed)
    items = Item.objects.bulk_create(Item(condition=arm, truth=0, options=[]) for arm in arms)
    copy = {"digest": "game-1", "label": "game-1", "dataset": "omniglot"}
    copies = Sample.objects.bulk_create(Sample(data=b"", **copy) for _ in items)
    Cell.objects.bulk_create(
        Cell(item=item, sample=sample, option=0) for item, sample in zip(items, copies, strict=True)
    )
    drawings = Sample.objects.bulk_create(
        Sample(data=b"", visitor=v, digest=v.pk.hex, label="character", pointer="pen")
        for v in visitors
    )
    Participant.objects.bulk_create(
        Participant(study=study, stage="trials", seen_at=NOW - timedelta(hours=2))
        for study in closed
    )
    arm = game.conditions.get()
    players = Participant.objects.bulk_create(
        Participant(study=game, condition=arm, visitor=visitor, seat=seat, stage="done")
        for seat, visitor in enumerate(visitors)
    )
    shown = list(arm.items.all())
    Trial.objects.bulk_create(
        Trial(participant=player, item=shown[n % len(shown)], position=0, order=[], choice=0)
        for n, player in enumerate(players)
    )
    jobs = Job.objects.bulk_create(Job(queue="live", state="done", shows=d) for d in drawings)
    Result.objects.bulk_create(
        Result(visitor=visitor, job=job) for visitor, job in zip(visitors, jobs, strict=True)
    )
    Collection.objects.bulk_create(Collection(kind="room", host=visitor) for visitor in visitors)
    Study.objects.bulk_create(
        Study(kind=kinds.DUEL.name, phase="open", design={}, host=visitor) for visitor in visitors
    )


def steps_of(deed):
    steps = []
    connection.connection.set_progress_handler(lambda: steps.append(1), 1)
    try:
        deed()
    finally:
        connection.connection.set_progress_handler(None, 1)
    return len(steps)


def test_no_request_costs_more_as_old_rows_pile_up(monkeypatch):
    monkeypatch.setattr("judging.runner.scores.LATEST_PLAYERS", 2)
    monkeypatch.setattr(timezone, "now", lambda: NOW)  # the hour must not turn
    game, paid = public_game(), with_drawings(plain_study(**BARE), "paid")
    room = Collection.objects.create(kind="room")

    def share():
        link = Browser().draw().json()["link"]
        run_jobs()
        assert Browser().get(link).status_code == 200

    def practise():
        (player := Player()).post("/practice/")
        run_jobs()
        player.join(Study.objects.latest("pk")).copy()
        player.do("withdraw")
        run_jobs()

    def discard():
        draft = with_drawings(plain_study(), "draft")
        Study.objects.filter(pk=draft.pk).update(phase="draft")
        build.discard(Item.objects.filter(condition__study=draft))

    def hang():
        assert Browser().draw(f"/room/{room.code}/strokes/").status_code == 200
        run_jobs()
        assert Browser().get(f"/room/{room.code}/wall/state/").status_code == 200

    maker = Player()
    maker.post("/duel/")
    maker.post("/rooms/new/")
    maker.draw()
    maker.send("/invent/order/", key="k")
    run_jobs()
    maker.join(Study.objects.latest("pk"))

    def invent_and_delete():
        letters = [{"strokes": STROKES, "key": "a"}]
        made = (
            (browser := Browser()).send("/invent/order/", key="k", letters=letters).json()["made"]
        )
        run_jobs()
        assert browser.get(made["address"]).status_code == 200
        assert browser.post(made["own"]["delete"]).status_code == 302

    def watch_and_delete():
        reply = (browser := Browser()).draw().json()
        browser.send("/watch/another/", own=True)
        run_jobs()
        assert browser.post(reply["sharing"]["delete"]).status_code == 302

    def list_own():
        assert maker.get("/mine/").text.count("data-delete") == 4

    deeds = {
        "one's own things": list_own,
        "a result": invent_and_delete,
        "a watched drawing": watch_and_delete,
        "a public game": lambda: Player().join(game).judge(),
        "a paid study": lambda: Player().join(paid).judge(),
        "a shared drawing": share,
        "practice": practise,
        "deleting items": discard,
        "a room": hang,
        "health": lambda: Browser().get("/health/"),
    }
    deeds["a public game"]()  # the first player after a study opens finds what it withholds
    before = {name: steps_of(deed) for name, deed in deeds.items()}
    pile_up(game, paid)
    growth = {name: steps_of(deed) - before[name] for name, deed in deeds.items()}
    assert {name: steps for name, steps in growth.items() if steps > 2 * PILE} == {}


def test_a_closed_study_withholds_for_as_long_as_it_waits_for_an_idle_judge(monkeypatch):
    study = with_drawings(plain_study(**BARE, lapse_minutes=3 * 24 * 60), "paid")
    Player().join(study)
    Study.objects.update(phase="closed")
    for days, expected in ((2, {"paid-1"}), (4, set())):
        monkeypatch.setattr(timezone, "now", lambda days=days: NOW + timedelta(days=days))
        assert withheld.among(["paid-1"]) == expected


def test_health_fails_on_a_disk_that_is_nearly_full(monkeypatch):
    assert Browser().get("/health/").status_code == 200
    monkeypatch.setattr(disk, "LEAST_FREE", 2**70)
    reply = Browser().get("/health/")
    assert (reply.status_code, reply.json()["disk"]) == (503, False)


@pytest.mark.django_db(transaction=True)
def test_health_fails_once_the_database_has_refused_a_write_for_want_of_room(monkeypatch):
    monkeypatch.setattr(disk, "_full_until", 0.0)
    cursor = connection.cursor()
    cursor.execute("VACUUM")
    cursor.execute("PRAGMA max_page_count = 1")  # as many as it has
    try:
        long = [[[n % 2, n / 100, n] for n in range(5000)]]
        assert Browser().draw(strokes=long).status_code == 503
    finally:
        connection.close()
    assert Browser().get("/health/").status_code == 503


def test_a_failed_backup_leaves_no_file(tmp_path):
    with pytest.raises(CommandError, match="Cannot write"):  # SQLite refuses in a transaction
        call_command("backup", tmp_path / "copy")
    assert list(tmp_path.iterdir()) == []


def practice():
    (player := Player()).post("/practice/")
    run_jobs()
    player.join(study := Study.objects.latest("pk")).copy()
    run_jobs()
    return study


def everything():
    models = (Study, Collection, Result, Sample, Item, Cell, Participant, Trial)
    return {model.__name__: set(model.objects.values_list("pk", flat=True)) for model in models}


def test_pruning_removes_old_visitors_things_and_nothing_else(monkeypatch):
    monkeypatch.setattr("turing.database.migrate", lambda: None)

    def prune(*arguments):
        call_command("prune", *arguments, stdout=(output := io.StringIO()))
        return output.getvalue()

    game, paid = public_game(), with_drawings(plain_study(**BARE), "paid")
    Player().join(paid).judge()
    Study.objects.filter(pk=paid.pk).update(phase="closed")
    owned, borrowed, revisited = practice(), practice(), practice()
    Study.objects.filter(pk=owned.pk).update(owner=User.objects.create())
    Study.objects.create(design={"people_collection": borrowed.collection_id})
    Browser().draw()
    Sample.objects.filter(label="character").update(review="approved")
    run_jobs()
    kept = everything()

    practice()
    Player().join(game).judge()
    Browser().draw(f"/room/{Collection.objects.create(kind='room').code}/strokes/")
    Browser().draw()
    Browser().send("/invent/order/", key="k")
    run_jobs()
    assert prune("--delete").count(": 0") == 5

    Study.objects.update(created_at=LONG_AGO)
    Participant.objects.exclude(study=revisited).update(seen_at=LONG_AGO)
    for model in (Sample, Collection, Result):
        model.objects.update(created=LONG_AGO)
    full = everything()
    assert "games: 1\n  players of the public games: 1\n  rooms: 1\n  results: 1\n" in prune()
    assert "drawings: 11" in prune()
    assert everything() == full
    prune("--delete")
    assert everything() == kept
