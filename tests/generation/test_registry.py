import inspect
import json
import shutil
import subprocess
import sys
from typing import get_args, get_overloads, get_type_hints

import pytest

from generation import registry
from generation.abilities import Ability
from generation.ink.errors import InputError
from generation.ink.source_code import ROOT
from generation.ink.weights import Provenance, read_weights, write_weights

PROTOCOLS = {
    get_args(hints["ability"])[0]: hints["return"]
    for hints in map(get_type_hints, get_overloads(registry.load)[:-1])
}
NAMES = {entry.name for entry in registry.BUILT_IN}
BPL = {name for name in NAMES if name.startswith("bpl")}
SCENES = {entry.name for entry in registry.entries("answer")}
# Prints every version, and again after each edit. It is one process, since torch imports slowly.
VERSIONS = """
import json, shutil, sys
from pathlib import Path
from generation import registry
from generation.ink.source_code import ROOT, source_hash
from generation.oneshot import model

def versions():
    for cached in source_hash, registry._load, model._relation:
        cached.cache_clear()
    return {entry.name: registry.load(entry.name).version for entry in registry.BUILT_IN}

assert ROOT == Path.cwd()
found = [versions()]
for name in sys.argv[1:]:
    before = Path(name).read_bytes()
    shutil.copy(name + ".edited", name)
    found.append(versions())
    Path(name).write_bytes(before)
print(json.dumps(found))
"""
EDITS = {
    "generation/bpl/hand/model.py": {
        *BPL,
        "hand",
        "copyist",
        "best",
        *SCENES,
    },  # BPL draws their training data
    "generation/oneshot/hausdorff.py": {"hausdorff"},
    "generation/oneshot/relation/framing.py": {"relation", "best"},
    "generation/scenes/networks/eye.py": SCENES,
    "generation/bpl/weights/prior-five-a.npz": {"bpl-five-a", "bpl-2015-five-a"},
    "generation/oneshot/weights/best.npz": {"best"},
    "generation/oneshot/weights/relation.npz": {"relation", "best"},
    "generation/scenes/weights/pair-network.npz": {"pair-network"},
}


def test_every_ability_has_a_protocol():
    assert set(PROTOCOLS) == set(get_args(Ability))


@pytest.mark.parametrize("entry", registry.BUILT_IN, ids=lambda entry: entry.name)
def test_a_model_has_the_methods_of_its_abilities(entry):
    for ability in entry.abilities:
        model = type(registry.load(entry.name, ability))
        for name, method in inspect.getmembers(PROTOCOLS[ability], inspect.isfunction):
            if not name.startswith("_"):
                wanted = list(inspect.signature(method).parameters)
                offered = list(inspect.signature(getattr(model, name)).parameters)
                assert offered[: len(wanted)] == wanted


def test_each_model_has_a_title_of_its_own_and_a_line_about_it():
    assert len({entry.title for entry in registry.BUILT_IN} - NAMES) == len(NAMES)
    assert all(entry.summary.endswith(".") for entry in registry.BUILT_IN)
    assert registry.described("uninstalled").title == "uninstalled"


def test_an_ability_that_a_model_lacks_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"'hausdorff' offers recognise\. Choose from: best"):
        registry.load("hausdorff", "recognise")


def test_versions_follow_source_weights_and_settings_but_not_place_or_line_endings(tmp_path):
    copy = tmp_path.resolve()
    shutil.copytree(ROOT / "generation", copy / "generation", ignore=lambda *_: ["__pycache__"])
    for path in copy.rglob("*.py"):
        path.write_text(path.read_text("utf-8"), "utf-8", newline="\r\n")
    for name in EDITS:
        path, edited = copy / name, copy / f"{name}.edited"
        if path.suffix == ".py":
            edited.write_bytes(path.read_bytes() + b"GAIN = 2\r\n")
        else:
            key, array = next(iter((arrays := read_weights(path)).items()))
            write_weights(edited, arrays | {key: array + 1}, Provenance())
    printed = subprocess.check_output([sys.executable, "-c", VERSIONS, *EDITS], cwd=copy)
    before, *afters = json.loads(printed)
    assert before == {name: registry.load(name).version for name in NAMES}
    assert len(set(before.values())) == len(NAMES)
    for (name, expected), after in zip(EDITS.items(), afters, strict=True):
        assert {model for model in NAMES if after[model] != before[model]} == expected, name
