import json
from dataclasses import astuple
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

import inkling
from generation import registry
from generation.bpl.files import Weights
from generation.ink.errors import InputError
from generation.ink.weights import (
    Provenance,
    read_names,
    read_provenance,
    weights_hash,
    write_weights,
)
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


@pytest.fixture
def hurried(monkeypatch):
    monkeypatch.setattr("generation.bpl.invent.train.EPISODES", 4)
    monkeypatch.setattr("generation.bpl.invent.train.PARSED", 1)
    for name, value in (("RUNS", 2), ("WAYS", 4), ("PAIRED_RUNS", 1), ("ROUNDS", 1)):
        monkeypatch.setattr(f"generation.bpl.classify.train.{name}", value)


def test_a_model_learned_from_a_folder_draws_invents_and_classifies(folder, tmp_path, rng, hurried):
    shipped, shares = registry.load("bpl"), []
    before = weights_hash(*astuple(shipped.weights))
    out = shipped.learn([folder], tmp_path / "mine.npz", 0, lambda a, b: shares.append(a / b), 3)
    assert weights_hash(*astuple(shipped.weights)) == before
    assert shares == sorted(shares) and shares[-1] == 1
    mine = registry.load(out)
    assert mine.weights == Weights.beside(out)
    records = {read_provenance(path) for path in astuple(mine.weights)}
    assert [(r.command, r.seed, r.data) for r in records] == [
        ("inkling learn bpl data --seed 0 --steps 3", 0, "data")
    ]
    assert mine.version != shipped.version
    assert mine.prior.stroke_count.table[:3] == pytest.approx([3 / 8, 4 / 8, 1 / 8], abs=0.03)
    assert overlap(mine.parse(pictured("H"), rng)[0].drawing, pictured("H")) > 0.85
    assert len(mine.invent([], 1, rng) + mine.exemplars(pictured("T"), 1, rng)) == 2
    assert mine.classify(pictured("Z"), [[pictured("O")], [pictured("Z")]]).argmax() == 1


def test_untimed_ndjson_on_any_canvas_trains_weights_that_commands_take(tmp_path, rng, hurried):
    """One stroke each, so that nothing shows how strokes join."""
    lines = [
        {"word": name, "drawing": [(9 * rng.normal(drawn(name).paths[0], 0.5) + 500).T.tolist()]}
        for name in "OZ" * 20
    ]
    (data := tmp_path / "pen.ndjson").write_text("\n".join(map(json.dumps, lines)))
    weights, out = tmp_path / "mine.npz", tmp_path / "new.ndjson"
    call_command("learn", "bpl", data, "--out", weights, "--keep-hand")
    call_command("invent", "--model", weights, "-n", 1, "--seed", 0, "--out", out)
    mine, shipped = inkling.load(str(weights)), inkling.load("bpl")
    assert mine.prior.stroke_count.table[0] > 0.85
    assert read_provenance(weights).command == "inkling learn bpl pen.ndjson --seed 0 --keep-hand"
    assert mine.weights.hand.read_bytes() == shipped.weights.hand.read_bytes()
    assert mine.weights.copyist.read_bytes() == shipped.weights.copyist.read_bytes()
    with pytest.raises(CommandError, match="is for bpl"):
        call_command("learn", "relation", "--keep-hand", "--out", weights)
    assert mine.prior.spreads.spot == shipped.prior.spreads.spot
    expected = mine.invent(n=1, seed=0)[0].paths[0]
    assert inkling.read(out)[0].paths[0] == pytest.approx(expected, abs=0.01)

    with pytest.raises(inkling.InputError, match="No model called"):
        registry.load(str(weights))  # as a visitor's request would name it
    with pytest.raises(CommandError, match=r"one part of a BPL model.*mine\.npz"):
        call_command("invent", "--model", tmp_path / "mine-inventor.npz", "--out", out)
    Weights.beside(weights).refit.unlink()
    weights.touch()
    with pytest.raises(inkling.InputError, match=r"beside it: .*mine-refit\.npz"):
        inkling.load(weights)


def test_the_other_models_load_their_own_weight_files(tmp_path):
    mixture = {"relation": 2.0, "refit": 0.0, "familiar": 1.0}
    write_weights(tmp_path / "a.npz", mixture, Provenance("inkling learn best --seed 0"))
    assert inkling.load(tmp_path / "a.npz").mixture.relation == 2
    with pytest.raises(InputError, match="for best, which does not offer exemplars"):
        registry.load(tmp_path / "a.npz", "exemplars")


@pytest.mark.parametrize(
    "name", ["best", "relation", *(e.name for e in registry.entries("answer"))]
)
def test_a_file_that_records_no_command_is_known_by_its_arrays(name, tmp_path):
    [shipped] = Path(registry.__file__).parent.glob(f"*/weights/{name}.npz")
    arrays = dict.fromkeys({*read_names(shipped)} - {"provenance"}, 0)
    np.savez(copy := tmp_path / "copy.npz", **arrays)
    assert registry.find(copy).name == registry.find(shipped).name == name


def test_learning_is_refused_at_once_without_its_alphabets_or_a_place_to_write(folder, tmp_path):
    with pytest.raises(InputError, match="lacks: Balinese"):
        registry.load("bpl-five-a").learn([folder], tmp_path / "mine.npz", 0)
    with pytest.raises(InputError, match="Cannot write"):
        registry.load("bpl").learn([folder], tmp_path / "nowhere" / "mine.npz", 0)
