"""The one-shot and question tests as a researcher's own studies."""

import csv
import io
import json
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from generation import registry
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from generation.oneshot.runs import Run
from judging import presets
from judging.items import one_shot
from judging.models import Item, Study
from judging.presets import ONE_SHOT
from judging.results import export, state
from judging.runner.dealing import Card, by_cluster
from judging.studies import from_file, games, lifecycle
from judging.study_file import StudyFile
from tests.judging.playing import Player, recruit
from tests.judging.researching import example
from tests.support.letters import LETTERS, letter
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


class FirstPicker:
    version = "7"

    def classify(self, test, classes):
        return -np.arange(len(classes))


@pytest.fixture
def make(tmp_path, admin_user, monkeypatch):
    """Makes a study from a file's text. The right class is the first in half of the trials."""
    inks = [as_character(letter(name)) for name in list(LETTERS)[:4]]
    runs = [Run("run", [[ink] for ink in inks], inks[:2], [0, 1])] * 6
    monkeypatch.setattr(one_shot, "RUNS", len(runs))
    monkeypatch.setattr(one_shot, "_runs", lambda: runs)
    monkeypatch.setattr(registry, "_load", lambda entry: FirstPicker())

    def made(text):
        (tmp_path / "study.toml").write_text(text)
        return from_file.make(admin_user, StudyFile.read(tmp_path / "study.toml"))

    return made


def one_shot_file(**design):
    settings = "".join(f"{name} = {value}\n" for name, value in design.items())
    return f'title = "Once"\ntest = "one-shot"\n[design]\n{settings}'


def take_part(study, name, rights, ms=900):
    player = Player().join(study, **recruit(name))
    assert "seeing it once" in player.state["html"]
    player.do("consent", agreed=True)
    player.do("instructions")
    player.do("quiz", answers=[question.answer for question in study.plan.quiz], attempt=0)
    replies = [player.answer(player.state["trials"][0], right, response_ms=ms) for right in rights]
    assert not any(reply.get("feedback") for reply in replies)
    return player.do("survey", answers=["No"])["html"]


def test_a_one_shot_study_runs_from_its_file_to_its_download(make, admin_client):
    study = make(one_shot_file(items=12, trials=3, judges=3))
    lifecycle.make_stimuli(study)
    run_jobs()
    lifecycle.open_study(study)
    last = take_part(study, "a", [True, True, False])
    assert study.plan.codes.done in last and "You were right" not in last
    take_part(study, "b", [True] * 3)
    take_part(study, "hasty", [False] * 3, ms=100)
    assert "This study is full" in Player().join(study).do()["html"]

    reply = admin_client.get(f"/dashboard/studies/{study.key}/export/")
    download = zipfile.ZipFile(io.BytesIO(reply.getvalue()))
    answers, items, models = (
        list(csv.DictReader(io.StringIO(download.read(f"{name}.csv").decode())))
        for name in ("answers", "items", "models")
    )
    truths = {row["item"]: row["truth"] for row in items}
    assert all((row["option"] == truths[row["item"]]) == int(row["correct"]) for row in answers)
    assert len({(row["judge"], row["cluster"]) for row in answers}) == len(answers) == 9
    assert {(row["option"], row["version"]) for row in models} == {("1", "7")}
    assert download.read(f"{items[0]['folder']}/option-4.png").startswith(b"\x89PNG")

    kept = [row for row in answers if row["excluded"] == "0"]
    (result,) = json.loads(download.read("results.json"))
    assert result["people"]["level"] == 5 / 6
    assert result["models"]["best"] == sum(truths[row["item"]] == "1" for row in kept) / 6
    assert state.as_json(study, "")["accuracy"] == [result]
    methods = download.read("methods.txt").decode()
    assert "no feedback" in methods and "83.3%" in methods and "it was 55.6%" in methods
    for address in ("/dashboard/", f"/dashboard/studies/{study.key}/"):
        assert "83.3%" in admin_client.get(address).text

    again = StudyFile(**json.loads(dict(export.files(study))["design.json"]))
    assert from_file.make(study.owner, again).plan.seed == study.plan.seed
    assert lifecycle.copy(study, study.owner).plan.control_trials == 0


def test_a_score_between_blocks_never_shows_the_right_answer(make):
    study = make(one_shot_file(items=6, trials=6, feedback_every=5, consent='""', quiz=[]))
    lifecycle.make_stimuli(study)
    run_jobs()
    lifecycle.open_study(study)
    player = Player().join(study)
    player.do("instructions")
    replies = [player.answer(player.state["trials"][0]) for _ in range(5)]
    assert "5 of 5" in replies[-1]["feedback"] and "<img" not in replies[-1]["feedback"]
    assert not Item.objects.exclude(explanation="").exists()


def test_the_public_game_gives_no_answers_to_an_open_studys_trials(make, monkeypatch):
    monkeypatch.setattr(one_shot, "_explanation", lambda *_: "")
    monkeypatch.setitem(presets.PRESETS, "one-shot", replace(ONE_SHOT, game_items=12))
    study, game = make(one_shot_file(items=6, trials=6)), games.demonstration("one-shot")
    lifecycle.make_stimuli(study)
    run_jobs()
    lifecycle.open_study(study)

    def dealt_to_a_newcomer():
        Player().join(game).do()
        trials = game.participants.people().latest("pk").trials
        return {name[-6:] for name in trials.values_list("item__name", flat=True)}

    assert dealt_to_a_newcomer() == {"test 2"}
    lifecycle.close(study)
    assert dealt_to_a_newcomer() == {"test 1", "test 2"}


def test_by_default_each_trial_is_answered_once_and_nobody_meets_an_alphabet_twice():
    plan = ONE_SHOT.design()
    pool = [Card(n, "", f"alphabet{n % 10}", 20, False, False, False) for n in range(plan.items)]
    hands = [list(by_cluster(pool, n, plan.trials, 3))[: plan.trials] for n in range(plan.judges)]
    assert {len({card.cluster for card in hand}) for hand in hands} == {plan.trials}
    assert Counter(card for hand in hands for card in hand) == Counter(pool)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (one_shot_file(items=401), "design.items: This test has 400"),
        (one_shot_file(control_trials=8), "design.control_trials: This setting is for Turing"),
        (one_shot_file(feedback_every=1), "blocks of at least 5"),
        (one_shot_file(exclusions="{ max_same_side = 0.9 }"), "no sides"),
        ('start = "own"\n' + one_shot_file(), "start: .* one way to begin"),
        ('kind = "collection"\n' + one_shot_file(), "no drawings to collect"),
    ],
)
def test_what_is_for_turing_tests_is_refused(make, text, cause):
    with pytest.raises(InputError, match=cause):
        make(text)


def test_the_manuals_file_makes_a_study(make):
    assert make(example("one-shot.toml")).plan.catch_trials == 1


@pytest.mark.parametrize("test", ["one-shot", "questions"])
def test_the_admin_starts_one_and_saves_its_design(admin_client, test):
    start = {"title": "Mine", "test": test, "start": "own"}
    page = admin_client.post("/admin/judging/study/add/", start, follow=True).text
    assert "no feedback" in page and "Power calculator" not in page
    before = (study := Study.objects.get()).plan
    address = f"/admin/judging/study/{study.pk}/design/"
    form = admin_client.get(address).context["form"]
    assert not {"margin", "people", "control_trials"} & set(form.fields)
    typed = {field.name: field.value() for field in form if field.value() is not None}
    admin_client.post(address, typed | {"catch_trials": 2})
    assert Study.objects.get().plan == before.but(catch_trials=2)
