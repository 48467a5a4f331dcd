import csv
import io
import json
import zipfile
from itertools import product

import pytest
from django.core.management import CommandError, call_command

from judging.results import codebook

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


def test_an_accuracy_tests_answers_get_no_verdict_against_50_percent(analyze):
    header = list(codebook.ACCURACY_COLUMNS["answers.csv"])
    rows = [(judge, item, right, "Greek", 1, 7, 7, 900, 0, 0) for judge, item, _, right in ROWS]
    with pytest.raises(CommandError, match="chance is not 50%"):
        analyze(rows, header=header)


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


def jspsych_trials(judge):
    """Instructions, a practice trial, the trials between fixation crosses, and one timed out."""
    trials = [{"trial_type": "instructions", "rt": 900}]
    rows = [("practice", "p", True, "f"), ("test", "late", False, None)]
    rows += [("test", item, bool(right), "j") for who, item, _, right in ROWS if who == judge]
    for task, item, right, key in rows:
        trials.append({"stimulus": '<p class="cross">\n+</p>', "response": None, "rt": None})
        trials.append({"task": task, "image": item, "hit": right, "response": key})
    order = 1 if judge < "j5" else -1  # jsPsych's columns come in the order that it meets them
    return [dict([*trial.items(), ("subject", judge)][::order]) for trial in trials]


def as_csv(trials):
    names = list({name: 0 for trial in trials for name in trial})
    writer = csv.DictWriter(text := io.StringIO(), names, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    for trial in trials:
        writer.writerow({k: v if isinstance(v, str) else json.dumps(v) for k, v in trial.items()})
    return text.getvalue()


def as_one_file(folder, results):
    (folder / "results.txt").write_text("\n".join(results), newline="")
    return [folder / "results.txt"]


def as_files(folder, results):
    for n, result in enumerate(results):
        (folder / f"{n}.txt").write_text(result, newline="")
    return sorted(folder.glob("?.txt"))


def as_jatos_zip(folder, results):
    with zipfile.ZipFile(folder / "results.jrzip", "w") as archive:
        archive.writestr("metadata.json", "{}")
        for n, result in enumerate(results):
            archive.writestr(f"study_result_{n}/comp-result_{n}/data.txt", result)
    return [folder / "results.jrzip"]


@pytest.mark.parametrize("judge", ["--judge=subject", "--judge-per-result"])
@pytest.mark.parametrize("save", [as_one_file, as_files, as_jatos_zip])
@pytest.mark.parametrize("write", [as_csv, json.dumps])
def test_what_jspsych_and_jatos_write(analyze, tmp_path, capsys, write, save, judge):
    (plain,) = analyze(ROWS, "--json")
    paths = save(tmp_path, [write(jspsych_trials(f"j{j}")) for j in range(10)])
    flags = (judge, "--item=image", "--correct=hit", "--where=task=test", "--json")
    call_command("analyze", *paths, *flags)
    printed = capsys.readouterr()
    assert json.loads(printed.out) == [plain | {"condition": "all"}]
    assert "“task=test”: 160 rows" in printed.err
    assert "unanswered: 10 rows" in printed.err


@pytest.mark.parametrize("judge", ["--judge=response.id", "--judge-per-result"])
@pytest.mark.parametrize("suffix", [".zip", ".txt"])
def test_a_result_in_several_pieces_is_one_judge_s(analyze, tmp_path, capsys, suffix, judge):
    """The id is asked for once, and each block is a component, or is appended."""
    results = []
    for n in range(10):
        trials = [dict(zip(HEADER[1:], row[1:], strict=True)) for row in ROWS if row[0] == f"j{n}"]
        results.append([*map(json.dumps, ([{"response": {"id": n}}], trials[:5], trials[5:]))])
    (path := tmp_path / f"results{suffix}").write_text("\n".join(map("".join, results)))
    if suffix == ".zip":
        with zipfile.ZipFile(path, "w") as archive:
            for n, part in product(range(10), range(3)):
                archive.writestr(f"study_result_{n}/comp-result_{part}/data.txt", results[n][part])
    call_command("analyze", path, judge, "--json")
    assert json.loads(capsys.readouterr().out) == analyze(ROWS, "--json")


def test_filler_and_repeated_rows_are_left_out_and_counted(analyze):
    retaken = [(*row[:3], 1 - row[3]) for row in ROWS[12:24]]
    rows = [*ROWS, HEADER, *ROWS[:12], *retaken, ("j0", "", "bpl", ""), ("j0", "x", "bpl", "NA")]
    assert analyze(rows, "--json") == analyze(ROWS, "--json")
    for count in ("filler (no item): 1 row.", "unanswered: 1 row.", "repeated: 24 rows."):
        assert count in analyze(rows)
    assert analyze(rows, "--json", "--keep-repeats")[0]["answers"] == 144


def test_an_item_shown_twice_in_one_run_counts_twice(analyze):
    rows = [(*row, n) for n, row in enumerate([*ROWS, *ROWS[:12]])]
    header = (*HEADER, "trial_index")
    assert analyze(rows, "--json", header=header)[0]["answers"] == 132
    assert analyze([*rows, *rows[12:24]], "--json", header=header)[0]["answers"] == 132


@pytest.mark.parametrize("name", ["{{%PROLIFIC_PID%}}", "${e://Field/id}", "null", "NA", "pilot"])
def test_judges_without_their_own_ids_are_never_merged(analyze, name):
    with pytest.raises(CommandError, match=r"row 2: .*(would be merged|may share the id)"):
        analyze([(name if judge < "j4" else judge, *rest) for judge, *rest in ROWS])


def test_a_missing_column_names_its_flag(analyze):
    with pytest.raises(CommandError, match=r"It has: 'judge', 'image'.* --item COLUMN"):
        analyze(ROWS, header=("judge", "image", "condition", "correct"))
