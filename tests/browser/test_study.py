"""A researcher takes their own model's images to a verdict, and writes no code but the model."""

import json
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.judging.researching import run_example_model
from tests.support.hands import PHONE, press, sign_in
from tests.support.judges import query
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
    expect(page.get_by_label("Problems")).to_have_text("Script1-character02: missing.")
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
