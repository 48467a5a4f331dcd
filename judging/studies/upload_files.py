"""Reading and keeping what a researcher uploads, be it a model's drawings or people's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from generation.ink import archive, sources
from generation.ink.entry import Entry
from generation.ink.errors import InputError, naming
from generation.ink.picture import Picture
from generation.models import Collection, Sample
from judging.models import Study

MAX_BYTES = 100 * 2**20  # 200 targets of nine 256×256 images come to about 20 MB
MAX_DRAWINGS = 50_000  # enough for the largest study: 5,000 items of nine
MAX_PROBLEMS = 2_000  # reading stops here; more than one for each of 200 × 9 outputs

Source = bytes | Path  # what a browser sent, or a file or folder on this machine


class FaultyUploadError(InputError):
    """An upload of which nothing was stored, with a line for each thing wrong."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__("Nothing was stored. Put these right, and try again.")
        self.problems = problems


@dataclass
class Problems:
    """All that is wrong with an upload, so that one attempt can put it right."""

    lines: list[str] = field(default_factory=list)

    def note(self, problem: str) -> None:
        self.lines.append(problem)
        if len(self.lines) >= MAX_PROBLEMS:
            raise FaultyUploadError([*self.lines, "The check stopped here."])

    def refuse_any(self) -> None:
        if self.lines:
            raise FaultyUploadError(self.lines)

    def is_usable(self, entry: Entry, needs_strokes: bool = False) -> bool:
        """Whether the drawing can be shown. If not, the reason is noted."""
        if not isinstance(entry.ink, Picture):
            return True
        if needs_strokes:
            self.note(f"{entry.place}: A movie needs NDJSON or other strokes, not images.")
        elif entry.ink.mask.any():
            return True
        else:
            self.note(f"{entry.place}: The image is blank.")
        return False


def members(name: str, source: Source) -> list[archive.Member]:
    """The files in a folder or zip, or else the file itself."""
    path = PurePosixPath(name)
    if path.suffix.lower() == ".zip" or (isinstance(source, Path) and source.is_dir()):
        with naming(name):
            return archive.members(source)
    content = archive.read_file(source, MAX_BYTES) if isinstance(source, Path) else source
    return [archive.Member(path, lambda: content)]


def read(
    name: str, found: Sequence[archive.Member], problems: Problems, known: Iterable[str] = ()
) -> list[Entry]:
    """The drawings in these files, each in its own coordinates."""
    entries = sources.read_members(name, found, known, problems.note)
    if len(entries) > MAX_DRAWINGS:
        raise InputError(f"{name} holds {len(entries):,} drawings; the limit is {MAX_DRAWINGS:,}.")
    if not (entries or problems.lines):
        raise InputError(f"{name} holds no drawings. Inkling reads {sources.FORMATS}.")
    return entries


def keep(study: Study, name: str, samples: Sequence[Sample]) -> Collection:
    collection = Collection.objects.create(
        kind=Collection.Kind.UPLOAD, name=name[:200], owner=study.owner, is_open=False
    )
    for sample in samples:
        sample.collection = collection
    Sample.objects.bulk_create(samples, batch_size=500)
    return collection
