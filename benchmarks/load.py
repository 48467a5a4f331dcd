"""The site under load, on loopback: `python -m benchmarks.load [TRIAL...] [--quick]`.

Each trial starts its own servers. The simulated judges of tests/support/crowd.py run on the same
machine, one thread and one connection each, and keep to their schedule however slow the replies.
Times run from sending a request to having read its whole response.
"""

import argparse
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import psutil

from tests.support import crowd
from tests.support.processes import Process, Site, deployed, until

Rows = Iterator[tuple[str, str, str]]  # what, measured, target

PAUSE = 5.0  # s between a judge's answers
STUDY = {"items": 49, "trials": 49}  # grids of nine, as in 2015
NAMES = ("PCNT", "FNZPC", "TPFCNZ", "CNTPZFN")  # of the test letters
MEGABYTE = 2**20


def judges(home: Path, quick: bool) -> Rows:
    """1,000 judges arrive at a deployed site within a minute, and then all answer."""
    with deployed(home, "--processes", 2, INKLING_DATA=_data(home)) as deployment:
        site = deployment.site
        study = crowd.open_study(site, **STUDY)
        before = _cpu(site), _cpu(deployment.postgres)
        people = _judging(site, study, 1000, 60, 15 if quick else 120)
        spent = np.subtract((_cpu(site), _cpu(deployment.postgres)), before)
        web, database = 1000 * spent / len(people.answers)
        yield from _report("1,000 judges, deployed", people, site, "200 ms")
        yield (
            "  CPU for each answer",
            f"web {web:.1f} ms, database {database:.1f} ms",
            "",
        )
        yield "  largest web process", f"{_largest(site):.0f} MB", "300 MB"


def embedded(home: Path, quick: bool) -> Rows:
    """200 judges on SQLite, while the same process makes another study's stimuli."""
    with Site(home, INKLING_DATA=_data(home)) as site:
        study = crowd.open_study(site, **STUDY)
        arms = [{"name": str(number), "machine": "bpl"} for number in range(20)]
        crowd.build_study(site, items=200, conditions=arms)
        people = _judging(site, study, 200, *((20, 15) if quick else (60, 60)))
        assert _queued(site), "The study was finished before the judges were."
        yield from _report("200 judges, embedded, generating", people, site, "300 ms")


def burst(home: Path, quick: bool) -> Rows:
    """30 drawings in the same instant."""
    with Site(home, INKLING_DATA=_data(home)) as site:
        _draw(site, 1)
        people = _draw(site, 30, threading.Barrier(30))
        yield (
            "30 drawings at once: the last answered",
            f"{people.times('nine').max():.1f} s",
            "10 s",
        )


def workers(home: Path, quick: bool) -> Rows:
    """The same study made by one worker, then by two, after a study that warms both."""
    seconds = []
    with deployed(home, workers=2, INKLING_DATA=_data(home)) as deployment:
        _making(deployment.site, 49)
        for _ in range(2):
            seconds.append(_making(deployment.site, 100 if quick else 400))
            deployment.workers[1].stop()
    two, one = seconds
    yield "Stimuli: two workers against one", f"{one / two:.2f}× ({one:.1f} s, {two:.1f} s)", "1.8×"


def memory(home: Path, quick: bool) -> Rows:
    """Resident memory after each quarter of a long run of visitors' drawings."""
    jobs, web, worker = 240 if quick else 10_000, [], []
    with deployed(home, INKLING_DATA=_data(home)) as deployment:
        for _ in range(4):
            for _ in range(jobs // 4 // 10):
                _draw(deployment.site, 10)
            web.append(f"{_largest(deployment.site):.0f}")
            worker.append(f"{_largest(deployment.workers[0]):.0f}")
        _visit_everything(deployment.site)
        fullest = _largest(deployment.site)
    yield f"Web process over {jobs:,} jobs", f"{', '.join(web)} MB", "300 MB, flat"
    yield "  after a dashboard, an export and a GIF", f"{fullest:.0f} MB", "300 MB"
    yield f"Worker over {jobs:,} jobs", f"{', '.join(worker)} MB", "1 GB, flat"


def start(home: Path, quick: bool) -> Rows:
    """From running `serve` a second time to having its home page."""
    site, seconds = Site(home, INKLING_DATA=_data(home)), []
    for _ in range(4):
        began = time.perf_counter()
        with site:
            crowd.Visitor(crowd.Crowd(site.url)).request("page", "/")
            seconds.append(time.perf_counter() - began)
    yield "Second start, to the first page", f"{np.median(seconds[1:]):.1f} s", "3 s"


def cold(home: Path, quick: bool) -> Rows:
    """A first start, with no kernel compiled: pages are asked for until a drawing is answered."""
    with (
        Site(home, INKLING_DATA=_data(home), NUMBA_CACHE_DIR=home / "kernels") as site,
        crowd.Crowd(site.url) as people,
    ):
        drawn, reader = people.add(crowd.draw), crowd.Visitor(people)
        while not drawn.done():
            reader.request("home", "/")
            time.sleep(0.2)
    yield "First start: a page, while compiling", _spread(people.times("home")), "answers"
    yield "  the first drawing is answered after", f"{people.times('nine')[0]:.0f} s", ""


def screen(home: Path, quick: bool) -> Rows:
    """In Chromium, from the click to the frame in which the nine have begun to be drawn."""
    from playwright.sync_api import sync_playwright

    from tests.support import hands
    from tests.support.letters import LETTERS, word

    timed = """async () => {
        const began = performance.now();
        document.getElementById("submit").click();
        do await new Promise(requestAnimationFrame);
        while (document.querySelectorAll("[data-sheet] svg").length < 9);
        return performance.now() - began;
    }"""
    with Site(home, INKLING_DATA=_data(home)) as site, sync_playwright() as playwright:
        _draw(site, 1)
        page = hands.launch(playwright).new_page()
        page.goto(site.url)
        names = [[path[::4] for path in word(name).paths] for name in NAMES]
        for what, drawings, target in (("character", LETTERS.values(), 150), ("word", names, 400)):
            times = []
            for strokes in [*drawings] * 2:
                hands.draw(page, strokes, steps=1)
                times.append(page.evaluate(timed))
                page.click("[data-clear]")
            measured = f"{np.median(times):.0f} ms (worst {max(times):.0f})"
            yield f"Submit to nine on screen: a {what}", measured, f"{target} ms"


def _data(home: Path) -> Path:
    return crowd.pen_data_only(home / "data")


def _judging(site: Site, study: str, count: int, arrival: float, together: float) -> crowd.Crowd:
    with crowd.Crowd(site.url) as people:
        for _ in range(count):
            people.add(crowd.judge, study, PAUSE, arrival)
        time.sleep(arrival + together)
    return people


def _report(title: str, people: crowd.Crowd, site: Site, target: str) -> Rows:
    yield title, f"{len(people.answers):,} answers", ""
    for what in ("answer", "join"):
        yield f"  {what}", _spread(people.times(what)), f"p95 {target}"
    yield "  errors", str(people.errors.total()), "0"
    yield "  answers lost, changed or doubled", str(len(people.discrepancies(site))), "0"


def _spread(seconds: np.ndarray) -> str:
    median, p95, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"p95 {p95:.0f} ms (median {median:.0f}, worst {worst:.0f})"


def _draw(site: Site, count: int, together: threading.Barrier | None = None) -> crowd.Crowd:
    with crowd.Crowd(site.url) as people:
        for _ in range(count):
            people.add(crowd.draw, together)
    return people


def _visit_everything(site: Site) -> None:
    """The pages that bring the most libraries into a web process."""
    study = crowd.open_study(site, items=10, trials=10)
    with crowd.Crowd(site.url) as people:
        for judged in [people.add(crowd.judge, study, 0) for _ in range(10)]:
            judged.result()
    visitor = crowd.Visitor(people)
    visitor.sign_in(site)
    results = f"/dashboard/studies/{study}/"
    for path in (results, f"{results}export/", crowd.draw(visitor)["downloads"]["gif"]):
        visitor.request("page", path)


def _queued(site: Site) -> int:
    health = crowd.Visitor(crowd.Crowd(site.url)).request("health", "/health/").json()
    return sum(queue["waiting"] + queue["running"] for queue in health["queues"])


def _making(site: Site, items: int) -> float:
    """Seconds from a study's first job being queued to its last being finished."""
    site.python("Job.objects.all().delete()")
    crowd.build_study(site, items=items)
    until(lambda: time.sleep(1) or not _queued(site), "the stimuli")
    span = "Job.objects.latest('finished').finished - Job.objects.earliest('created').created"
    return float(site.python(f"print(({span}).total_seconds())"))


def _family(process: Process) -> list[psutil.Process]:
    parent = psutil.Process(process.popen.pid)
    return [parent, *parent.children()]


def _cpu(process: Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in _family(process))


def _largest(process: Process) -> float:
    return max(each.memory_info().rss for each in _family(process)) / MEGABYTE


TRIALS: dict[str, Callable[[Path, bool], Rows]] = {
    trial.__name__: trial
    for trial in (cold, start, screen, burst, embedded, judges, workers, memory)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=", ".join(TRIALS))
    parser.add_argument("--quick", action="store_true", help="about a minute for each trial")
    options = parser.parse_args()
    if unknown := set(options.trials) - set(TRIALS):
        parser.error(f"no trial called {', '.join(unknown)}")
    print(f"{'Trial':<42}{'Measured':<44}Target")
    for name in options.trials or TRIALS:
        with tempfile.TemporaryDirectory() as home:
            for what, measured, target in TRIALS[name](Path(home), options.quick):
                print(f"{what:<42}{measured:<44}{target}", flush=True)


if __name__ == "__main__":
    main()
