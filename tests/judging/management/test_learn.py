from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

from generation import registry
from generation.ink.weights import read_provenance
from generation.scenes import train
from generation.scenes.trainer import Trainer

NAME = "baseline-question"


@pytest.fixture
def steps(tmp_path, monkeypatch):
    """The steps taken by a small recipe, whose shipped weights are a stand-in."""
    small = {"batch": (4, 2), "drawings": 1, "stamps": 2, "scenes": 600, "questions": 8}
    monkeypatch.setitem(train.RECIPES, NAME, replace(train.RECIPES[NAME], **small))
    monkeypatch.setattr(train.heap, "keep_freed_memory", lambda: None)  # it outlasts the test
    monkeypatch.setattr(registry.load(NAME), "weights", tmp_path / "shipped.npz")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "shipped.npz").write_bytes(b"shipped")
    taken = []
    monkeypatch.setattr(Trainer, "step", lambda _, done: taken.append(done))
    return taken


def test_weights_go_to_a_new_file_that_records_the_run(steps, tmp_path):
    call_command("learn", NAME, "--steps", "3", "--seed", "5")
    made = read_provenance(tmp_path / f"{NAME}.npz")
    assert (made.command, made.seed) == (f"inkling learn {NAME} --seed 5 --steps 3", 5)
    assert len(steps) == 3 and (tmp_path / "shipped.npz").read_bytes() == b"shipped"
    with pytest.raises(CommandError, match=f"{NAME}.npz exists"):
        call_command("learn", NAME)


@pytest.mark.parametrize("part", ["", "-hand", "-hand-copyist", "-inventor", "-refit"])
def test_a_file_that_bpl_would_write_beside_its_prior_is_kept(part, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (mine := tmp_path / f"bpl{part}.npz").write_bytes(b"mine")
    with pytest.raises(CommandError, match=f"{mine.name} exists"):
        call_command("learn", "bpl", "missing.zip")
    assert mine.read_bytes() == b"mine"


def test_replace_overwrites_the_shipped_weights(steps, tmp_path):
    call_command("learn", NAME, "--steps", "1", "--replace")
    assert [path.name for path in tmp_path.glob("*.npz")] == ["shipped.npz"]
    assert read_provenance(tmp_path / "shipped.npz").seed == 0


@pytest.mark.parametrize("name", ["best", "judge"])
def test_steps_are_refused_without_a_schedule(name, tmp_path):
    with pytest.raises(CommandError, match=f"{name} has no schedule"):
        call_command("learn", name, "--steps", "3", "--out", str(tmp_path / "mine.npz"))
