"""People and a researcher act in any order, on a collection and on the study that judges it.

What each participant's own screens told them is the reference. `python -m tests.deployed` runs
this on PostgreSQL, and INTERLEAVINGS=50 makes it longer.
"""

import json
import os
import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile

import pytest
from django.apps import apps
from django.db import transaction

from generation.models import Sample
from judging.design import Arm
from judging.downloads import zipped
from judging.models import Participant
from judging.results import export, pay
from judging.runner import places
from judging.studies import lifecycle
from tests.judging.playing import Player, built, drawn_for, judging_of, lapse, recruit, use_scribe
from tests.judging.reading import Owner, analyzed, as_json, rows, unzipped
from tests.support.simulated import researcher

PLACES = {"drawers": 5, "study": 1}  # in each condition
WHERE = ["study", "study", "study", "drawers"]
TO_THE_END = 20  # steps
WALKS, MOVES = int(os.environ.get("INTERLEAVINGS", 2)), 45


@dataclass
class Person:
    player: Player
    where: str
    query: dict
    pseudonym: str
    is_careful: bool = True
    answers: int = 0  # that the site took
    has_code: bool = False
    has_finished: bool = False
    is_at_survey: bool = False
    has_left: bool = False  # returned the study on Prolific, which does not tell the site
    is_withdrawn: bool = False

    @property
    def id(self):
        return self.query.get("PROLIFIC_PID", "")

    @property
    def counts(self):
        return not self.is_withdrawn and (self.has_finished or not self.id)


class Walk:
    """One seeded sequence of moves. It weights them, so that studies fill as well as empty."""

    def __init__(self, seed, studies, first_people, folder):
        self.rng, self.studies, self.folder = random.Random(seed), studies, folder
        self.people = [replace(person) for person in first_people]
        self.owners = {where: Owner(study) for where, study in studies.items()}
        self.final, self.reached = None, set()

    def run(self):
        moves = {
            self.arrive: 8,
            self.carry_on: 7,
            self.lapse: 3,
            self.return_on_prolific: 2,
            self.withdraw: 2,
            self.reject: 1,
            self.close_or_reopen: 3,
        }
        for move in self.rng.choices(list(moves), list(moves.values()), k=MOVES):
            if where := move():
                print(move.__name__, where)  # shown if a check fails
                self.check(where)

    def pick(self, is_wanted, where=None):
        where = where or self.rng.choice(WHERE)
        wanted = [person for person in self.people if person.where == where and is_wanted(person)]
        return self.rng.choice(wanted or [None])

    def arrive(self):
        where = self.rng.choice(WHERE)
        name = self.rng.choice([None, f"recruit{len(self.people):03}"])
        self.people.append(person := arrival(self.studies[where], where, name))
        person.is_careful = self.rng.random() < 0.75
        work(person, self.studies[where], self.rng.choice([0, 2, 2, TO_THE_END]))
        return where

    def carry_on(self):
        if person := self.pick(self.rng.choice([is_unfinished, is_halfway])):
            if self.rng.random() < 0.5:
                person.player.join(self.studies[person.where], **person.query)
            work(
                person, self.studies[person.where], self.rng.choice([1, 8, TO_THE_END, TO_THE_END])
            )
        return person and person.where

    def lapse(self):
        if person := self.pick(self.rng.choice([is_unfinished, is_halfway])):
            lapse(person.player)
        return person and person.where

    def return_on_prolific(self):
        """The site hears of it only if the researcher pastes the id."""
        if person := self.pick(lambda person: person.id):
            person.has_left = True
            if self.rng.random() < 0.5:
                self.owners[person.where].admin("returned", returned=person.id, confirmed="")
                person.is_withdrawn, person.has_code, self.final = True, False, None
        return person and person.where

    def withdraw(self):
        if person := self.pick(lambda person: not (person.is_withdrawn or person.has_left)):
            again = Player()
            again.cookies, again.home = person.player.cookies, person.player.home
            assert again.do("withdraw")["screen"] == "withdrawn"
            again.join(self.studies[person.where], **person.query)
            assert "You withdrew" in again.state["error"]
            person.is_withdrawn, self.final = True, None
        return person and person.where

    def reject(self):
        if person := self.pick(lambda person: person.counts, "drawers"):
            drawn = Sample.objects.filter(drawer=person.pseudonym).values_list("pk", flat=True)
            ticked = list(drawn[: self.rng.choice([1, 2, 2])])
            self.owners["drawers"].admin("review", rejected=ticked, back="")
        return "drawers"

    def close_or_reopen(self):
        where = self.rng.choice(WHERE)
        self.owners[where].admin("act", action=self.rng.choice(["close", "open", "open"]))
        return where

    def check(self, changed):
        """A change to the collection can reach the study, but not the reverse."""
        for where in dict.fromkeys([changed, "study"]):
            owner = self.owners[where]
            people, download = [p for p in self.people if p.where == where], tables(owner.study)
            page = owner.admin().context
            self.check_places(where, people, page, download)
            self.check_pay(owner, people)
            if where == "study":
                self.check_results(owner, people, page, download)
            self.reached.update(places.standing(owner.study).values_list("status", flat=True))
        self.check_nothing_remains(database())

    def check_places(self, where, people, page, download):
        present = [p for p in people if p.counts]
        kept = set(Sample.objects.exclude(review="rejected").values_list("drawer", flat=True))
        finished = [p for p in present if p.has_finished or p.is_at_survey]
        assert page["finished"] == sum(where == "study" or p.pseudonym in kept for p in finished)
        finishers = places.finishers(self.studies[where])
        for held in finishers, places.holders(self.studies[where]).filter(recruiter_id=""):
            assert max(Counter(p.condition_id for p in held).values(), default=0) <= PLACES[where]
        listed = rows(download["participants.csv"])
        assert [row["judge"] for row in listed] == [p.pseudonym for p in present]
        assert [(row["status"], int(row["count"])) for row in rows(download["flow.csv"])] == page[
            "flow"
        ]
        assert sum(count for _, count in page["flow"]) == len(people)
        if where == "drawers":
            drawn = Counter(
                json.loads(line)["drawer"] for line in download["drawings.ndjson"].splitlines()
            )
            assert drawn == +Counter({p.pseudonym: p.answers for p in present})

    def check_pay(self, owner, people):
        owed = [p for p in people if p.has_code]
        expected = ["" if p.is_withdrawn else p.pseudonym for p in owed]
        assert sorted(row["judge"] for row in owner.pay_list()) == sorted(expected)
        approved = pay.recruiter_ids(owner.study, [p.id for p in people if p.is_withdrawn and p.id])
        assert sorted(approved) == sorted(p.id for p in owed if p.id)

    def check_results(self, owner, people, page, download):
        answers = rows(download["answers.csv"])
        assert Counter(row["judge"] for row in answers) == +Counter(
            {p.pseudonym: p.answers for p in people if p.counts}
        )
        dashboard = owner.dashboard().context
        shown = as_json(dashboard["summary"])
        outcomes, methods = dashboard["summary"].outcomes, download["methods.txt"].decode()
        assert dashboard["flow"] == page["flow"]
        assert sum(outcome.finished for outcome in outcomes) == page["finished"]
        assert re.search(rf"\b{page['finished']} judges? finished", methods)
        withdrew = re.search(r"(\d+) participants? withdrew", methods)
        assert int(withdrew[1] if withdrew else 0) == sum(p.is_withdrawn for p in people)
        assert f"({page['sample'].items} item" in methods
        assert [row for row in json.loads(download["results.json"]) if row["judges"]] == shown
        assert all(finding["sentence"] in methods for finding in shown)
        assert not shown or analyzed(download, self.folder) == shown
        if not any(outcome.is_provisional for outcome in outcomes):
            assert self.final in (None, shown)
            self.final = shown
            self.reached.add("final")

    def check_nothing_remains(self, stored):
        for person in (person for person in self.people if person.is_withdrawn):
            traces = person.pseudonym, person.id, str(person.player.id), person.player.home[3:-1]
            assert [trace for trace in traces if trace and trace in stored] == []


def database():
    """Every row of the studies and the drawings, as text."""
    models = [*apps.get_app_config("judging").get_models(), Sample]
    fields = {
        model: [f.attname for f in model._meta.fields if f.name != "data"] for model in models
    }
    return str([list(model.objects.order_by("pk").values_list(*fields[model])) for model in models])


def tables(study):
    """The download, up to its figures and stimuli."""
    files = takewhile(lambda file: not file[0].startswith("figures/"), export.files(study, True))
    return unzipped(b"".join(zipped(files)))


def is_unfinished(person):
    return not (person.is_withdrawn or person.has_left or person.has_code)


def is_halfway(person):
    return is_unfinished(person) and person.answers > 0


def arrival(study, where, name):
    query = recruit(name) if name else {}
    player = Player().join(study, **query)
    return Person(player, where, query, Participant.objects.latest("pk").pseudonym)


def work(person, study, steps):
    """Do what the screens ask, and note what they say. Some judges miss the controls."""
    player = person.player
    for _ in range(steps):
        match player.do()["screen"]:
            case "consent":
                player.do("consent", agreed=True)
            case "drawing":
                player.copy()
                person.answers += 1
            case "trials":
                player.answer(player.state["trials"][0], person.is_careful or person.answers % 2)
                person.answers += 1
            case "survey":
                player.do("survey", answers=["So"])
            case _:
                break
    page = player.state.get("html", "")
    person.has_code, person.is_at_survey = study.plan.codes.done in page, "a few words" in page
    person.has_finished = "Everything has been saved" in page


@pytest.mark.django_db
def test_places_pay_dashboard_methods_and_download_always_agree(monkeypatch, tmp_path):
    use_scribe(monkeypatch)
    design = {"items": 2, "prompts": 2, "judges": PLACES["drawers"], "consent": "May we?"}
    drawers = drawn_for(design, researcher("ada"))
    first = [arrival(drawers, "drawers", name) for name in ("first-a", None, "first-c", None, None)]
    for person in first:
        work(person, drawers, TO_THE_END)
    lifecycle.close(drawers)
    arms = [Arm(name=name, machine="bpl") for name in "AB"]
    checks = {"control_trials": 5, "catch_trials": 1, "consent": "May we?", "survey": ["Why?"]}
    plan = judging_of(drawers, conditions=arms, cells=1, trials=3, judges=PLACES["study"], **checks)
    lifecycle.open_study(study := built("exemplars", plan, drawers.owner))
    lifecycle.open_study(drawers)
    for name in "first-lapsed", None:
        first.append(person := arrival(study, "study", name))
        work(person, study, 3)
        lapse(person.player)
    reached = set()
    for seed in range(WALKS):
        random.seed(seed)  # breaks ties between conditions
        with transaction.atomic():
            walk = Walk(seed, {"drawers": drawers, "study": study}, first, tmp_path)
            walk.run()
            reached |= walk.reached
            transaction.set_rollback(True)
    assert reached >= {"done", "stopped", "dropped_out", "rejected", "full", "closed", "final"}
