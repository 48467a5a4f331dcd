from dataclasses import astuple

import numpy as np
import pytest

from generation import registry
from generation.bpl.files import Weights
from generation.bpl.model import BPL
from generation.bpl.settings import Settings
from generation.ink.errors import InputError
from generation.ink.weights import read_provenance, weights_hash
from tests.generation.bpl.shapes import LETTERS, drawn, overlap, pictured

DRAWERS = 8


@pytest.fixture
def folder(tmp_path, rng):
    """One alphabet in Omniglot's layout, with two sizes of each letter."""
    letters = [
        drawn(letter).moved(size, [52 * (1 - size)] * 2) for letter in LETTERS for size in (1, 0.6)
    ]
    for number, letter in enumerate(letters):
        (character := tmp_path / "data" / "Plain" / f"character{number:02}").mkdir(parents=True)
        for drawer in range(DRAWERS):
            shift, lines = np.append(rng.normal(0, 3, 2), 0), ["START"]
            for stroke in letter.strokes:
                points = rng.normal(stroke, (0.5, 0.5, 0)) + shift
                lines += [*(f"{x},{-y},{t}" for x, y, t in points), "BREAK"]
            (character / f"{number:04}_{drawer + 1:02}.txt").write_text("\n".join(lines))
    return tmp_path / "data"


def test_a_model_learned_from_a_folder_draws_invents_and_classifies(
    folder, tmp_path, rng, monkeypatch
):
    monkeypatch.setattr("generation.bpl.invent.train.EPISODES", 4)
    monkeypatch.setattr("generation.bpl.invent.train.PARSED", 1)
    for name, value in (("RUNS", 2), ("WAYS", 4), ("PAIRED_RUNS", 1), ("ROUNDS", 1)):
        monkeypatch.setattr(f"generation.bpl.classify.train.{name}", value)
    shipped, shares = registry.load("bpl"), []
    before = weights_hash(*astuple(shipped.weights))
    out = shipped.learn([folder], tmp_path / "mine.npz", 0, lambda a, b: shares.append(a / b), 3)
    assert weights_hash(*astuple(shipped.weights)) == before
    assert shares == sorted(shares) and shares[-1] == 1
    mine = BPL(Settings(), Weights.beside(out))
    records = {read_provenance(path) for path in astuple(mine.weights)}
    assert [(r.command, r.seed, r.data) for r in records] == [
        ("inkling learn bpl data --seed 0 --steps 3", 0, "data")
    ]
    assert mine.version != shipped.version
    assert mine.prior.stroke_count.table[:3] == pytest.approx([3 / 8, 4 / 8, 1 / 8], abs=0.03)
    assert overlap(mine.parse(pictured("H"), rng)[0].drawing, pictured("H")) > 0.85
    assert len(mine.invent([], 1, rng) + mine.exemplars(pictured("T"), 1, rng)) == 2
    assert mine.classify(pictured("Z"), [[pictured("O")], [pictured("Z")]]).argmax() == 1


def test_learning_is_refused_at_once_without_its_alphabets_or_a_place_to_write(folder, tmp_path):
    with pytest.raises(InputError, match="lacks: Balinese"):
        registry.load("bpl-five-a").learn([folder], tmp_path / "mine.npz", 0)
    with pytest.raises(InputError, match="Cannot write"):
        registry.load("bpl").learn([folder], tmp_path / "nowhere" / "mine.npz", 0)
