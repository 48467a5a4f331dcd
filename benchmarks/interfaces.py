"""Seconds for each feature through its page, its command and Python, cold and warm.

Cold is a new process, imports included, or a new server's first request; the kernels are already
compiled on disk. Warm is a later call, and every call has an input that no cache has seen. A page
takes one character or question at a time, so it is sent ten in turn.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import numpy as np

from generation.ink import files
from generation.ink.raster import rasterize
from generation.ink.sheets import plain_png
from tests.support.crowd import Crowd, Visitor
from tests.support.letters import LETTERS, handwritten
from tests.support.processes import INKLING, Site

WARM_CALLS = {1: 3, 10: 1}  # by size; the median is shown
POLL = 0.02  # s; a real page is told by its socket
# Runs a feature's code in each folder, and prints the time at which each run ended.
SESSION = """
import os, sys, time
import numpy as np
from generation import registry
from generation.ink import files
rng = np.random.default_rng(0)
for folder in sys.argv[3:]:
    os.chdir(folder)
    exec(sys.argv[1], {**globals(), "size": int(sys.argv[2])})
    print(time.time())
"""


def alphabet(rng):
    return [handwritten(name, rng) for name in LETTERS]


def write_letters(folder, size, rng):
    """A run of one-shot trials, whose images and strokes serve the drawing features too."""
    truths = rng.integers(len(LETTERS), size=size)
    tests = [alphabet(rng)[truth] for truth in truths]
    for part, drawings in (("training", alphabet(rng)), ("test", tests)):
        (folder / part).mkdir()
        files.write(folder / f"{part}.ndjson", [files.Named(part, each) for each in drawings])
        for number, drawing in enumerate(drawings):
            (folder / part / f"{number}.png").write_bytes(plain_png(rasterize(drawing)))
    labels = (f"test/{number}.png training/{truth}.png\n" for number, truth in enumerate(truths))
    (folder / "class_labels.txt").write_text("".join(labels))


def write_table(path, **columns):
    rows = np.column_stack(list(columns.values()))
    np.savetxt(path, rows, "%.10g", ",", header=",".join(columns), comments="")


def write_answers(folder, size, rng):
    judge = np.arange(30 * size).repeat(50)
    item = np.concatenate([rng.permutation(200)[:50] for _ in range(30 * size)])
    correct = rng.random(len(judge)) < 0.55
    write_table(folder / "in.csv", judge=judge, item=item, condition=judge % 2, correct=correct)


def write_measurements(folder, size, rng):
    a, b, c = rng.uniform(1, 5, (3, 200 * size))
    write_table(folder / "in.csv", a=a, b=b, c=c, y=3 * a * b + a / c)


def drawn(path):
    strokes = ([stroke.tolist() for stroke in each.ink.strokes] for each in files.read(path))
    return [{"strokes": each, "key": uuid4().hex} for each in strokes]


def get(visitor, path, body=None):
    return visitor.request("", path, body).json()


def finished(visitor, ticket):
    while (job := get(visitor, ticket["status"]))["state"] in ("queued", "running"):
        time.sleep(POLL)
    assert job["state"] == "done", job
    return job["result"]


def parse_on_page(visitor, folder, size):
    for drawing in drawn(folder / "test.ndjson"):
        finished(visitor, get(visitor, "/how/strokes/", drawing))


def exemplars_on_page(visitor, folder, size):
    for drawing in drawn(folder / "test.ndjson"):
        if "job" in (asked := get(visitor, "/draw/strokes/", drawing)):
            finished(visitor, asked["job"])
        assert len(get(visitor, asked["state"])["exemplars"]) == 9


def invent_on_page(visitor, folder, size):
    letters = drawn(folder / "training.ndjson")
    for _ in range(size):
        ordered = get(visitor, "/invent/order/", {"letters": letters, "key": uuid4().hex})
        finished(visitor, ordered["job"])
        assert len(get(visitor, ordered["sheet"])["inventions"]) == 10


def classify_on_page(visitor, folder, size):
    classes = drawn(folder / "training.ndjson")
    for test in drawn(folder / "test.ndjson"):
        finished(visitor, get(visitor, "/which/ask/", {"classes": classes, "test": test}))


def ask_on_page(visitor, folder, size):
    for _ in range(size):
        scene = finished(visitor, get(visitor, "/ask/scene/", {}))
        asked = {"characters": scene["characters"], "question": scene["questions"][0]}
        finished(visitor, get(visitor, "/ask/question/", asked))


@dataclass(frozen=True)
class Feature:
    usual: str
    command: str  # {size} is 1 or 10
    python: str = ""
    page: Callable | None = None
    write: Callable = write_letters


FEATURES = {
    "parse": Feature(
        "1 character",
        "parse test --out out.ndjson",
        "for each in files.read('test'): registry.load('bpl').parse(each.ink, rng)",
        parse_on_page,
    ),
    "exemplars": Feature(
        "9 of 1 character",
        "exemplars test.ndjson --out out.ndjson",
        "for each in files.read('test.ndjson'): registry.load('bpl').exemplars(each.ink, 9, rng)",
        exemplars_on_page,
    ),
    "invent": Feature(
        "10 new, like 6",
        "invent --like training.ndjson -n {size}0 --out out.ndjson",
        "letters = [each.ink for each in files.read('training.ndjson')]\n"
        "registry.load('bpl').invent(letters, 10 * size, rng)",
        invent_on_page,
    ),
    "classify": Feature(
        "1 trial, 6 classes",
        "classify .",
        "from pathlib import Path\n"
        "from generation.oneshot.runs import read_runs, score\n"
        "score(registry.load('best'), read_runs(Path.cwd()))",
        classify_on_page,
    ),
    "analyze": Feature(
        "1,500 answers",
        "analyze in.csv",
        "from pathlib import Path\n"
        "from judging.stats import reading, report\n"
        "report.findings(reading.read_answers(Path('in.csv')).answers)",
        write=write_answers,
    ),
    "discover": Feature(
        "200 rows",
        "discover in.csv --target y",
        "from generation.laws.discovery import discover\n"
        "table = np.genfromtxt('in.csv', delimiter=',', names=True)\n"
        "assert discover({name: table[name] for name in 'abcy'}, 'y').formula is not None",
        write=write_measurements,
    ),
    "ask": Feature(
        "1 scene and question",
        "ask --score {size}",
        "from generation.scenes import arranging, asking\n"
        "models = [registry.load(entry.name) for entry in registry.entries('answer')]\n"
        "for scene in (arranging.random_scene(rng) for _ in range(size)):\n"
        "    asking.ask(scene, asking.suggest(scene, rng)[0], models)",
        ask_on_page,
    ),
    "help": Feature("", "--help"),
}


def run(command, folder):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def timed(call, *arguments):
    began = time.perf_counter()
    call(*arguments)
    return time.perf_counter() - began


def by_page(feature, folders, size):
    # With no public data, there is no demonstration study to compete for the processor.
    with tempfile.TemporaryDirectory() as home, Site(Path(home), INKLING_DATA=home) as site:
        visitor = Visitor(Crowd(site.url))
        visitor.request("", "/draw/")
        return [timed(feature.page, visitor, folder, size) for folder in folders]


def by_command(feature, folders, size):
    return [timed(run, [*INKLING, *feature.command.format(size=size).split()], folders[0])]


def by_python(feature, folders, size):
    began = time.time()
    ends = run([sys.executable, "-c", SESSION, feature.python, str(size), *folders], Path.cwd())
    return np.diff([began, *map(float, ends.split())])


def inputs(feature, size, scratch, rng):
    folders = [Path(tempfile.mkdtemp(dir=scratch)) for _ in range(1 + WARM_CALLS[size])]
    for folder in folders:
        feature.write(folder, size, rng)
    return folders


def cells(times):
    cold, *warm = times
    return f"{cold:9.2f}" + (f"{np.median(warm):9.3f}" if warm else f"{'':9}")


def show(name, feature, sizes, scratch, rng):
    made = {
        size: inputs(feature, size, scratch, rng) for size in sizes if size == 1 or feature.usual
    }
    by_command(feature, made[min(made)], 1)  # leaves the kernels compiled on disk
    ways = {"page": by_page, "command": by_command, "python": by_python}
    for way, measure in ways.items():
        if getattr(feature, way):
            row = "".join(cells(measure(feature, folders, size)) for size, folders in made.items())
            print(f"{name:10}{feature.usual:22}{way:8}{row}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--quick", action="store_true", help="only the usual size")
    options = parser.parse_args()
    if unknown := set(options.features) - set(FEATURES):
        parser.error(f"no such feature: {', '.join(sorted(unknown))}")
    print(f"{'':10}{'usual input':30}{'cold':>9}{'warm':>9}{'×10 cold':>9}{'×10 warm':>9}")
    sizes, rng = [1] if options.quick else [1, 10], np.random.default_rng()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.features or FEATURES:
            show(name, FEATURES[name], sizes, scratch, rng)


if __name__ == "__main__":
    main()
