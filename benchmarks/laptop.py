"""Starting up, memory and waits: `python -m benchmarks.laptop [TRIAL...] [--quick]`."""

import time
from pathlib import Path

import numpy as np

from benchmarks.trials import Rows, draw_at_once, largest, pen_data, run, spread
from tests.support import crowd
from tests.support.processes import Site, deployed


def cold(home: Path, quick: bool) -> Rows:
    """A first start, with no kernel compiled: pages are asked for until a drawing is answered."""
    with (
        Site(home, INKLING_DATA=pen_data(home), NUMBA_CACHE_DIR=home / "kernels") as site,
        crowd.Crowd(site.url) as people,
    ):
        drawn, reader = people.add(crowd.draw), crowd.Visitor(people)
        while not drawn.done():
            reader.request("home", "/")
            time.sleep(0.2)
    yield "First start: a page, while compiling", spread(people.times("home")), "answers"
    yield "  the first drawing is answered after", f"{people.times('nine')[0]:.0f} s", ""


def start(home: Path, quick: bool) -> Rows:
    """From running `serve` a second time to having its home page."""
    site, seconds = Site(home, INKLING_DATA=pen_data(home)), []
    for _ in range(4):
        began = time.perf_counter()
        with site:
            crowd.Visitor(crowd.Crowd(site.url)).request("page", "/")
            seconds.append(time.perf_counter() - began)
    yield "Second start, to the first page", f"{np.median(seconds[1:]):.1f} s", "3 s"


def memory(home: Path, quick: bool) -> Rows:
    """Resident memory after each quarter of a long run of visitors' drawings."""
    jobs, web, worker = 240 if quick else 10_000, [], []
    with deployed(home, INKLING_DATA=pen_data(home)) as deployment:
        for _ in range(4):
            for _ in range(jobs // 4 // 10):
                draw_at_once(deployment.site, 10)
            web.append(f"{largest(deployment.site):.0f}")
            worker.append(f"{largest(deployment.workers[0]):.0f}")
        _visit_everything(deployment.site)
        fullest = largest(deployment.site)
    yield f"Web process over {jobs:,} jobs", f"{', '.join(web)} MB", "300 MB, flat"
    yield "  after a dashboard, an export and a GIF", f"{fullest:.0f} MB", "300 MB"
    yield f"Worker over {jobs:,} jobs", f"{', '.join(worker)} MB", "1 GB, flat"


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


if __name__ == "__main__":
    run(__doc__, cold, start, memory)
