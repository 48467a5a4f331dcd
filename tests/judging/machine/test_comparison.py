"""`inkling judge`, and the same from Python."""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from generation.ink import ndjson
from generation.ink.errors import InputError
from generation.ink.raster import rasterize
from judging.machine import comparison, controls, network, pairing, statistical
from judging.machine.judge import examine
from judging.machine.sides import pair
from tests.support.letters import LETTERS, handwritten, letter

NAMES = [f"{name}{n}" for name in LETTERS for n in range(3)]


@pytest.fixture(autouse=True)
def quick(monkeypatch, tmp_path):
    monkeypatch.setattr(network, "STEPS", 5)
    monkeypatch.setattr(
        controls, "names", lambda pairs: [controls.PEOPLE]
    )  # fakes are tested apart
    monkeypatch.chdir(tmp_path)


def people(rng, scale=1.0, shift=0.0, count=2):
    """Letters of several sizes, on a canvas `scale` times as large as the frame."""

    def drawn(name):
        return handwritten(name[0], rng).fitted(rng.uniform(35, 90)).moved(scale, (shift, shift))

    return {name: [drawn(name) for _ in range(count)] for name in NAMES}


def write(path, groups):
    lines = (ndjson.write_line(name, ink) for name, inks in groups.items() for ink in inks)
    Path(path).write_text("".join(lines))


@pytest.mark.pretrained
def test_the_command_catches_a_copier_and_not_people_on_another_canvas(rng, capsys):
    write("people.ndjson", people(rng))
    write("others.ndjson", people(rng, 2.44, 300))
    write("<copier>.ndjson", {name: [letter(name[0])] * 2 for name in NAMES})
    call_command("judge", "people.ndjson", "others.ndjson", "<copier>.ndjson", "--json", "--out=o")
    others, copier = rows = json.loads(capsys.readouterr().out)
    assert others["is_sound"] and others["low"] < 0.5 < others["high"] and others["tells"] == []
    assert copier["model"] == "<copier>.ndjson" and copier["id_level"] >= 0.9
    assert copier["difference"]["estimate"] == pytest.approx(
        copier["id_level"] - others["id_level"]
    )
    assert copier["diversity"] < 0.01 < 0.8 * others["people"]["diversity"] < others["diversity"]
    assert json.loads(Path("o/results.json").read_text()) == rows
    page = Path("o/report.html").read_text()
    assert page.count("<img") == 2 * len(copier["tells"]) > 0 and "<copier>" not in page


@pytest.mark.pretrained
def test_python_takes_arrays_and_a_model(rng):
    class Copier:
        def exemplars(self, target, count, rng):
            return [letter().paths] * count

    arrays = {name: [ink.paths for ink in inks] for name, inks in people(rng, 9, count=3).items()}
    found = comparison.judge(arrays, Copier(), trials=12)
    assert (found.cells, found.trials, found.id_level) == (2, 12, 1)
    assert found.recognisability < found.people.recognisability
    assert "People" in "".join(ElementTree.fromstring(found._repr_svg_()).itertext())
    same = comparison.difference(found, replace(found, model="twin"), NAMES[:12])
    assert (same.estimate, same.high) == (0, pytest.approx(0.2646, abs=1e-4))  # Clopper–Pearson


def test_pairs_made_by_hand_are_blinded_too(rng):
    one, other = people(rng, count=2), people(rng, 0.6, 5, count=2)
    pairs = [pair([], one[name], other[name], name) for name in NAMES]
    assert not examine(pairs, network=False).is_caught


@pytest.mark.parametrize("canvas", [(2.44, 0), (0.01, -3)])
def test_the_canvas_changes_no_trial(canvas):
    def sides(*canvas):
        rng = np.random.default_rng(0)
        trials = pairing.paired(people(rng), [people(rng, *canvas)], rng).trials
        return np.concatenate([ink.points[:, :2] for trial in trials for ink in trial.machine])

    assert sides(*canvas) == pytest.approx(sides())


def test_a_model_imitates_only_the_drawings_of_other_prompts(rng):
    class Imitator:
        def __init__(self, studied=()):
            self.studied = studied

        def like(self, groups, writers):
            return Imitator([ink for group in groups for ink in group])

        def exemplars(self, target, count, rng):
            seen.append(self.studied)
            return [letter()] * count

    seen = []
    trials = pairing.paired(people(rng, count=5), [Imitator()], rng, cells=2).trials
    owners = {ink: trial.name for trial in trials for ink in trial.people}
    for trial, studied in zip(trials, seen, strict=True):
        assert studied and trial.name not in {owners[ink] for ink in studied}


def test_prompts_that_share_a_drawer_share_a_cluster(rng):
    rows = [("a", "Ada"), ("b", "Ada"), ("b", "Max"), ("c", "Max"), ("d", "Kim")]
    records = [{"word": word, "drawer": who, "drawing": letter()} for word, who in rows]
    trials = pairing.paired(records, [records], rng, cells=1).trials
    assert {t.text: t.cluster for t in trials} == {"a": "a", "b": "a", "c": "a", "d": "d"}


def test_a_prompt_may_be_a_text_an_image_or_several(rng):
    Path("words.txt").write_text("F0\nP0\n")
    drawn = people(rng, count=1)
    found = pairing.paired(drawn, [drawn], rng, prompts=[Path("words.txt")])
    assert {trial.text for trial in found.trials} == {"F0", "P0"} and len(found.left_out) == 16
    prompts = {"F0": "an F", "P0": letter("P"), "Z0": [letter("Z"), letter("N")]}
    trials = pairing.paired(drawn, [drawn], rng, prompts={"F0": prompts.pop("F0")}).trials
    trials += pairing.paired(drawn, [drawn], rng, prompts=prompts).trials
    assert sorted((len(t.prompt), t.text) for t in trials) == [(0, "an F"), (1, ""), (2, "")]


def test_bad_input_is_refused_before_any_work(rng):
    write("few.ndjson", {"F": people(rng, count=4)["F0"]})
    with pytest.raises(CommandError, match="needs 12 items; there are 1"):
        call_command("judge", "few.ndjson", "bpl")
    with pytest.raises(CommandError, match="Cannot write a report"):
        call_command("judge", "few.ndjson", "bpl", "--out", "few.ndjson/report")
    with pytest.raises(InputError, match="at least one model"):
        comparison.compare("few.ndjson", {})


def test_the_report_needs_no_site():
    code = "import judging.results.judge_report as r; r.TEMPLATES.get_template('judge/report.html')"
    bare = {"PYTHONPATH": str(Path(comparison.__file__).parents[2])}
    subprocess.run([sys.executable, "-c", code], env=bare, check=True)


def test_images_are_judged_the_same_on_one_core_as_on_several(rng, monkeypatch):
    one, other = (
        {name: [rasterize(ink) for ink in inks] for name, inks in people(rng, count=1).items()}
        for _ in range(2)
    )
    paired, found = pairing.paired(one, [other], rng, most=4), []
    for threads in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found.append(statistical.tabulate(comparison._blinded(paired)[0])[1])
    assert found[0].any() and np.array_equal(*found)
