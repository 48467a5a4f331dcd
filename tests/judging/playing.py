"""Studies to take part in, a machine that draws at once, and participants who use the views."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from uuid import uuid4

import numpy as np
from django.db import connection
from django.utils import timezone

from generation import registry
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError
from generation.models import Sample, Visitor
from judging import kinds, presets
from judging.blinding import blinding
from judging.design import Arm, Design
from judging.items import turing
from judging.models import Item, Participant, Study, Trial
from judging.studies import lifecycle
from tests.support.letters import LETTERS, handwritten
from tests.support.visitors import STROKES, Browser, run_jobs

TESTS_OF_2015 = [name for name, test in presets.turing_tests().items() if test.name_in_2015]
BARE = {"consent": "", "instructions": "", "quiz": [], "survey": [], "control_trials": 0}


class Scribe:
    """Stands in for every model: exact coordinates, and a shakier hand than people's."""

    version = "1"

    def like(self, groups, writers=None):
        return self

    def exemplars(self, target, count, rng):
        return [handwritten("P", rng, wobble=5).moved(0.6) for _ in range(count)]

    def invent(self, examples, count, rng):
        return self.exemplars(None, count, rng)

    def parse(self, target, rng, effort):
        raise InputError("A scribe only copies.")


def use_scribe(monkeypatch):
    """Quick stimuli: a stand-in for every model, and small pictures."""
    monkeypatch.setattr(blinding, "GRID_PIXELS", 150)
    monkeypatch.setattr(registry, "_load", lambda entry: Scribe())


def with_a_mouse(drawing):
    """As a mouse would report it: whole pixels, and times from a 60 Hz clock."""
    return Drawing(tuple(np.round(s[::2] / (1, 1, 16.7)) * (1, 1, 16.7) for s in drawing.strokes))


def collected(preset, drawers, copies=1):
    """A closed collection, in which each drawer has drawn for its one subject."""
    test, rng = presets.find_test(preset), np.random.default_rng(1)
    study = lifecycle.create(None, "Drawers", preset, Design(), kinds.COLLECTION)
    shown = {"unconstrained": 0, "alphabet": len(LETTERS)}.get(preset, 1)
    own = {"collection": study.collection, "label": "subject"}
    samples = [Sample.of(handwritten(name, rng), **own) for name in list(LETTERS)[:shown]]
    for number in range(drawers):
        by = {"visitor": Visitor.objects.create(), "drawer": f"drawer{number:03}"}
        drawn = [with_a_mouse(handwritten("P", rng, wobble=1)) for _ in range(copies)]
        samples += [Sample.of(ink, **own, **by) for ink in drawn]
    Sample.objects.bulk_create(samples)
    people = {"people": "collection", "people_collection": study.collection_id}
    return test.design().but(**people, **BARE, seed=1)


def drawn_for(design, owner=None):
    """An open collection for the exemplars test, whose subjects are a few letters."""
    plan = Design(**design)
    study = lifecycle.create(owner, "Drawers", "exemplars", plan, kinds.COLLECTION)
    rng, names = np.random.default_rng(1), list(LETTERS)[: plan.items]
    Sample.objects.bulk_create(
        Sample.of(handwritten(name, rng), collection=study.collection, label=name) for name in names
    )
    Study.objects.filter(pk=study.pk).update(phase=Study.Phase.READY)
    lifecycle.open_study(study)
    return study


def judging_of(drawers, **changes):
    """A design whose people are those of a collection."""
    people = {"people": "collection", "people_collection": drawers.collection_id}
    return presets.find_test(drawers.preset).design().but(**{**people, **BARE, **changes})


def lapse(*players):
    keys = [player.home.split("/")[2] for player in players]
    Participant.objects.filter(key__in=keys).update(seen_at=timezone.now() - timedelta(hours=1))


def recruit(name):
    """The query of Prolific's link."""
    return {"PROLIFIC_PID": name, "STUDY_ID": "study", "SESSION_ID": f"session-{name}"}


def at_once(count, deed):
    def in_own_connection(number):
        try:
            return deed(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(in_own_connection, range(count)))


def built(preset, design, owner=None):
    study = lifecycle.create(owner, "A study", preset, design)
    lifecycle.make_stimuli(study)
    run_jobs()
    study.refresh_from_db()
    return study


def plain_study(items=12, conditions=1, owner=None, **design):
    """An open study whose options are words, so that a test can read which side is which."""
    arms = [Arm(name=f"Arm {number}", machine="bpl") for number in range(conditions)]
    plan = Design(conditions=arms, trials=4, feedback_every=0).but(**design)
    study = lifecycle.create(owner, "A study", "exemplars", plan)
    for condition in study.conditions.all():
        Item.objects.bulk_create(
            Item(condition=condition, name=n, cluster=n, truth=1, options=["person", "machine"])
            for n in range(items)
        )
        Item.objects.bulk_create(
            Item(
                condition=condition,
                name=f"control1-{n}",
                is_catch=True,
                is_control=True,
                truth=1,
                options=["person", "scribble"],
            )
            for n in range(plan.control_trials)
        )
        turing.make_catches(condition)
    Study.objects.filter(pk=study.pk).update(phase=Study.Phase.READY)
    lifecycle.open_study(study)
    return study


class Player(Browser):
    """A participant. `state` is the last screen that the server sent."""

    def join(self, study, url=None, **query):
        self.state = self._shown(self.send(url or study.get_absolute_url(), **query).json())
        self.home = self.state.get("home")
        return self

    def do(self, action="screen", **body):
        self.state = self._shown(self.send(f"{self.home}{action}/", **body).json())
        return self.state

    def _shown(self, screen):
        """A round's result is a page of its own."""
        return (
            screen | {"html": self.get(screen["address"]).text} if "address" in screen else screen
        )

    def answer(self, trial, is_right=True, **body):
        row = Trial.objects.select_related("item").filter(key=trial["key"]).first()
        choice = row.order.index(row.item.truth) ^ (not is_right) if row else 0  # taken back
        sent = {"key": trial["key"], "choice": choice, "response_ms": 900, **body}
        reply = self.send(f"{self.home}answer/", **sent).json()
        self.state = self._shown(reply) if "screen" in reply else self.state | reply
        return reply

    def judge(self, is_right=True):
        """Answer every trial, and return the trials."""
        seen = []
        while self.state["screen"] == "trials":
            seen.append(self.state["trials"][0])
            if self.answer(seen[-1], is_right).get("trials") == []:  # a last explanation
                self.do()
        return seen

    def copy(self, strokes=STROKES, pointer="pen"):
        return self.do(
            "drawing", strokes=strokes, key=uuid4().hex, task=self.state["task"], pointer=pointer
        )

    def copy_all(self):
        while self.state["screen"] == "drawing":
            self.copy()
        return self
