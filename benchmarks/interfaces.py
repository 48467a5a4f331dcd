"""Seconds for each feature through its page, its command and Python, as a Markdown table.

Cold is a new process, imports included, or a new server's first request; the kernels are already
compiled on disk. Warm is a later call, and every call has an input that no cache has seen. Ten
times the input is timed warm, except for a command. A page that takes one character or question
at a time is sent ten in turn.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import psutil

from benchmarks import inputs, pages
from generation.ink import compiled
from tests.support.crowd import Crowd, Visitor, pen_data_only
from tests.support.processes import INKLING, Site

WARM_CALLS = 3  # the median is shown
KERNELS = compiled.compiled_mark(Path(compiled.__file__)).parents[1]
HEADER = "| Feature | Usual input | Through | Cold | Warm | ×10 |\n|---|---|---|--:|--:|--:|"
# Runs a feature's code in each folder, and prints the clock's reading as each run ends.
SESSION = """
import os, sys, time
import numpy as np
import inkling
code, clock, *folders = sys.argv[1:]
for folder in folders:
    os.chdir(folder)
    exec(code, {**globals(), "size": int(folder.rpartition("x")[2])})
    print(getattr(time, clock)())
"""
SIDES = "people.ndjson machine.ndjson --prompts prompts.ndjson"
CLASSIFY = "for test in inkling.read('test'): inkling.classify(test, 'training', model={!r})"


@dataclass(frozen=True)
class Feature:
    title: str
    usual: str
    write: Callable = inputs.write_letters
    command: str = ""  # for a shell; $SIZE is 1 or 10
    python: str = ""
    page: Callable | None = None
    prepare: Callable | None = None  # untimed; the page gets what it returns, and not the folder
    warm_calls: int = WARM_CALLS
    command_scales: bool = True


FEATURES = {
    "parse": Feature(
        "`parse`",
        "1 character",
        command="inkling parse test --out out.ndjson",
        python="for each in inkling.read('test'): inkling.parse(each)",
        page=pages.parse,
    ),
    "refit": Feature(
        "A refit",
        "5 parses, to 1 drawing",
        python="bpl, example = inkling.load('bpl'), inkling.read('training')[0]\n"
        "for each in inkling.read('test'): bpl.refits(example, each)",
        page=pages.refit,
    ),
    "exemplars": Feature(
        "`exemplars`",
        "9 of 1 character",
        command="inkling exemplars test.ndjson --out out.ndjson",
        python="inkling.draw('test.ndjson')",
        page=pages.exemplars,
    ),
    "word": Feature(
        "A word, in one writer's hand",
        "9 of 5 letters",
        inputs.write_words,
        "inkling exemplars test.ndjson --like like.ndjson --writers 1 --out out.ndjson",
        "inkling.draw('test.ndjson', like='like.ndjson', writers=1)",
        pages.exemplars,
    ),
    "photo": Feature(
        "From a photo",
        "9 of 1, at 1,000 px",
        inputs.write_photos,
        "inkling exemplars test --out out.ndjson",
        "inkling.draw('test')",
        pages.photo,
    ),
    "svg": Feature(
        "From SVG",
        "9 of 1 character",
        inputs.write_svgs,
        "inkling exemplars test --out out.ndjson",
        "inkling.draw('test')",
    ),
    "invent": Feature(
        "`invent`",
        "10 new, like 6",
        command="inkling invent --like training.ndjson -n ${SIZE}0 --out out.ndjson",
        python="inkling.invent('training.ndjson', 10 * size)",
        page=pages.invent,
    ),
    "classify": Feature(
        "`classify`",
        "1 trial, 6 classes",
        command="inkling classify .",
        python=CLASSIFY.format("best"),
        page=pages.classify,
    ),
    "rule": Feature(
        "The paper's rule",
        "1 trial, 6 classes",
        command="inkling classify . --model bpl-2015",
        python=CLASSIFY.format("bpl-2015"),
        warm_calls=1,
    ),
    "judge": Feature(
        "`judge`",
        f"{inputs.PROMPTS} prompts, 2 a side",
        inputs.write_sides,
        f"inkling judge {SIDES}",
        "inkling.judge('people.ndjson', 'machine.ndjson', prompts='prompts.ndjson')",
        pages.judge,
        pages.built_study,
        warm_calls=1,
    ),
    "sheets": Feature(
        "`sheets`",
        f"{inputs.PROMPTS} trials",
        inputs.write_sides,
        f"inkling sheets {SIDES} --trials $(({inputs.PROMPTS} * SIZE)) --out out",
    ),
    "study": Feature(
        "Making and building a study",
        f"{inputs.PROMPTS} items, 2 a side",
        inputs.write_study,
        "inkling study build $(inkling study make study.toml)",
        page=pages.build_study,
        prepare=pages.draft_study,
        warm_calls=1,
    ),
    "analyze": Feature(
        "`analyze`",
        "1,500 answers",
        inputs.write_answers,
        "inkling analyze in.csv",
        "inkling.id_level(*np.loadtxt('in.csv', int, delimiter=',', skiprows=1).T)",
    ),
    "discover": Feature(
        "`discover`",
        "200 rows",
        inputs.write_measurements,
        "inkling discover in.csv --target y",
        "table = np.genfromtxt('in.csv', delimiter=',', names=True)\n"
        "assert inkling.discover({name: table[name] for name in 'abcy'}, 'y').formula is not None",
    ),
    "ask": Feature(
        "`ask`", "1 scene and question", command="inkling ask --score $SIZE", page=pages.ask
    ),
    "typed": Feature(
        "A typed question",
        "1 scene and question",
        inputs.write_scene,
        f"inkling ask '{pages.QUESTION}' --scene scene.json",
        f"for _ in range(size): inkling.ask({pages.QUESTION!r}, 'scene.json')",
        pages.ask_typed,
        command_scales=False,
    ),
    "mine": Feature(
        "A visitor's own page", "3 drawings", page=pages.mine, prepare=pages.fill_shelves
    ),
    "help": Feature("`--help`", "", command="inkling --help", command_scales=False),
}


@dataclass(frozen=True)
class Trial:
    """One feature's measurements, each of which gives the cold, warm and ten-times seconds."""

    feature: Feature
    scratch: Path
    is_cpu: bool

    def by_page(self):
        # With the pen data alone, no demonstration study competes for the processor.
        with Site(self._folder(), INKLING_DATA=self.scratch / "data") as site:
            visitor, prepare, times = Visitor(Crowd(site.url)), self.feature.prepare, []
            visitor.request("", "/draw/")
            for size in self._sizes():
                given = self._input(size)
                given = prepare(site, visitor, given, size) if prepare else given
                began = self._now(site)
                self.feature.page(visitor, given, size)
                times.append(self._now(site) - began)
        return _summary(times)

    def by_command(self):
        script = f'inkling() {{ "{INKLING[0]}" "{INKLING[1]}" "$@"; }}; {self.feature.command}'
        times = {}
        for size in (1, 10) if self.feature.command_scales else (1,):
            folder, began = self._input(size), self._now()
            run(["sh", "-c", script], self.scratch, folder, SIZE=str(size))
            times[size] = self._now() - began
        return times[1], None, times.get(10)

    def by_python(self):
        folders = [self._input(size) for size in self._sizes()]
        clock, began = ("process_time", 0.0) if self.is_cpu else ("time", time.time())
        ends = run(
            [sys.executable, "-c", SESSION, self.feature.python, clock, *folders], self.scratch
        )
        return _summary(np.diff([began, *map(float, ends.split())]))

    def _sizes(self):
        return [1] * (1 + self.feature.warm_calls) + [10]

    def _folder(self, suffix=None):
        return Path(tempfile.mkdtemp(suffix, dir=self.scratch))

    def _input(self, size):
        self.feature.write(folder := self._folder(f"x{size}"), size, np.random.default_rng())
        return folder

    def _now(self, site=None):
        """The time, or else the CPU seconds of a site, or of the commands that have ended."""
        if not self.is_cpu:
            return time.perf_counter()
        if not site:
            return os.times().children_user + os.times().children_system
        server, total = psutil.Process(site.popen.pid), 0.0
        for process in (server, *server.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
        return total


def run(command, scratch, folder=None, **variables):
    variables |= {"INKLING_HOME": str(scratch / "home"), "INKLING_DATA": str(scratch / "data")}
    options = {"cwd": folder, "env": os.environ | variables}
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _summary(times):
    cold, *warm, tenfold = times
    return cold, np.median(warm), tenfold


def with_kernels_on_disk(measure):
    """Measures again if it had to compile any."""
    before = set(KERNELS.rglob("*.nbc"))
    times = measure()
    return times if set(KERNELS.rglob("*.nbc")) <= before else measure()


def rows(trial):
    feature = trial.feature
    ways = [
        ("page", feature.page, trial.by_page),
        ("command", feature.command, trial.by_command),
        ("Python", feature.python, trial.by_python),
    ]
    lead = [feature.title, feature.usual]
    for way, measure in ((way, measure) for way, has_it, measure in ways if has_it):
        times = with_kernels_on_disk(measure)
        figures = ["" if t is None else f"{t:.{2 if t >= 0.1 else 3}f}" for t in times]
        yield f"| {' | '.join([*lead, way, *figures])} |"
        lead = ["", ""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", metavar="FEATURE", help=", ".join(FEATURES))
    parser.add_argument("--cpu", action="store_true", help="CPU seconds, for a busy machine")
    options = parser.parse_args()
    if unknown := set(options.features) - set(FEATURES):
        parser.error(f"no such feature: {', '.join(sorted(unknown))}")
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        pen_data_only(Path(scratch, "data"))
        run([*INKLING, "study", "list"], Path(scratch))  # migrates, so that no timed command does
        for name in options.features or FEATURES:
            for row in rows(Trial(FEATURES[name], Path(scratch), options.cpu)):
                print(row, flush=True)


if __name__ == "__main__":
    main()
