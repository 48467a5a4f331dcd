"""Reads a set of drawings in groups: by each line's `target` or `word`, or else by folder."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from posixpath import commonpath

from generation.ink import files, ndjson
from generation.ink.errors import naming
from generation.ink.picture import Ink

Groups = dict[str, list[Ink]]

UNNAMED = ""  # the group of drawings that have no label and no folder


@dataclass(frozen=True)
class Labelled:
    ink: Ink
    group: str
    origin: str  # the group under which `inkling exemplars` writes its copies of this drawing


def read(source: Path) -> Groups:
    """The drawings in a file, folder or zip, by group, in the order read."""
    groups = defaultdict(list)
    for each in labelled(source):
        groups[each.group].append(each.ink)
    return dict(groups)


def labelled(source: Path) -> Iterator[Labelled]:
    """Each drawing with its group. A folder is named by its path, less what all paths share."""
    found = files.readable(source)
    shared = PurePosixPath(commonpath([member.path.parent.parent for member in found])).parts
    for member in found:
        folder = "/".join(member.path.parts[len(shared) : -1])
        drawings = _decoded(member.path, member.read())
        for number, (label, ink) in enumerate(drawings, 1):
            origin = _numbered(member.path.stem, number if len(drawings) > 1 else None)
            yield Labelled(ink, label or folder, origin)


def _decoded(path: PurePosixPath, content: bytes) -> Sequence[tuple[str | None, Ink]]:
    if path.suffix.lower() in files.NDJSON_SUFFIXES:
        with naming(path):
            if records := list(ndjson.read_records(content)):
                return [(_label(fields), drawing) for fields, drawing in records]
    return [(None, named.ink) for named in files.decode(str(path), content)]


def _label(fields: ndjson.Fields) -> str | None:
    if (target := fields.get("target")) is not None:
        return _numbered(str(target), fields.get("number"))
    return None if fields.get("word") is None else str(fields["word"])


def _numbered(name: str, number: object) -> str:
    return f"{name} #{number}" if number else name
