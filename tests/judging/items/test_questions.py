import csv
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from django.contrib.auth.models import User

from generation.scenes import evaluation_data
from generation.scenes.wording import encode
from judging import presets
from judging.models import Item, Trial
from judging.presets import QUESTIONS
from judging.results import export
from judging.results.accuracy import summarise
from judging.results.records import Records
from judging.studies import games
from tests.judging.playing import Player
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db

ITEMS = 14


@pytest.fixture
def study(monkeypatch):
    monkeypatch.setitem(presets.PRESETS, "questions", replace(QUESTIONS, game_items=ITEMS))
    monkeypatch.setattr(evaluation_data, "MOST_DRAWINGS", 3)
    made = games.demonstration("questions")
    run_jobs()
    made.refresh_from_db()
    return made


def compare(study):
    return summarise(study, QUESTIONS, Records.of(study)).comparisons


def play(study, right):
    """Answer ten questions, the first `right` of them rightly, and return their items."""
    player, items = Player().join(study), []
    while player.state["screen"] == "trials":
        trial = player.state["trials"][0]
        items.append(item := Item.objects.get(trials__key=trial["key"]))
        assert trial["options"] == item.options  # counts stay in order
        player.answer(trial, choice=item.truth if len(items) <= right else int(not item.truth))
    return items


def test_people_and_models_are_compared_on_the_same_questions(study, client):
    overall = compare(study)[0]
    assert (overall.group, overall.items, overall.people) == ("all", ITEMS, None)
    assert Trial.objects.count() == 6 * ITEMS and max(overall.models.values()) > 0.9

    items = play(study, right=7) + play(study, right=10)
    overall, *types = compare(study)
    assert (overall.people.level, overall.people.judges) == (17 / 20, 2)
    by_kind_and_by_hops = sum(each.people.answers for each in types if each.people)
    assert by_kind_and_by_hops == 2 * 20
    for entry, share in overall.models.items():
        right = [item.trials.get(participant__model=entry.name).correct for item in items]
        assert share == sum(right) / 20

    files = dict(export.files(study))
    rows = list(csv.DictReader(b"".join(files["items.csv"]).decode().splitlines()))
    assert all(row["question"].endswith("?") and encode(row["models_question"]) for row in rows)
    assert any(row["question"].startswith("A is the ") for row in rows)
    assert ElementTree.fromstring(files["stimuli/question-1/prompt.svg"]).get("class") == "scene"

    assert client.get("/dashboard/questions/").status_code == 302
    client.force_login(User.objects.create(username="ada", is_staff=True))
    page = client.get("/dashboard/questions/").text
    assert (
        "85.0%" in page and "20 answers by 2 participants" in page and "not CLEVR results" in page
    )
