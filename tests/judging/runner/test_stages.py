from itertools import chain

import pytest
from django.contrib.auth.models import User

from judging import presets
from judging.models import Participant, Study, Trial
from judging.results.flow import flow
from judging.studies import lifecycle
from tests.judging.playing import Player, drawn_for, plain_study

pytestmark = pytest.mark.django_db

PROTOCOL = presets.EXEMPLARS.design().model_dump(
    include={"consent", "instructions", "quiz", "survey"}
)
RIGHT = [question["answer"] for question in PROTOCOL["quiz"]]
PROLIFIC = {"PROLIFIC_PID": "5f1a", "STUDY_ID": "60b2", "SESSION_ID": "71c3"}
BACK = "https://app.prolific.com/submissions/complete?cc="


@pytest.fixture
def study():
    return plain_study(**PROTOCOL)


def to_the_quiz(player):
    assert player.do("consent", agreed=True)["screen"] == "instructions"
    assert player.do("instructions")["screen"] == "quiz"
    return player


def test_a_recruit_goes_from_consent_to_the_completion_code(study):
    player = to_the_quiz(Player().join(study, **PROLIFIC))
    player.do("quiz", answers=RIGHT, attempt=0)
    assert len(player.judge()) == 4
    assert study.plan.codes.done not in player.state["html"]
    words = '=SUM(1), "quoted"\nand a second line'
    assert BACK + study.plan.codes.done in player.do("survey", answers=[words, "\0"])["html"]
    judge = Participant.objects.get()
    assert (judge.stage, judge.recruiter_id, judge.recruiter_session) == ("done", "5f1a", "71c3")
    assert list(judge.survey.values()) == [words, ""]


def test_no_stage_can_be_skipped(study):
    player = Player().join(study)
    assert player.do("quiz", answers=RIGHT, attempt=0)["screen"] == "consent"
    assert player.do("survey", answers=[])["screen"] == "consent"
    assert player.join(study).state["screen"] == "consent"


def test_there_is_no_code_until_the_last_answer_is_saved():
    study = plain_study(survey=["Why?"])
    player = Player().join(study)
    for _ in range(3):
        player.answer(player.state["trials"][0])
    assert study.plan.codes.done not in str(player.do("survey", answers=["So"]))
    player.judge()
    assert study.plan.codes.done in player.do("survey", answers=["So"])["html"]


def test_finishing_twice_leaves_one_record():
    study = plain_study(survey=["Why?"])
    player = Player().join(study)
    player.judge()
    player.do("survey", answers=["first"])
    player.do("survey", answers=["second"])
    assert study.plan.codes.done in player.join(study).state["html"]
    assert Participant.objects.get().survey == {"Why?": "first"}


def test_refused_consent_has_its_own_exit_and_takes_no_place(study):
    player = Player().join(study, **PROLIFIC)
    assert BACK + study.plan.codes.declined in player.do("consent", agreed=False)["html"]
    assert Participant.objects.get().seat is None


def test_two_failed_quizzes_end_it_but_one_sent_twice_does_not(study):
    player = to_the_quiz(Player().join(study, **PROLIFIC))
    assert player.do("quiz", answers=[0] * 5, attempt=0)["screen"] == "instructions"
    player.do("instructions")
    assert player.do("quiz", answers=[0] * 5, attempt=0)["screen"] == "quiz"
    assert BACK + study.plan.codes.failed_quiz in player.do("quiz", answers=[], attempt=1)["html"]


def test_a_study_that_fills_during_the_quiz_says_so():
    study = plain_study(judges=1, **PROTOCOL)
    quick, slow = to_the_quiz(Player().join(study)), to_the_quiz(Player().join(study, **PROLIFIC))
    quick.do("quiz", answers=RIGHT, attempt=0)
    assert BACK + study.plan.codes.full in slow.do("quiz", answers=RIGHT, attempt=0)["html"]


def test_a_recruit_resumes_in_another_browser_only_with_the_same_session(study):
    home = Player().join(study, **PROLIFIC).home
    assert Player().join(study, **PROLIFIC).home == home
    assert "already" in Player().join(study, **PROLIFIC | {"SESSION_ID": "other"}).state["error"]


def test_a_recruit_who_loses_the_query_is_still_the_same_person(study):
    player = Player().join(study, **PROLIFIC)
    assert player.home == player.join(study).home


def test_a_recruit_is_known_by_the_plain_link_in_a_second_browser_even_after_withdrawing(study):
    first, second = (Player().join(study, **PROLIFIC) for _ in range(2))
    assert second.join(study).home == first.home
    assert Participant.objects.count() == 1
    second.do("withdraw")
    for browser in (first, second):
        assert "You withdrew" in browser.join(study).state["error"]
    assert study.withdrawals.count() == 1


@pytest.mark.parametrize("finisher", [0, 1], ids=["by Prolific's link", "by the plain link"])
def test_two_records_that_prove_to_be_one_person_s_become_the_one_further_on(finisher):
    study = plain_study()
    browsers = Player().join(study, **PROLIFIC), Player().join(study)
    browsers[finisher].judge()
    home = browsers[finisher].home
    assert browsers[1].join(study, **PROLIFIC).home == home
    assert [browser.join(study).home for browser in browsers] == [home, home]
    kept = Participant.objects.get()
    assert (kept.recruiter_id, kept.stage) == (PROLIFIC["PROLIFIC_PID"], "done")


def test_a_drawer_cannot_judge_their_collection_from_their_second_browser():
    drawers = drawn_for({"items": 1, "prompts": 1})
    Player().join(drawers, **PROLIFIC).copy_all()
    second = Player().join(drawers, **PROLIFIC)
    second.join(study := plain_study(people="collection", people_collection=drawers.collection_id))
    assert study.participants.get().stage == "drew"


def test_a_link_whose_placeholders_were_not_filled_in_says_so(study):
    state = Player().join(study, PROLIFIC_PID="{{%PROLIFIC_PID%}}").state
    assert "only from Prolific" in state["error"] and not Participant.objects.exists()


def test_loading_the_page_takes_no_place(study):
    assert Player().get(study.get_absolute_url()).status_code == 200
    assert not Participant.objects.exists()


def test_a_researchers_words_stay_text():
    state = Player().join(plain_study(consent="<script>alert(1)</script>")).state
    assert "&lt;script&gt;" in state["html"]


def test_closing_admits_nobody_new_and_lets_judges_finish():
    study = plain_study()
    inside = Player().join(study)
    lifecycle.close(study)
    assert "not open" in Player().join(study).state["html"]
    inside.judge()
    assert study.plan.codes.done in inside.state["html"]


def test_withdrawal_deletes_the_participant_and_frees_the_place():
    study = plain_study(judges=1)
    player = Player().join(study, **PROLIFIC)
    player.judge()
    assert [player.do("withdraw")["screen"] for _ in range(2)] == ["withdrawn"] * 2
    assert not Participant.objects.exists() and not Trial.objects.exists()
    assert Player().join(study).state["screen"] == "trials"


def test_withdrawing_gives_no_second_try_and_keeps_no_id(study):
    recruit, passer_by = Player().join(study, **PROLIFIC), Player().join(study)
    assert "Prolific" in recruit.do("withdraw")["html"]
    assert "Prolific" not in passer_by.do("withdraw")["html"]
    returns = recruit.join(study), passer_by.join(study), Player().join(study, **PROLIFIC)
    assert all("You withdrew" in player.state["error"] for player in returns)
    assert not Participant.objects.exists() and flow(study) == [("Withdrew", 2)]
    kept = set(chain(*study.withdrawals.values_list()))
    assert not kept & {"5f1a", str(recruit.id), str(passer_by.id)}
    assert recruit.join(study, PROLIFIC_PID="flatmate").state["screen"] == "consent"
    assert Player().join(plain_study(), **PROLIFIC).state["screen"] == "trials"


def test_a_preview_counts_for_nothing_and_is_the_owners_alone():
    owner, other = (User.objects.create_user(name, is_staff=True) for name in ("ada", "bob"))
    study = plain_study(judges=1, owner=owner)
    Study.objects.update(phase=Study.Phase.READY)
    url, researcher = f"{study.get_absolute_url()}preview/", Player()
    assert researcher.send(url).status_code == 302
    researcher.force_login(other)
    assert researcher.send(url).status_code == 404
    researcher.force_login(owner)
    assert len(researcher.join(study, url).judge()) == 4
    assert not Trial.objects.by_people().exists()
    lifecycle.open_study(study)
    assert researcher.join(study, url).state["screen"] == "trials"  # afresh
    assert researcher.join(study).state["screen"] == "trials"
