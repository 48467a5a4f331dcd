"""One visitor, who is also a researcher, uses each of the site's features once."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import classroom, decoding, inputs, pages
from benchmarks.pages import finished, get, queued
from judging import presets
from tests.support import crowd
from tests.support.processes import PATIENCE, Site, until

DASHBOARDS = ("", "one-shot/", "questions/", "pen/")


def use(site: Site, visitor: crowd.Visitor, folder: Path) -> Iterator[str]:
    """Yields each feature's name, once it has been used and all its jobs have run."""
    visitor.request("page", "/draw/")
    visitor.sign_in(site)
    inputs.write_letters(folder, 1, np.random.default_rng(0))
    for feature in (_draw, _photo, _parse, _invent, _duel, _games, _study, _recognise, _ask):
        feature(site, visitor, folder)
        until(lambda: time.sleep(0.5) or not queued(visitor), feature.__name__, 10 * PATIENCE)
        yield feature.__name__[1:]
    failed = site.python("print(*Job.objects.filter(state='failed'))")
    assert not failed, failed


def _draw(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    for address in crowd.draw(visitor)["downloads"].values():
        visitor.request("download", address)
    finished(visitor, get(visitor, "/watch/another/", {}))
    visitor.request("room", visitor.request("room", "/rooms/new/", {}, 302).headers["Location"])


def _photo(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    for described in decoding.FILES[:2]:  # 12 megapixels, as JPEG and as HEIC
        pages.upload(visitor, decoding.made(*described))


def _parse(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    finished(visitor, ticket := get(visitor, "/how/omniglot/", {}))
    [drawing] = pages.drawn(folder / "test.ndjson")
    finished(visitor, get(visitor, ticket["refit"], drawing))


def _invent(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    pages.invent(visitor, folder, 1)


def _duel(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    path = visitor.request("start", "/duel/", {}, 302).headers["Location"]
    until(lambda: not queued(visitor), "the duel's character")
    screen = visitor.request("join", path, {}).json()
    classroom.hand_in(visitor, home := screen["home"], screen)
    until(lambda: not queued(visitor), "the duel's copies")
    visitor.request("reveal", f"{home}reveal/", {})


def _games(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    for name in presets.PRESETS:
        visitor.request("page", f"/play/{name}/")


def _study(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    study = crowd.open_study(site, items=24, trials=10)
    with crowd.Crowd(site.url) as people:
        for judged in [people.add(crowd.judge, study, 0) for _ in range(10)]:
            judged.result()
    results = f"/dashboard/studies/{study}/"
    visitor.request("examine", f"{results}examine/", {}, 302)
    shown = [visitor.request("page", f"/dashboard/{name}").data.decode() for name in DASHBOARDS]
    until(lambda: time.sleep(1) or not queued(visitor), "the dashboards' jobs", 10 * PATIENCE)
    others = re.findall(r'href="(/dashboard/studies/[^/]+/)"', shown[0])
    admin = "/admin/judging/study/"
    for path in (f"{results}export/", *others, "/dashboard/pen/", admin, f"{admin}power/"):
        visitor.request("page", path)


def _recognise(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    pages.classify(visitor, folder, 1)


def _ask(site: Site, visitor: crowd.Visitor, folder: Path) -> None:
    pages.ask(visitor, folder, 1)
