"""Visitors for tests that call the views directly, and a worker that runs when told to."""

from uuid import uuid4

from django.test import Client

from generation.jobs import worker
from generation.models import Job
from generation.web import visitors

STROKES = [[[30, 80, 0], [52, 22, 400], [74, 80, 800]], [[40, 58, 1200], [65, 58, 1500]]]


class Browser(Client):
    """A visitor who speaks as the site's scripts do, from an address of their own."""

    def __init__(self, **options):
        self.id = uuid4()
        super().__init__(**{"REMOTE_ADDR": self.id.hex, **options})
        self.cookies[visitors.COOKIE] = visitors.cookie_for(self.id)

    def send(self, url, **body):
        return self.post(url, body, "application/json", headers={"Accept": "application/json"})

    def draw(self, url="/draw/strokes/", **body):
        return self.send(url, **{"strokes": STROKES, "pointer": "pen", "key": uuid4().hex, **body})

    def read(self, url):
        return self.get(url).json()


def run_jobs():
    while any(worker.run_next(queue) for queue in Job.Queue.values):
        pass
