"""Declaring and submitting jobs. `generation.jobs.worker` runs them.

A job may run twice, if its worker dies or stalls, so it must be safe to repeat. Long work saves
itself in chunks, and returns AGAIN until none is left.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from functools import partial
from typing import Any
from uuid import UUID

from celery import current_app
from django.db import IntegrityError, connection, transaction
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from generation.ink.errors import InputError
from generation.ink.progress import Progress
from generation.models import Job, Sample
from generation.models.job import UNFINISHED
from generation.web import changes, visitors
from generation.web.refusals import BusyError

LIVE, BULK = Job.Queue.LIVE, Job.Queue.BULK
WORK_TASK = "generation.work"
MAX_WAITING = 2000  # live jobs; ten for each of a class of 200
MAX_WAITING_EACH = 60  # of one visitor's: as many as they may ask for in a minute
PROGRESS_INTERVAL = 0.25  # s
LINGER, LINGER_STEP = 0.4, 0.005  # s

log = logging.getLogger(__name__)
started = Signal()  # sent by `serve`, after each of its attempts to get the public data
crashed = Signal()  # sent by a job, with a `reason`, once too many workers have died on it


class Again(Enum):
    AGAIN = "again"


AGAIN = Again.AGAIN  # what a job returns to go to the back of its queue
Outcome = dict[str, Any] | Again | None


@dataclass(frozen=True)
class Kind:
    """A function that workers run. It takes the Job, then the JSON arguments given to `submit`."""

    name: str
    queue: str
    function: Callable[..., Outcome]
    is_heavy: bool

    def submit(self, *, topic: str = "", key: str = "", **arguments: Any) -> Job:
        """Queue a job, or return the unfinished one that has the same `key`."""
        new = Job(kind=self.name, queue=self.queue, topic=topic, key=key, arguments=arguments)
        if self.queue == LIVE:
            new.asker = visitors.served.get()
            _check_room(new.asker)
        while not (earlier := unfinished(key)):
            try:
                with transaction.atomic():
                    new.save()
            except IntegrityError:  # another process has just queued the same key
                continue
            wake(self.queue)
            return new
        return earlier


KINDS: dict[str, Kind] = {}


def job(name: str, queue: str, heavy: bool = False) -> Callable[[Callable[..., Outcome]], Kind]:
    """Make a function a kind of job: LIVE if someone is watching, or else BULK.

    A server runs a `heavy` job, such as one that loads torch, in a child process. Every BULK job
    is heavy.

    Rows store the name and the arguments, so changing either takes a migration. The function may
    move freely among `turing.workers.JOB_MODULES`.
    """

    def register(function: Callable[..., Outcome]) -> Kind:
        if name in KINDS:
            raise ValueError(f"Two kinds of job are named {name!r}.")
        KINDS[name] = Kind(name, queue, function, heavy or queue == BULK)
        return KINDS[name]

    return register


def progress(job: Job) -> Progress:
    """Reports to the job's row and its page, a few times a second at most."""
    reported = -PROGRESS_INTERVAL

    def report(done: int, total: int) -> None:
        nonlocal reported
        if done == total or time.monotonic() - reported >= PROGRESS_INTERVAL:
            reported = time.monotonic()
            Job.objects.filter(pk=job.pk, claim=job.claim).update(done=done, total=total)
            changes.announce(job.news)

    return report


def tie(job: Job, drawing: int) -> Sample:
    """A drawing whose ink the job's result will hold. Deleting it then deletes the job."""
    with transaction.atomic():
        if not (sample := Sample.objects.select_for_update().filter(pk=drawing).first()):
            raise InputError("That drawing has been deleted.")
        Job.objects.filter(pk=job.pk).update(shows=sample)
    return sample


def linger(job: Job) -> None:
    """Give a live job a moment to finish, which saves its page a socket and two requests.

    Only one that has the queue to itself is waited for, so a crowd holds up no web thread.
    """
    if connection.in_atomic_block:  # no worker can see the job yet
        return
    live = Job.objects.filter(queue=LIVE, state__in=UNFINISHED).values_list("pk", flat=True)
    deadline = time.monotonic() + LINGER
    while time.monotonic() < deadline and list(live[:2]) == [job.pk]:
        time.sleep(LINGER_STEP)
    with suppress(Job.DoesNotExist):  # deleted with its drawing
        job.refresh_from_db()


def unfinished(key: str) -> Job | None:
    return Job.objects.filter(key=key, state__in=UNFINISHED).first() if key else None


def waiting(queue: str) -> QuerySet[Job]:
    """The queue, in the order that it will be run."""
    return Job.objects.filter(state=Job.State.QUEUED, queue=queue).order_by("queued", "pk")


@dataclass(frozen=True)
class Depth:
    """How a queue stands. A long wait with nothing running means that it has no worker."""

    queue: str
    waiting: int
    running: int
    failed: int
    longest_wait: int  # s


def depth(queue: str) -> Depth:
    states = (Job.State.QUEUED, Job.State.RUNNING, Job.State.FAILED)
    queued, running, failed = (
        Job.objects.filter(queue=queue, state=each).count() for each in states
    )
    first = waiting(queue).first()
    seconds = (timezone.now() - first.queued).total_seconds() if first else 0
    return Depth(queue, queued, running, failed, round(seconds))


def retry(failed: Job) -> None:
    """Queue a failed job afresh, unless its work has been queued again since."""
    if not unfinished(failed.key):
        asker = visitors.served.get() if failed.queue == LIVE else None
        Job.objects.filter(pk=failed.pk, state=Job.State.FAILED).update(
            state=Job.State.QUEUED,
            attempts=0,
            error="",
            queued=timezone.now(),
            finished=None,
            asker=asker,
        )
        wake(failed.queue)
        changes.announce(failed.news)


def wake(queue: str) -> None:
    """Tell a worker to look at `queue`, once the present transaction has been committed."""
    transaction.on_commit(partial(_send_wake, str(queue)))


def _check_room(asker: UUID | None) -> None:
    if waiting(LIVE).count() >= MAX_WAITING:
        raise BusyError("The machine has a long queue just now. Try again in a minute.")
    if asker and waiting(LIVE).filter(asker=asker).count() >= MAX_WAITING_EACH:
        raise BusyError("The machine is still at work on what you asked. Try again in a minute.")


def _send_wake(queue: str) -> None:
    try:
        current_app.send_task(WORK_TASK, [queue], queue=queue, ignore_result=True)
    except Exception as error:  # the job is safe in its row, and a sweep will find it
        log.warning("Could not wake a %s worker: %s", queue, error)
