"""The drawing commands, as a user runs them."""

import json
import shutil
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command, get_commands
from PIL import Image

from generation import registry
from generation.ink import ndjson
from generation.ink.raster import rasterize
from tests.support.letters import LETTERS, letter, overlap, painted
from turing import cli


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    painted("F", 105, 5).save("f.png")
    for name in LETTERS:
        (tmp_path / f"{name}.ndjson").write_text(ndjson.write_line("x", letter(name)))
    return tmp_path


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def inkling(*words):
    command = [sys.executable, "-c", "from turing.cli import main; main()", *words]
    return subprocess.run(command, capture_output=True, text=True)


def test_parse_writes_five_parses_that_lie_on_the_image(folder):
    call_command("parse", "f.png", out=folder / "parses.ndjson", seed=1)
    written = lines(folder / "parses.ndjson")
    assert [line["target"] for line in written] == ["f"] * 5
    best = ndjson.from_lists(written[0]["drawing"])
    assert overlap(rasterize(best).mask, rasterize(letter("F")).mask) > 0.7


def test_a_seed_repeats_exemplars_exactly(folder):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        call_command("exemplars", "f.png", "P.ndjson", "-n2", f"--out={name}.ndjson", seed=seed)
    a, b, c = (lines(folder / f"{name}.ndjson") for name in "abc")
    assert [line["target"] for line in a] == ["f", "f", "P", "P"]
    assert a == b != c


def test_a_file_of_several_drawings_keeps_its_stem_and_numbers_them(folder):
    (folder / "two.ndjson").write_text("".join(ndjson.write_line("x", letter(n)) for n in "FZ"))
    call_command("exemplars", "two.ndjson", "-n1", "--out=x.ndjson")
    written = lines(folder / "x.ndjson")
    assert [(line["target"], line["number"]) for line in written] == [("two", 1), ("two", 2)]


def test_like_is_grouped_by_target_word_or_folder_across_files(folder, monkeypatch):
    asked, imitating = [], registry.imitating
    monkeypatch.setattr(registry, "imitating", lambda *a: asked.append(a) or imitating(*a))
    (folder / "people" / "t").mkdir(parents=True)
    for size in (200, 300, 400):
        painted("T", size).save(f"people/t/{size}.png")
    like = ["F.ndjson", "P.ndjson", "people", "f.png", "f.png"]
    call_command("exemplars", "Z.ndjson", "--like", *like, "--writers=2", "--out=a.ndjson", seed=1)
    call_command("exemplars", "Z.ndjson", "--out=b.ndjson", seed=1)
    call_command("invent", "--writers=1", "-n2", "--out=c.ndjson")
    shutil.copytree("people/t", "more")
    for like in (["c.ndjson"], ["people/t", "more"], ["more"]):
        call_command("exemplars", "Z.ndjson", "-n1", "--like", *like, "--out=d.ndjson")
    shapes = [([len(group) for group in groups], writers) for _, groups, writers in asked]
    assert shapes[:2] == [([2, 3, 1, 1], 2), ([], 1)]
    assert [sizes for sizes, _ in shapes[2:]] == [[1, 1], [3, 3], [1, 1, 1]]
    assert lines(folder / "a.ndjson") != lines(folder / "b.ndjson")


def test_a_blank_image_to_imitate_is_named(folder):
    Image.new("L", (50, 50), "white").save("bare.png")
    with pytest.raises(CommandError, match=r"bare\.png: The image is blank"):
        call_command("exemplars", "f.png", "--like", "bare.png", "--out=x.png")


def test_invent_names_the_example_that_is_blank(folder):
    Image.new("L", (50, 50), "white").save("bare.png")
    with pytest.raises(CommandError, match="bare: The image is blank"):
        call_command("invent", "--like", "f.png", "bare.png", "--out=x.png")


def test_invent_writes_the_format_that_the_suffix_names(folder):
    call_command("invent", "--out=new.GIF")
    call_command("invent", "--like", *(f"{n}.ndjson" for n in LETTERS), "-n3", "--out=new.svg")
    assert Image.open("new.GIF").n_frames > 5
    assert (folder / "new.svg").read_text().count('class="cell"') == 3


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["exemplars", "f.png", "--out=f.png"], "also an input"),
        (["exemplars", "f.png", "--out=f.pdf"], r"Cannot write \.pdf"),
        (["exemplars", "f.png", "--model=hausdorff", "--out=x.png"], "offers exemplars.*bpl-2015"),
        (["exemplars", "f.png", "-n0", "--out=x.png"], "from 1 to"),
        (["exemplars", "P.ndjson", "--like", "f.png", "--out=f.png"], "also an input"),
        (["exemplars", "f.png", "--like", "no.png", "--out=x.png"], "Cannot read no.png"),
        (
            ["exemplars", "f.png", "--like=f.png", "--model=bpl-2015", "--out=x.png"],
            "cannot imitate",
        ),
        (["invent", "--writers=1", "--model=bpl-2015", "--out=x.png"], "cannot imitate.*Use: bpl,"),
        (["invent", "--writers=0", "--out=x.png"], "from 1 to"),
        (["learn", "nothing"], "No model called 'nothing'"),
    ],
)
def test_bad_requests_are_refused_by_name(folder, words, cause):
    with pytest.raises(CommandError, match=cause):
        call_command(*words)


def test_bad_input_is_one_line_and_a_failure_with_nothing_written(folder):
    Image.new("L", (50, 50), "white").save("blank.png")
    done = inkling("parse", "f.png", "blank.png", "--out", "x.ndjson")
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert "blank: The image is blank" in line
    assert not (folder / "x.ndjson").exists()


def test_help_lists_every_command_of_ours():
    ours = {n for n, app in get_commands().items() if app in ("turing", "judging", "generation")}
    listed = {line.split()[0] for line in inkling("--help").stdout.splitlines() if line[:1] == " "}
    assert listed == ours
    assert cli.STANDALONE.items() <= get_commands().items()


def test_drawing_needs_neither_django_nor_torch():
    code = (
        "import sys, numpy as np; from generation import registry; rng = np.random.default_rng(0);"
        "bpl = registry.load('bpl'); bpl.exemplars(bpl.invent([], 1, rng)[0], 1, rng);"
        "print(sorted({'django', 'torch', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['numba']\n"
