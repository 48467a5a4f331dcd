"""Makes the databases in `stored/` with the code of 8abc373, whose modules it therefore imports.

    PYTHONPATH=CHECKOUT_OF_8abc373 python tests/upgrade/store.py sqlite
    PYTHONPATH=CHECKOUT_OF_8abc373 python tests/upgrade/store.py postgresql

Each run writes an SQL dump, and a JSON file with the site's links and what its downloads held.
All handwriting is made up here, and all participants are simulated.
"""

import io
import json
import lzma
import os
import sqlite3
import subprocess
import sys
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path
from uuid import uuid4

import django
import numpy as np

STORED = Path(__file__).with_name("stored")
SECRET_KEY = "only-for-the-upgrade-test"
rng = np.random.default_rng(0)


def strokes(name="P"):
    from tests.letters import handwritten

    return [stroke[::2].round(1).tolist() for stroke in handwritten(name, rng).strokes]


def drawn(name="P"):
    return {"strokes": strokes(name), "pointer": "pen", "key": uuid4().hex}


def draw_all(player):
    while player.state["screen"] == "drawing":
        player.do("drawing", task=player.state["task"], **drawn())


def run(study, step):
    from tests.visitors import run_jobs

    step(study)
    run_jobs()
    study.refresh_from_db()
    assert not study.problem, study.problem
    return study


def collection(owner):
    """Twelve people copy one prompt each."""
    from judging import studies
    from judging.design import Design
    from tests.judging.playing import Player

    design = Design(people="omniglot", items=1, prompts=1, cells=1)
    study = run(studies.create(owner, "Drawers", "exemplars", design, "collection"), studies.build)
    studies.open_study(study)
    for _ in range(12):
        draw_all(Player().join(study))
    return run(study, studies.close)


def draft(owner, title, drawers):
    from judging import studies
    from judging.design import Arm, Design

    people = {"people": "collection", "people_collection": drawers.collection_id}
    arms = [Arm(name="BPL", machine="bpl")]
    design = Design(conditions=arms, cells=1, trials=6, catch_trials=1, survey=["How?"], **people)
    return studies.create(owner, title, "exemplars", design.but(feedback_every=0))


def judged(study):
    from judging import studies
    from tests.judging.playing import Player

    studies.open_study(run(study, studies.build))
    for number in range(4):
        judge = Player().join(study, PROLIFIC_PID=f"person{number}")
        while judge.state["screen"] == "trials":
            is_right, ms = bool(rng.random() < 0.75), int(rng.integers(600, 3000))
            judge.answer(judge.state["trials"][0], is_right, response_ms=ms)
        judge.do("survey", answers=["The slant, à vue d’œil"])
    return study


def game(path):
    from judging.models import Study
    from tests.judging.playing import Player
    from tests.visitors import run_jobs

    host = Player()
    host.post(path)
    run_jobs()
    return host, Study.objects.latest("pk")


def finished_work(owner):
    """What is at rest when the site stops, by name."""
    from judging import examining, studies
    from tests.judging.playing import Player
    from tests.visitors import run_jobs

    drawers = collection(owner)
    closed = run(run(judged(draft(owner, "Closed", drawers)), examining.start), studies.close)
    opened = judged(draft(owner, "Open", drawers))
    halfway = Player().join(opened)
    halfway.answer(halfway.state["trials"][0])
    host, duel = game("/duel/")
    draw_all(host.join(duel))
    run_jobs()
    Player().join(duel).judge()
    room = host.post("/rooms/new/").url.removesuffix("wall/")
    reply = host.send(f"{room}strokes/", **drawn()).json()
    run_jobs()
    kept = {"collection": drawers, "closed": closed, "open": opened, "duel": duel}
    return kept, host, halfway, room, reply["link"].removeprefix("http://testserver")


def queue_every_kind(owner, kept, host, room):
    """Leave a job of each kind waiting. Returns the studies and the links that wait for them."""
    from generation import questioning
    from generation.ink.drawing import Drawing
    from generation.models import Collection, Job, Sample
    from generation.scenes import arranging
    from judging import building, examining, games, pen_laws, studies
    from tests.generation.laws.arcs import two_thirds_arcs
    from tests.generation.scenes.staging import SCENE

    player, practice = game("/practice/")
    shared_out = draft(owner, "Being made", kept["collection"])
    studies.build(shared_out)
    building.plan_study.function(None, study=shared_out.pk)
    Job.objects.filter(state="queued", kind=building.plan_study.name).delete()
    studies.build(planned := draft(owner, "Being planned", kept["collection"]))
    draw_all(player.join(practice))
    host.post("/class/")
    host.do("reveal")
    host.send("/which/prepare/")
    host.send(f"{room}strokes/", **drawn("F"))
    examining.start(kept["open"])
    games.prepare_demonstration.submit(key="demonstration")
    scene = arranging.to_json(SCENE)
    questioning.answer.submit(scene=scene, question="How many red things are there?", program=[])
    place = Collection.objects.create(kind="room", owner=owner)
    arcs = (Drawing((arc.strokes[0][::8].round(2),)) for arc in two_thirds_arcs(60, rng))
    Sample.objects.bulk_create(Sample.of(arc, pointer="pen", collection=place) for arc in arcs)
    pen_laws.of_pointers(place)
    pen_laws.of_people()
    pen_laws.generator.submit(name="bpl-affine")
    tickets = [
        host.send("/how/strokes/", **drawn()).json(),
        host.send("/how/omniglot/").json(),
        host.send("/watch/another/", own=True).json(),
        host.send("/ask/scene/").json(),
        host.send("/which/ask/", classes=[drawn("F"), drawn("C")], test=drawn("C")).json(),
        (order := host.send("/invent/order/", key=uuid4().hex).json())["job"],
    ]
    links = [ticket["status"] for ticket in tickets] + [order["sheet"]]
    return [shared_out.key, planned.key], links


def fill():
    from django.contrib.auth.models import User
    from django.core.management import call_command
    from django.test import Client

    from generation import jobs

    call_command("migrate", verbosity=0)
    jobs._send_wake = lambda queue: None  # no worker is listening
    owner = User.objects.create(username="owner", is_staff=True)
    kept, host, halfway, room, shared = finished_work(owner)
    (researcher := Client()).force_login(owner)

    def download(study, name):
        response = researcher.get(f"/dashboard/studies/{study.key}/{name}")
        return b"".join(response.streaming_content)

    def texts(study):
        archive = zipfile.ZipFile(io.BytesIO(download(study, "export/?ids")))
        names = [name for name in archive.namelist() if name.endswith((".csv", "json"))]
        names = [name for name in names if name != "codebook.csv"]
        return {name: archive.read(name).decode("utf-8-sig") for name in names}

    downloads = {
        name: {**texts(kept[name]), "pay.csv": download(kept[name], "pay/").decode()}
        for name in ("collection", "closed", "open")
    }
    exemplars = host.get(shared.partition("?")[0] + "exemplars.ndjson").getvalue().decode()
    building, awaited = queue_every_kind(owner, kept, host, room)
    return {
        "secret_key": SECRET_KEY,
        "host": {"cookie": host.cookies["visitor"].value, "duel": host.home},
        "halfway": {"home": halfway.home, "trial": halfway.state["trials"][0]["key"]},
        "studies": {name: study.key for name, study in kept.items()},
        "building": building,
        "awaited": awaited,
        "room": room,
        "shared": shared,
        "exemplars": exemplars,
        "downloads": downloads,
    }


def main(engine):
    from tests.processes import Postgres

    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        os.environ.update(INKLING_HOME=str(home), INKLING_DATA=str(home))
        os.environ.update(INKLING_SECRET_KEY=SECRET_KEY, INKLING_HOSTS="testserver")
        os.environ["DJANGO_SETTINGS_MODULE"] = "turing.settings"
        if engine == "postgresql":
            url = os.environ["INKLING_DATABASE_URL"] = stack.enter_context(Postgres()).create("old")
        django.setup()
        from tests.judging.simulated import write_evaluation_set

        write_evaluation_set(home)
        (home / "strokes_background.zip").symlink_to(home / "strokes_evaluation.zip")
        facts = fill()
        if engine == "postgresql":
            sql = subprocess.check_output([Postgres.program("pg_dump"), "--no-owner", url])
        else:
            sql = "\n".join(sqlite3.connect(home / "inkling.sqlite3").iterdump()).encode()
    STORED.mkdir(exist_ok=True)
    (STORED / f"{engine}.sql.xz").write_bytes(lzma.compress(sql))
    (STORED / f"{engine}.json.xz").write_bytes(lzma.compress(json.dumps(facts).encode()))


if __name__ == "__main__":
    main(sys.argv[1])
