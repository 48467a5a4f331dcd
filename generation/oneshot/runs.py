"""Runs of one-shot trials: reading them as laid out in all_runs.zip, and scoring a model."""

import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import numpy as np

from generation.abilities import Classifier
from generation.ink.archive import Member, members
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_character
from generation.ink.images import read_image
from generation.ink.picture import Picture
from generation.ink.progress import Progress, silent

LABELS = "class_labels.txt"
IMAGE_SUFFIXES = ".png", ".jpg", ".jpeg"
NAME_END = re.compile(r'(\.(?:png|jpe?g))(?![^\s,;"])')
BEFORE_NAME = re.compile(r'[/\\,;\t"]')
MOST_CLASSES = 2_000  # all of Omniglot has 1,623


@dataclass(frozen=True, eq=False)
class Run:
    """Each class's examples, and test images with the class that each belongs to."""

    name: str
    classes: Sequence[Sequence[Picture]]
    tests: Sequence[Picture]
    truths: Sequence[int]


@dataclass(frozen=True)
class Result:
    """How many of each run's trials a model got wrong."""

    trials: int
    errors_by_run: tuple[int, ...]
    seconds: float

    @property
    def errors(self) -> int:
        return sum(self.errors_by_run)

    @property
    def interval(self) -> tuple[float, float]:
        """The error rate's 95% Wilson interval, which takes trials to be independent."""
        from scipy.stats import binomtest

        low, high = binomtest(self.errors, self.trials).proportion_ci(method="wilson")
        return float(low), float(high)

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"{self.errors:,} of {self.trials:,} wrong: {self.errors / self.trials:.2%} "
            f"(95% interval {low:.2%} to {high:.2%}), in {self.seconds:.1f} s"
        )


def score(model: Classifier, runs: Sequence[Run], progress: Progress = silent) -> Result:
    """Classify each test image alone. The model sees pixels, and never names or other tests."""
    start, done, total = time.perf_counter(), 0, sum(len(run.tests) for run in runs)
    errors = [0] * len(runs)
    for number, run in enumerate(runs):
        for place, (test, truth) in enumerate(zip(run.tests, run.truths, strict=True), 1):
            with naming(f"{run.name}, trial {place}"):
                errors[number] += int(np.argmax(model.classify(test, run.classes))) != truth
            progress(done := done + 1, total)
    return Result(total, tuple(errors), time.perf_counter() - start)


def read_runs(source: Path | str) -> list[Run]:
    """The runs in a zip or folder: each has training/, test/ and a class_labels.txt."""
    source = Path(source)
    folders: dict[str, dict[str, Member]] = {}
    for member in members(source):
        folders.setdefault(_key(member.path.parent), {})[_key(member.path.name)] = member
    for folder in folders:
        parent = PurePosixPath(folder).parent
        if folder == _key(parent / "training") and LABELS not in folders.get(_key(parent), {}):
            raise InputError(f"{source.name}: beside {folder}/ there is no {LABELS}.")
    runs = []
    for labels in (files[LABELS] for files in folders.values() if LABELS in files):
        home = labels.path.parent
        name = str(home) if home.name else source.name
        training, test = (folders.get(_key(home / part), {}) for part in ("training", "test"))
        with naming(name):
            runs.append(_run(name, labels.read(), _images(training), _images(test)))
    if not runs:
        raise InputError(f"{source} holds no runs: each needs training/, test/ and {LABELS}.")
    return runs


def _key(path: PurePosixPath | str) -> str:
    return str(path).casefold()


def _images(files: Mapping[str, Member]) -> dict[str, Member]:
    return {name: member for name, member in files.items() if name.endswith(IMAGE_SUFFIXES)}


def _run(
    name: str, labels: bytes, training: Mapping[str, Member], test: Mapping[str, Member]
) -> Run:
    if not 2 <= len(training) <= MOST_CLASSES:
        raise InputError(f"training/ needs 2 to {MOST_CLASSES:,} images; it has {len(training):,}.")
    truths = _truths(labels, training, test)
    if unlabelled := sorted(test.keys() - truths.keys()):
        raise InputError(f"{LABELS} gives no class for test/{test[unlabelled[0]].path.name}.")
    if not truths:
        raise InputError("test/ has no images.")
    numbers = {file: number for number, file in enumerate(training)}
    return Run(
        name,
        [[_character(member)] for member in training.values()],
        [_character(test[file]) for file in truths],
        [numbers[file] for file in truths.values()],
    )


def _truths(
    labels: bytes, training: Mapping[str, Member], test: Mapping[str, Member]
) -> dict[str, str]:
    """Each test file's training file. A line that names no image is a title or a header."""
    truths: dict[str, str] = {}
    for number, line in enumerate(_key(labels.decode("utf-8-sig", "replace")).splitlines(), 1):
        if not (named := _image_names(line)):
            continue
        with naming(f"{LABELS}, line {number}"):
            if len(named) != 2:
                raise InputError("Name a test image and then its training image.")
            for file, folder, files in zip(
                named, ("test", "training"), (test, training), strict=True
            ):
                if file not in files:
                    raise InputError(f"There is no {file} in {folder}/.")
            if truths.setdefault(named[0], named[1]) != named[1]:
                raise InputError(f"{named[0]} already has another class.")
    return truths


def _image_names(line: str) -> list[str]:
    """The names, without their folders. They may hold spaces, so each is found by its suffix."""
    pieces = NAME_END.split(line)
    pairs = zip(pieces[:-1:2], pieces[1::2], strict=True)
    return [BEFORE_NAME.split(path)[-1].strip() + suffix for path, suffix in pairs]


def _character(member: Member) -> Picture:
    with naming("/".join(member.path.parts[-2:])):
        return as_character(read_image(member.read()))
