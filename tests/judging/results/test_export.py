import io
import json
import zipfile
from xml.etree import ElementTree

import pytest
from django.core.management import call_command
from django.urls import reverse

from judging.models import Trial
from judging.stats.power import Plan
from tests.judging.reading import rows
from tests.support.simulated import add_judges, judged_study, researcher

pytestmark = pytest.mark.django_db
AWKWARD = 'a, "b"\nc é'


@pytest.fixture
def study(client):
    client.force_login(owner := researcher("ada"))
    study = judged_study(owner, {"=z|é": 0.5, "a": 0.7}, Plan(14, 36, 20, 12), margin=0.12)
    first = study.conditions.first()
    survey = {"Why?": AWKWARD, "How?": "=1+1"}
    add_judges(first, Plan(1, 36, 20), 0.9, median_ms=50, recruiter_id="5fPID", survey=survey)
    add_judges(first, Plan(1, 36, 20), 0.9, is_preview=True)
    first.items.filter(name="item0").update(is_catch=True)
    Trial.objects.filter(item__is_catch=True).update(correct=True)
    return study


def download(client, study, name="study-export", query=""):
    response = client.get(reverse(f"judging:{name}", args=[study.key]) + query)
    assert response.streaming
    return io.BytesIO(response.getvalue())


@pytest.mark.parametrize("options", [(), ("--keep-excluded",)])
def test_analyze_gives_the_dashboard_s_numbers_exactly(client, study, tmp_path, capsys, options):
    path = zipfile.ZipFile(download(client, study)).extract("answers.csv", tmp_path)
    call_command("analyze", path, "--json", *options)
    page = client.get(reverse("judging:dashboard-study", args=[study.key]))
    outcomes = page.context["summary"].outcomes
    shown = [(o.with_everyone if options else o.finding).as_json() for o in outcomes]
    assert json.loads(capsys.readouterr().out) == json.loads(json.dumps(shown))
    assert (shown[0]["judges"], shown[0]["clusters"]) == (14 + len(options), 12)


def test_codebook_describes_every_column(client, study):
    archive = zipfile.ZipFile(download(client, study, query="?ids"))
    tables = [name for name in archive.namelist() if name.endswith(".csv")]
    present = {(name, column) for name in tables for column in rows(archive.read(name))[0]}
    described = {(row["file"], row["column"]) for row in rows(archive.read("codebook.csv"))}
    assert {pair for pair in present if pair[0] != "codebook.csv"} == described


def test_survey_answers_survive_as_text(client, study):
    survey = rows(zipfile.ZipFile(download(client, study)).read("survey.csv"))
    assert {row["answer"] for row in survey} == {AWKWARD, "'=1+1"}


def test_recruiter_ids_and_codes_stay_out_unless_asked_for(client, study):
    archive = zipfile.ZipFile(download(client, study))
    everything = b"".join(map(archive.read, archive.namelist()))
    assert b"5fPID" not in everything
    assert study.plan.codes.done.encode() not in everything
    assert b"5fPID" in zipfile.ZipFile(download(client, study, query="?ids")).read(
        "participants.csv"
    )


def test_an_excluded_judge_is_paid_and_a_preview_is_not(client, study):
    paid = rows(download(client, study, "study-pay-list").read())
    assert len(paid) == 29
    assert paid[-1]["recruiter_id"] == "5fPID"
    assert paid[-1]["completion_code"] == study.plan.codes.done


def test_figures_design_and_methods(client, study):
    archive = zipfile.ZipFile(download(client, study))
    figures = [name for name in archive.namelist() if name.startswith("figures/")]
    assert len(figures) == 1 + 2 * 3
    assert all(ElementTree.fromstring(archive.read(name)).tag.endswith("svg") for name in figures)
    assert json.loads(archive.read("design.json"))["design"]["margin"] == 0.12
    methods = archive.read("methods.txt").decode()
    assert "within 50 ± 12 points" in methods
    assert "under 500 ms" in methods
    assert "Without exclusions it was" in methods
