"""The examples in the manual of 8abc373 still run, on small made-up inputs."""

import csv
import os
import re
import shlex
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import numpy as np
import pytest
from django.core.management import get_commands, load_command_class

from generation.ink import files
from tests.support.crowd import pen_data_only
from tests.support.letters import LETTERS, painted
from tests.support.manual import code_blocks
from tests.support.processes import INKLING
from turing import cli

pytestmark = pytest.mark.data

MANUAL = (Path(__file__).with_name("stored") / "manual.txt").read_text()
PAGES = dict(re.findall(r"^## (\S+)\n(.*?)(?=^## |\Z)", MANUAL, re.MULTILINE | re.DOTALL))
SHELL = "".join(code_blocks(MANUAL, "sh") + code_blocks(MANUAL, ""))
COMMANDS = [
    shlex.split(re.sub(r"[][]", "", line).replace("--score 1000", "--score 10"), comments=True)
    for line in re.findall(r"\binkling (.*)", SHELL)
]
# A site's commands and training take minutes to set up or run, and have tests of their own.
PARSED_ONLY = [words for words in COMMANDS if words[0] in ("serve", "worker", "invite", "learn")]
FIRST = 5  # commands, which make the files that later examples read


def run(words):
    words = [str(each) for word in words for each in (sorted(Path().glob(word)) or [word])]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["inkling", *words])
        cli.main()


def write_table(name, header, rows):
    with Path(name).open("w") as file:
        csv.writer(file).writerows([header, *rows])


def write_inputs():
    """The files that the examples suppose their reader to have."""
    rng = np.random.default_rng(0)
    Path("letters").mkdir()
    with zipfile.ZipFile("my-runs.zip", "w") as runs:
        labels = []
        for name in LETTERS:
            painted(name).save(image := f"letters/{name}.png")
            places = [f"run01/test/item{name}.png", f"run01/training/class{name}.png"]
            labels.append(" ".join(places))
            for place in places:
                runs.write(image, place)
        runs.writestr("run01/class_labels.txt", "\n".join(labels))
    Path("all_runs.zip").symlink_to("my-runs.zip")  # in place of the paper's 400 trials
    Path("scene.json").write_text(code_blocks(MANUAL, "json")[0])
    carts = [(*row, 3 * row[-1] ** 2) for row in rng.uniform(1, 9, (40, 3))]
    write_table("cart.csv", ["trial", "notes", "t", "s"], carts)
    answers = [(*cell, "bpl", rng.integers(2)) for cell in np.ndindex(6, 8)]
    write_table("answers.csv", ["judge", "item", "condition", "correct"], answers)
    prompts = [("letter.png", "a.png b.png")]
    write_table("manifest.csv", ["prompt_files", "image_names"], prompts)


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        made = pen_data_only(tmp_path_factory.mktemp("reader"))
        patch.chdir(made)
        patch.setenv("INKLING_DATA", str(made))
        write_inputs()
        for words in COMMANDS[:FIRST]:
            run(words)
        yield


@pytest.mark.parametrize(
    "words", [w for w in COMMANDS[FIRST:] if w not in PARSED_ONLY], ids=" ".join
)
def test_commands_run(words, capsys):
    run(words)
    written = Path(words[words.index("--out") + 1]).read_bytes() if "--out" in words else None
    assert written or capsys.readouterr().out


@pytest.mark.parametrize("words", PARSED_ONLY, ids=" ".join)
def test_the_other_commands_take_the_same_arguments(words):
    name, *arguments = words
    parser = load_command_class(get_commands()[name], name).create_parser("inkling", name)
    assert parser.parse_known_args(arguments)[1] == []


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if "```python" in text])
def test_python_examples_run(page):
    namespace = {}
    for number, code in enumerate(code_blocks(PAGES[page], "python"), 1):
        exec(compile(code, f"{page}, example {number}", "exec"), namespace)


def test_the_example_generator_installs_and_draws(tmp_path, monkeypatch):
    page = PAGES["docs/studies.md"]
    (tmp_path / "shaky.py").write_text(code_blocks(page, "python")[1])
    [(group, points)] = tomllib.loads(code_blocks(page, "toml")[0])["project"][
        "entry-points"
    ].items()
    (info := tmp_path / "shaky-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: shaky")
    (info / "entry_points.txt").write_text(f"[{group}]\nshaky = {points['shaky']}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    draw = ["exemplars", "letter.png", "--model", "shaky", "-n", "2", "--out", "shaky.ndjson"]
    subprocess.run([*INKLING, *draw], check=True)
    assert len(files.read(Path("shaky.ndjson"))) == 2
