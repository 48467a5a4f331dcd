import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from generation.ink import weights
from generation.ink.errors import InputError
from generation.ink.public_data import STROKES
from generation.ink.source_code import ROOT
from generation.ink.weights import (
    Provenance,
    read_provenance,
    read_weights,
    weights_hash,
    write_weights,
)

ARRAYS = {"layer.weight": np.arange(6, dtype=np.float16).reshape(2, 3), "bias": np.array(0.5)}
SHIPPED = [
    path for package in ("generation", "judging") for path in (ROOT / package).rglob("*.npz")
]


def test_arrays_and_provenance_come_back_and_numpy_reads_them(tmp_path):
    provenance = Provenance("inkling learn bpl --seed 3", 3, "runes.zip", "0123abc")
    write_weights(path := tmp_path / "no-suffix", ARRAYS, provenance)
    np.testing.assert_equal(read_weights(path), ARRAYS)
    assert read_provenance(path) == provenance
    with np.load(path) as arrays:
        assert arrays["layer.weight"].dtype == np.float16


def test_a_file_without_provenance_reads_and_hashes_the_same(tmp_path):
    old, new = tmp_path / "old.npz", tmp_path / "new.npz"
    np.savez(old, **dict(reversed(ARRAYS.items())))
    write_weights(new, ARRAYS, Provenance(seed=1))
    np.testing.assert_equal(read_weights(old), ARRAYS)
    assert read_provenance(old) == Provenance()
    assert weights_hash(old) == weights_hash(new)


def test_the_hash_follows_values_shapes_types_and_names(tmp_path):
    zeros, hashes = np.zeros(4), set()
    cases = [{"a": a} for a in (zeros, zeros + 1, zeros.reshape(2, 2), zeros.view(int))]
    for arrays in (*cases, {"b": zeros}):
        write_weights(tmp_path / "w.npz", arrays, Provenance())
        hashes.add(weights_hash(tmp_path / "w.npz"))
    assert len(hashes) == 5


def test_what_is_not_a_weight_file_is_refused_by_name(tmp_path):
    (tmp_path / "text.npz").write_text("hello")
    np.savez(tmp_path / "pickled.npz", a=np.array([{}]))
    for name in ("text.npz", "pickled.npz", "missing.npz"):
        with pytest.raises(InputError, match=name):
            read_weights(tmp_path / name)


def test_provenance_names_files_without_their_folders():
    made = Provenance.of("relation", [Path("/home/ada/my runes.zip")], STROKES, 7, 50)
    assert made.command == "inkling learn relation 'my runes.zip' --seed 7 --steps 50"
    assert (made.seed, made.data) == (7, "my runes.zip")


def test_the_commit_is_the_projects_own_or_unknown(tmp_path, monkeypatch):
    def commit_from(root):
        monkeypatch.setattr(weights, "ROOT", root)
        return Provenance.of("pair-network", [], "scenes", 0).commit

    def git(*words):
        who = "-c", "user.name=A", "-c", "user.email=a@example.org"
        return subprocess.check_output(["git", *who, *words], cwd=tmp_path, text=True).strip()

    (installed := tmp_path / "site-packages").mkdir()
    (source := tmp_path / "model.py").write_text("GAIN = 1")
    for words in ("init",), ("add", "."), ("commit", "-m", "Start"):
        git(*words)
    assert commit_from(tmp_path) == git("rev-parse", "--short", "HEAD")
    source.write_text("GAIN = 20")
    assert commit_from(tmp_path).endswith("-dirty")
    assert commit_from(installed) == "unknown"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_shipped_weights_name_their_command_and_data_and_no_folder(path):
    provenance = read_provenance(path)
    assert re.match(rf"inkling learn .*--seed {provenance.seed}\b", provenance.command)
    assert provenance.data != weights.UNKNOWN
    assert not re.search(r"[/\\]", " ".join(map(str, vars(provenance).values())))
