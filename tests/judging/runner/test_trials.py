import re
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from judging.models import Participant, Trial
from judging.runner import places, seats, trials
from tests.judging.playing import Player, at_once, plain_study

pytestmark = pytest.mark.django_db


def test_the_server_scores_the_side_that_was_picked():
    player = Player().join(plain_study())
    for word in ("machine", "person"):
        trial = player.state["trials"][0]
        player.answer(trial, choice=trial["options"].index(word), response_ms=1234, replays=2)
    stored = Trial.objects.answered().order_by("position")
    assert list(stored.values_list("correct", "response_ms", "replays")) == [
        (True, 1234, 2),
        (False, 1234, 2),
    ]


def test_a_trial_on_the_wire_is_a_key_a_position_and_what_is_shown():
    [trial, _] = Player().join(plain_study()).state["trials"]
    assert set(trial) == {"key", "position", "prompt", "options"}


def test_the_first_answer_stands():
    player = Player().join(plain_study())
    first, second = player.state["trials"]
    player.answer(first, is_right=True)
    repeat = player.answer(first, is_right=False)
    assert list(Trial.objects.answered().values_list("correct", flat=True)) == [True]
    assert repeat["trials"][0] == second


@pytest.mark.django_db(transaction=True)
def test_answers_that_race_are_stored_once():
    key = Player().join(plain_study()).state["trials"][0]["key"]
    judge = Participant.objects.select_related("study").get()
    results = at_once(6, lambda number: trials.record_answer(judge, key, number % 2, 100 + number))
    assert results.count(0) == 1
    assert Trial.objects.answered().get().response_ms == 100 + results.index(0)


def test_a_reload_brings_back_the_same_trial_on_the_same_sides():
    study = plain_study()
    player = Player().join(study)
    player.answer(player.state["trials"][0])
    waiting = player.state["trials"]
    assert player.join(study).state["trials"] == waiting
    assert (player.state["answered"], Participant.objects.count()) == (1, 1)


def test_an_answer_brings_the_trial_that_the_page_lacks_in_four_queries(django_assert_num_queries):
    player = Player().join(plain_study())
    first, second = player.state["trials"]
    sent = {"key": first["key"], "choice": 0, "response_ms": 900, "held": [second["key"]]}
    with django_assert_num_queries(4):
        reply = player.send(f"{player.home}answer/", **sent).json()
    assert [trial["position"] for trial in reply["trials"]] == [2]


def test_nobody_can_answer_for_another():
    study = plain_study()
    one, other = Player().join(study), Player().join(study)
    other.answer(one.state["trials"][0])
    assert not Trial.objects.answered().exists()


@pytest.mark.parametrize(
    "fault", [{"choice": 2}, {"choice": -1}, {"response_ms": -1}, {"response_ms": 2**40}]
)
def test_an_impossible_answer_is_refused(fault):
    player = Player().join(plain_study())
    assert "error" in player.answer(player.state["trials"][0], **fault)
    assert not Trial.objects.answered().exists()


def test_feedback_comes_in_blocks_only():
    player = Player().join(plain_study(trials=12, feedback_every=5))
    scores = [player.answer(player.state["trials"][0], n < 7)["feedback"] for n in range(11)]
    blocks = {n: re.findall(r"\d+ of \d+", score) for n, score in enumerate(scores, 1) if score}
    assert blocks == {5: ["5 of 5"], 10: ["2 of 5"]}


def test_skipping_to_the_end_of_a_block_brings_no_score():
    player = Player().join(plain_study(trials=12, feedback_every=5))
    assert player.answer({"key": Trial.objects.get(position=4).key})["feedback"] is None


@pytest.mark.parametrize("feedback_every", [0, 5])
def test_the_last_page_gives_a_score_only_where_there_is_feedback(feedback_every):
    player = Player().join(plain_study(feedback_every=feedback_every))
    player.judge()
    assert ("4 of 4" in player.state["html"]) == bool(feedback_every)


def test_sides_are_a_fair_coin():
    study = plain_study(items=200, trials=200)
    for _ in range(3):
        Player().join(study)
    on_the_left = sum(order[0] for order in Trial.objects.values_list("order", flat=True))
    assert 235 < on_the_left < 365  # 300 ± 5.3 standard deviations


def test_catch_trials_are_added_to_the_trials():
    seen = Player().join(plain_study(catch_trials=2)).judge()
    assert (len(seen), sum("Attention" in trial["options"][0] for trial in seen)) == (6, 2)


def test_judges_share_the_pool_evenly_and_see_no_item_twice():
    study = plain_study(items=12, trials=4)
    for _ in range(6):
        Player().join(study)
    assert set(Counter(Trial.objects.values_list("item", flat=True)).values()) == {2}
    assert Trial.objects.values("participant", "item").distinct().count() == 24


@given(st.integers(1, 40), st.integers(1, 40), st.integers(0, 500))
def test_any_seat_is_offered_the_whole_pool_once(pool, size, seat):
    assert sorted(seats.share(range(pool), seat, size, seed=3)) == list(range(pool))


@pytest.mark.django_db(transaction=True)
def test_twenty_arrive_at_once_and_lapsed_places_are_refilled():
    study = plain_study(conditions=3, judges=6)
    screens = at_once(20, lambda _: Player().join(study).state["screen"])
    assert Counter(screens) == {"trials": 18, "exit": 2}
    held = set(places.holders(study).values_list("condition", "seat"))
    assert held == {(c.pk, seat) for c in study.conditions.all() for seat in range(6)}

    gone = Participant.objects.filter(condition=study.conditions.last(), seat__in=[1, 4])
    gone.update(seen_at=timezone.now() - timedelta(hours=1))
    assert [Player().join(study).state["screen"] for _ in range(3)] == ["trials", "trials", "exit"]
    assert set(places.holders(study).values_list("condition", "seat")) == held


def test_a_finished_judge_keeps_the_place_for_good():
    study = plain_study(judges=1)
    Player().join(study).judge()
    Participant.objects.update(seen_at=timezone.now() - timedelta(days=9))
    assert "full" in Player().join(study).state["html"]


def test_a_model_answers_apart_from_people_and_takes_no_place():
    study = plain_study(judges=1)
    condition = study.conditions.get()
    first, second = condition.items.all()[:2]
    trials.answer_as_model(condition, "bpl", {first: 1, second: 0})
    trials.answer_as_model(condition, "bpl", {first: 0})
    assert trials.score(Trial.objects.all()) == trials.Score(right=1, answered=2)
    assert not Trial.objects.by_people().exists()
    assert not places.holders(study).exists()
