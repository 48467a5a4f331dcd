"""A worker that dies on a job cannot report it, so the sweep does."""

from datetime import timedelta

import pytest
from django.utils import timezone

from generation.jobs import jobs, worker
from generation.models import Job
from judging.models import Study
from judging.studies import lifecycle
from tests.judging.playing import Player, collected, use_scribe
from tests.judging.reading import Owner
from tests.support.simulated import researcher
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db
SAID = "The worker stopped 3 times"


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


def die_three_times(queue):
    for _ in range(worker.MAX_ATTEMPTS):
        job = worker.claim(queue)
        Job.objects.filter(pk=job.pk).update(lease=timezone.now() - timedelta(minutes=1))
        worker.sweep([])


@pytest.mark.parametrize("jobs_done", [0, 1], ids=["planning", "making items"])
def test_a_study_s_page_says_so_and_can_retry(jobs_done):
    design = collected("exemplars", drawers=2).but(cells=1, trials=2)
    owner = Owner(study := lifecycle.create(researcher("ada"), "A study", "exemplars", design))
    lifecycle.make_stimuli(study)
    for _ in range(jobs_done):
        worker.run_next(jobs.BULK)
    die_three_times(jobs.BULK)
    assert SAID in owner.admin().text
    owner.admin("act", action="build")
    run_jobs()
    assert "Ready to open" in owner.admin().text and SAID not in owner.admin().text


def test_a_duel_says_so_and_can_retry_at_each_of_its_jobs():
    (host := Player()).post("/duel/")
    host.join(Study.objects.get())
    for before, after in (
        (host.do, "Copy the character"),
        (host.copy_all, "let your friends judge"),
        (lambda: host.do("reveal"), "A machine judge"),
    ):
        before()
        die_three_times(jobs.LIVE)
        assert SAID in host.do()["html"] and "Try again" in host.state["html"]
        host.do("retry")
        run_jobs()
        assert after in host.do()["html"]
