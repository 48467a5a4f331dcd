"""The one reader of drawings: any format, from a file, folder, zip, upload or array."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from generation.ink import labels
from generation.ink.archive import Member, members, read_file
from generation.ink.entry import Entry
from generation.ink.errors import InputError, NotInkError, naming, warn
from generation.ink.formats import inkml, json_files, numeric, numpy_files, text
from generation.ink.images import read_image
from generation.ink.photos.decoding import is_image

Report = Callable[[str], None]

IMAGE_SUFFIXES = (
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".webp",
    ".bmp",
    ".tif",
    ".tiff",
    ".heic",
    ".heif",
    ".avif",
    ".jfif",
)
READERS: dict[str, Callable[[bytes], Iterable[Entry | json_files.BadLine]]] = {
    **dict.fromkeys(IMAGE_SUFFIXES, lambda content: [Entry(read_image(content))]),
    ".ndjson": json_files.read_lines,
    ".jsonl": json_files.read_lines,
    ".json": json_files.read_document,
    ".svg": lambda content: _read_svg(content),
    ".inkml": inkml.read,
    ".npy": numpy_files.read_npy,
    ".npz": numpy_files.read_npz,
    ".txt": text.read,
}
MOST_NAMED = 20  # of the files that are skipped
PICKLES = (".pkl", ".pickle", ".pt", ".pth")
FORMATS = "PNG, JPEG, HEIC, SVG, NDJSON, JSON, InkML, .npy, .npz and Omniglot's .txt strokes"


def read(source: object, known: Iterable[str] = (), report: Report | None = None) -> list[Entry]:
    """Every drawing in a file, folder or zip, or in arrays and images, with its labels.

    A drawing named for one of the `known` targets gets that target. With `report`, each faulty
    file or line is told to it and left out; without, the first raises InputError.
    """
    if not isinstance(source, str | PathLike):
        return labels.labelled(_in_memory(source, report), known)
    path = Path(source)
    if path.is_dir() or path.suffix.lower() == ".zip":
        return read_members(str(path), members(path), known, report)
    member = Member(PurePosixPath(path.name), partial(read_file, path))
    return labels.labelled(_decoded(member, report), known)


def read_upload(
    name: str, content: bytes, known: Iterable[str] = (), report: Report | None = None
) -> list[Entry]:
    """As `read`, for a file or zip that is already in memory."""
    path = PurePosixPath(name)
    if path.suffix.lower() != ".zip":
        return labels.labelled(_decoded(Member(path, lambda: content), report), known)
    with naming(name):
        found = members(content)
    return read_members(name, found, known, report)


def read_members(
    name: str, found: Sequence[Member], known: Iterable[str] = (), report: Report | None = None
) -> list[Entry]:
    """As `read`, for some files of the folder or zip `name`. A warning names those skipped."""
    if not (readable := _readable(found)):
        pickled = any(member.path.suffix.lower() in PICKLES for member in found)
        advice = numpy_files.PICKLED if pickled else f"Inkling reads {FORMATS}."
        raise InputError(f"{name} holds no images or stroke files. {advice}")
    entries = [each for member in readable for each in _decoded(member, report, optional=True)]
    if not entries and not report:
        raise InputError(f"{name} holds no drawings. Inkling reads {FORMATS}.")
    if not report:
        _name_skipped(name, found, entries)
    return labels.labelled(entries, known)


def _in_memory(source: Any, report: Report | None) -> list[Entry]:
    """Lists and dicts may hold paths, and drawings that have been read, as well as arrays."""
    if hasattr(source, "entries"):
        return list(source.entries)
    if isinstance(source, Mapping) and not numeric.is_record(source):
        parts = ((str(name), read(part, report=report)) for name, part in source.items())
        return [entry.of_target(name) for name, entries in parts for entry in entries]
    source = list(source) if isinstance(source, Iterator) else source
    if isinstance(source, list | tuple) and any(map(_is_source, source)):
        return [entry for part in source for entry in read(part, report=report)]
    return _numbered(list(numeric.entries(source)))


def _is_source(part: object) -> bool:
    return isinstance(part, str | PathLike) or hasattr(part, "entries")


def _readable(found: Sequence[Member]) -> list[Member]:
    """An image beside an SVG of the same name is its preview, not a second drawing."""
    vectors = {each.path.with_suffix("") for each in found if each.path.suffix.lower() == ".svg"}
    return [
        member
        for member in found
        if ((suffix := member.path.suffix.lower()) in READERS or _holds_image(member))
        and not (suffix in IMAGE_SUFFIXES and member.path.with_suffix("") in vectors)
    ]


def _holds_image(member: Member) -> bool:
    try:
        return is_image(member.read())
    except InputError:  # such as a video, too large to be one
        return False


def _name_skipped(name: str, found: Sequence[Member], entries: Sequence[Entry]) -> None:
    read = {entry.path for entry in entries}
    if skipped := [str(member.path) for member in found if member.path not in read]:
        more = f" and {len(skipped) - MOST_NAMED:,} more" if len(skipped) > MOST_NAMED else ""
        warn(f"{name}: Skipped {', '.join(skipped[:MOST_NAMED])}{more}.")


def _decoded(member: Member, report: Report | None, optional: bool = False) -> list[Entry]:
    found = []
    for each in _attempted(member, optional):
        if isinstance(each, Entry):
            found.append(replace(each, path=member.path))
        elif report:
            report(each)
        else:
            raise InputError(each)
    if not (found or report or optional):
        raise InputError(f"{member.path}: The file is empty.")
    return _numbered(found)


def _attempted(member: Member, optional: bool) -> Iterator[Entry | str]:
    """Each drawing in a file, or what is wrong with it."""
    try:
        content = member.read()
        with naming(member.path):
            for each in _parsed(member.path.suffix.lower(), content):
                if isinstance(each, Entry):
                    yield each
                else:
                    yield f"{member.path}, line {each.line}: {each.fault}"
    except InputError as error:
        if not (optional and isinstance(error, NotInkError)):
            yield str(error)


def _read_svg(content: bytes) -> Iterable[Entry]:
    from generation.ink.formats import vector  # its libraries would slow every command's start

    return vector.read(content)


def _parsed(suffix: str, content: bytes) -> Iterable[Entry | json_files.BadLine]:
    if is_image(content):
        return [Entry(read_image(content))]
    if suffix in PICKLES:
        raise InputError(numpy_files.PICKLED)
    if suffix not in READERS:
        raise InputError(f"Inkling reads {FORMATS}.")
    if not content.removeprefix(json_files.BOM).strip():
        raise (NotInkError if suffix == ".txt" else InputError)("The file is empty.")
    return READERS[suffix](content)


def _numbered(entries: list[Entry]) -> list[Entry]:
    if len(entries) == 1:
        return entries
    return [replace(entry, number=number) for number, entry in enumerate(entries, 1)]
