"""Celery workers as threads: one for each queue, inside `serve` or in a process of their own."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import count

from django.db import close_old_connections
from django.db.models import Q

from generation import registry
from generation.jobs import jobs, worker
from generation.models import Job
from generation.models.job import UNFINISHED
from turing.celery import make_app

JOB_MODULES = (
    "generation.tasks.ask",
    "generation.tasks.draw",
    "generation.tasks.invent",
    "generation.tasks.parses",
    "generation.tasks.recognise",
    "generation.tasks.watch",
    "judging.results.machine_judge",
    "judging.results.pen_jobs",
    "judging.studies.build",
    "judging.studies.games",
)
SWEEP_INTERVAL = 2.0  # s, well inside a lease
WAIT = 0.2  # s between looks at jobs that other workers have
SWEEPS_BETWEEN_TIDYING = 1800
SWITCH_INTERVAL = 0.001  # s; a page regains the GIL from a job this soon, after each read or write

log = logging.getLogger(__name__)


@contextmanager
def running(queues: list[str]) -> Iterator[None]:
    """Work on `queues` until Ctrl-C or SIGTERM, then hand back what is unfinished and exit."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.setswitchinterval(SWITCH_INTERVAL)
    _register_jobs()
    for queue in queues:
        threading.Thread(target=_work, args=[queue], name=queue, daemon=True).start()
    if queues:
        threading.Thread(
            target=_sweep, args=[queues, threading.Event()], name="sweeper", daemon=True
        ).start()
    with suppress(KeyboardInterrupt):
        yield
    with suppress(*worker.DATABASE_DOWN):
        worker.hand_back()
    sys.stdout.flush()
    os._exit(0)  # an orderly exit can crash under a thread that is compiling a kernel


def finish(among: Q, each_turn: Callable[[], None]) -> None:
    """Run some bulk jobs here until all are over, beside any server's workers, or without."""
    _register_jobs()
    stop = threading.Event()
    threading.Thread(target=_sweep, args=[[], stop], name="sweeper", daemon=True).start()
    try:
        while Job.objects.filter(among, state__in=UNFINISHED).exists():
            if not worker.run_next(jobs.BULK, among):
                time.sleep(WAIT)
            each_turn()
    finally:
        stop.set()


def _register_jobs() -> None:
    for module in JOB_MODULES:
        import_module(module)


def _work(queue: str) -> None:
    if queue == jobs.LIVE:
        _warm()
    # Kombu has one event loop for a process, which two workers cannot share.
    options = {"pool_cls": "solo", "concurrency": 1, "use_eventloop": False}
    quiet = {"without_heartbeat": True, "without_mingle": True, "without_gossip": True}
    log.info("The %s worker is ready", queue)
    # An app keeps one selection of queues, so each worker needs its own.
    make_app().WorkController(queues=[queue], **options, **quiet).start()


def _warm() -> None:
    try:
        registry.load("bpl", "parse").warm()
    except Exception:  # other jobs can still run, and those that need BPL will say so
        log.exception("BPL could not be made ready")


def _sweep(queues: list[str], stop: threading.Event) -> None:
    for turn in count():
        try:
            close_old_connections()
            worker.sweep(queues)
            if turn % SWEEPS_BETWEEN_TIDYING == 0:
                worker.forget_old()
        except Exception as error:  # the database is away, or has not been migrated yet
            log.warning("Could not look for lapsed jobs: %s", error)
        if stop.wait(SWEEP_INTERVAL):
            return
