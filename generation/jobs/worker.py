"""Running jobs: each is claimed by one worker, which holds a lease on it while it lives."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from importlib import import_module
from typing import Any
from uuid import UUID, uuid4

from celery import shared_task
from django.db import InterfaceError, OperationalError, close_old_connections
from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from generation.ink.errors import InputError
from generation.jobs import jobs
from generation.jobs.child import Child, DiedError
from generation.models import Job
from generation.web import changes

LEASE = timedelta(seconds=10)
KEEP_FINISHED = timedelta(days=30)
MAX_ATTEMPTS = 3  # a job that crashes its process would otherwise come back for ever
BROKE = "Something went wrong on the server while it worked on this. Nothing you sent is lost."
CRASHED = f"The worker stopped {MAX_ATTEMPTS} times while on this. Nothing you sent is lost."
SLOW = 0.2  # s; a live job that has run for longer opens another lane
THINKING = 120.0  # s; the live child waits this long for a visitor's next question
GROWN = 400  # MB; a child with torch holds more, and one that only draws holds less
ANY = Q()
DATABASE_DOWN = (InterfaceError, OperationalError)

log = logging.getLogger(__name__)
stopping = threading.Event()
children: dict[str, Child] = {}  # a queue's takes its heavy jobs; without one, they run here
_claims: set[UUID] = set()  # of the jobs that this process is running
_lanes: dict[int, float] = {}  # when each busy lane of the live queue began its job


@shared_task(name=jobs.WORK_TASK)
def work(queue: str) -> None:
    """Run the queue's jobs until none is left."""
    with _using_database(queue):
        while not stopping.is_set() and (_run_live(0) if queue == jobs.LIVE else run_next(queue)):
            pass


def relieve(lane: int) -> bool:
    """Run one live job, if every lane before this one is held up by a slow job.

    A visitor has one job running at most, so one alone can never hold up two lanes. Quick jobs
    stay in lane 0, since threads that shared the GIL would only slow each other and the pages.
    """
    now = time.monotonic()
    if stopping.is_set() or any(now - _lanes.get(ahead, now) < SLOW for ahead in range(lane)):
        return False
    with _using_database(jobs.LIVE):
        if _run_live(lane):
            jobs.wake(jobs.LIVE)  # lane 0 may have passed over a job that waited for this one
            return True
    return False


def run_next(queue: str, among: Q = ANY) -> bool:
    """Run the job that has waited longest. False if there is none.

    Visitors take turns: after one of their jobs, their others go to the back of the queue.
    """
    if not (job := claim(queue, among)):
        return False
    assert job.claim
    _claims.add(job.claim)
    try:
        outcome = _attempt_where_it_belongs(job)
        if job.asker:
            jobs.waiting(queue).filter(asker=job.asker).update(queued=timezone.now())
        _release(job, **outcome)
    except DiedError:
        _take_back(job)
    finally:
        _claims.discard(job.claim)
    if queue == jobs.BULK:
        _end_spent_child(job)
    return True


def expect(visitor: UUID | None, page: int | None = None, is_here: bool = True) -> None:
    """Keep the live child for a visitor's next question or, once they have left, for a reload.

    Each page has a hold of its own too, so that leaving one does not let go for another.
    """
    if child := children.get(jobs.LIVE):
        for whom in {(visitor, None), (visitor, page)}:
            child.keep(whom, THINKING if is_here else child.idle_seconds)


def claim(queue: str, among: Q = ANY) -> Job | None:
    """Take the next job. The update is conditional, so two workers cannot both have it.

    A visitor who has a job running is passed over, which leaves the other workers for others.
    """
    running = Job.objects.filter(state=Job.State.RUNNING, asker__isnull=False)
    free = jobs.waiting(queue).exclude(asker__in=running.values("asker"))
    while job := free.filter(among).first():
        job.state, job.claim = Job.State.RUNNING, uuid4()
        if Job.objects.filter(pk=job.pk, state=Job.State.QUEUED).update(
            state=job.state, claim=job.claim, lease=Now() + LEASE, attempts=F("attempts") + 1
        ):
            job.attempts += 1
            return job
    return None


def sweep(queues: list[str]) -> None:
    """Renew this process's leases, take back those that lapsed, and repeat any lost wake-up."""
    running = Job.objects.filter(state=Job.State.RUNNING)
    own = running.filter(claim__in=list(_claims))
    own.update(lease=Now() + LEASE)
    for job in running.filter(lease__lt=Now()):
        _take_back(job)
    busy = set(own.values_list("queue", flat=True))
    for queue in queues:
        if queue not in busy and jobs.waiting(queue).exists():
            jobs.wake(queue)


def hand_back() -> None:
    """Stop taking jobs, and return those in hand to their queues as if never started."""
    stopping.set()
    for job in Job.objects.filter(state=Job.State.RUNNING, claim__in=list(_claims)):
        _release(job, attempts=job.attempts - 1, **_queued())


def forget_old() -> None:
    """Delete the rows of jobs long finished, but for those that a visitor's result holds."""
    Job.objects.filter(finished__lt=timezone.now() - KEEP_FINISHED, kept=None).only("pk").delete()


@contextmanager
def _using_database(queue: str) -> Iterator[None]:
    try:
        close_old_connections()
        yield
    except DATABASE_DOWN as error:  # a job in hand lapses, and is queued again
        log.warning("The %s worker lost the database: %s", queue, error)


def _run_live(lane: int) -> bool:
    """While the child is busy, heavy jobs are passed over: each would hold a lane just to wait."""
    child = children.get(jobs.LIVE)
    heavy = [kind.name for kind in jobs.KINDS.values() if kind.is_heavy]
    _lanes[lane] = time.monotonic()
    try:
        return run_next(jobs.LIVE, ~Q(kind__in=heavy) if child and child.is_busy else ANY)
    finally:
        del _lanes[lane]


def _end_spent_child(last: Job) -> None:
    """Jobs of one kind share their libraries and models. Another kind would add its own to them."""
    if child := children.get(jobs.BULK):
        following = jobs.waiting(jobs.BULK).first()
        if not following or (following.kind != last.kind and child.megabytes > GROWN):
            child.stop_unless_busy()


def _take_back(job: Job) -> None:
    """Queue a job whose process has died, or give it up."""
    log.warning("%s lapsed on attempt %d", job, job.attempts)
    if job.attempts < MAX_ATTEMPTS:
        _release(job, **_queued())
    elif _release(job, **_failed(CRASHED)):
        jobs.crashed.send(job, reason=CRASHED)


def _attempt_where_it_belongs(job: Job) -> dict[str, Any]:
    kind, child = jobs.KINDS.get(job.kind), children.get(job.queue)
    if kind and kind.is_heavy and child:
        if job.queue == jobs.LIVE:
            expect(job.asker)
        return child.call(_attempt_in_child, kind.function.__module__, job)
    return _attempt(job)


def _attempt_in_child(module: str, job: Job) -> dict[str, Any]:
    import_module(module)
    close_old_connections()
    return _attempt(job)


def _attempt(job: Job) -> dict[str, Any]:
    """Run the job, and return what its row should then say."""
    began = time.monotonic()
    try:
        outcome = jobs.KINDS[job.kind].function(job, **job.arguments)
    except InputError as error:
        log.info("%s refused: %s", job, error)
        return _failed(str(error))
    except DATABASE_DOWN:
        raise
    except Exception:
        log.exception("%s failed", job)
        return _failed(BROKE)
    log.info("%s ran for %.2f s", job, time.monotonic() - began)
    if outcome is jobs.AGAIN:
        return {**_queued(), "attempts": 0, "queued": timezone.now()}
    return {"state": Job.State.DONE, "result": outcome, **_finished()}


def _queued() -> dict[str, Any]:
    return {"state": Job.State.QUEUED}


def _failed(error: str) -> dict[str, Any]:
    return {"state": Job.State.FAILED, "error": error, **_finished()}


def _finished() -> dict[str, Any]:
    return {"finished": timezone.now(), "asker": None}


def _release(job: Job, **fields: Any) -> bool:
    """Give up the claim. False, and no change, if the worker has lost it to another."""
    held = Job.objects.filter(pk=job.pk, claim=job.claim).update(claim=None, lease=None, **fields)
    changes.announce(job.news)  # even if the row has been deleted, or its page would wait for ever
    return bool(held)
