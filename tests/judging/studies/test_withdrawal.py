from functools import partial

import pytest

from generation.models import Sample
from generation.web import changes
from judging.models import Item, Participant, Study, Trial
from judging.studies import games, lifecycle
from tests.judging.playing import (
    Player,
    at_once,
    built,
    drawn_for,
    judging_of,
    plain_study,
    recruit,
    use_scribe,
)
from tests.judging.reading import Owner
from tests.support.simulated import researcher
from tests.support.visitors import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def scribe(monkeypatch):
    use_scribe(monkeypatch)


class TestADrawer:
    """Ten drawers make five items of two drawings a side."""

    @pytest.fixture
    def drawers(self):
        drawers = drawn_for({"items": 1, "prompts": 1}, researcher("ada"))
        self.players = [Player().join(drawers).copy_all() for _ in range(10)]
        lifecycle.close(drawers)
        return drawers

    def study(self, drawers, trials):
        return built("exemplars", judging_of(drawers, cells=2, trials=trials), drawers.owner)

    def test_an_unopened_study_is_made_again(self, drawers):
        study = self.study(drawers, trials=4)
        self.players[0].do("withdraw")
        run_jobs()
        study.refresh_from_db()
        assert (study.phase, lifecycle.progress(study)) == ("ready", (4, 4))
        assert not Item.objects.filter(is_retired=True).exists()
        assert Sample.objects.exclude(visitor=None).filter(cells__isnull=False).count() == 8

    def test_an_open_study_warns_its_owner_and_carries_on_while_it_can(self, drawers):
        lifecycle.open_study(study := self.study(drawers, trials=4))
        judge, owner = Player().join(study), Owner(study)
        self.players[0].do("withdraw")
        for page in owner.admin(), owner.dashboard(), owner.get("/dashboard/"):
            assert "taken 1 of 5 items" in page.text and "stopped recruiting" not in page.text
        assert "and 4 items" in owner.admin().text
        assert b"(4 items, and 1 more until" in owner.download()["methods.txt"]
        assert len(judge.join(study).judge()) == len(Player().join(study).judge()) == 4

    def test_what_a_model_drew_in_their_hand_goes_too(self, drawers):
        lifecycle.open_study(self.study(drawers, trials=4))
        imitations = Sample.objects.exclude(model="")
        assert imitations.count() == 10
        self.players[0].do("withdraw")
        assert imitations.count() == imitations.filter(cells__item__is_retired=False).count() == 8

    def test_an_open_study_that_is_short_stops_recruiting(self, drawers):
        lifecycle.open_study(study := self.study(drawers, trials=5))
        judge, owner = Player().join(study), Owner(study)
        self.players[0].do("withdraw")
        assert "stopped recruiting" in owner.admin().text
        newcomer = Player().join(study, **recruit("a")).state["html"]
        assert "not open" in newcomer and study.plan.codes.done not in newcomer
        assert "You can stop here" in judge.do()["html"]
        assert [row["outcome"] for row in owner.pay_list()] == ["stopped"]
        owner.admin("act", action="close")
        assert "Copy the study" in owner.admin("act", action="open").text


def test_a_finisher_keeps_their_pay_and_both_sides_are_told():
    owner = Owner(study := plain_study(owner=researcher("ada")))
    stays, leaves = (Player().join(study, **recruit(name)) for name in ("stays", "leaves"))
    stays.judge(), leaves.judge()
    assert "you keep any pay" in leaves.state["html"]
    page = leaves.do("withdraw")["html"]
    assert "You keep any pay" in page and study.plan.codes.done in page
    assert [row["outcome"] for row in owner.pay_list()] == ["done", "withdrew afterwards"]
    assert "1 participant withdrew after earning" in owner.admin("pay").text
    page = owner.admin("pay", bonus="0.5", claimants="stays,leaves\nstranger").text
    assert ">stays&#10;leaves<" in page and ">stays,0.50&#10;leaves,0.50<" in page


def test_pasted_returns_are_withdrawn_only_once_confirmed_and_are_not_owed():
    owner = Owner(study := plain_study(owner=researcher("ada")))
    for name in "ab":
        Player().join(study, **recruit(name)).judge()
    assert "2 ids pasted, and 1 participant found" in owner.admin("returned", returned="b z").text
    assert Participant.objects.count() == 2
    owner.admin("returned", returned="b z", confirmed="")
    assert [row["recruiter_id"] for row in owner.pay_list()] == ["a"]
    assert owner.findings()[0]["judges"] == 1


def test_a_student_s_drawing_leaves_every_phone_and_reloading_does_not_enrol_them(monkeypatch):
    Player().post("/class/")
    run_jobs()
    study = Study.objects.get()
    leaver, *others = (Player().join(study).copy_all() for _ in range(3))
    games.end_drawing(study)
    run_jobs()
    assert {player.do()["total"] for player in others} == {6}
    told = []
    monkeypatch.setattr(changes, "announce", told.append)
    leaver.do("withdraw")
    assert study.topic in told
    assert {player.do()["total"] for player in others} == {3}
    assert not Trial.objects.filter(item__is_retired=True).exists()
    assert "You withdrew" in leaver.join(study).state["error"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("step", ["consent", "last answer", "drawing", "withdrawal"])
def test_a_withdrawal_that_races_another_step_deletes_everything(step):
    if step == "drawing":
        study = drawn_for({"items": 1, "prompts": 1})
    else:
        study = plain_study(trials=1, consent="May we?" * (step == "consent"))
    for _ in range(10):
        player, other_tab = Player().join(study), Player()
        other_tab.home = player.home
        deed = {
            "consent": lambda player: player.do("consent", agreed=True),
            "last answer": lambda player: player.send(
                f"{player.home}answer/",
                key=player.state["trials"][0]["key"],
                choice=0,
                response_ms=9,
            ).json(),
            "drawing": Player.copy,
            "withdrawal": lambda player: player.do("withdraw"),
        }[step]
        deeds = [partial(deed, player), partial(other_tab.do, "withdraw")]
        replies = at_once(2, lambda number, deeds=deeds: deeds[number]())
        assert [reply for reply in replies if "error" in reply] == []
    assert not Participant.objects.exists() and not Trial.objects.exists()
    assert not Sample.objects.exclude(visitor=None).exists()
    assert study.withdrawals.count() == 10
