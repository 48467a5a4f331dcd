"""`inkling sheets`, and `inkling analyze --key` on what its reader picked."""

import csv
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from generation import registry
from generation.ink import groups, ndjson
from generation.ink.errors import InputError
from generation.ink.framing import as_character
from judging.machine import pairing
from judging.sheets import pages
from judging.sheets.write import write_sheets
from tests.support.letters import LETTERS, handwritten, letter, painted


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, rng):
    """Five of each letter, labelled as Quick, Draw! labels them."""
    monkeypatch.chdir(tmp_path)
    write_lines("people.ndjson", [({"word": name}, name) for name in [*LETTERS] * 5], rng)


@pytest.fixture
def shown(monkeypatch):
    """What a stand-in for every model was given, call by call."""
    calls = []

    class Spy:
        def like(self, groups, writers):
            return self

        def invent(self, examples, count, rng):
            calls.append(examples)
            return [handwritten("Z", rng) for _ in range(count)]

        def exemplars(self, target, count, rng):
            return self.invent([target], count, rng)

    monkeypatch.setattr(registry, "_load", lambda entry: Spy())
    return calls


def write_lines(path, rows, rng):
    lines = (
        json.dumps({**fields, "key_id": n, "drawing": ndjson.to_lists(handwritten(name, rng))})
        for n, (fields, name) in enumerate(rows)
    )
    Path(path).write_text("\n".join(lines))


def rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def pixels(inks):
    return [as_character(ink).pixels.tobytes() for ink in inks]


def scored(capsys, lines, header="judge,trial,pick"):
    Path("form.csv").write_text("\n".join([header, *lines]))
    capsys.readouterr()
    call_command("analyze", "form.csv", "--key", "out/key.csv", "--json")
    return json.loads(capsys.readouterr().out)[0]


def test_a_reader_who_sees_only_the_pages_is_scored_against_the_key(rng, capsys):
    """People draw a C and the machine an N, so the side with more ink is the machine's."""
    trials = [([letter("T")], [handwritten("C", rng)], [handwritten("N", rng)]) for _ in range(8)]
    written, picks = write_sheets(trials, Path("out"), rng), []
    for page in written.pages:
        ink = np.asarray(Image.open(page)) < 100
        rules = np.flatnonzero(np.diff((ink.mean(axis=1) > 0.9).astype(int)) == 1)
        for top in rules + pages.LABEL:
            left, right = np.split(ink[top : top + pages.CELL, 250:680], 2, axis=1)
            picks.append("A" if left.sum() > right.sum() else "b")
    assert sorted(picks) == ["A"] * 4 + ["b"] * 4
    found = scored(capsys, [f",{number},{pick}" for number, pick in enumerate(picks, 1)])
    assert (found["id_level"], found["answers"]) == (1, 8)


def test_the_command_keeps_the_key_out_of_the_reader_s_folder(capsys):
    call_command("sheets", "people.ndjson", "bpl-affine", "--out", "out", "--seed", "1")
    assert "6 trials on 2 pages" in capsys.readouterr().out
    names = ["answers.csv", "instructions.txt", "page-001.png", "page-002.png", "pages.pdf"]
    assert sorted(path.name for path in Path("out/reader").iterdir()) == names
    assert rows("out/reader/answers.csv")[5] == {"judge": "", "trial": "6", "pick": ""}
    assert {row["prompt"] for row in rows("out/key.csv")} == set(LETTERS)
    with pytest.raises(CommandError, match="already holds sheets"):
        call_command("sheets", "people.ndjson", "bpl-affine", "--out", "out")


@pytest.mark.parametrize(
    ("test", "prompt", "trials"),
    [("exemplars", 1, 12), ("alphabet", 2, 6), ("unconstrained", 0, 15)],
)
def test_a_model_never_sees_the_drawings_beside_it(shown, rng, test, prompt, trials):
    paired = pairing.from_files(Path("people.ndjson"), "bpl", rng, test=test, cells=2)
    beside = [each for trial in paired.trials for each in pixels(trial.people)]
    assert [len(given) for given in shown] == [prompt] * trials
    assert len(set(beside)) == 2 * trials
    assert not set(beside) & {each for given in shown for each in pixels(given)}


def test_a_prompt_that_is_also_among_the_people_is_not_shown_as_theirs(shown, rng):
    Path("prompts.ndjson").write_text(Path("people.ndjson").read_text().splitlines()[0])
    paired = pairing.from_files(Path("people.ndjson"), "bpl", rng, prompts=[Path("prompts.ndjson")])
    [trial] = paired.trials
    assert len(trial.people) == 4 and pixels(trial.prompt)[0] not in pixels(trial.people)
    assert paired.left_out == [*LETTERS][1:]


def test_the_output_of_exemplars_is_matched_to_people_through_its_prompts(rng):
    write_lines("prompts.ndjson", [({"word": name}, name) for name in LETTERS], rng)
    call_command("exemplars", "prompts.ndjson", "--model", "bpl-affine", "-n2", "--out", "m.ndjson")
    prompts, made = [Path("prompts.ndjson")], groups.read(Path("m.ndjson"))
    trials = pairing.from_files(Path("people.ndjson"), "m.ndjson", rng, prompts=prompts).trials
    assert {trial.name: set(pixels(trial.machine)) for trial in trials} == {
        name: set(pixels(made[f"prompts #{number}"])) for number, name in enumerate(LETTERS, 1)
    }


def test_images_are_grouped_by_folder_whatever_wraps_them(rng):
    with zipfile.ZipFile("people.zip", "w") as archive:
        for name in "FP":
            painted(name).save(f"{name}.png")
            for width in (10, 14):
                Path(f"mine/{name}").mkdir(parents=True, exist_ok=True)
                painted(name, width=width).save(image := f"mine/{name}/{width}.png")
                archive.write(image, f"wrapper/{name}/{width}.png")
    call_command("sheets", "people.zip", "mine", "--prompts", "F.png", "P.png", "--out", "out")
    assert sorted(row["prompt"] for row in rows("out/key.csv")) == ["F", "P"]


def test_unlabelled_drawings_have_no_prompt_unless_an_alphabet_is_given(shown, rng):
    write_lines("loose.ndjson", [({}, name) for name in [*LETTERS] * 2], rng)
    call_command("sheets", "loose.ndjson", "bpl", "--out", "plain")
    call_command("sheets", "loose.ndjson", "bpl", "--prompts", "people.ndjson", "--out", "styled")
    assert [len(given) for given in shown] == [0] * 3 + [30] * 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["blp"], "neither a file nor a model"),
        (["relation"], "offers exemplars"),
        (["bpl", "-n", "5"], "the fullest has 4"),
        (["other.ndjson"], "match none of the model's"),
        (["bpl", "--prompts", "other.ndjson"], "match none of the prompts'"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(rng, arguments, message):
    write_lines("other.ndjson", [({"target": "Q"}, "C")], rng)
    with pytest.raises(CommandError, match=message):
        call_command("sheets", "people.ndjson", *arguments, "--out", "out")
    assert not Path("out").exists()


def test_unequal_sides_are_refused(rng):
    with pytest.raises(InputError, match="item 1: Both sides need the same number"):
        write_sheets([([], [letter()], [letter()] * 2)], Path("out"), rng)


class TestScoring:
    @pytest.fixture(autouse=True)
    def key(self):
        Path("out").mkdir()
        Path("out/key.csv").write_text("trial,machine,condition\n1,A,bpl\n2,B,bpl\n3,B,bpl\n")

    def test_several_readers_in_any_order_and_with_blanks(self, capsys):
        found = scored(capsys, ["Ada,3,B", ",1,B", ",2,", "Max,1,a", ",2,B"])
        assert (found["id_level"], found["answers"], found["judges"]) == (0.75, 4, 2)

    @pytest.mark.parametrize(
        ("lines", "message"),
        [
            (["1,left"], "row 2.*should be A or B"),
            (["1,A", "4,A"], "row 3.*number of a trial"),
            (["1,A", "1,B"], "a trial twice"),
            (["1,", "2,"], "no picks yet"),
        ],
    )
    def test_a_bad_form_is_refused(self, capsys, lines, message):
        with pytest.raises(CommandError, match=message):
            scored(capsys, lines, "trial,pick")
