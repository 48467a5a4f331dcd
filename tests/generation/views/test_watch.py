import numpy as np
import pytest

from generation import registry
from generation.ink import datasets, sources
from generation.models import Sample, withheld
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
