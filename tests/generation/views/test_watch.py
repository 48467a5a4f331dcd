import numpy as np
import pytest

from generation import registry
from generation.ink import datasets, sources
from generation.models import Collection, Job, Sample, withheld
from generation.tasks import watch as watching
from generation.tasks.watch import NOBODY
from tests.support.letters import letter, photographed
from tests.support.visitors import STROKES, Browser, run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))


def watch(browser, **wanted):
    ticket = browser.send("/watch/another/", **wanted).json()
    run_jobs()
    return browser.read(ticket["status"])


@pytest.mark.usefixtures("no_data")
def test_with_no_data_it_shows_ones_own_drawings_and_the_approved_pool_and_no_others():
    drawer, stranger = Browser(), Browser()
    drawer.draw()
    assert watch(stranger)["error"] == NOBODY
    assert watch(drawer)["result"]["who"] == "You"
    Sample.objects.exclude(visitor=None).update(review="approved")
    assert watch(stranger)["result"]["who"] == "A visitor"


@pytest.mark.usefixtures("no_data")
def test_the_machine_imitates_the_persons_other_drawings_and_not_the_one_shown(monkeypatch):
    asked, imitating, drawer = [], registry.imitating, Browser()
    for strokes in (STROKES, STROKES[:1]):
        drawer.draw(strokes=strokes)
    Browser().draw(strokes=STROKES * 2)
    run_jobs()
    monkeypatch.setattr(
        registry, "imitating", lambda *a, **k: asked.append((a[1], k)) or imitating(*a, **k)
    )
    shown = watch(drawer)["result"]["person"].count("<path")
    [([[other]], options)] = asked
    assert ({shown, len(other.strokes)}, options) == ({1, 2}, {"writers": 1})


@pytest.mark.parametrize("start", [0, 7])
def test_the_whole_pool_uploads_included_takes_the_first_even_turns(monkeypatch, start):
    monkeypatch.setattr(watching, "from_omniglot", lambda _: watching.Writer(letter(), "-", []))
    for ink in (letter(), photographed(letter(), 210, 6)):
        Sample.of(ink, label="character", review="approved").save()
    shown = [watch(Browser(), turn=turn, start=start)["result"]["who"] for turn in range(5)]
    assert {shown[0], shown[2]} == {"A visitor", "A visitor's upload"}
    assert shown[1] == shown[3] == shown[4] == "-"


@pytest.mark.usefixtures("no_data")
def test_it_shows_ones_latest_drawing_first_or_any_whose_link_one_may_open():
    drawer = Browser()
    links = [drawer.draw(strokes=strokes).json()["watch"] for strokes in (STROKES, STROKES[:1])]
    older = links[0].partition("=")[2]

    def strokes(browser, **wanted):
        return watch(browser, **wanted)["result"]["person"].count("<path")

    assert [strokes(drawer, own=True, turn=turn) for turn in range(3)] == [1, 2, 1]
    assert strokes(Browser(), drawing=older) == 2
    Sample.objects.update(hidden=True)
    assert Browser().send("/watch/another/", drawing=older).status_code == 404


def watched(viewer, **wanted):
    """The address at which the viewer can fetch the pair again."""
    status = viewer.send("/watch/another/", **wanted).json()["status"]
    run_jobs()
    assert "<path" in viewer.read(status)["result"]["person"]
    return status


@pytest.mark.usefixtures("no_data")
@pytest.mark.parametrize("way", ["delete", "take down", "delete the room"])
def test_no_job_keeps_the_ink_of_a_deleted_drawing(way):
    drawer, friend, other = Browser(), Browser(), Browser()
    other.draw()
    unrelated = watched(other, own=True)
    drawer.post("/rooms/new/")
    room = f"/room/{Collection.objects.get().code}/"
    key = drawer.draw(f"{room}strokes/").json()["watch"].partition("=")[2]
    Sample.objects.filter(key=key).update(review="approved")
    pairs = [watched(drawer, own=True), watched(friend, drawing=key), watched(friend)]
    ways = {
        "delete": f"/drawn/{key}/delete/",
        "take down": f"{room}take-down/{key}/",
        "delete the room": f"{room}delete/",
    }
    drawer.post(ways[way])
    assert sum("<path" in str(job.result) for job in Job.objects.all()) == 1
    assert (friend.get(pairs[1]).status_code, other.get(unrelated).status_code) == (404, 200)


def test_a_pair_is_its_drawers_alone_once_they_hide_the_drawing():
    drawer, friend = Browser(), Browser()
    reply = drawer.draw().json()
    key = reply["watch"].partition("=")[2]
    pairs = {viewer: watched(viewer, drawing=key) for viewer in (drawer, friend)}
    drawer.send(reply["sharing"]["url"], action="hide")
    assert [viewer.get(pair).status_code for viewer, pair in pairs.items()] == [200, 404]


def test_a_drawing_deleted_while_the_machine_copies_it_is_not_stored_again(monkeypatch):
    drawer, enlarged = Browser(), watching._enlarged
    delete = drawer.draw().json()["sharing"]["delete"]
    monkeypatch.setattr(watching, "_enlarged", lambda pair: drawer.post(delete) and enlarged(pair))
    status = drawer.send("/watch/another/", own=True).json()["status"]
    run_jobs()
    assert drawer.get(status).status_code == 404
    assert not any(job.result for job in Job.objects.all())


def test_a_small_character_and_its_copy_are_enlarged_to_fill_their_cells(monkeypatch):
    small = watching.Writer(letter("T").fitted(28).moved(shift=(-25, 20)), "-", [])
    monkeypatch.setattr(watching, "from_omniglot", lambda _: small)
    pair = watch(Browser())["result"]
    for side in ("person", "machine"):
        points = sources.read_upload("a.svg", pair[side].encode())[0].ink.points[:, :2]
        assert np.ptp(points, axis=0).max() > 55 and 10 < points.min() < points.max() < 95


@pytest.mark.data
def test_omniglots_people_are_shown_unless_an_open_study_uses_them(monkeypatch):
    records = datasets.background_strokes()[:3]
    monkeypatch.setattr(datasets, "background_strokes", lambda: records)
    Sample.objects.bulk_create(Sample.of(record.ink) for record in records)
    pair = watch(Browser())["result"]
    assert "Balinese" in pair["who"] and pair["person"] != pair["machine"]
    monkeypatch.setattr(withheld, "_sources", [Sample.objects.all])
    assert watch(Browser())["error"] == NOBODY
