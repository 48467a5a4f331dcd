import io
from urllib.parse import urlsplit

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image, ImageDraw

from generation import registry
from generation.ink import files, sheets
from generation.ink.framing import centred
from generation.ink.raster import rasterize
from generation.jobs import worker
from generation.models import Job, Sample, withheld
from generation.tasks import draw
from tests.support.letters import letter, marks, painted, photographed, saved, word
from tests.support.visitors import STROKES, Browser, run_jobs

pytestmark = pytest.mark.django_db


def answered(browser, **body):
    asked = browser.draw(**body).json()
    run_jobs()
    return browser.read(asked["state"])


def path(link):
    return urlsplit(link)._replace(scheme="", netloc="").geturl()


def png(paper, ink=None):
    image, buffer = Image.new("RGB", (900, 600), paper), io.BytesIO()
    if ink:
        ImageDraw.Draw(image).line([(300, 450), (450, 120), (600, 450)], ink, 14)
    image.save(buffer, "PNG")
    return buffer.getvalue()


def upload(browser, content, **fields):
    form = {"image": SimpleUploadedFile("photo.png", content), "key": "k", **fields}
    return browser.post("/draw/image/", form, headers={"Accept": "application/json"})


def test_a_drawing_is_kept_exactly_and_gets_a_parse_and_nine_different_exemplars():
    reply = answered(Browser())
    character = Sample.objects.get(label=draw.CHARACTER)
    assert [stroke.tolist() for stroke in character.ink.strokes] == STROKES
    assert character.pointer == "pen"
    assert (len(reply["parses"]), len(set(reply["exemplars"]))) == (1, 9)


def test_the_version_the_seed_and_the_visitors_own_drawings_reproduce_an_exemplar():
    browser, earlier = Browser(), [stroke.tolist() for stroke in letter("Z").strokes]
    browser.draw(strokes=earlier), browser.draw(strokes=earlier[:1] * 2, pointer="mouse")
    Browser().draw(strokes=[stroke.tolist() for stroke in letter("C").strokes])
    browser.draw(key="target"), browser.draw(strokes=STROKES[:1])
    run_jobs()
    character = Sample.objects.get(submission="target")
    first, target = (
        character.replies.filter(label=draw.EXEMPLAR).earliest("pk"),
        centred(character.ink),
    )
    model = registry.imitating(first.model, [[target], [centred(letter("Z"))]], writers=1)
    assert first.version == model.version
    made = model.exemplars(target, 9, np.random.default_rng(first.seed))
    np.testing.assert_array_equal(made[0].points, first.ink.points)


@pytest.mark.parametrize("as_image", [False, True])
def test_a_name_comes_back_in_wide_cells_with_its_letters(as_image):
    browser, name = Browser(), word("PTNCZ")
    strokes = [stroke.tolist() for stroke in name.strokes]
    image = sheets.plain_png(photographed(name.fitted(60), width=2))
    asked = (upload(browser, image) if as_image else browser.draw(strokes=strokes)).json()
    run_jobs()
    reply = browser.read(asked["state"])
    assert all('class="ink word' in figure for figure in reply["exemplars"] + reply["parses"])
    nine = [sample.ink for sample in Sample.objects.filter(label=draw.EXEMPLAR)]
    assert np.median([marks(rasterize(ink, 630, 0.7).mask)[0] for ink in nine]) == 5


def test_a_repeated_submission_and_a_repeated_job_add_nothing():
    browser = Browser()
    browser.draw(key="once"), browser.draw(key="once")
    run_jobs()
    Job.objects.update(state="queued")
    run_jobs()
    assert "job" not in browser.draw(key="once").json()
    assert (Job.objects.count(), Sample.objects.count()) == (1, 1 + 1 + 9)


def test_another_model_or_take_is_another_reply_and_the_first_link_still_works():
    browser = Browser()
    first = answered(browser)
    others = [
        browser.send(first["ask"], **choice).json()
        for choice in ({"take": 1}, {"model": "bpl-affine"})
    ]
    run_jobs()
    sheets = [tuple(Browser().read(reply["state"])["exemplars"]) for reply in (first, *others)]
    assert sheets[0] == tuple(first["exemplars"])
    assert len(set(sheets)) == 3 and all(sheets)


def test_a_failed_job_tells_its_page_and_the_drawing_can_be_tried_again(monkeypatch):
    browser = Browser()
    asked = browser.draw().json()
    with monkeypatch.context() as patch:
        patch.setattr(registry, "load", lambda *_: 1 / 0)
        run_jobs()
    assert browser.read(asked["job"]["status"])["error"] == worker.BROKE
    browser.send(asked["ask"])
    run_jobs()
    assert len(browser.read(asked["state"])["exemplars"]) == 9


@pytest.mark.parametrize(
    "strokes",
    [
        [[[50, 50, 0]]],
        [[[50, 50, 5], [50, 50, 5], [60, 50, 2], [60, 50, 2]]],
        [[[10 + n, 10, 100 * n], [90 - n, 90, 100 * n + 50]] for n in range(60)],
        [[[-1e9, 0, 0], [1e9, 1e9, 1]]],
    ],
    ids=["a dot", "repeated points and backward time", "sixty strokes", "far outside"],
)
def test_odd_drawings_get_a_result(strokes):
    reply = answered(Browser(), strokes=strokes)
    assert len(reply["exemplars"]) == 9
    assert "nan" not in "".join(reply["exemplars"])


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"strokes": []}, "empty"),
        ({"strokes": [[]]}, "Stroke 1"),
        ({"strokes": [[[1, float("nan"), 0]]]}, "NaN"),
        ({"strokes": [[[1, 2]]]}, "strokes.0.0"),
        ({"strokes": [[[1, 2, 3]] * 50_001]}, "limit is 50,000"),
        ({"model": "relation"}, "offers exemplars"),
    ],
)
def test_unusable_drawings_are_refused_with_the_cause(body, cause):
    response = Browser().draw(**body)
    assert response.status_code == 400
    assert cause in response.json()["error"]
    assert not Sample.objects.exists()


def test_an_upload_is_kept_as_a_character_and_never_as_the_photo():
    browser = Browser()
    asked = upload(browser, png("navy", "white")).json()
    run_jobs()
    assert len(browser.read(asked["state"])["exemplars"]) == 9
    kept = Sample.objects.get(label=draw.CHARACTER).ink
    assert np.ptp(np.argwhere(kept.mask), axis=0).max() / len(kept.mask) == pytest.approx(
        0.69, 0.02
    )
    assert len(kept.mask) > 400 and kept.mask.mean() < 0.1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (png("white"), "blank"),
        (png("black"), "solid"),
        (png("white", "red")[:900], "cut short"),
        (b"text", "not a PNG"),
    ],
    ids=["blank", "solid", "truncated", "text"],
)
def test_unusable_images_are_refused_with_the_cause(content, cause):
    answer = upload(Browser(), content).json()
    assert cause in (answer.get("error") or answer["reading"]["refusal"])
    assert not Sample.objects.exists()


def test_a_doubtful_upload_is_kept_only_once_it_is_confirmed_or_cropped():
    image = Image.new("RGB", (600, 200), "white")
    image.paste(painted("P", 100, 3), (200, 50))
    image.paste(painted("Z", 100, 7), (440, 50))  # in another pen
    reading = upload(Browser(), saved(image)).json()["reading"]
    assert "left out" in reading["doubt"] and reading["photo"].startswith("data:image/jpeg")
    assert not Sample.objects.exists()
    assert "job" in upload(Browser(), saved(image), confirmed="true").json()
    assert "job" in upload(Browser(), saved(image), left=0.7).json()
    kept = Sample.objects.filter(label=draw.CHARACTER).order_by("pk")
    assert [marks(sample.ink.mask) for sample in kept] == [(1, 1), (1, 0)]
    assert "crop is empty" in upload(Browser(), saved(image), left=1).json()["error"]


def test_downloads_hold_the_nine():
    downloads = answered(Browser())["downloads"]
    got = {suffix: Browser().get(url).content for suffix, url in downloads.items()}
    assert len(files.decode("nine.ndjson", got["ndjson"])) == got["svg"].count(b'"cell"') == 9
    assert Image.open(io.BytesIO(got["png"])).format == "PNG"
    assert Image.open(io.BytesIO(got["gif"])).n_frames > 5


def statuses(browser, reply):
    urls = (path(reply["link"]), reply["state"], reply["downloads"]["svg"])
    return {*(browser.get(url).status_code for url in urls), browser.send(reply["ask"]).status_code}


def test_only_its_drawer_can_hide_a_link_and_then_only_they_can_see_it():
    drawer, friend = Browser(), Browser()
    reply = answered(drawer)
    assert friend.send(reply["sharing"]["url"], action="hide").status_code == 404
    assert statuses(friend, reply) == {200}
    drawer.send(reply["sharing"]["url"], action="hide")
    assert (statuses(friend, reply), statuses(drawer, reply)) == ({404}, {200})


def test_a_link_withholds_ink_that_an_open_study_holds_a_copy_of(monkeypatch):
    reply = answered(Browser())
    Sample.of(Sample.objects.get(label=draw.CHARACTER).ink, label="in a study").save()
    monkeypatch.setattr(withheld, "_sources", [lambda: Sample.objects.filter(label="in a study")])
    assert statuses(Browser(), reply) == {404}


def test_an_offer_enters_the_public_pool_only_by_staff_approval(django_user_model):
    drawer, staff = Browser(), Browser()
    staff.force_login(django_user_model.objects.create(username="ada", is_staff=True))
    url = drawer.draw().json()["sharing"]["url"]

    def review(action):
        chosen = {"action": action, "_selected_action": Sample.objects.get().pk, "index": 0}
        staff.post("/admin/generation/offer/", chosen)
        return Sample.objects.public().count()

    assert review("approve") == 0
    drawer.send(url, action="offer")
    assert not Sample.objects.public()
    assert b"<path" in staff.get("/admin/generation/offer/").content
    assert (review("approve"), review("reject")) == (1, 0)
    drawer.send(url, action="retract")
    assert drawer.send(url, action="offer").json()["review"] == "rejected"
