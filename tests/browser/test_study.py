"""A researcher takes their own model's images to a verdict, and writes no code but the model."""

import json
import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from generation.ink import ndjson
from tests.judging.researching import example, run_example_model
from tests.support.hands import PHONE, press, sign_in, unfold
from tests.support.judges import query
from tests.support.letters import LETTERS, handwritten
from tests.support.simulated import write_evaluation_set

pytestmark = pytest.mark.browser
TRIALS = 5


@pytest.fixture
def lab(bare_site):
    """A site whose only data is a stand-in for the evaluation alphabets."""
    data = Path(bare_site.env["INKLING_DATA"])
    write_evaluation_set(data, characters=3)
    yield bare_site
    (data / "strokes_evaluation.zip").unlink()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path()


def design(page):
    press(page, "New study")
    page.get_by_label("Title").fill("Turned copies")
    press(page, "Create the study")
    press(page, "Edit the design")
    unfold(page)
    page.get_by_label("Completion code").fill("")
    page.get_by_text("Recruiting", exact=True).click()
    expect(page.get_by_label("Completion code")).to_be_hidden()
    press(page, "Save the design")
    expect(page.get_by_label("Completion code")).to_be_focused()
    for label, value in {
        "Drawings on each side": 4,
        "Trials for each judge": TRIALS,
        "Control trials": 0,
        "Judges in each condition": 2,
        "Exclude under this median time": "",
        "Quiz": "What do you pick?\n- The neater side\n* The machine's side",
        "Survey": "Any remarks?",
        "Completion code": "THANKS",
    }.items():
        page.get_by_label(label).first.fill(str(value))
    press(page, "Save the design")


def upload(page, folder):
    outputs = run_example_model(download(page, "Download the prompts").read_bytes(), folder)
    with zipfile.ZipFile(outputs) as whole, zipfile.ZipFile(folder / "short.zip", "w") as short:
        for name in whole.namelist():
            if not name.startswith("Script1-character02"):
                short.writestr(name, whole.read(name))
    press(page, "Upload outputs")
    page.locator("[name=outputs]").set_input_files(folder / "short.zip")
    press(page, "Check and store")
    expect(page.get_by_label("Problems")).to_have_text("Script1-character02-typical: missing.")
    page.locator("[name=outputs]").set_input_files(outputs)
    press(page, "Check and store")


def take_part(page, link):
    page.goto(link)
    press(page, "I agree to take part")
    press(page, "Continue")
    page.get_by_label("The machine's side").check()
    press(page, "Check my answers")
    for number in range(1, TRIALS + 1):
        expect(page.locator("#count")).to_have_text(f"{number} of {TRIALS}")
        page.get_by_role("button", name="Left").click(delay=400)
    page.get_by_label("Any remarks?").fill("=No, none")
    press(page, "Finish")
    expect(page.get_by_text("THANKS")).to_be_visible()


def test_a_whole_study_with_uploaded_outputs(lab, page, new_page, tmp_path):
    sign_in(page, lab, "ada")
    design(page)
    upload(page, tmp_path / "model")
    press(page, "Make the stimuli")
    expect(page.locator("#phase")).to_have_text("Ready to open")
    press(page, "Freeze and open")
    link = page.locator("#link").inner_text()
    page.locator(".steps").get_by_role("link", name="Dashboard").click()

    take_part(new_page(**PHONE), f"{link}?PROLIFIC_PID=a1&STUDY_ID=s&SESSION_ID=x")
    expect(page.get_by_text("1 of 2 planned judges finished")).to_be_visible()
    take_part(new_page(), link)
    expect(page.get_by_text("Provisional")).to_have_count(0)
    expect(page.locator(".specimen img").first).to_be_visible()

    newest = "SELECT correct FROM judging_trial ORDER BY id DESC LIMIT ?"
    level = sum(correct for [correct] in query(lab, newest, 2 * TRIALS)) / (2 * TRIALS)
    expect(page.locator(".stat")).to_have_text(f"{level:.1%}")
    answers = zipfile.ZipFile(download(page, "Download everything")).extract(
        "answers.csv", tmp_path
    )
    (found,) = json.loads(lab.run("analyze", answers, "--json"))
    assert (found["id_level"], found["answers"]) == (level, 2 * TRIALS)
    expect(page.locator(".sentence")).to_have_text(found["sentence"])

    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


# One process for all of a script's commands, since each would take two seconds to start.
SHELL = """
import io, os, runpy, shlex, sys
from django.core.management import call_command
os.chdir({folder!r})
for line in {script!r}.splitlines()[1:]:
    words = shlex.split(os.path.expandvars(line).removeprefix("STUDY=$(").removesuffix(")"))
    if words[0] == "python":
        runpy.run_path(words[1])
    else:
        call_command(*words[1:], stdout=(said := io.StringIO()))
        os.environ.setdefault("STUDY", said.getvalue().strip())
        print(said.getvalue().strip())
"""


def test_the_manual_s_commands_lead_to_a_study_of_one_s_own_people(
    bare_site, new_page, tmp_path, rng
):
    small = f"items = {TRIALS}\ntrials = {TRIALS}\njudges = 1\ncontrol_trials = 0\nquiz = []\n"
    small += 'consent = ""\ninstructions = ""\nsurvey = []\nexclusions.min_median_ms = false\n'
    file = re.sub(r"items = .*\n.*\n.*\n", small, example("sketches.toml"))
    (tmp_path / "sketches.toml").write_text(file)
    (tmp_path / "scribble.py").write_text(example("scribble.py"))
    with zipfile.ZipFile(tmp_path / "people.zip", "w") as people:
        for name in LETTERS:
            drawing = ndjson.to_lists(handwritten(name, rng).moved(6))
            people.writestr(
                f"{name}.ndjson", json.dumps({"word": f"An {name}", "drawing": drawing})
            )
    said = bare_site.python(SHELL.format(folder=str(tmp_path), script=example("sketches.sh")))
    number, *_, link = said.splitlines()

    (judge := new_page(**PHONE)).goto(link)
    for count in range(1, TRIALS + 1):
        expect(judge.locator("#count")).to_have_text(f"{count} of {TRIALS}")
        expect(judge.locator(".prompt")).to_contain_text("An ")
        judge.get_by_role("button", name="Left").click(delay=300)
    expect(judge.get_by_text("Thank you")).to_be_visible()

    script = example("results.sh").replace("$STUDY", number)
    said = bare_site.python(SHELL.format(folder=str(tmp_path), script=script))
    [found] = json.loads((tmp_path / "results/results.json").read_text())
    sign_in(page := new_page(), bare_site)
    page.goto(link.replace("/s/", "/dashboard/studies/"))
    expect(page.locator(".stat")).to_have_text(f"{found['id_level']:.1%}")
    expect(page.locator(".sentence")).to_have_text(found["sentence"])
    assert said.count(found["sentence"]) == 2 and found["answers"] == TRIALS
