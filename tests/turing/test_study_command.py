"""`inkling study`, with no server. tests/browser/test_study.py runs it beside one."""

import io
import json
import shlex
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from generation.ink import ndjson
from generation.jobs import jobs
from generation.models import Job
from judging import presets
from judging.models import Study
from judging.starts import STARTS
from judging.studies import lifecycle
from tests.judging.playing import Player, use_scribe
from tests.support.letters import LETTERS, handwritten
from turing import database, workers

pytestmark = pytest.mark.django_db
HEAD = 'title = "Letters"\ntest = "sketches"\n'
SMALL = f"""{HEAD}
[design]
items = 3
trials = 3
control_trials = 0
consent = ""
instructions = ""
quiz = []
exclusions = {{ min_median_ms = false }}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, rng):
    use_scribe(monkeypatch)
    monkeypatch.chdir(tmp_path)
    # Both would leave the test's transaction.
    monkeypatch.setattr(database, "migrate", lambda: None)
    monkeypatch.setattr(workers, "_sweep", lambda queues, stop: None)
    for name in ("people", "model"):
        lines = [ndjson.write_line(word, handwritten(word, rng)) for word in [*LETTERS] * 2]
        Path(f"{name}.ndjson").write_text("".join(lines))


def study(line):
    call_command("study", *shlex.split(line), stdout=(said := io.StringIO()), stderr=io.StringIO())
    return said.getvalue().strip()


def make(text):
    Path("s.toml").write_text(text)
    return study("make s.toml")


def build(number):
    for step in ("people {} people.ndjson", "outputs {} model.ndjson", "build {}"):
        said = study(step.format(number))
    assert said.endswith(f"Next: inkling study open {number}")


def stimuli(folder):
    found = (path for path in Path(folder, "stimuli").rglob("*") if path.is_file())
    return {path.parts[3:]: path.read_bytes() for path in found}


def test_a_file_leads_to_a_study_whose_download_makes_it_again():
    others = Job.objects.create(kind="study.plan", queue=jobs.BULK, arguments={"study": 0})
    build(number := make(SMALL))
    assert Job.objects.get(pk=others.pk).state == "queued"
    link, made = study(f"open {number}"), Study.objects.get()
    assert link.endswith(made.get_absolute_url()) and made.owner.username == "owner"
    assert (made.plan.exclusions.min_median_ms, made.plan.exclusions.max_same_side) == (None, 0.95)
    Player().join(made).judge()
    study(f"export {number} --out first")
    [condition] = json.loads(study(f"status {number} --json"))["conditions"]
    assert [condition["finding"]] == json.loads(Path("first/results.json").read_text())
    assert "ID level 100.0%" in study(f"status {number}")

    build(again := study("make first/design.json"))
    study(f"export {again} --out second")
    assert Study.objects.get(pk=again).plan.but(codes=made.plan.codes) == made.plan
    assert stimuli("first") == stimuli("second") and len(stimuli("first")) == 3 * 5
    with pytest.raises(CommandError, match="exists already"):
        study(f"export {again} --out first")


@pytest.mark.parametrize("start", STARTS)
def test_a_file_and_the_admin_start_alike(start):
    made = Study.objects.get(pk=make(f'title = "T"\ntest = "exemplars"\nstart = "{start}"'))
    design = STARTS[start].design(presets.EXEMPLARS).but(seed=made.plan.seed, codes=made.plan.codes)
    other = lifecycle.create(None, "T", "exemplars", design, STARTS[start].kind)
    assert (made.design, made.kind) == (other.design, other.kind)


def test_revising_keeps_the_seed_and_only_a_renamed_model_s_outputs():
    build(number := make(SMALL))
    seed = Study.objects.get().plan.seed
    for name, option, outputs in [("B", "--rename 'My model' B", 12), ("C", "", 0)]:
        Path("s.toml").write_text(f'{SMALL}conditions = [{{name = "{name}", machine = "upload"}}]')
        assert f"“{name}”: {outputs} outputs" in study(f"revise {number} s.toml {option}")
    assert Study.objects.get().plan.seed == seed
    with pytest.raises(CommandError, match="Upload your model's outputs for “C”"):
        study(f"build {number}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('title = "T', "s.toml: This is not valid TOML"),
        ('title = "T"', "test: This is required"),
        ('title = "T"\ntest = "cats"', "test: No test is called 'cats'"),
        (HEAD + 'start = "built-in"', "start: .* needs your own model"),
        (HEAD + "trials = 3", "trials: There is no such setting"),
        (HEAD + "[design]\ntrails = 3\ncells = 0", "design.cells: .* design.trails: There is no"),
        (HEAD + "[design.exclusions]\nmax_same_side = 95", "design.exclusions.max_same_side: "),
        (HEAD + "[design]\nitems = 3", "design.trials: A judge sees no item twice"),
        (HEAD + '[design]\nconditions = [{name = "A"}]', "design.conditions.0.machine: This is"),
        (HEAD + '[design]\nconditions = [{name = "A", machine = "bpl"}]', "design.conditions: "),
        (HEAD + '[design.codes]\ndone = "A"\nfull = "A"', "design.codes.full: "),
        (HEAD + '[design]\npeople = "collection"\npeople_collection = 7', "people_collection: "),
    ],
)
def test_a_fault_is_named_by_its_field(text, words):
    with pytest.raises(CommandError, match=words):
        make(text)
    assert not Study.objects.exists()
