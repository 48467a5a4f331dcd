"""The requests that each feature's page makes, for the inputs that `inputs` wrote in a folder."""

import re
import time
from uuid import uuid4

import httpx
import numpy as np

from benchmarks.inputs import any_letters
from generation.ink import files
from tests.support.processes import PATIENCE

POLL = 0.02  # s, or that share of the wait so far; a real page is told by its socket
QUESTION = "Are there more circles than red things?"
ADMIN = "/admin/judging/study"


def sent(drawing):
    return {"strokes": [stroke.tolist() for stroke in drawing.strokes], "key": uuid4().hex}


def drawn(path):
    return [sent(each.ink) for each in files.read(path)]


def get(visitor, path, body=None):
    return visitor.request("", path, body).json()


def post_form(visitor, path, fields, **uploads):
    options = {"headers": {"X-CSRFToken": visitor.cookies["csrftoken"]}, "timeout": PATIENCE}
    options |= {"cookies": visitor.cookies, "verify": False}  # plain HTTP needs no certificates
    response = httpx.post(visitor.crowd.url + path, data=fields, files=uploads, **options)
    assert not response.is_error, response.text
    return response


def wait_while(condition):
    began = time.monotonic()
    while condition():
        time.sleep(POLL * max(1, time.monotonic() - began))


def finished(visitor, ticket):
    job = {}

    def is_unfinished():
        job.update(get(visitor, ticket["status"]))
        return job["state"] in ("queued", "running")

    wait_while(is_unfinished)
    assert job["state"] == "done", job
    return job["result"]


def queued(visitor):
    return sum(each["waiting"] + each["running"] for each in get(visitor, "/health/")["queues"])


def nine(visitor, asked):
    if "job" in asked:
        finished(visitor, asked["job"])
        asked = get(visitor, asked["state"])
    assert len(asked["exemplars"]) == 9


def parse(visitor, folder, size):
    for drawing in drawn(folder / "test.ndjson"):
        finished(visitor, get(visitor, "/how/strokes/", drawing))


def refit(visitor, folder, size):
    finished(visitor, ticket := get(visitor, "/how/strokes/", drawn(folder / "training.ndjson")[0]))
    for drawing in drawn(folder / "test.ndjson"):
        finished(visitor, get(visitor, ticket["refit"], drawing))


def exemplars(visitor, folder, size):
    for drawing in drawn(folder / "test.ndjson"):
        nine(visitor, get(visitor, "/draw/strokes/", drawing))


def upload(visitor, image):
    fields = {"key": uuid4().hex, "confirmed": "true"}
    return post_form(visitor, "/draw/image/", fields, image=image).json()


def photo(visitor, folder, size):
    for path in (folder / "test").iterdir():
        nine(visitor, upload(visitor, path.read_bytes()))


def invent(visitor, folder, size):
    letters = drawn(folder / "training.ndjson")
    for _ in range(size):
        ordered = get(visitor, "/invent/order/", {"letters": letters, "key": uuid4().hex})
        finished(visitor, ordered["job"])
        assert len(get(visitor, ordered["sheet"])["inventions"]) == 10


def classify(visitor, folder, size):
    classes = drawn(folder / "training.ndjson")
    for test in drawn(folder / "test.ndjson"):
        finished(visitor, get(visitor, "/which/ask/", {"classes": classes, "test": test}))


def ask(visitor, folder, size, typed=None):
    for _ in range(size):
        scene = finished(visitor, get(visitor, "/ask/scene/", {}))
        asked = {"characters": scene["characters"], "question": typed or scene["questions"][0]}
        finished(visitor, get(visitor, "/ask/question/", asked))


def ask_typed(visitor, folder, size):
    ask(visitor, folder, size, QUESTION)


def draft_study(site, visitor, folder, size):
    if "sessionid" not in visitor.cookies:
        visitor.sign_in(site)
    return site.run("study", "make", folder / "study.toml")


def build_study(visitor, draft, size):
    """A copy is made as a new study is, without the design's form to fill in."""
    address = post_form(visitor, f"{ADMIN}/{draft}/act/", {"action": "copy"}).headers["Location"]
    study = address.removesuffix("change/")
    post_form(visitor, f"{study}act/", {"action": "build"})
    wait_while(lambda: get(visitor, f"{study}status/")["phase"] == "building")
    assert get(visitor, f"{study}status/")["phase"] == "ready"


def built_study(site, visitor, folder, size):
    site.run("study", "build", number := draft_study(site, visitor, folder, size))
    page = visitor.request("", f"{ADMIN}/{number}/change/").data.decode()
    return re.search(r"/dashboard/studies/[^/]+/", page)[0]


def judge(visitor, results, size):
    post_form(visitor, f"{results}examine/", {})
    wait_while(lambda: queued(visitor))
    assert not any(queue["failed"] for queue in get(visitor, "/health/")["queues"])


def fill_shelves(site, visitor, folder, size):
    """Become a new visitor, who has made some drawings."""
    del visitor.cookies["visitor"]
    for drawing in any_letters(3 * size, np.random.default_rng()):
        nine(visitor, get(visitor, "/draw/strokes/", sent(drawing)))
    wait_while(lambda: queued(visitor))


def mine(visitor, _, size):
    assert b"A drawing" in visitor.request("", "/mine/").data
