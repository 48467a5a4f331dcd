import json

import pytest
from django.core.management import CommandError, call_command

ROWS = [(f"j{j}", f"i{i}", "bpl", int((j + 2 * i) % 5 < 3)) for j in range(10) for i in range(12)]
HEADER = ("judge", "item", "condition", "correct")


@pytest.fixture
def analyze(tmp_path, capsys):
    def run(rows, *options, separator=",", header=HEADER):
        path = tmp_path / "answers.csv"
        path.write_text("\n".join(separator.join(map(str, row)) for row in [header, *rows]))
        call_command("analyze", path, *options)
        printed = capsys.readouterr().out
        return json.loads(printed) if "--json" in options else printed

    return run


def test_json_has_the_level_its_interval_and_a_verdict(analyze):
    (found,) = analyze(ROWS, "--json")
    assert (found["condition"], found["id_level"]) == ("bpl", 0.6)
    assert 0.5 < found["low"] < 0.6 < found["high"]
    assert found["verdict"] == "distinguishable"


def test_a_spreadsheet_s_way_of_saving_changes_nothing(analyze):
    saved = [("x", "TRUE" if right else "False", *rest[::-1]) for *rest, right in ROWS]
    header = ("Notes", "Correct", "CONDITION", "Item ", "Judge")
    assert analyze(saved, "--json", separator=";", header=header) == analyze(ROWS, "--json")


def test_catch_trials_and_excluded_judges_are_left_out(analyze):
    header = (*HEADER, "catch", "excluded", "margin")
    rows = [(*row, 0, "", 0.2) for row in ROWS]
    rows += [("j0", "c", "bpl", 1, 1, 0, 0.2), ("j99", "i0", "bpl", 1, 0, 1, 0.2)]
    (found,) = analyze(rows, "--json", header=header)
    assert (found["answers"], found["verdict"]) == (120, "passes")
    assert analyze(rows, "--json", "--keep-excluded", header=header)[0]["answers"] == 121
    assert "Judges can tell" in analyze(rows, "--margin", "0.05", header=header)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (("j", "i", "bpl", 2), "row 122: column 'correct' holds '2'"),
        (("j", "i", "ｂpl", "1E+00"), "spelled 'bpl'"),
        (("", "i", "bpl", 1), "row 122: column 'judge' is empty"),
        (("j", "i", "BPL", 1), "spelled 'bpl'"),
    ],
)
def test_a_bad_cell_is_named(analyze, row, words):
    with pytest.raises(CommandError, match=words):
        analyze([*ROWS, row])


def test_a_file_without_controls_says_that_attention_was_not_checked(analyze):
    assert "Attention was not checked" in analyze(ROWS)
    assert analyze(ROWS, "--json")[0]["attention"] is None


@pytest.mark.parametrize(
    ("careful", "words"),
    [
        (10, "The machine passes"),
        (5, "No pass: only 50% of the answers"),
        (3, "No pass: only 3 of 10"),
    ],
)
def test_a_pass_needs_judges_who_beat_chance_on_the_controls(analyze, careful, words):
    controls = [
        (f"j{j}", f"c{c}", "bpl", int(j < careful or c % 2), 1) for j in range(10) for c in range(8)
    ]
    rows = [(f"j{j}", f"i{i}", "bpl", (i + j) % 2, 0) for j in range(10) for i in range(12)]
    rows += controls
    assert words in analyze(rows, "--margin", "0.45", header=(*HEADER, "control"))


def test_only_a_catch_trial_may_lack_a_cluster(analyze):
    header = (*HEADER, "cluster", "catch")
    rows = [("j0", "c", "bpl", 1, "", 1)] + [(*row, row[1], 0) for row in ROWS]
    assert analyze(rows, "--json", header=header)[0]["clusters"] == 12
    with pytest.raises(CommandError, match="row 123: column 'cluster' is empty"):
        analyze([*rows, ("j0", "i", "bpl", 1, "", 0)], header=header)
