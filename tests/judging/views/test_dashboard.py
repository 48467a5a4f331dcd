import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db.models import Min
from django.urls import reverse
from django.utils import timezone

from judging import kinds
from judging.models import Condition, Participant, Trial
from judging.results import live
from judging.stats.power import Plan
from tests.support.simulated import SMALL, add_judges, judged_study, researcher

pytestmark = pytest.mark.django_db
ONE = Plan(judges=1, items=30, trials=20)


@pytest.fixture
def owner(client):
    client.force_login(user := researcher("ada"))
    return user


def page(client, study):
    return client.get(reverse("judging:dashboard-study", args=[study.key]))


def levels(response):
    return [float(level) for level in re.findall(r'data-id-level="(.*?)"', response.text)]


def share_right(**which):
    trials = Trial.objects.filter(**which)
    return trials.filter(correct=True).count() / trials.count()


def test_each_condition_has_its_level_and_sentence(client, owner):
    study = judged_study(owner, {"<b>full": 0.5, "lesion": 0.85})
    expected = [share_right(item__condition=condition) for condition in study.conditions.all()]
    for response in page(client, study), client.get(reverse("judging:dashboard")):
        assert levels(response) == expected
        assert "Inconclusive" in response.text
        assert "Judges can tell" in response.text
        assert "<b>full" not in response.text


def test_previews_models_catch_trials_and_the_excluded_do_not_count(client, owner):
    study = judged_study(owner, {"a": 0.5})
    condition = study.conditions.get()
    condition.items.filter(name="item0").update(is_catch=True)
    Trial.objects.filter(item__is_catch=True).update(correct=True)
    expected = share_right(item__is_catch=False)
    add_judges(condition, ONE, 2, is_preview=True)
    add_judges(condition, ONE, 2, model="a program")
    add_judges(condition, ONE, 2, median_ms=100)
    response = page(client, study)
    assert levels(response) == [expected]
    assert "Answered too fast" in response.text
    (outcome,) = response.context["summary"].outcomes
    assert (outcome.finding.level.judges, outcome.with_everyone.level.judges) == (12, 13)


@pytest.mark.parametrize(("planned", "is_provisional"), [(12, False), (13, True)])
def test_verdict_is_provisional_until_the_planned_sample_is_in(
    client, owner, planned, is_provisional
):
    study = judged_study(owner, {"a": 0.5}, judges=planned)
    add_judges(study.conditions.get(), ONE, 0.5, stage=Participant.Stage.TRIALS)
    assert ("Provisional" in page(client, study).text) == is_provisional


def test_a_control_is_not_taken_for_a_machine_nor_another_test_for_the_papers(client, owner):
    studies = [judged_study(owner, {"a": 0.5, "b": 0.5}, cells=cells) for cells in (9, 1)]
    Condition.objects.filter(name="a").update(machine="bpl")
    Condition.objects.filter(name="b").update(machine="people")
    grids, single = (page(client, study).text for study in studies)
    assert grids.count("is other people") == 1
    assert "paper reports 52%" in grids and "paper reports" not in single


def test_dropouts_are_told_from_those_still_at_work(client, owner):
    study = judged_study(owner, {"a": 0.5})
    Participant.objects.create(study=study, stage="quiz")
    Participant.objects.create(
        study=study, stage="quiz", seen_at=timezone.now() - timedelta(days=1)
    )
    flow = [("Finished", 12), ("Taking part now", 1), ("Dropped out at the quiz", 1)]
    assert page(client, study).context["flow"] == flow


def test_convincing_items_are_those_least_often_caught(client, owner):
    study = judged_study(owner, {"a": 0.5})
    Trial.objects.update(correct=False)
    firsts = Trial.objects.values("item").annotate(first=Min("pk")).values("first")
    Trial.objects.filter(pk__in=firsts).update(correct=True)
    Trial.objects.filter(item__name="item7").update(correct=False)
    Trial.objects.filter(item__name="item3").update(correct=True)
    behaviour = page(client, study).context["summary"].outcomes[0].behaviour
    assert behaviour.most_convincing[0].name == "item7"
    assert behaviour.least_convincing[0].name == "item3"
    assert behaviour.judges.sum() == 12
    assert behaviour.times.sum() == 240
    assert behaviour.blocks[1][1].level == share_right(position__gte=10)


def test_recomputes_at_most_once_a_second_and_then_catches_up(owner, monkeypatch):
    clock = [100.0]
    monkeypatch.setattr(live, "monotonic", lambda: clock[0])
    study = judged_study(owner, {"a": 0.5})
    first, _ = live.latest(study)
    add_judges(study.conditions.get(), ONE, 0.5)
    clock[0] += 0.9
    assert live.latest(study) == (first, True)
    clock[0] += 0.2
    second, lags = live.latest(study)
    assert (second.findings[0].level.judges, lags) == (13, False)
    clock[0] += 60
    assert live.latest(study)[0] is second


def test_practice_is_marked_and_shown_to_all_staff(client, owner):
    study = judged_study(None, {"BPL": 0.6}, Plan(1, 4, 4, 1), kind=kinds.PRACTICE)
    for response in page(client, study), client.get(reverse("judging:dashboard")):
        assert "Practice on their own drawings" in response.text
        assert "one judge cannot speak for others" in response.text


def test_empty_pages_say_what_to_do(client, owner):
    assert "Nothing has been judged yet" in client.get(reverse("judging:dashboard")).text
    study = judged_study(owner, {"a": 0.5})
    study.participants.all().delete()
    assert "No person has answered yet" in page(client, study).text


def test_only_the_owner_reaches_a_study(client):
    study = judged_study(researcher("ada"), {"a": 0.5}, SMALL)
    by_key = ("dashboard-study", "study-export", "study-prompts", "study-pay-list")
    by_id = ("change", "status", "design", "upload", "review", "act")
    addresses = [
        *(reverse(f"judging:{name}", args=[study.key]) for name in by_key),
        *(reverse(f"admin:judging_study_{name}", args=[study.pk]) for name in by_id),
        reverse("judging:dashboard-item", args=[study.conditions.get().items.first().pk]),
    ]
    assert {client.get(address).status_code for address in addresses} == {302}
    client.force_login(User.objects.create(username="eve", is_staff=True, is_superuser=True))
    assert {client.get(address).status_code for address in addresses} == {404}
    assert client.post(reverse("judging:dashboard-examine", args=[study.key])).status_code == 404
    for name in ("judging:dashboard", "admin:judging_study_changelist"):
        assert study.title not in client.get(reverse(name)).text
    listed = client.get(reverse("admin:judging_participant_changelist"))
    assert listed.context["cl"].result_count == 0
