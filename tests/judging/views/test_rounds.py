"""A round's result: its address, its sums, and other people's answers beside it."""

import re

import pytest

from generation.models import Visitor
from judging import kinds
from judging.models import Item, Participant, Study, Trial
from judging.runner import trials
from tests.judging.playing import BARE, Player, plain_study

pytestmark = pytest.mark.django_db


def public_game(items):
    game = plain_study(items, **BARE)
    Study.objects.update(kind=kinds.DEMO.name)
    return game


def score(page):
    return re.search('id="score">(.*?)<', page)[1]


def test_each_round_keeps_its_address_its_score_and_its_own_trials():
    game, player = public_game(items=12), Player()
    Item.objects.filter(name__in=range(6, 12)).update(is_retired=True)
    addresses = []
    for is_right in (True, False, True):  # four trials, a short round of two, and then four more
        player.join(game).judge(is_right)
        addresses.append(player.state["address"])
        if len(addresses) == 2:
            assert player.join(game).state["address"] == addresses[1]
            assert "Play on" not in player.state["html"]
            Item.objects.update(is_retired=False)
    assert [player.join(game).state[name] for name in ("answered", "total")] == [0, 2]
    player.answer(player.state["trials"][0], is_right=False)
    pages = [player.get(address).text for address in addresses]
    assert [(score(page), page.count("your pick")) for page in pages] == [
        ("4 of 4", 4),
        ("0 of 2", 2),
        ("4 of 4", 4),
    ]
    assert all("8 of 10 over 3 rounds" in page for page in pages)


def test_a_shared_result_shows_the_score_and_no_trial_or_key():
    (player := Player().join(public_game(items=4))).judge()
    page = Player().get(player.state["address"]).text
    assert score(page) == "4 of 4" and "Play it yourself" in page
    assert "reviewed" not in page and Participant.objects.get().key not in page


@pytest.mark.parametrize("kind", kinds.KINDS.values(), ids=kinds.KINDS)
def test_only_a_finished_round_of_a_public_game_or_practice_has_a_page(kind):
    player = Player().join(public_game(items=4))
    first = player.state["trials"][0]
    player.answer(first)
    assert player.get(f"/round/{first['key']}/").status_code == 404
    player.judge()
    Study.objects.update(kind=kind.name)
    is_shown = player.get(f"/round/{first['key']}/").status_code == 200
    assert is_shown == (kind.name in ("demo", "practice"))


def test_others_are_other_people_on_the_same_trials():
    game = public_game(items=8)
    player, _, elsewhere = (Player().join(game) for _ in range(3))  # only neighbours share items
    player.judge()
    elsewhere.judge()
    assert "4 answers to other trials" in player.do()["html"]
    assert "got this right" not in player.state["html"]

    arm, same = game.conditions.get(), Item.objects.filter(trials__participant__visitor=player.id)
    trials.answer_as_model(arm, "bpl", dict.fromkeys(same, 1))
    for is_right, who in (
        (True, {"visitor": Visitor.objects.create()}),
        (False, {"visitor": Visitor.objects.create()}),
        (False, {"visitor": Visitor.objects.create()}),
        (True, {"visitor": Visitor.objects.create(), "is_preview": True}),
        (True, {}),  # simulated
    ):
        other = Participant.objects.create(study=game, condition=arm, **who)
        given = {"participant": other, "order": [0, 1], "choice": 0, "correct": is_right}
        Trial.objects.bulk_create(Trial(item=item, position=item.pk, **given) for item in same)
    page = player.do()["html"]
    assert page.count("1 of 3 others got this right") == 4
    assert re.search('id="others".*12 answers to the same.*>33%<', page)


def test_the_second_player_already_sees_how_the_first_did_on_half_their_trials():
    game = public_game(items=40)
    Player().join(game).judge()
    (second := Player().join(game)).judge()
    assert second.state["html"].count("1 of 1 other got this right") == 2
