"""Simulated judges and drawers, who speak HTTP as the site's pages do and try again as they do.

Each remembers what the server acknowledged, so that the database can be checked against it.
"""

import json
import random
import re
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urljoin
from uuid import uuid4

import numpy as np

from generation.ink import public_data
from tests.support.connection import Connection
from tests.support.letters import LETTERS, handwritten
from tests.support.processes import until

AWAY = (502, 503, 504)
LINKED = re.compile(  # what a page, a module or a stylesheet has a browser fetch
    rb"""<(?:link|script|img)\b[^>]*?(?:href|src)="(/static/[^"]+)"|"""
    rb"""^(?:import|export|})[^;]*?"(\.[^"]+)";|url\("?([^"):#]+)"?\)""",
    re.MULTILINE,
)
STUDY = """
from judging import presets
from judging.studies import lifecycle
plain = dict(consent="", instructions="", quiz=[], survey=[], control_trials=0, judges=100_000)
design = presets.EXEMPLARS.design().but(people="omniglot-background", seed=1, **plain, **{design})
owner, _ = User.objects.get_or_create(username="owner", is_staff=True)
study = lifecycle.create(owner, "Load", "exemplars", design)
lifecycle.make_stimuli(study)
print(study.key)
"""
OPEN = """
import time
while Study.objects.get(pk=study.pk).phase == "building":
    time.sleep(0.1)
lifecycle.open_study(study)
"""
GAMES = ("exemplars", "dynamic", "unconstrained")
STORED = """
import datetime, json
from django.db.models import Count, Q
drawn = Sample.objects.filter(label="character").exclude(submission="")
nines = drawn.annotate(count=Count("replies", Q(replies__label="exemplar")))
today = datetime.datetime.now(datetime.UTC) - datetime.timedelta(days=1)
answers = dict(Trial.objects.by_people().filter(answered_at__gt=today).values_list("key", "choice"))
print(json.dumps([answers, list(nines.values_list("submission", "count"))]))
"""


def pen_data_only(folder):
    """A data folder that can supply a study, but starts no demonstration."""
    folder.mkdir(exist_ok=True)
    for path in public_data.locate(public_data.STROKES):
        (folder / path.name).symlink_to(path.absolute())
    return folder


def build_study(site, **design):
    """Set the site's workers making a study of Omniglot's people against BPL. Returns its key."""
    return site.python(STUDY.format(design=design))


def open_study(site, **design):
    return site.python(STUDY.format(design=design) + OPEN)


def age(site, samples=110_000, answers=100_000):
    """Make the public GAMES, which need the 2015 stimuli, and store a year's rows beside them."""
    site.python(f"from tests.support.old_rows import fill; fill({GAMES}, {samples}, {answers})")


@dataclass
class Crowd:
    url: str
    answers: dict = field(default_factory=dict)  # trial's key: choice
    drawings: list = field(default_factory=list)  # submissions' keys
    seconds: list = field(default_factory=list)  # (what, how long), retries included
    errors: Counter = field(default_factory=Counter)
    leaving: threading.Event = field(default_factory=threading.Event)

    def __enter__(self):
        self._threads, self._running = ThreadPoolExecutor(10_000), []
        return self

    def __exit__(self, *_):
        self.leaving.set()
        for visitor in self._running:
            visitor.result()

    def add(self, behaviour, *arguments, visitor=None):
        self._running.append(self._threads.submit(behaviour, visitor or Visitor(self), *arguments))
        return self._running[-1]

    def add_players(self, count=50, pause=2.0):
        """People who play the public games, on a site that `age` has filled, until all leave."""
        for _ in range(count):
            self.add(keep_playing, pause)

    def times(self, what):
        return np.array([seconds for name, seconds in self.seconds if name == what])

    def discrepancies(self, site):
        """What the database has that was never acknowledged, or lacks that was. Empty if none."""
        answers, nines = json.loads(site.python(STORED))
        drawings = Counter(map(tuple, nines))
        drawings.subtract((key, 9) for key in self.drawings)
        return [*(answers.items() ^ self.answers.items()), *+drawings, *-drawings]


class Visitor:
    def __init__(self, crowd):
        self.crowd, self.cookies, self.connection = crowd, {}, Connection(crowd.url)

    def request(self, what, path, body=None, expect=200, connection=None):
        began, connection = time.perf_counter(), connection or self.connection
        response = until(lambda: self._attempt(connection, path, body), path)
        self.crowd.seconds.append((what, time.perf_counter() - began))
        assert response.status == expect, (path, response.status, response.data[:200])
        self.cookies |= response.cookies
        return response

    def load(self, what, path):
        """Fetch a page as a browser with an empty cache does. Returns its HTML."""
        began, page = time.perf_counter(), self.request("html", path).data
        fetched, wanted = set(), set(_linked.__wrapped__(path, page))
        while wanted:
            fetched |= wanted
            files = zip(wanted, self.fetch_all(wanted), strict=True)
            wanted = {url for file, reply in files for url in _linked(file, reply.data)} - fetched
        self.crowd.seconds.append((what, time.perf_counter() - began))
        return page.decode()

    def fetch_all(self, paths):
        return [self.request("file", path) for path in paths]

    @property
    def cookie_header(self):
        return "; ".join(map("=".join, self.cookies.items()))

    def sign_in(self, site):
        link = site.sign_in_link().removeprefix(site.url)
        self.request("sign in", link)
        self.request("sign in", link, {}, expect=302)

    def _attempt(self, connection, path, body):
        headers = {
            "Accept": "application/json",
            "Cookie": self.cookie_header,
            "X-CSRFToken": self.cookies.get("csrftoken", ""),
        }
        try:
            response = connection.request(path, headers, body)
        except OSError as error:
            self.crowd.errors[type(error).__name__] += 1
            return None
        if response.status in AWAY:
            self.crowd.errors[response.status] += 1
            return None
        return response


@cache
def _linked(path, content):
    return [urljoin(path, b"".join(found).decode()) for found in LINKED.findall(content)]


def judge(visitor, study, pause, arrive_within=0.0):
    """Join, then answer every `pause` seconds until the trials run out or the crowd leaves."""
    if visitor.crowd.leaving.wait(random.uniform(0, arrive_within)):
        return
    visitor.load("page", f"/s/{study}/")
    screen = visitor.request("join", f"/s/{study}/", {}).json()
    answer_all(visitor, "answer", screen, pause)


def keep_playing(visitor, pause):
    """Be one new visitor after another, who plays a round of a public game and sees its result."""
    while not visitor.crowd.leaving.wait(random.uniform(0, 2 * pause)):
        visitor.cookies.clear()
        page = visitor.load("game page", f"/play/{random.choice(GAMES)}/")
        screen = visitor.request("game join", re.search(r'data-join="(.+?)"', page)[1], {}).json()
        assert screen["screen"] == "trials", screen["html"]
        if result := answer_all(visitor, "game answer", screen, pause).get("address"):
            visitor.request("game result", result)


def answer_all(visitor, what, screen, pause):
    """Returns the last reply."""
    crowd, home, reply = visitor.crowd, screen["home"], screen
    held, due = [trial["key"] for trial in screen["trials"]], time.monotonic()
    while held and not crowd.leaving.wait((due := due + pause) - time.monotonic()):
        key, *held = held
        answer = {"key": key, "choice": random.randrange(2), "response_ms": 900, "held": held}
        reply = visitor.request(what, f"{home}answer/", answer).json()
        crowd.answers[key] = answer["choice"]
        held += [trial["key"] for trial in reply.get("trials", []) if trial["key"] not in held]
    return reply


def draw(visitor, together=None):
    """Submit one letter, and wait for the nine. With a barrier, submit when all are ready."""
    if not visitor.cookies:
        visitor.request("page", "/draw/")
    letter = handwritten(random.choice(list(LETTERS)), np.random.default_rng())
    drawing = {"strokes": [stroke.tolist() for stroke in letter.strokes], "key": uuid4().hex}
    if together:
        together.wait()
    began = time.perf_counter()
    asked = visitor.request("submit", "/draw/strokes/", drawing).json()
    visitor.crowd.drawings.append(drawing["key"])
    while "job" in asked and visitor.request("status", asked["job"]["status"]).json()["state"] in (
        "queued",
        "running",
    ):
        time.sleep(0.2)
    assert len(visitor.request("reply", asked["state"]).json()["exemplars"]) == 9
    visitor.crowd.seconds.append(("nine", time.perf_counter() - began))
    return asked


def keep_drawing(visitor, pause):
    while not visitor.crowd.leaving.wait(pause):
        draw(visitor)
