"""A researcher's own model: the prompts to download, and checking its uploaded outputs."""

import codecs
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from django.db import transaction

from generation.ink import archive, files, ndjson, sheets
from generation.ink.errors import InputError, naming
from generation.ink.framing import as_image
from generation.ink.images import read_image
from generation.ink.picture import Ink, Picture
from generation.models import Collection, Sample
from judging import presets
from judging.design import UPLOAD
from judging.downloads import File, table
from judging.items import prompts
from judging.models import Condition, Item, Study
from judging.stats.verdict import counted
from judging.studies import build, conditions, lifecycle

MAX_BYTES = 100 * 2**20  # 200 targets of nine 256×256 images come to about 20 MB
MAX_PROBLEMS = 2_000  # reading stops here; more than one for each of 200 × 9 outputs
PROMPT_FOLDER = "prompts"
MANIFEST_COLUMNS = ("target", "outputs", "prompt_files", "image_names")


class FaultyUploadError(InputError):
    """An upload of which nothing was stored, with a line for each thing wrong."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("Nothing was stored. Put these right, and upload the file again.")
        self.problems = problems


@dataclass
class Outputs:
    """What has been read of an upload so far."""

    targets: dict[str, str]  # by their names in lower case
    cells: int
    needs_strokes: bool
    counts: Counter[str] = field(default_factory=Counter)
    kept: list[Sample] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def read(self, path: PurePosixPath, content: bytes) -> None:
        """Take in an NDJSON file or an image, noting whatever is wrong with it."""
        if path.suffix.lower() in files.NDJSON_SUFFIXES:
            lines = io.BytesIO(content.removeprefix(codecs.BOM_UTF8))
            for number, line in enumerate(lines, 1):
                if line.strip():
                    self._read_line(f"{path}, line {number}", line)
        else:
            self._read_image(path, content)

    def note(self, problem: str) -> None:
        self.problems.append(problem)
        if len(self.problems) >= MAX_PROBLEMS:
            raise FaultyUploadError([*self.problems, "The check stopped here."])

    def samples(self) -> list[Sample]:
        """Every output, once each target has just the right number and nothing is amiss."""
        for target in self.targets.values():
            if (count := self.counts[target]) < self.cells:
                has = f"{counted(count, 'output')} in place of {self.cells}" if count else "missing"
                self.note(f"{target}: {has}.")
        if self.problems:
            raise FaultyUploadError(self.problems)
        return self.kept

    def _read_line(self, place: str, line: bytes) -> None:
        try:
            name, drawing = ndjson.read_line(line)
            if name is None:
                raise InputError('It has no "target".')
            self._add([name, *_names(PurePosixPath(name))], lambda: drawing)
        except InputError as error:
            self.note(f"{place}: {error}")

    def _read_image(self, path: PurePosixPath, content: bytes) -> None:
        try:
            self._add(_names(path), lambda: self._picture(content))
        except InputError as error:
            self.note(f"{path}: {error}")

    def _add(self, names: Sequence[str], read: Callable[[], Ink]) -> None:
        """A faulty output still counts, so that its target is not also called short."""
        known = (self.targets.get(name.strip().casefold()) for name in names)
        if not (target := next(filter(None, known), None)):
            raise InputError(f"No target in the manifest is called {names[0][:80]!r}.")
        self.counts[target] += 1
        if self.counts[target] > self.cells:
            raise InputError(f"{target} already has its {counted(self.cells, 'output')}.")
        self.kept.append(Sample.of(read(), label=target, model=UPLOAD))

    def _picture(self, content: bytes) -> Picture:
        if self.needs_strokes:
            raise InputError("This test shows the pen moving, so it needs NDJSON, not images.")
        if not (picture := read_image(content)).mask.any():
            raise InputError("The image is blank.")
        return picture


def prompt_files(study: Study) -> Iterator[File]:
    """The manifest and the prompts, without anything that people drew in answer."""
    waiting, cells, manifest = prompts.of_study(study), study.plan.cells, []
    while waiting:
        prompt = waiting.pop()  # a prompt keeps its ink once read, so let each one go
        stem = f"{PROMPT_FOLDER}/{prompt.name}"
        names = [f"{stem}/example-{n:02}.png" for n in range(1, len(prompt.shown) + 1)]
        names = [f"{stem}.png"] if len(names) == 1 else names
        for name, ink in zip(names, prompt.shown, strict=True):
            yield name, sheets.plain_png(as_image(ink))
        images = " ".join(f"{prompt.name}_{n}.png" for n in range(1, cells + 1))
        manifest.append((prompt.name, cells, " ".join(names), images))
    yield "manifest.csv", table(MANIFEST_COLUMNS, sorted(manifest))


def check(study: Study, file_name: str, content: bytes) -> list[Sample]:
    """The outputs in an NDJSON file or a zip. Raises FaultyUploadError with all that is wrong."""
    targets = {prompt.name.casefold(): prompt.name for prompt in prompts.of_study(study)}
    needs_strokes = presets.find_test(study.preset).layout.plays_movies
    outputs = Outputs(targets, study.plan.cells, needs_strokes)
    for member in _members(file_name, content):
        try:
            data = member.read()
        except InputError as error:
            outputs.note(str(error))
        else:
            outputs.read(member.path, data)
    return outputs.samples()


@transaction.atomic
def store(condition: Condition, file_name: str, samples: list[Sample]) -> None:
    """Make checked `samples` the condition's outputs. Its stimuli must then be made again."""
    study = condition.study
    lifecycle.lock_unfrozen(study)
    if not (current := study.conditions.filter(name=condition.name, machine=UPLOAD).first()):
        raise InputError(f"The design no longer has a model called “{condition.name}”.")
    conditions.renew(study, keep_stimuli=True)
    build.discard(Item.objects.filter(condition__study=study, condition__name=condition.name))
    lifecycle.redraft(study)
    collection = Collection.objects.create(
        kind=Collection.Kind.UPLOAD, name=file_name[:200], owner=study.owner, is_open=False
    )
    for sample in samples:
        sample.collection = collection
    Sample.objects.bulk_create(samples, batch_size=500)
    study.conditions.filter(name=condition.name).update(outputs=collection, examination=None)
    discard_unused([current.outputs_id])


def discard_unused(uploads: Sequence[int | None]) -> None:
    """Delete those of the `uploads` that no study uses; a copy shares its original's."""
    used = Condition.objects.filter(outputs__isnull=False).values("outputs")
    Collection.objects.filter(pk__in=uploads).exclude(pk__in=used).delete()


def _members(file_name: str, content: bytes) -> list[archive.Member]:
    path = PurePosixPath(file_name)
    if path.suffix.lower() in files.NDJSON_SUFFIXES:
        return [archive.Member(path, lambda: content)]
    if path.suffix.lower() != ".zip":
        raise InputError(f"{file_name} is neither an .ndjson file nor a .zip of images.")
    with naming(file_name):
        found = [member for member in archive.members(content) if _is_output(member.path)]
        if not found:
            raise InputError(f"It holds no images or NDJSON outside the {PROMPT_FOLDER} folder.")
    return found


def _is_output(path: PurePosixPath) -> bool:
    """Outputs may be zipped beside the prompts, the manifest and a model's own settings."""
    suffixes = {*files.IMAGE_SUFFIXES, *files.NDJSON_SUFFIXES} - {".json"}
    is_prompt = PROMPT_FOLDER in path.parts[-3:-1] and not re.search(r"_\d+$", path.stem)
    return path.suffix.lower() in suffixes and not is_prompt


def _names(path: PurePosixPath) -> list[str]:
    """The targets that a file could be for: `target_3.png`, `target/3.png` or `target.png`."""
    return [re.sub(r"[ _-]\d+$", "", path.stem), path.stem, path.parent.name]
