"""The site under load, on loopback: `python -m benchmarks.load [TRIAL...] [--quick]`.

Each trial starts its own servers. The simulated judges of tests/support/crowd.py run on the same
machine, one thread and one connection each. They load the page with its styles and scripts, and
keep to their schedule however slow the replies. Times run from sending a request to having read
its whole response.
"""

import threading
import time
from pathlib import Path

import numpy as np

from benchmarks.trials import Rows, aged, cpu_seconds, draw_at_once, largest, pen_data, run, spread
from tests.support import crowd
from tests.support.processes import Process, Site, deployed, until

PAUSE = 5.0  # s between a judge's answers
ARRIVAL = 60  # s within which all come
STUDY = {"items": 49, "trials": 49}  # grids of nine, as in 2015
NAMES = ("PCNT", "FNZPC", "TPFCNZ", "CNTPZFN")  # of the test letters


def judges(home: Path, quick: bool) -> Rows:
    """2,000 judges come to a deployed site that has a year's rows, and 50 people playing."""
    with deployed(home, "--processes", 2) as deployment:
        site, workers = deployment.site, deployment.workers
        study = crowd.open_study(site, **STUDY)
        with aged(site, *workers) as people:
            cost = _rush(people, study, 2000, quick, web=site, database=deployment.postgres)
        yield from _report("2,000 judges, deployed", people, site, "200 ms")
        yield "  CPU for each answer", cost, ""
        yield "  largest web process", f"{largest(site):.0f} MB", "300 MB"


def embedded(home: Path, quick: bool) -> Rows:
    """The same with 1,200 judges, on SQLite."""
    with Site(home) as site:
        study = crowd.open_study(site, **STUDY)
        with aged(site) as people:
            cost = _rush(people, study, 1200, quick, server=site)
        yield from _report("1,200 judges, embedded", people, site, "300 ms")
        yield "  CPU for each answer", cost, ""


def generating(home: Path, quick: bool) -> Rows:
    """200 judges on SQLite, while the same server makes another study's stimuli."""
    with Site(home, INKLING_DATA=pen_data(home)) as site:
        study = crowd.open_study(site, **STUDY)
        arms = [{"name": str(number), "machine": "bpl"} for number in range(20)]
        crowd.build_study(site, items=200, conditions=arms)
        with crowd.Crowd(site.url) as people:
            _arrive(people, study, 200, 20 if quick else ARRIVAL)
            time.sleep(15 if quick else 60)
        assert _queued(site), "The study was finished before the judges were."
        yield from _report("200 judges, embedded, generating", people, site, "300 ms")


def burst(home: Path, quick: bool) -> Rows:
    """30 drawings in the same instant."""
    with Site(home, INKLING_DATA=pen_data(home)) as site:
        draw_at_once(site, 1)
        people = draw_at_once(site, 30, threading.Barrier(30))
        yield (
            "30 drawings at once: the last answered",
            f"{people.times('nine').max():.1f} s",
            "10 s",
        )


def workers(home: Path, quick: bool) -> Rows:
    """The same study made by one worker, then by two, after a study that warms both."""
    seconds = []
    with deployed(home, workers=2, INKLING_DATA=pen_data(home)) as deployment:
        _making(deployment.site, 49)
        for _ in range(2):
            seconds.append(_making(deployment.site, 100 if quick else 400))
            deployment.workers[1].stop()
    two, one = seconds
    yield "Stimuli: two workers against one", f"{one / two:.2f}× ({one:.1f} s, {two:.1f} s)", "1.8×"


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
    with Site(home, INKLING_DATA=pen_data(home)) as site, sync_playwright() as playwright:
        draw_at_once(site, 1)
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


def _arrive(people: crowd.Crowd, study: str, count: int, within: float) -> None:
    for _ in range(count):
        people.add(crowd.judge, study, PAUSE, within)
    time.sleep(within)


def _rush(people: crowd.Crowd, study: str, count: int, quick: bool, **servers: Process) -> str:
    """Judges arrive, and then all answer. Returns what each answer cost once all were there."""

    def totals() -> np.ndarray:
        spent = [cpu_seconds(server) for server in servers.values()]
        return np.array([len(people.answers), *spent, time.process_time()])

    _arrive(people, study, count, ARRIVAL)
    before = totals()
    time.sleep(15 if quick else 120)
    answers, *seconds = totals() - before
    costs = zip([*servers, "crowd"], seconds, strict=True)
    return ", ".join(f"{name} {1000 * spent / answers:.1f}" for name, spent in costs) + " ms"


def _report(title: str, people: crowd.Crowd, site: Site, target: str) -> Rows:
    yield title, f"{len(people.answers):,} answers", ""
    yield "  answer", spread(people.times("answer")), f"p95 {target}"
    for what in ("join", "page", "game answer"):
        if len(times := people.times(what)):
            yield f"  {what}", spread(times), ""
    yield "  errors", str(people.errors.total()), "0"
    yield "  answers lost, changed or doubled", str(len(people.discrepancies(site))), "0"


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


if __name__ == "__main__":
    run(__doc__, screen, burst, generating, embedded, judges, workers)
