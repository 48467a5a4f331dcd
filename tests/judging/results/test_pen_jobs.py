import pytest

from generation.jobs import jobs, worker
from generation.models import Collection, Job, Sample
from judging.results import pen_jobs
from tests.generation.laws.arcs import two_thirds_arcs
from tests.judging.playing import Player, drawn_for, recruit
from tests.support.simulated import researcher

pytestmark = pytest.mark.django_db


def test_each_pointer_type_gets_its_own_law_or_a_reason(client, rng):
    client.force_login(ada := researcher("ada"))
    room = Collection.objects.create(kind="room", owner=ada)
    for pointer, count in (("pen", 60), ("mouse", 3)):
        for drawing in two_thirds_arcs(count, rng):
            Sample.of(drawing, collection=room, pointer=pointer).save()
    address = f"/dashboard/pen/{room.pk}/"
    assert client.get(address).text.count("<progress") == 2
    while worker.run_next(jobs.BULK):
        pass
    mouse, pen = client.get(address).text.split("Drawn by ")[1:]
    assert "needs 8 drawings, and has 3" in mouse
    assert pen.count('class="chart"') == 3
    assert "the exponent is -0.3" in pen
    assert Job.objects.count() == 2


def test_without_data_the_page_says_so_and_queues_nothing(client, monkeypatch, tmp_path):
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    client.force_login(researcher("ada"))
    assert "inkling data" in client.get("/dashboard/pen/").text
    assert not Job.objects.exists()


def test_the_law_is_of_those_who_count_and_forgets_a_withdrawn_drawer():
    study = drawn_for({"items": 2, "prompts": 2})
    Player().join(study, **recruit("returner")).copy()
    assert pen_jobs.of_pointers(study.collection) == {}
    leaver = Player().join(study).copy_all()
    with_theirs = pen_jobs.of_pointers(study.collection)
    assert pen_jobs.of_pointers(study.collection) == with_theirs
    Player().join(study).copy_all()
    leaver.do("withdraw")
    assert pen_jobs.of_pointers(study.collection)["pen"] != with_theirs["pen"]
