"""Who has a place, whose answers count, and who is paid."""

import pytest

from generation.models import Sample
from judging.models import Participant, Trial
from judging.results.flow import flow
from judging.runner import places
from judging.studies import lifecycle
from tests.judging.playing import (
    Player,
    built,
    drawn_for,
    judging_of,
    lapse,
    plain_study,
    recruit,
    use_scribe,
)
from tests.judging.reading import Owner, rows
from tests.support.simulated import researcher

pytestmark = pytest.mark.django_db

RETURN = "Please return your submission"
QUIZ = [{"text": "Which?", "options": ["This", "That"], "answer": 0}]


def begun(study, **query):
    """A judge who has answered one trial."""
    player = Player().join(study, **query)
    player.answer(player.state["trials"][0])
    return player


def test_a_recruit_who_leaves_midway_does_not_count_and_is_replaced_at_once():
    owner = Owner(study := plain_study(judges=1, owner=researcher("ada")))
    begun(study, **recruit("returner"))
    assert owner.findings() == [] and "count once they finish" in owner.dashboard().text
    assert len(Player().join(study, **recruit("replacement")).judge()) == 4
    [finding], download = owner.findings(), owner.download()
    assert (finding["judges"], finding["answers"]) == (1, 4)
    assert b"returner" not in b"".join(download.values())
    assert b"1 had begun the trials" in download["methods.txt"]
    assert [row["recruiter_id"] for row in owner.pay_list()] == ["replacement"]


def test_a_plan_may_count_unfinished_recruits():
    study = plain_study(count_unfinished_recruits=True)
    begun(study, **recruit("a"))
    assert Trial.objects.by_people().count() == 1


def test_a_replacement_takes_the_place_of_the_recruit_who_has_been_idle_longest():
    study = plain_study(conditions=3, judges=1)
    first, _, third = (begun(study, **recruit(name)) for name in ("a", "idle", "c"))
    for busy in first, third:
        busy.answer(busy.state["trials"][0])
    Player().join(study, **recruit("new"))
    conditions = dict(study.participants.values_list("recruiter_id", "condition"))
    assert conditions["new"] == conditions["idle"]


def test_when_two_share_a_place_the_first_to_finish_counts_and_both_are_paid():
    study = plain_study(judges=1, survey=["Why?"])
    slow, quick = (Player().join(study, **recruit(name)) for name in ("slow", "quick"))
    slow.judge(), quick.judge()
    for player in quick, slow:
        assert study.plan.codes.done in player.do("survey", answers=[""])["html"]
    assert list(study.participants.counted().values_list("recruiter_id")) == [("quick",)]


def test_someone_who_found_the_study_full_gets_in_when_a_place_comes_free():
    study = plain_study(judges=1)
    holder, waiting = begun(study), Player().join(study, **recruit("a"))
    assert "is full" in waiting.state["html"] and RETURN in waiting.state["html"]
    lapse(holder)
    assert len(waiting.join(study, **recruit("a")).judge()) == 4


@pytest.mark.parametrize("closes", [False, True])
def test_lapsed_judges_cannot_move_a_final_result_and_are_paid(closes):
    owner = Owner(study := plain_study(judges=6, owner=researcher("ada")))
    lapse(*(lapsed := [begun(study) for _ in range(5)]))
    for number in range(6):
        Player().join(study).judge(is_right=number % 2)
    if closes:
        lifecycle.close(study)
    final = owner.findings()
    for player in lapsed:
        assert study.plan.codes.done in player.answer(player.state["trials"][0])["html"]
    assert owner.findings() == final
    assert flow(study) == [("Finished", 6), ("Stopped early by the study, with full pay", 5)]
    assert [row["outcome"] for row in owner.pay_list()] == ["stopped"] * 5 + ["done"] * 6


def test_a_lapsed_judge_carries_on_while_there_is_room():
    study = plain_study(judges=2)
    lapse(player := begun(study))
    Player().join(study)
    assert len(player.judge()) == 3
    assert sorted(places.holders(study).values_list("seat", flat=True)) == [0, 1]


def test_closing_during_the_quiz_says_so_and_opening_again_lets_them_in():
    study = plain_study(quiz=QUIZ)
    player = Player().join(study, **recruit("a"))
    lifecycle.close(study)
    page = player.do("quiz", answers=[0], attempt=0)["html"]
    assert "not open" in page and RETURN in page and "full" not in page
    lifecycle.open_study(study)
    assert player.do()["screen"] == "trials"


def test_every_unpaid_exit_asks_for_a_return_and_never_gives_the_completion_code():
    study = plain_study(consent="May we?", quiz=QUIZ)
    refuser, failer = (Player().join(study, **recruit(name)) for name in "ab")
    refuser.do("consent", agreed=False), failer.do("consent", agreed=True)
    for attempt in range(2):
        failer.do("quiz", answers=[1], attempt=attempt)
    lifecycle.close(study)
    late, codes = Player().join(study, **recruit("c")), study.plan.codes
    for player, code in (refuser, codes.declined), (failer, codes.failed_quiz), (late, codes.full):
        page = player.state["html"]
        assert RETURN in page and code in page and codes.done not in page


def test_the_plain_link_and_then_prolific_s_make_one_record():
    study = plain_study()
    player = Player().join(study)
    player.judge()
    assert study.plan.codes.done in player.join(study, **recruit("a")).state["html"]
    assert Participant.objects.counted().get().recruiter_id == "a"
    (gone := Player().join(study)).do("withdraw")
    assert "You withdrew" in gone.join(study, **recruit("b")).state["error"]


class TestCollected:
    @pytest.fixture
    def drawers(self, monkeypatch):
        use_scribe(monkeypatch)
        return drawn_for({"items": 2, "prompts": 2, "judges": 2}, researcher("ada"))

    @pytest.fixture
    def study(self, drawers):
        self.ada = Player().join(drawers).copy_all()
        Player().join(drawers, **recruit("bob")).copy_all()
        lifecycle.close(drawers)
        study = built("exemplars", judging_of(drawers, cells=1, trials=2, judges=2, consent="OK?"))
        lifecycle.open_study(study)
        return study

    def test_a_drawer_is_turned_away_before_consent(self, study):
        for drawer in self.ada.join(study), Player().join(study, **recruit("bob")):
            assert "You drew for it" in drawer.state["html"]
            assert study.plan.codes.done not in drawer.state["html"]
        assert RETURN in drawer.state["html"] and not places.holders(study).exists()

    def test_its_drawings_stay_off_public_pages_until_the_last_judge_has_ended(self, study):
        finisher, dropout = Player().join(study), Player().join(study)
        finisher.do("consent", agreed=True), dropout.do("consent", agreed=True)
        lifecycle.close(study)
        finisher.judge()
        drawn = Sample.objects.exclude(visitor=None)
        assert not drawn.shown().exists()
        lapse(dropout)
        assert drawn.shown().count() == 4
        assert dropout.do()["screen"] == "exit"

    def test_a_drawer_with_everything_rejected_is_paid_and_replaced(self, drawers):
        owner = Owner(drawers)
        for name in "ab":
            Player().join(drawers, **recruit(name)).copy_all()
        third = Player().join(drawers, **recruit("c"))
        assert "is full" in third.state["html"]
        first, second = Sample.objects.exclude(visitor=None).order_by("pk")[:2]
        owner.admin("review", rejected=[first.pk])
        assert "is full" in third.do()["html"]
        owner.admin("review", rejected=[second.pk])
        short = Owner(
            lifecycle.create(
                drawers.owner, "Short", "exemplars", judging_of(drawers, cells=2, trials=2)
            )
        )
        assert "Open it again for more drawers" in short.admin().text
        third.do()
        third.copy_all()
        assert "2 items" in short.admin().text
        assert [row["recruiter_id"] for row in owner.pay_list()] == ["a", "b", "c"]

    def test_an_unfinished_recruit_s_drawings_are_not_used(self, drawers):
        Player().join(drawers, **recruit("returner")).copy()
        download = Owner(drawers).download()
        assert (download["drawings.ndjson"], rows(download["participants.csv"])) == (b"", [])
