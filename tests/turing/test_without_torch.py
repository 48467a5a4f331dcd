"""A computer that has no torch: all else works, and what needs it says what to type."""

import subprocess
import sys
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from generation import pytorch
from tests.support.visitors import Browser, run_jobs

ROOT = Path(__file__).parents[2]
TYPE_THIS = 'pip install "torch>=2.6"'
# In a new process, the import system finds no torch, as if its folder were not there.
HIDDEN = """
import sys
from importlib.machinery import PathFinder
find = PathFinder.find_spec
PathFinder.find_spec = lambda name, *rest: None if name == "torch" else find(name, *rest)
"""
SCRIPT = """
import contextlib, io, os
import numpy as np
import inkling
from generation import registry
from generation.ink import files
from generation.management.base import CommandError
from judging.machine import judge, sides
from tests.support.letters import LETTERS, handwritten
from turing import cli

def command(*words):
    sys.argv, said = ["inkling", *words], io.StringIO()
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        with contextlib.suppress(SystemExit):
            cli.main()
    return said.getvalue()

def is_refusal(said):
    return TYPE_THIS in said and said.count("\\n") == 1

rng = np.random.default_rng(0)
for entry in registry.entries():
    try:
        registry.load(entry.name)
    except inkling.InputError as error:
        assert TYPE_THIS in str(error)
        print(entry.name)
assert all(getattr(inkling, name) for name in inkling.__all__)
classes = {name: handwritten(name, rng) for name in "PT"}
assert "T" in str(inkling.classify(handwritten("T", rng), classes, model="hausdorff"))
files.write("p.ndjson", [files.Named("p", classes["P"])])
assert "Wrote 1 " in command("exemplars", "p.ndjson", "-n", "1", "--out", "p.png")
said = command("ask", "How many red things are there?")
assert "Truth" in said and TYPE_THIS in said, said
for words in ("learn bpl", "learn hand", "learn copyist", "learn photos", "learn relation",
              "ask --score 1", "ask --out scene.png"):
    assert is_refusal(said := command(*words.split())), (words, said)

def grid(wobble):
    return [handwritten("P", rng, wobble) for _ in range(2)]

report = judge.examine([sides.as_shown([], grid(1), grid(6), str(n)) for n in range(12)])
assert list(report.levels) == [judge.STATISTICS] and TYPE_THIS in report.missing
"""


def test_commands_and_python_work_or_say_what_to_type(tmp_path):
    code = f"{HIDDEN}sys.path.insert(0, {str(ROOT)!r}); TYPE_THIS = {TYPE_THIS!r}{SCRIPT}"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert {"best", "relation", "pair-network"} <= (refused := set(done.stdout.split()))
    assert not [name for name in refused if name.startswith(("bpl", "hausdorff"))]


@pytest.mark.django_db
def test_pages_work_or_say_what_to_type(monkeypatch):
    monkeypatch.setattr(pytorch, "find_spec", lambda name: None)
    browser = Browser()

    def result(url, **body):
        ticket = browser.send(url, **body).json()
        run_jobs()
        return browser.read(ticket["status"])["result"]

    scene = result("/ask/scene/")["characters"]
    answer = result("/ask/question/", characters=scene, question="How many things are there?")
    assert (answer["truth"], answer["replies"]) == (str(len(scene)), [])
    assert TYPE_THIS in answer["note"]
    assert TYPE_THIS in browser.send("/which/ask/").json()["error"]
    for page in ("/which/", "/play/questions/"):
        assert "pip install &quot;torch&gt;=2.6&quot;" in browser.get(page).text


@pytest.mark.parametrize(
    ("system", "machine", "has_torch", "numba"),
    [
        ("linux", "x86_64", True, "0.68.1"),
        ("linux", "aarch64", True, "0.68.1"),
        ("darwin", "arm64", True, "0.68.1"),
        ("darwin", "x86_64", False, "0.62.1"),  # the last with wheels for Intel Macs
        ("win32", "AMD64", True, "0.68.1"),
        ("win32", "ARM64", False, "0.68.1"),
    ],
)
def test_only_what_has_a_wheel_is_required(system, machine, has_torch, numba):
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    computer = {"sys_platform": system, "platform_machine": machine}
    listed = (Requirement(line) for line in lines if not line.startswith("#"))
    required = {r.name: r.specifier for r in listed if not r.marker or r.marker.evaluate(computer)}
    assert numba in required["numba"]
    assert ("torch" in required) == has_torch
    assert not has_torch or ("2.6.0" in required["torch"] and "2.5.1" not in required["torch"])
