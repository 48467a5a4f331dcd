import io
import json
import shutil

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from generation import registry
from generation.ink import datasets
from generation.ink.errors import InputError
from generation.oneshot import paper
from generation.oneshot.runs import Result, read_runs, score
from tests.support.letters import painted, saved

LABELS = (
    "run01/test/item01.png run01/training/class03.png\n"
    "run01/test/item02.png run01/training/class01.png\n"
    "run01/test/item03.png run01/training/class01.png\n"  # wrongly: it is class 2
)


@pytest.fixture
def run(tmp_path):
    home = tmp_path / "runs" / "run01"
    for folder, stem, names in (("training", "class", "CTZ"), ("test", "item", "ZCT")):
        (home / folder).mkdir(parents=True)
        for number, name in enumerate(names, 1):
            (home / folder / f"{stem}0{number}.png").write_bytes(saved(painted(name, 105, 4)))
    (home / "class_labels.txt").write_text(LABELS)
    return home


def classify(*arguments):
    out = io.StringIO()
    call_command("classify", *map(str, arguments), stdout=out)
    return out.getvalue()


def test_the_command_counts_errors_in_a_folder_a_zip_or_one_run(run, tmp_path):
    for source in (
        run.parent,
        shutil.make_archive(tmp_path / "all", "zip", tmp_path / "runs"),
        run,
    ):
        said = json.loads(classify(source, "--json"))
        assert (said.pop("trials"), said.pop("errors"), list(said)) == (3, 1, ["seconds"])
    assert classify(run, "--model", "hausdorff").startswith("hausdorff: 1 of 3 wrong: 33.33%")
    with pytest.raises(CommandError, match="Choose from"):
        classify(run, "--model", "bpl-reversed")


def test_the_papers_table_stands_beside_ours(run, monkeypatch):
    assert {row.model for row in paper.ROWS} < {e.name for e in registry.entries("classify")}
    monkeypatch.setattr(datasets, "one_shot_runs", lambda: run)
    monkeypatch.setattr(paper, "ROWS", [paper.Row("hausdorff", 0.388), paper.Row("bpl", None)])
    rows = [line.split()[:5] for line in classify("--paper").splitlines()]
    assert rows[1:3] == [["People", "4.5%"], ["hausdorff", "38.8%", "1", "of", "3"]]
    assert rows[3] == ["bpl", "1", "of", "3", "wrong:"]
    monkeypatch.setattr(paper, "ROWS", paper.ROWS[:1])
    [said] = json.loads(classify("--paper", "--json"))
    assert (said["model"], said["published"], said["errors"]) == ("hausdorff", 0.388, 1)
    for others in [run], ["--model", "bpl"]:
        with pytest.raises(CommandError, match="Leave out RUNS and --model"):
            classify("--paper", *others)


@pytest.mark.parametrize(
    "labels",
    [
        "\ufeff" + LABELS.replace("\n", "\r\n\r\n"),
        "My run\ntest,training\n" + LABELS.replace(" ", ",") + ",\n",
        LABELS.replace(" ", "\t").replace("/", "\\").upper(),
        '"' + LABELS.strip().replace(" ", '";"').replace("\n", '"\n"') + '"',
        LABELS.replace("run01/test/", "").replace("run01/training/", ""),
        LABELS.replace("run01", "an older name") + LABELS,
    ],
)
def test_labels_are_read_as_people_save_them(run, labels):
    (run / "class_labels.txt").write_bytes(labels.encode())
    assert read_runs(run)[0].truths == [2, 0, 0]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (LABELS.replace("class03", "class09"), r"line 1: There is no class09\.png in training"),
        (LABELS.replace(" run01/training/class03.png", ""), "line 1: Name a test image and"),
        (LABELS + "item01.png class02.png", "line 4: item01.png already has another class"),
        (LABELS.partition("\n")[2], "no class for test/item01.png"),
    ],
)
def test_faulty_labels_are_refused(run, labels, cause):
    (run / "class_labels.txt").write_text(labels)
    with pytest.raises(InputError, match=cause):
        read_runs(run)


def test_a_broken_image_and_a_run_without_labels_are_named(run):
    shutil.copytree(run, other := run.with_name("run02"))
    (other / "test" / "item02.png").write_bytes(b"not a picture")
    with pytest.raises(InputError, match=r"run02: test/item02\.png"):
        read_runs(run.parent)
    (other / "class_labels.txt").unlink()
    with pytest.raises(InputError, match=r"run02.*no class_labels\.txt"):
        read_runs(run.parent)
    with pytest.raises(InputError, match="holds no runs"):
        read_runs(run / "test")


def test_the_interval_is_wilsons():
    """Newcombe (1998), Statistics in Medicine 17, gives 0.0061 to 0.1718 for 1 of 29."""
    assert np.round(Result(29, (0, 1), 0.0).interval, 4).tolist() == [0.0061, 0.1718]


@pytest.mark.data
def test_the_baseline_makes_the_published_errors():
    """Lake, Salakhutdinov and Tenenbaum (2015) give 38.8%."""
    runs = read_runs(datasets.one_shot_runs())
    assert [(len(run.classes), len(run.tests)) for run in runs] == [(20, 20)] * 20
    assert score(registry.load("hausdorff"), runs).errors == 155
