"""Reads a set of drawings in groups: by each line's `target` or `word`, or else by folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from posixpath import commonpath

from generation.ink import files, ndjson
from generation.ink.errors import naming
from generation.ink.picture import Ink
from generation.ink.placing import placed

Groups = dict[str, list[Ink]]

UNNAMED = ""  # the group of drawings that have no label and no folder


@dataclass(frozen=True)
class Labelled:
    ink: Ink
    group: str
    origin: str  # the group under which `inkling exemplars` writes its copies of this drawing
    drawer: str = ""


def read(source: Path) -> Groups:
    """The drawings in a file, folder or zip, by group, in the order read, at one scale."""
    return grouped(list(labelled(source, as_drawn=True)))


def grouped(found: Sequence[Labelled]) -> Groups:
    """One source's drawings by group, placed in the frame as a whole."""
    groups = defaultdict(list)
    for each, ink in zip(found, placed([each.ink for each in found]), strict=True):
        groups[each.group].append(ink)
    return dict(groups)


def labelled(source: Path, *, as_drawn: bool = False) -> Iterator[Labelled]:
    """Each drawing with its group. A folder is named by its path, less what all paths share."""
    found = files.readable(source)
    shared = PurePosixPath(commonpath([member.path.parent.parent for member in found])).parts
    for member in found:
        folder = "/".join(member.path.parts[len(shared) : -1])
        drawings = _decoded(member.path, member.read(), as_drawn)
        for number, (fields, ink) in enumerate(drawings, 1):
            origin = _numbered(member.path.stem, number if len(drawings) > 1 else None)
            drawer = fields.get("drawer")
            yield Labelled(
                ink, _label(fields) or folder, origin, "" if drawer is None else str(drawer)
            )


def _decoded(
    path: PurePosixPath, content: bytes, as_drawn: bool
) -> Sequence[tuple[ndjson.Fields, Ink]]:
    if path.suffix.lower() in files.NDJSON_SUFFIXES:
        with naming(path):
            if records := list(ndjson.read_records(content, as_drawn=as_drawn)):
                return records
    return [({}, named.ink) for named in files.decode(str(path), content, as_drawn=as_drawn)]


def _label(fields: ndjson.Fields) -> str | None:
    if (target := fields.get("target")) is not None:
        return _numbered(str(target), fields.get("number"))
    return None if fields.get("word") is None else str(fields["word"])


def _numbered(name: str, number: object) -> str:
    return f"{name} #{number}" if number else name
