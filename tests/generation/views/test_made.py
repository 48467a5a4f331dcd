"""Each page's result at its own address."""

import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from generation.jobs import worker
from generation.models import Job, Result, Sample, withheld
from generation.scenes import arranging
from tests.generation.scenes.staging import SCENE
from tests.support.visitors import STROKES, Browser, run_jobs

pytestmark = pytest.mark.django_db
LETTERS = [{"strokes": STROKES[: n + 1], "pointer": "pen", "key": f"letter-{n}"} for n in range(2)]
QUESTION = "How many <red> things are there?"
REQUESTS = {
    "/invent/order/": {"letters": LETTERS, "key": "k"},
    "/how/strokes/": LETTERS[1],
    "/which/ask/": {"classes": LETTERS, "test": {**LETTERS[1], "key": "test"}},
    "/ask/question/": {**arranging.to_json(SCENE), "question": QUESTION},
}


def opened(browser, made):
    """What the page at a result's address gives its script."""
    return json.loads(
        re.search('id="first"[^>]*>(.*?)</script>', browser.get(made["address"]).text)[1]
    )


def invented(browser, **order):
    made = browser.send("/invent/order/", **{**REQUESTS["/invent/order/"], **order}).json()["made"]
    run_jobs()
    return made


@pytest.mark.parametrize("url", REQUESTS)
def test_a_result_is_kept_once_is_private_until_shared_and_is_deleted_whole(url):
    maker, friend = Browser(), Browser()
    made, again = (maker.send(url, **REQUESTS[url]).json()["made"] for _ in range(2))
    assert made == again == opened(maker, made)["made"] and Job.objects.count() == 1
    assert "This is private" in friend.get(made["address"]).text

    maker.send(made["own"]["share"], is_shared=True)
    shown, own = opened(friend, made), opened(maker, made)
    assert shown["made"]["own"] is None
    by_token = [shown.get("job", shown)["status"], shown.get("sheet")]
    assert {friend.get(url).status_code for url in by_token if url} == {200}
    assert "<red>" not in friend.get(made["address"]).text
    maker.send(made["own"]["share"], is_shared=False)
    assert {friend.get(url).status_code for url in (made["address"], *by_token) if url} == {404}
    assert maker.get(own.get("job", own)["status"]).status_code == 200

    assert [maker.post(made["own"]["delete"]).status_code for _ in range(2)] == [302, 302]
    assert [model.objects.count() for model in (Result, Job, Sample)] == [0, 0, 0]


def test_inventions_open_with_their_letters_long_after_other_jobs_are_forgotten():
    made = invented(maker := Browser(), model="bpl-no-reuse")
    Job.objects.create(queue="live", state="done")
    Job.objects.update(finished=timezone.now() - timedelta(days=300))
    worker.forget_old()
    first = opened(maker, made)
    assert (Job.objects.count(), first["letters"], first["model"]) == (1, LETTERS, "bpl-no-reuse")
    assert len(maker.read(first["sheet"])["inventions"]) == 10


def test_a_letter_stays_until_the_last_result_that_uses_it_is_deleted():
    maker = Browser()
    one, other = invented(maker), invented(maker, letters=LETTERS[:1], key="other")
    maker.post(one["own"]["delete"])
    assert opened(maker, other)["letters"] == LETTERS[:1] and Sample.objects.count() == 1 + 10
    maker.post(other["own"]["delete"])
    assert not Sample.objects.exists()


def test_asking_again_after_a_failure_runs_the_job_again():
    made = (maker := Browser()).send("/how/strokes/", **LETTERS[1]).json()["made"]
    Job.objects.update(state="failed", error="It broke.")
    again = maker.send("/how/strokes/", **LETTERS[1]).json()
    assert (again["made"], again["state"]) == (made, "queued")


def test_a_friend_cannot_refit_and_so_keep_a_copy_of_a_shared_drawing():
    made = (maker := Browser()).send("/how/strokes/", **LETTERS[1]).json()["made"]
    maker.send(made["own"]["share"], is_shared=True)
    assert opened(maker, made)["refit"] and not opened(Browser(), made)["refit"]


@pytest.mark.data
def test_a_borrowed_drawing_is_withheld_from_its_address_its_picture_and_the_list(monkeypatch):
    maker = Browser()
    assert "made" not in maker.send("/how/omniglot/", keep=False).json()
    made = maker.send("/how/omniglot/").json()["made"]
    run_jobs()
    assert 'class="stroke"' in maker.get("/mine/").text
    monkeypatch.setattr(withheld, "_sources", [Sample.objects.all])
    assert [maker.get(made[part]).status_code for part in ("address", "picture")] == [404, 404]
    assert 'class="stroke"' not in maker.get("/mine/").text


@pytest.mark.parametrize(("onward", "reached"), [("/mine/", "/mine/"), ("//example.org/", "/")])
def test_deleting_leads_only_to_a_page_of_this_site(onward, reached):
    made = (maker := Browser()).send("/how/strokes/", **LETTERS[1]).json()["made"]
    assert maker.post(made["own"]["delete"], {"next": onward}).url == reached
