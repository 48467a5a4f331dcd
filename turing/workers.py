"""Celery workers as threads: one for each queue, inside `serve` or in a process of their own."""

import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib import import_module
from itertools import count

from django.db import close_old_connections
from django.db.models import Q

from generation import heap
from generation.jobs import jobs, warming, worker
from generation.jobs.child import Child
from generation.models import Job
from generation.models.job import UNFINISHED
from generation.web import changes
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
LANES = 4  # threads that may run live jobs at once
LANE_INTERVAL = 0.03  # s between a spare lane's looks at the others
COMPILER = "compiler"  # a child, beside those of the queues
IDLE_SECONDS = 2.0  # that a child waits for more, unless it is kept for a visitor
# torch keeps code for each shape of matrix, up to 1,024 of them, and the machine judge has as many.
FEW_SHAPES = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64", "LRU_CACHE_CAPACITY": "64"}
SWEEP_INTERVAL = 2.0  # s, well inside a lease
WAIT = 0.2  # s between looks at jobs that other workers have
SWEEPS_BETWEEN_TRIMS, SWEEPS_BETWEEN_TIDYING = 5, 1800
SWITCH_INTERVAL = 0.001  # s; a page regains the GIL from a job this soon, after each read or write

log = logging.getLogger(__name__)


@contextmanager
def running(queues: list[str]) -> Iterator[None]:
    """Work on `queues` until Ctrl-C or SIGTERM, then hand back what is unfinished and exit."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.setswitchinterval(SWITCH_INTERVAL)
    heap.share_among_threads()
    _register_jobs()
    if queues:
        worker.children |= _children()
        _start_thread("sweeper", _sweep, queues, threading.Event())
    for queue in queues:
        _start_thread(queue, _work, queue)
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
    _start_thread("sweeper", _sweep, [], stop)
    try:
        while Job.objects.filter(among, state__in=UNFINISHED).exists():
            if not worker.run_next(jobs.BULK, among):
                time.sleep(WAIT)
            each_turn()
    finally:
        stop.set()


def _children() -> dict[str, Child]:
    child = partial(Child, IDLE_SECONDS, changes.announce)
    return {jobs.LIVE: child(), jobs.BULK: child(**FEW_SHAPES), COMPILER: child()}


def _register_jobs() -> None:
    for module in JOB_MODULES:
        import_module(module)


def _start_thread(name: str, target: Callable[..., None], *arguments: object) -> None:
    threading.Thread(target=target, args=arguments, name=name, daemon=True).start()


def _work(queue: str) -> None:
    if queue == jobs.LIVE:
        warming.start(worker.children[jobs.BULK], worker.children[COMPILER])
        for lane in range(1, LANES):
            _start_thread(f"lane {lane}", _relieve, lane)
    # Kombu has one event loop for a process, which two workers cannot share.
    options = {"pool_cls": "solo", "concurrency": 1, "use_eventloop": False}
    quiet = {"without_heartbeat": True, "without_mingle": True, "without_gossip": True}
    log.info("The %s worker is ready", queue)
    # An app keeps one selection of queues, so each worker needs its own.
    make_app().WorkController(queues=[queue], **options, **quiet).start()


def _relieve(lane: int) -> None:
    while True:
        try:
            if worker.relieve(lane):
                continue
        except Exception:  # as Celery does for lane 0
            log.exception("Lane %d could not run a job", lane)
        time.sleep(LANE_INTERVAL)


def _sweep(queues: list[str], stop: threading.Event) -> None:
    for turn in count():
        for child in worker.children.values():
            child.stop_if_idle()
        if turn % SWEEPS_BETWEEN_TRIMS == 0:
            heap.trim()
        try:
            close_old_connections()
            worker.sweep(queues)
            if turn % SWEEPS_BETWEEN_TIDYING == 0:
                worker.forget_old()
        except Exception as error:  # the database is away, or has not been migrated yet
            log.warning("Could not look for lapsed jobs: %s", error)
        if stop.wait(SWEEP_INTERVAL):
            return
