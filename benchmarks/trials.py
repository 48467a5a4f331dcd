"""What the trials of a running site share."""

import argparse
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil

from tests.support import crowd
from tests.support.processes import Process, Site, until
from turing.listening import allow_many_connections

Rows = Iterator[tuple[str, str, str]]  # what, measured, target

MEGABYTE = 2**20
IDLE = 0.1  # of a core


def run(description: str, *offered: Callable[[Path, bool], Rows]) -> None:
    """Run the trials that the command line names, or all, each in a new home folder."""
    trials = {trial.__name__: trial for trial in offered}
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=", ".join(trials))
    parser.add_argument("--quick", action="store_true", help="about a minute for each trial")
    options = parser.parse_args()
    if unknown := set(options.trials) - set(trials):
        parser.error(f"no trial called {', '.join(unknown)}")
    print(f"{'Trial':<42}{'Measured':<44}Target")
    for name in options.trials or trials:
        with tempfile.TemporaryDirectory() as home:
            for what, measured, target in trials[name](Path(home), options.quick):
                print(f"{what:<42}{measured:<44}{target}", flush=True)


def pen_data(home: Path) -> Path:
    return crowd.pen_data_only(home / "data")


@contextmanager
def aged(site: Site, *workers: Process) -> Iterator[crowd.Crowd]:
    """Give the site a year's rows, let it finish warming up, and set 50 playing its games."""

    def is_idle() -> bool:
        before = cpu_seconds(site, *workers)
        time.sleep(2)
        return cpu_seconds(site, *workers) - before < 2 * IDLE

    allow_many_connections()
    crowd.age(site)
    until(is_idle, "the kernels")
    with crowd.Crowd(site.url) as people:
        people.add_players()
        yield people


def spread(seconds: np.ndarray) -> str:
    median, p95, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"p95 {p95:.0f} ms (median {median:.0f}, worst {worst:.0f})"


def draw_at_once(site: Site, count: int, together: threading.Barrier | None = None) -> crowd.Crowd:
    with crowd.Crowd(site.url) as people:
        for _ in range(count):
            people.add(crowd.draw, together)
    return people


def family(process: Process) -> list[psutil.Process]:
    parent = psutil.Process(process.popen.pid)
    return [parent, *parent.children()]


def cpu_seconds(*processes: Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for process in processes for each in family(process))


def largest(process: Process) -> float:
    return max(each.memory_info().rss for each in family(process)) / MEGABYTE
