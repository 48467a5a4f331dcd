import io
import re
import tomllib
import zipfile
from functools import partial

import numpy as np
import pytest
from django.urls import reverse
from django.utils.html import escape
from PIL import Image, ImageSequence

from generation import registry
from generation.ink import ndjson
from generation.ink.drawing import Drawing
from generation.jobs import worker
from generation.models import Collection, Sample, Visitor
from judging import presets
from judging.admin import review
from judging.blinding import blinding
from judging.items import prompts, turing
from judging.machine import controls
from judging.models import Item, Participant, Study, Trial
from judging.runner import drawing_tasks
from judging.starts import STARTS
from judging.studies import lifecycle
from tests.judging.playing import Player, built, collected, drawn_for, judging_of, use_scribe
from tests.judging.reading import Owner
from tests.judging.researching import example, run_example_model
from tests.support.letters import letter
from tests.support.simulated import judged_study, researcher, write_evaluation_set
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


def named(name, was="My model"):
    """What is typed in the box of one of the researcher's own models."""
    return {f"model_{was.encode().hex()}": name}


class Researcher:
    """Uses the admin's forms as a browser would."""

    def __init__(self, client):
        self.client = client
        client.force_login(researcher("ada"))

    def start(self, test="exemplars", start="own"):
        form = {"title": "Mine", "test": test, "start": start}
        self.client.post(reverse("admin:judging_study_add"), form)
        self.study = Study.objects.latest("pk")
        return self.study

    def get(self, page):
        return self.client.get(reverse(f"admin:judging_study_{page}", args=[self.study.pk]))

    def post(self, page, /, **form):
        address = reverse(f"admin:judging_study_{page}", args=[self.study.pk])
        response = self.client.post(address, form, follow=True)
        while worker.run_next("bulk"):
            pass
        self.study = Study.objects.order_by("pk").last()
        return response

    def design(self, **changes):
        shown = {field.name: field.value() for field in self.get("design").context["form"]}
        typed = {name: "" if value is None else value for name, value in shown.items()}
        sent = {k: v.replace("\n", "\r\n") if isinstance(v, str) else v for k, v in typed.items()}
        return self.post("design", **sent | changes)

    def download(self, name):
        return self.client.get(reverse(f"judging:{name}", args=[self.study.key])).getvalue()


@pytest.fixture
def ada(client, tmp_path, monkeypatch):
    write_evaluation_set(tmp_path)
    monkeypatch.setattr(blinding, "GRID_PIXELS", 150)
    monkeypatch.setenv("INKLING_DATA", str(tmp_path))
    return Researcher(client)


@pytest.fixture
def ready(ada, tmp_path):
    """A study whose stimuli were made from the outputs of the manual's example model."""
    ada.start()
    ada.design(trials=10, cells=2, control_trials=0)
    with run_example_model(ada.download("study-prompts"), tmp_path / "model").open("rb") as file:
        response = ada.post("upload", condition="My model", outputs=file)
    assert "Checked and stored 24 outputs" in response.text
    ada.post("act", action="build")
    assert "12 items made" in ada.get("change").text
    return ada


@pytest.mark.parametrize(
    ("test", "start"),
    [
        (test.name, name)
        for test in presets.turing_tests().values()
        for name, start in STARTS.items()
        if start.suits_words or not test.asks_for_words
    ],
)
def test_every_preset_survives_its_form_unchanged(ada, test, start):
    before = ada.start(test, start).plan
    assert "The design is saved" in ada.design().text
    assert ada.study.plan == before


def test_the_form_sets_the_design(ada):
    ada.start()
    ada.design(
        **named("Large"),
        new_models="\r\nSmall\r\n\r\n",
        machines=["people", "bpl-one-spline"],
        margin="7",
        min_median_ms="",
        quiz="Pick?\r\n- the person\r\n* the machine",
        done="C0DE",
    )
    design = ada.study.plan
    assert [arm.machine for arm in design.conditions] == [
        *["upload"] * 2,
        "bpl-one-spline",
        "people",
    ]
    assert (design.margin, design.exclusions.min_median_ms, design.codes.done) == (
        0.07,
        None,
        "C0DE",
    )
    assert (design.quiz[0].options, design.quiz[0].answer) == (("the person", "the machine"), 1)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"trials": 0}, "greater than or equal to 1"),
        (named(""), "at least one condition"),
        ({"new_models": "My model"}, "the same name"),
        ({"quiz": "Pick?\n- a\n- b"}, "exactly one of them marked"),
        ({"feedback_every": 1}, "blocks of at least"),
        ({"done": "two words"}, "letters and digits"),
        ({"people": "collection:1"}, "valid choice"),
        ({"trials": 49, "items": 10}, "49 trials need more than the 10 items"),
        ({"done": "SAME", "declined": "same"}, "This is the completion code too"),
        ({"lapse_minutes": 9999999999}, "less than or equal to 525600"),
        ({"feedback_every": 10**20}, "less than or equal to 1000"),
        ({"control_trials": 4}, "fewer than 5 control trials"),
    ],
)
def test_a_bad_design_is_explained_and_not_kept(ada, change, words):
    before = ada.start().design
    assert words in ada.design(title="Changed", **change).text
    assert (ada.study.design, ada.study.title) == (before, "Mine")


def test_the_study_s_page_counts_real_items_and_names_missing_data(ada):
    ada.start()
    assert "90 judges and 12 items" in ada.get("change").text
    ada.start(start="replication")
    assert "Cannot find the 2015 stimuli" in ada.get("change").text
    assert b"Cannot find the 2015 stimuli" in ada.download("study-prompts")


def test_a_faulty_upload_stores_nothing(ada):
    ada.start()
    file = io.BytesIO(b'{"target": "<b>"}')
    file.name = "o.ndjson"
    text = ada.post("upload", condition="My model", outputs=file).text
    assert "Script1-character06-typical: missing." in text
    assert not Sample.objects.exists() and not Collection.objects.exists()


def test_opening_freezes_and_a_copy_can_change(ready):
    assert "PROLIFIC_PID={{%PROLIFIC_PID%}}" in ready.post("act", action="open").text
    frozen = ready.study
    ready.design(margin=20)
    assert "frozen when it opened" in ready.post("act", action="delete").text
    assert "frozen when it opened" in ready.post("act", action="build").text
    assert (ready.study.plan.margin, Item.objects.count()) == (0.05, 12)
    names = zipfile.ZipFile(io.BytesIO(ready.download("study-export"))).namelist()
    assert (
        sum(name.endswith(("/prompt.png", "/people.png", "/machine.png")) for name in names) == 36
    )

    ready.post("act", action="copy")
    ready.design(margin=20)
    ready.post("act", action="build")
    assert (ready.study.phase, ready.study.plan.margin) == (Study.Phase.READY, 0.2)
    ready.post("act", action="delete")
    assert (ready.study, Item.objects.count()) == (frozen, 12)


def test_the_machine_judge_runs_before_anyone_is_paid(ready, client, monkeypatch):
    use_scribe(monkeypatch)
    # The neural judges have tests of their own.
    monkeypatch.setattr(controls, "examine", partial(controls.examine, network=False))
    client.post(reverse("judging:dashboard-examine", args=[ready.study.key]))
    while worker.run_next("bulk"):
        pass
    page = client.get(reverse("judging:dashboard-study", args=[ready.study.key]))
    (outcome,) = page.context["summary"].outcomes
    assert outcome.finding is None
    assert outcome.examination.level.items == 12
    assert escape(outcome.examination.verdict) in page.text
    assert "People against people" in page.text


def test_the_manual_s_generator_becomes_a_condition(ada, tmp_path, monkeypatch):
    (tmp_path / "shaky.py").write_text(example("shaky.py"))
    (info := tmp_path / "shaky-1.dist-info").mkdir()
    ((group, points),) = tomllib.loads(example("pyproject.toml"))["project"]["entry-points"].items()
    (info / "METADATA").write_text("Name: shaky")
    (info / "entry_points.txt").write_text(f"[{group}]\nshaky = {points['shaky']}")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    ada.start()
    ada.design(**named(""), machines=["shaky"], items=1, trials=1, cells=2, control_trials=0)
    ada.post("act", action="build")
    assert ada.study.conditions.get().name == "BPL with a tremor"
    item = ada.client.get(reverse("judging:dashboard-item", args=[Item.objects.get().pk]))
    assert item.json()["html"].count('class="cell"') == 4  # strokes, which can be replayed
    machine = turing.samples(Item.objects.get())[2]
    assert [(sample.model, sample.version) for sample in machine] == [("shaky", "1")] * 2


def test_rejected_drawings_leave_the_collection(ada):
    collection = ada.start(start="collection").collection
    ink, source = Drawing.from_paths([[(9, 9), (80, 70)]]), {"visitor": Visitor.objects.create()}
    kept, bad, foreign = Sample.objects.bulk_create(
        Sample.of(ink, collection=place, **source) for place in (collection, collection, None)
    )
    assert ada.get("review").text.count('name="rejected"') == 2
    ada.post("review", shown=[kept.pk, bad.pk], rejected=[bad.pk, foreign.pk])
    assert list(Sample.objects.filter(review="rejected")) == [bad]
    assert list(drawing_tasks.drawings_in(collection.pk)) == [kept]
    archive = zipfile.ZipFile(io.BytesIO(ada.download("study-export")))
    assert archive.read("drawings.ndjson").count(b'"rejected"') == 1
    ada.start()
    ada.design(people=f"collection:{collection.pk}")
    assert ada.study.plan.people_collection == collection.pk


def test_deleting_a_participant_takes_their_answers(ada, client):
    judged_study(researcher("ada"), {"a": 0.5})
    address = reverse("admin:judging_participant_delete", args=[Participant.objects.first().pk])
    assert "with their answers and drawings" in client.get(address).text
    client.post(address, {"post": "yes"})
    assert (Participant.objects.count(), Trial.objects.count()) == (11, 220)


def test_a_wider_margin_takes_fewer_judges(ada, client):
    def plans(**query):
        return client.get(reverse("admin:judging_study_power"), query).context["plans"]

    assert plans(margin=10)[-1].judges < plans()[-1].judges / 2
    assert plans(margin="nan") == plans(clusters=10, cluster_spread=20) == []


def outputs_for(study, shape="P"):
    lines = [
        ndjson.write_line(p.name, letter(shape)) * study.plan.cells for p in prompts.of_study(study)
    ]
    file = io.BytesIO("".join(lines).encode())
    file.name = f"{shape}.ndjson"
    return file


def test_a_model_s_upload_link_is_still_its_own_after_another_s_upload(ada):
    ada.start()
    ada.design(**named("A"), new_models="B & b", cells=1, trials=5)
    _, link = re.findall(r'href="([^"]*upload/\?[^"]*)"', ada.get("change").text)
    ada.post("upload", condition="A", outputs=outputs_for(ada.study, "P"))
    chosen = re.search(r'<option value="([^"]*)" selected', ada.client.get(link).text)[1]
    assert chosen == "B &amp; b"
    ada.post("upload", condition="B & b", outputs=outputs_for(ada.study, "Z"))
    assert [c.outputs.name for c in ada.study.conditions.all()] == ["P.ndjson", "Z.ndjson"]
    ada.design(**named("", "B & b"))
    assert not re.search(r'<option value="A" selected', ada.client.get(link).text)


@pytest.mark.parametrize(
    "change", [named("Renamed"), {"done": "OTHER"}, {"judges": 7, "consent": "May we?"}]
)
def test_a_change_that_the_stimuli_do_not_depend_on_keeps_them(ready, change):
    items, outputs = set(Item.objects.all()), ready.study.conditions.get().outputs
    assert "The design is saved" in ready.design(**change).text
    assert (ready.study.phase, ready.study.conditions.get().outputs) == ("ready", outputs)
    assert set(ready.study.conditions.get().items.all()) == items


@pytest.mark.parametrize("name", ["Another", "My model"])
def test_a_model_that_takes_another_s_place_has_none_of_its_outputs(ready, name):
    ready.design(**named(""), new_models=name)
    condition = ready.study.conditions.get()
    assert (condition.name, condition.outputs, ready.study.phase) == (name, None, "draft")
    assert not Item.objects.exists() and not Collection.objects.exists()


def test_outputs_follow_their_models_when_names_are_exchanged(ada):
    ada.start()
    ada.design(**named("P"), new_models="Z", cells=1, trials=5)
    for name in "PZ":
        ada.post("upload", condition=name, outputs=outputs_for(ada.study, name))
    ada.design(**named("Z", "P"), **named("P", "Z"))
    found = {c.name: c.outputs.name for c in ada.study.conditions.all()}
    assert found == {"Z": "P.ndjson", "P": "Z.ndjson"}
    lifecycle.revise(ada.study, ada.study.plan.but(conditions=[{"name": "Q", "machine": "upload"}]))
    assert ada.study.conditions.get().outputs is None


def test_another_condition_keeps_the_first_s_stimuli_and_other_cells_do_not(ready):
    items = set(Item.objects.all())
    ready.design(machines=["people"])
    assert (ready.study.phase, set(Item.objects.all())) == ("draft", items)
    ready.design(cells=1)
    assert not Item.objects.exists() and not Sample.objects.filter(collection=None).exists()
    assert ready.study.conditions.first().outputs.samples.count() == 24


@pytest.mark.parametrize("items", [200, 5], ids=["every side", "some sides"])
@pytest.mark.parametrize("loss", ["rejection", "withdrawal"])
def test_losing_a_drawing_keeps_the_upload_and_the_other_stimuli(ada, loss, items):
    drawers = drawn_for({"items": 3, "prompts": 3}, researcher("ada"))
    players = {(player := Player().join(drawers).copy_all()).id: player for _ in range(5)}
    lifecycle.close(drawers)
    arms = presets.EXEMPLARS.own_model_design().conditions
    design = judging_of(drawers, conditions=arms, cells=2, trials=2, items=items)
    ada.study = study = lifecycle.create(drawers.owner, "Mine", "exemplars", design)
    ada.post("upload", condition="My model", outputs=outputs_for(study))
    ada.post("act", action="build")
    lost = Sample.objects.exclude(visitor=None).exclude(cells=None).order_by("drawer").first()
    others = set(Item.objects.exclude(name__startswith=lost.label))
    if loss == "rejection":
        Owner(drawers).admin("review", rejected=[lost.pk])
    else:
        players[lost.visitor_id].do("withdraw")
    run_jobs()
    study.refresh_from_db()
    assert (study.phase, study.problem, Item.objects.count()) == ("ready", "", min(items, 6))
    assert loss == "withdrawal" or others <= set(Item.objects.all())
    shown = [s.pk for item in Item.objects.all() for side in turing.samples(item)[1:] for s in side]
    assert len(set(shown)) == len(shown) and lost.pk not in shown


def test_next_in_review_saves_the_ticks(ada, monkeypatch):
    monkeypatch.setattr(review, "PAGE", 1)
    ada.study = drawn_for({"items": 2, "prompts": 2}, researcher("ada"))
    Player().join(ada.study).copy_all()
    page = ada.get("review")
    assert '<button class="go plain" name="page" value="2">Next' in page.text
    [ticked] = page.context["drawings"]
    response = ada.post("review", shown=[ticked.pk], rejected=[ticked.pk], page=2)
    assert response.context["drawings"].number == 2
    assert Sample.objects.get(review="rejected") == ticked


def test_a_drawer_cannot_have_more_prompts_than_there_are(ada):
    ada.start(start="collection")
    assert "25 prompts of 3 in all" in ada.design(items=3).context["form"].errors["prompts"][0]
    ada.design(people="omniglot")
    ada.post("act", action="build")
    assert "The data has 12 prompts" in ada.study.problem


def test_a_collection_in_use_cannot_be_deleted(ada):
    collection = ada.start(start="collection")
    ada.start()
    ada.design(people=f"collection:{collection.collection_id}", title="Its user")
    assert "“Its user” takes its people" in Owner(collection).admin("act", action="delete").text
    assert ada.get("change").status_code == 200 and Study.objects.count() == 2


def test_a_movie_study_s_download_has_movies_that_play(monkeypatch):
    use_scribe(monkeypatch)
    study = built("dynamic", collected("dynamic", drawers=1).but(trials=1), researcher("ada"))
    movies = [file for name, file in Owner(study).download().items() if name.endswith(".gif")]
    assert len(movies) == 2
    for movie in movies:
        frames = ImageSequence.Iterator(Image.open(io.BytesIO(movie)))
        ink = [(np.asarray(frame.convert("L")) < 200).sum() for frame in frames]
        assert len(ink) > 20 and ink == sorted(ink) and ink[-1] > 5 * ink[0]
