import shutil
import threading
from collections import Counter
from datetime import timedelta
from pathlib import Path
from uuid import UUID

import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from generation.ink.errors import InputError
from generation.jobs import jobs, warming, worker
from generation.jobs.child import Child, DiedError
from generation.models import Job
from generation.web import visitors
from generation.web.refusals import BusyError
from tests.support.visitors import STROKES, Browser, run_jobs
from turing.workers import JOB_MODULES

pytestmark = pytest.mark.django_db
ran = []


@jobs.job("test.note", jobs.LIVE)
def note(job, word):
    ran.append(word)
    return {"word": word}


@jobs.job("test.chunked", jobs.BULK)
def chunked(job, word, chunks):
    ran.append(word)
    jobs.progress(job)(job.done + 1, chunks)
    return jobs.AGAIN if job.done + 1 < chunks else None


@jobs.job("test.failing", jobs.LIVE)
def failing(job, error):
    errors = {"input": InputError, "bug": KeyError, "database": OperationalError}
    raise errors[error]("the cause")


@pytest.fixture(autouse=True)
def wakes(monkeypatch):
    ran.clear()
    monkeypatch.setattr(jobs, "_send_wake", (sent := []).append)
    return sent


def fresh(job):
    return Job.objects.get(pk=job.pk)


def lapse():
    Job.objects.update(lease=timezone.now() - timedelta(seconds=1))
    worker.sweep([])


def test_jobs_run_in_order_and_keep_their_results():
    submitted = [note.submit(word=word) for word in "abc"]
    run_jobs()
    assert ran == ["a", "b", "c"]
    assert [(fresh(job).state, fresh(job).result["word"]) for job in submitted] == [
        ("done", word) for word in "abc"
    ]


def ask_as(visitor, *words):
    outer = visitors.served.set(UUID(int=visitor))
    try:
        return [note.submit(word=word) for word in words]
    finally:
        visitors.served.reset(outer)


def test_visitors_take_turns_and_are_forgotten_afterwards():
    ask_as(1, "a1", "a2", "a3"), ask_as(2, "b1", "b2"), ask_as(3, "c1")
    run_jobs()
    assert ran == ["a1", "b1", "c1", "a2", "b2", "a3"]
    assert not Job.objects.exclude(asker=None).exists()


def test_one_visitor_holds_one_worker_at_most():
    [first, _], [other], nobodys = ask_as(1, "a1", "a2"), ask_as(2, "b"), note.submit(word="c")
    assert [worker.claim(jobs.LIVE) for _ in range(4)] == [first, other, nobodys, None]


def test_a_job_that_a_visitor_tries_again_takes_its_turn_as_theirs():
    job = failing.submit(error="input")
    run_jobs()
    outer = visitors.served.set(UUID(int=1))
    jobs.retry(job)
    visitors.served.reset(outer)
    assert fresh(job).asker == UUID(int=1)


def test_one_visitor_cannot_fill_the_queue(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_WAITING_EACH", 1)
    greedy = Browser()
    replies = [browser.draw().status_code for browser in (greedy, greedy, Browser())]
    assert replies == [200, 429, 200]


def test_a_drawing_that_would_hold_up_the_queue_is_refused():
    scribble = [[[100 * (n % 2), 50, n] for n in range(300)]]
    assert "more ink" in Browser().draw(strokes=scribble).json()["error"]
    assert not Job.objects.exists()


def test_a_key_has_one_unfinished_job():
    first = note.submit(key="k", word="a")
    assert note.submit(key="k", word="b") == first
    run_jobs()
    assert note.submit(key="k", word="c") != first


def test_long_jobs_take_turns_and_chunks_are_not_attempts():
    long = chunked.submit(word="long", chunks=worker.MAX_ATTEMPTS + 2)
    chunked.submit(word="short", chunks=1)
    run_jobs()
    assert ran == ["long", "short", "long", "long", "long", "long"]
    assert fresh(long).status() == {"state": "done", "done": 5, "total": 5, "error": ""}


def test_a_visitor_does_not_wait_behind_bulk_work():
    chunked.submit(word="bulk", chunks=1)
    note.submit(word="live")
    worker.run_next(jobs.LIVE)
    assert ran == ["live"]


@pytest.mark.parametrize(("error", "told"), [("input", "the cause"), ("bug", worker.BROKE)])
def test_a_failure_is_told_without_the_servers_insides(error, told):
    job = failing.submit(error=error)
    run_jobs()
    assert (fresh(job).state, fresh(job).error) == ("failed", told)


def test_a_job_that_lost_the_database_is_run_again_rather_than_failed():
    job = failing.submit(error="database")
    with pytest.raises(OperationalError):
        worker.run_next(jobs.LIVE)
    lapse()
    assert fresh(job).state == "queued"


def test_a_job_that_keeps_killing_its_worker_is_given_up_until_retried():
    job = note.submit(word="poison")
    for _ in range(worker.MAX_ATTEMPTS):
        assert worker.claim(jobs.LIVE) == job
        lapse()
    assert (fresh(job).state, fresh(job).error) == ("failed", worker.CRASHED)
    jobs.retry(job)
    run_jobs()
    assert fresh(job).state == "done"


@jobs.job("test.outlasting", jobs.LIVE)
def outlasting(job, alive):
    if not alive:
        worker._claims.clear()
    lapse()
    ran.append(worker.claim(jobs.LIVE))


def test_a_living_worker_keeps_its_job_however_long_it_takes():
    job = outlasting.submit(alive=True)
    worker.run_next(jobs.LIVE)
    assert ran == [None]
    assert fresh(job).state == "done"


def test_a_worker_that_was_presumed_dead_cannot_finish_its_successors_job():
    job = outlasting.submit(alive=False)
    worker.run_next(jobs.LIVE)
    assert (fresh(job).state, fresh(job).claim) == ("running", ran[0].claim)


@jobs.job("test.interrupted", jobs.LIVE)
def interrupted(job):
    worker.hand_back()


def test_stopping_hands_a_job_back_without_counting_the_attempt(monkeypatch):
    monkeypatch.setattr(worker, "stopping", threading.Event())
    job = interrupted.submit()
    worker.run_next(jobs.LIVE)
    assert (fresh(job).state, fresh(job).attempts) == ("queued", 0)


def test_a_full_live_queue_refuses_more(monkeypatch):
    monkeypatch.setattr(jobs, "MAX_WAITING", 2)
    note.submit(word="a"), note.submit(word="b")
    with pytest.raises(BusyError):
        note.submit(word="c")
    assert jobs.depth(jobs.LIVE).waiting == 2


def test_only_old_finished_jobs_are_forgotten():
    note.submit(word="old")
    run_jobs()
    Job.objects.update(finished=timezone.now() - 2 * worker.KEEP_FINISHED)
    recent = note.submit(word="recent")
    run_jobs()
    waiting = note.submit(word="waiting")
    worker.forget_old()
    assert set(Job.objects.all()) == {recent, waiting}


@pytest.mark.django_db(transaction=True)
def test_a_worker_is_woken_after_the_commit_and_again_if_that_was_lost(wakes):
    with transaction.atomic():
        note.submit(word="a")
        assert wakes == []
    assert wakes == ["live"]
    worker.sweep([jobs.LIVE, jobs.BULK])
    assert wakes == ["live", "live"]


@pytest.mark.django_db(transaction=True)
def test_racing_workers_run_each_job_once():
    def work():
        run_jobs()
        connection.close()

    for number in range(40):
        note.submit(word=number)
    workers = [threading.Thread(target=work) for _ in range(4)]
    for step in (threading.Thread.start, threading.Thread.join):
        for each in workers:
            step(each)
    assert Counter(ran) == Counter(range(40))


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("ahead", "state"), [(0, "done"), (1, "queued")])
def test_a_request_waits_for_its_job_only_if_no_other_is_queued(monkeypatch, ahead, state):
    monkeypatch.setattr(jobs, "LINGER", 60)
    monkeypatch.setattr(jobs.time, "sleep", lambda seconds: run_jobs())
    *_, own = (note.submit(word=number) for number in range(ahead + 1))
    jobs.linger(own)
    assert own.state == state


@pytest.mark.django_db(transaction=True)
def test_a_request_stops_waiting_for_a_job_that_no_worker_takes(monkeypatch):
    monkeypatch.setattr(jobs, "LINGER", 0.01)
    jobs.linger(own := note.submit(word="a"))
    assert own.state == "queued"


def test_a_name_cannot_be_taken_twice():
    with pytest.raises(ValueError, match="Two kinds of job are named"):
        jobs.job(note.name, jobs.BULK)(print)


def test_workers_import_every_module_that_declares_a_job():
    root = Path(__file__).parents[3]
    sources = [file for app in ("generation", "judging") for file in (root / app).rglob("*.py")]
    declaring = [file.relative_to(root) for file in sources if "@jobs.job(" in file.read_text()]
    assert {".".join(file.with_suffix("").parts) for file in declaring} == set(JOB_MODULES)


@jobs.job("test.slow", jobs.LIVE)
def slow(job):
    """Notes what each spare lane would run, while this holds lane 0."""
    ran.append(worker.relieve(1))
    worker._lanes[0] -= worker.SLOW
    ran.extend([worker.relieve(2), worker.relieve(1), worker.relieve(1)])


def test_a_slow_job_opens_one_more_lane_for_other_visitors_alone(monkeypatch):
    monkeypatch.setattr(worker, "SLOW", 600)
    monkeypatch.setattr(worker, "close_old_connections", lambda: None)
    Job.objects.filter(pk=slow.submit().pk).update(asker=UUID(int=1))
    ask_as(1, "own"), ask_as(2, "other's")
    assert not worker.relieve(1)
    worker.work(jobs.LIVE)
    assert ran == [False, "other's", False, True, False, "own"]


@jobs.job("test.heavy", jobs.LIVE, heavy=True)
def heavy(job):
    ran.append("heavy")


class DyingChild(Child):
    is_busy = False

    def call(self, *_):
        ran.append("child")
        raise DiedError


def test_heavy_jobs_wait_for_the_child_and_are_given_up_if_they_keep_killing_it(monkeypatch):
    monkeypatch.setattr(worker, "children", {jobs.LIVE: (child := DyingChild(0, print))})
    monkeypatch.setattr(worker, "close_old_connections", lambda: None)
    job, _ = heavy.submit(), note.submit(word="light")
    for child.is_busy in (True, False):
        worker.work(jobs.LIVE)
    assert ran == ["light", *["child"] * worker.MAX_ATTEMPTS]
    assert (fresh(job).state, fresh(job).error) == ("failed", worker.CRASHED)


class NotingChild(Child):
    """Runs its calls here, and notes when it would end."""

    megabytes = 0

    def call(self, function, *arguments):
        return function(*arguments)

    def stop(self):
        ran.append("end")


@jobs.job("test.other", jobs.BULK)
def other(job):
    ran.append("other")


@pytest.mark.parametrize(
    ("growth", "expected"), [(0, "a a b other c end"), (2, "a a b end other end c end")]
)
def test_the_bulk_child_ends_with_its_queue_and_once_grown_with_its_kind_of_job(
    monkeypatch, growth, expected
):
    monkeypatch.setattr(worker, "children", {jobs.BULK: (child := NotingChild(60, print))})
    monkeypatch.setattr(worker, "close_old_connections", lambda: None)
    child.megabytes = growth * worker.GROWN
    for word in "aab":
        chunked.submit(word=word, chunks=1)
    other.submit(), chunked.submit(word="c", chunks=1)
    worker.work(jobs.BULK)
    assert ran == expected.split()
    assert set(Job.objects.values_list("state", "attempts")) == {("done", 1)}


def test_the_live_child_stays_until_all_who_may_ask_again_have_left_or_gone_quiet(monkeypatch):
    monkeypatch.setattr(worker, "children", {jobs.LIVE: (child := NotingChild(0, print))})
    monkeypatch.setattr(worker, "close_old_connections", lambda: None)

    def stays():
        ran.clear()
        child.stop_if_idle()
        return not ran

    asker, reader, passer = Browser(), Browser(), Browser()
    Job.objects.filter(pk=heavy.submit().pk).update(asker=asker.id)
    worker.work(jobs.LIVE)
    passer.send("/presence/", page=1, here=False)
    assert stays()  # though the asker's page, or script, never said that it was open
    reader.send("/presence/", page=1, here=True), asker.send("/presence/", page=1, here=False)
    assert reader.send("/presence/", page=1, here="perhaps").status_code == 400
    assert stays()
    reader.send("/presence/", page=2, here=True), reader.send("/presence/", page=2, here=False)
    assert stays()  # for the first of the reader's two tabs
    reader.send("/presence/", page=1, here=False)
    assert not stays()
    monkeypatch.setattr(worker, "THINKING", 0)
    reader.send("/presence/", page=1, here=True)
    assert not stays()


@pytest.mark.django_db(transaction=True)
def test_no_view_makes_its_ticket_before_a_worker_can_see_the_job(monkeypatch):
    monkeypatch.setattr(jobs, "linger", lambda job: ran.append(connection.in_atomic_block))
    browser, drawn = Browser(), {"strokes": STROKES, "key": "k"}
    browser.draw()
    browser.draw(browser.draw("/how/strokes/").json()["refit"])
    browser.send("/which/ask/", classes=[drawn, drawn], test=drawn)
    browser.send("/invent/order/", key="k")
    assert ran == [False] * 5


def test_a_second_copy_of_the_same_source_does_not_count_as_compiled(monkeypatch, tmp_path):
    first = warming._mark()
    monkeypatch.setattr(warming, "MODEL", shutil.copyfile(warming.MODEL, tmp_path / "model.py"))
    assert warming._mark() != first and warming._mark().parent == first.parent


def test_on_a_first_start_the_parse_follows_the_nine(monkeypatch):
    monkeypatch.setattr(warming, "compiling", compiling := threading.Event())
    compiling.set()
    state = (browser := Browser()).draw().json()["state"]
    worker.run_next(jobs.LIVE)
    early = browser.read(state)
    assert (len(early["exemplars"]), early["parses"]) == (9, [])
    run_jobs()
    assert browser.read(early["parsing"]["status"])["state"] == "done"
    late = browser.read(state)
    assert (late["exemplars"], len(late["parses"]), late["parsing"]) == (
        early["exemplars"],
        1,
        None,
    )
