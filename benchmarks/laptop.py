"""Starting up, memory and waits: `python -m benchmarks.laptop [TRIAL...] [--quick]`.

`hog` and `footprint` run on a site with a year's rows and 50 people playing the public games.
`--quick` leaves both out.
"""

import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

import numpy as np
import psutil

from benchmarks import every_feature, inputs
from benchmarks.pages import get
from benchmarks.trials import MEGABYTE, Rows, draw_at_once, family, largest, pen_data, run, spread
from generation.ink.drawing import MAX_POINTS, MAX_STROKES
from tests.support import crowd
from tests.support.processes import INKLING, Process, Site, deployed, until

DENSEST = 9000  # px of scribble; a third more is refused as more ink than paper
SETTLING = 5  # s


def cold(home: Path, quick: bool) -> Rows:
    """A first start, with no kernel compiled: a drawing is sent as soon as the address is shown.

    Meanwhile the site starts on its demonstration, and another visitor keeps asking for pages.
    """
    began = time.perf_counter()
    with Site(home, NUMBA_CACHE_DIR=home / "kernels") as site, crowd.Crowd(site.url) as people:
        shown = time.perf_counter()
        before = _own_cpu(site)
        people.add(_keep_reading)
        asked = crowd.draw(visitor := crowd.Visitor(people))
        spent = _own_cpu(site) - before
        until(lambda: time.sleep(0.2) or get(visitor, asked["state"])["parses"], "the parse")
        parsed = time.perf_counter() - shown
    yield "First start: its address is shown after", f"{shown - began:.1f} s", ""
    nine = f"{people.times('nine')[0]:.1f} s ({spent:.1f} s of the server's CPU)"
    yield "  a drawing then has its nine after", nine, "5 s"
    yield "  and its parse after", f"{parsed:.1f} s", ""
    yield "  a page, meanwhile", spread(people.times("home")), "answers"


def _own_cpu(process: Process) -> float:
    """Without its children's. Unlike the clock, it holds on a busy machine."""
    return sum(psutil.Process(process.popen.pid).cpu_times()[:2])


def _keep_reading(visitor: crowd.Visitor) -> None:
    while not visitor.crowd.leaving.wait(0.2):
        visitor.request("home", "/")


def command(home: Path, quick: bool) -> Rows:
    """`inkling exemplars` of one character, against importing numba. They are run in turn."""
    inputs.write_letters(home, 1, np.random.default_rng(0))
    commands = {
        "numba": [sys.executable, "-c", "import numba"],
        "strokes": [*INKLING, "exemplars", "test.ndjson", "--out", "out.ndjson"],
        "an image": [*INKLING, "exemplars", "test/0.png", "--out", "out.png"],
    }
    turns = [
        [_seconds(each, home) for each in commands.values()] for _ in range(4 if quick else 12)
    ]
    numba, *others = np.median(turns[1:], axis=0)  # the first turn may compile
    yield "import numba", f"{numba[0]:.2f} s", ""
    for name, own in zip(list(commands)[1:], others, strict=True):
        wall, cpu = own / numba
        yield f"exemplars of {name}", f"{own[0]:.2f} s: {wall:.1f}× ({cpu:.1f}× the CPU)", "3×"


def _seconds(words: list[str], folder: Path) -> np.ndarray:
    """On the clock, and of CPU."""

    def now() -> np.ndarray:
        return np.array(
            [time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])]
        )

    began = now()
    subprocess.run(words, cwd=folder, check=True, capture_output=True)
    return now() - began


def hog(home: Path, quick: bool) -> Rows:
    """A letter each half second, while another visitor keeps the slowest legal jobs queued."""
    with Site(home, **_data(home, quick)) as site:
        yield from _beside_a_hog("Embedded", site, site, quick)


def hog_deployed(home: Path, quick: bool) -> Rows:
    """The same, with one worker."""
    with deployed(home, **_data(home, quick)) as deployment:
        yield from _beside_a_hog("Deployed", deployment.site, deployment.workers[0], quick)


def _beside_a_hog(title: str, site: Site, worker: Process, quick: bool) -> Rows:
    until(lambda: _is_parsed_at_once(site), "the kernels")
    with _in_use(site, quick) as people:
        hogging, drawer = people.add(_send_slowest_jobs), crowd.Visitor(people)
        spent = []
        while not hogging.done():
            before = _own_cpu(worker)
            crowd.draw(drawer)
            spent.append(_own_cpu(worker) - before)
            time.sleep(0.5)
    nines = people.times("nine")
    yield f"{title}: {len(nines)} drawings beside slow jobs", spread(nines), "1 s"
    yield "  the worker's CPU during each", spread(np.array(spent)), ""
    yield "  the slow jobs took", ", ".join(f"{each:.1f}" for each in hogging.result()) + " s", ""


def _is_parsed_at_once(site: Site) -> bool:
    visitor = crowd.Visitor(crowd.Crowd(site.url))
    return bool(time.sleep(1) or get(visitor, crowd.draw(visitor)["state"])["parses"])


def _send_slowest_jobs(visitor: crowd.Visitor) -> list[float]:
    """Queues them all, and returns how long each took. They are the slowest found of each kind."""
    rng, tickets = np.random.default_rng(0), []
    busiest, longest = (MAX_STROKES, DENSEST, MAX_POINTS), (1, DENSEST, MAX_POINTS)
    letters = [_scribble(12, 700, 1000, rng) for _ in range(10)]
    visitor.request("page", "/draw/")
    for path, body in [
        *(("/draw/strokes/", _scribble(*size, rng)) for size in (busiest, busiest, longest)),
        ("/draw/strokes/", _scribble(*busiest, rng) | {"model": "bpl-2015"}),
        ("/invent/order/", {"letters": letters, "key": uuid4().hex}),
        ("/how/strokes/", _scribble(40, 1200, 4000, rng)),
        ("/which/ask/", {"classes": letters, "test": _scribble(12, 700, 1000, rng)}),
    ]:
        asked = get(visitor, path, body)
        tickets.append(asked.get("job", asked))
    ends = [time.perf_counter()]
    for ticket in tickets:
        while get(visitor, ticket["status"])["state"] in ("queued", "running"):
            time.sleep(0.2)
        ends.append(time.perf_counter())
    return list(np.diff(ends))


def _scribble(strokes: int, length: float, points: int, rng: np.random.Generator) -> dict:
    """What the pad would send for `length` px of wandering line, which bounces off its edges."""
    step, shape = length / points, (strokes, points // strokes)
    headings = rng.normal(0, 0.35 * np.sqrt(step), shape).cumsum(axis=1)
    moves = step * np.stack([np.cos(headings), np.sin(headings)], axis=-1)
    xy = 7 + np.abs((rng.uniform(0, 180, (strokes, 1, 2)) + moves.cumsum(axis=1)) % 180 - 90)
    ms = 4.0 * np.arange(np.prod(shape)).reshape(*shape, 1)
    sent = np.concatenate([xy.round(2), ms], axis=-1).tolist()
    return {"strokes": sent, "pointer": "pen", "key": uuid4().hex}


def footprint(home: Path, quick: bool) -> Rows:
    """All the embedded server's processes, as each feature is used and when the visitor leaves.

    The last feature is Ask, whose networks stay loaded while its page is open. A page of memory
    that several processes share counts in each, and in brackets once.
    """
    (folder := home / "letters").mkdir()
    with Site(home) as site, _in_use(site, quick) as people:
        most, visitor = people.add(_most_resident, site), crowd.Visitor(people)
        for feature in every_feature.use(site, visitor, folder):
            yield f"After {feature}", " + ".join(f"{n:.0f}" for n in _resident(site)) + " MB", ""
        time.sleep(SETTLING)
        yield f"{SETTLING} s later, with Ask's page open", _both_ways(site), "500 MB"
        get(visitor, "/presence/", {"page": 1, "here": False})  # as the page does
        time.sleep(SETTLING)
        yield f"{SETTLING} s after it is closed", _both_ways(site), "500 MB"
    yield "The most at any time", most.result(), ""


def _resident(site: Site) -> list[float]:
    sizes = []
    for process in family(site):
        with suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss / MEGABYTE)
    return sizes


def _both_ways(site: Site) -> str:
    """In brackets, each file counts for the most of it that any one process holds.

    The kernel's proportional size would also share it with programs that are not the site's.
    """
    resident, own, files = sum(_resident(site)), 0, Counter()
    for process in family(site):
        with suppress(psutil.NoSuchProcess):
            for part in process.memory_maps():
                own += part.anonymous
                files[part.path] = max(files[part.path], part.rss - part.anonymous)
    return f"{resident:.0f} MB ({(own + files.total()) / MEGABYTE:.0f})"


def _most_resident(visitor: crowd.Visitor, site: Site) -> str:
    most, shown = 0.0, ""
    while not visitor.crowd.leaving.wait(0.25):
        if (now := sum(_resident(site))) > most:
            most, shown = now, _both_ways(site)
    return shown


def _data(home: Path, quick: bool) -> dict[str, Path]:
    return {"INKLING_DATA": pen_data(home)} if quick else {}


@contextmanager
def _in_use(site: Site, quick: bool) -> Iterator[crowd.Crowd]:
    if not quick:
        crowd.age(site)
    with crowd.Crowd(site.url) as people:
        people.add_players(0 if quick else 50)
        yield people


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
    run(__doc__, cold, start, command, hog, hog_deployed, footprint, memory)
