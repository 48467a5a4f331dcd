from dataclasses import replace

import pytest
from django.contrib.auth.models import User

from generation.ink.framing import as_character
from generation.oneshot.runs import Run
from judging import presets
from judging.items import one_shot
from judging.models import Item
from judging.presets import ONE_SHOT
from judging.results.accuracy import summarise
from judging.results.records import Records
from judging.studies import games
from tests.judging.playing import Player
from tests.support.letters import LETTERS, handwritten, letter
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture
def study(monkeypatch, rng):
    """Ten trials on our own letters. One's truth is mislabelled, so that every model errs once."""
    classes = [[as_character(letter(name))] for name in LETTERS]
    tests = [as_character(handwritten(name, rng, 1)) for name in list(LETTERS)[:5]]
    runs = [
        Run("one", classes, tests, [0, 1, 2, 3, 4]),
        Run("two", classes, tests, [0, 1, 2, 3, 5]),
    ]
    monkeypatch.setattr(one_shot, "RUNS", len(runs))
    monkeypatch.setattr(one_shot, "_runs", lambda: runs)
    monkeypatch.setitem(presets.PRESETS, "one-shot", replace(ONE_SHOT, game_items=10))
    monkeypatch.setattr(games, "can_demonstrate", lambda preset: True)
    made = games.demonstration("one-shot")
    run_jobs()
    made.refresh_from_db()
    return made


def errors(study):
    return summarise(study, ONE_SHOT, Records.of(study)).overall.errors


def test_people_and_models_are_compared_on_the_same_trials(study, client):
    before = errors(study)
    assert (before.items, before.people) == (10, None)
    assert list(before.models.values()) == pytest.approx([0.1] * len(one_shot.MODELS))

    player = Player().join(study)
    assert "<animate" not in str(player.state)  # the morph would give the answer away
    answered = []
    for is_right in (True, False, True, True):
        trial = player.state["trials"][0]
        answered.append(Item.objects.get(trials__key=trial["key"]).name)
        assert "<animate" in str(player.answer(trial, is_right))
    after = errors(study)
    assert (after.items, after.people.level) == (4, 0.25)
    assert set(after.models.values()) == {answered.count("Run 2, test 5") / 4}

    client.force_login(User.objects.create(username="ada", is_staff=True))
    page = client.get("/dashboard/one-shot/").text
    assert "25.0%" in page and "4 answers by 1 participant" in page
