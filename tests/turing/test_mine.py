"""The page of a visitor's own things."""

import html
import re

import pytest

from generation.models import Collection, Job, Result, Sample, Visitor
from judging.models import Study
from tests.judging.playing import Player, use_scribe
from tests.support.letters import letter
from tests.support.visitors import run_jobs
from turing.views.mine import PAGE

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


def listed(browser, url="/mine/"):
    """Each thing's address, with where to post to delete it, or None."""
    things = re.findall(
        r'<li class="card">\s*<a href="(.+?)"(.*?)</li>', browser.get(url).text, re.S
    )
    return {link: (m := re.search('action="(.+?)"', rest)) and m[1] for link, rest in things}


def test_each_sort_of_thing_is_found_again_and_deleted_without_a_trace():
    maker = Player()
    started = {maker.post(path).url for path in ("/duel/", "/class/", "/practice/", "/rooms/new/")}
    maker.draw()
    maker.draw(f"/room/{Collection.objects.get(kind='room').code}/strokes/")
    maker.send("/invent/order/", key="k")
    run_jobs()
    maker.draw("/how/strokes/")
    things = listed(maker)
    assert len(things) == 8 and started < set(things)
    assert {maker.get(link).status_code for link in things} == {200}
    assert listed(Player()) == {}
    for delete in things.values():
        assert maker.post(delete, {"next": "/mine/"}).url == "/mine/"
    assert "Nothing yet" in maker.get("/mine/").text
    assert [model.objects.count() for model in (Study, Collection, Sample, Result)] == [0] * 4
    assert not Job.objects.filter(kind__in=["invent.characters", "parse.sample"]).exists()


def test_a_guest_finds_a_game_again_but_cannot_delete_it_nor_what_they_drew_for_it():
    Player().post("/class/")
    run_jobs()
    (student := Player()).join(lesson := Study.objects.get()).copy()
    drawn = Sample.objects.filter(visitor=student.id)
    drawn.update(label="character")  # a study may ask for that very word
    assert listed(student) == {lesson.get_absolute_url(): None}
    assert student.post(f"/drawn/{drawn.get().key}/delete/").status_code == 404


def test_practice_is_listed_as_unfinished_and_then_with_its_score():
    (player := Player()).post("/practice/")
    run_jobs()
    player.join(Study.objects.get()).copy_all()
    run_jobs()
    assert "Unfinished" in player.get("/mine/").text
    player.do()
    player.judge()
    assert "5 of 5 right" in player.get("/mine/").text


def test_withdrawing_leaves_no_ink_in_a_job_that_watch_ran():
    Player().post("/class/")
    run_jobs()
    (student := Player()).join(Study.objects.get()).copy()
    Sample.objects.filter(visitor=student.id).update(label="character")
    student.send("/watch/another/", own=True)
    run_jobs()
    assert any("<path" in str(job.result) for job in Job.objects.all())
    student.do("withdraw")
    assert not any("<path" in str(job.result) for job in Job.objects.all())


def test_older_things_are_reached_page_by_page():
    maker = Player()
    own = {"visitor": Visitor.objects.create(pk=maker.id), "label": "character"}
    drawn = Sample.objects.bulk_create(Sample.of(letter(), **own) for _ in range(2 * PAGE + 1))
    pages = ["/mine/"]
    while older := re.search(r'href="(\?shelf=.+?)"', maker.get(pages[-1]).text):
        pages.append(f"/mine/{html.unescape(older[1])}")
    found = [link for page in pages for link in listed(maker, page)]
    assert (len(pages), found) == (3, [f"/drawn/{each.key}/" for each in reversed(drawn)])
    assert maker.get("/mine/?before=soon").status_code == 400
