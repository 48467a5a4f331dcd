"""Takes drawings and prompts as a researcher has them: in files, in lists, or by prompt."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from generation.ink import archive, groups, store
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError, naming
from generation.ink.formats.numeric import is_record
from generation.ink.groups import UNNAMED, Groups, Labelled
from generation.ink.picture import Ink
from generation.ink.sources import READERS

# A path; a drawing, image or array; a list of those; or a mapping from each prompt's name to one.
Source = Any


@dataclass
class Prompts:
    """What people and the machine drew from, by the name of the group."""

    images: Groups = field(default_factory=lambda: defaultdict(list))
    texts: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)  # labels, by their names in `exemplars`
    every: list[Ink] = field(default_factory=list)
    contents: set[bytes] = field(default_factory=set)  # as drawn, to find a prompt among people

    @property
    def names(self) -> list[str]:
        return [*self.images, *self.texts]

    def add(self, found: Iterable[Labelled], unlabelled: str = UNNAMED) -> None:
        for each in found:
            ink = each.ink.in_frame() if isinstance(each.ink, Drawing) else each.ink
            for name in {each.group or unlabelled, each.origin}:
                self.images[name].append(ink)
            self.aliases[each.origin] = each.group
            self.every.append(ink)
            self.contents.add(store.to_bytes(each.ink))


def is_path(source: Source) -> bool:
    return isinstance(source, str | os.PathLike)


def drawings(source: Source, known: Iterable[str] = ()) -> list[Labelled]:
    """Every drawing of a source as it was drawn. One named for a `known` group is in that group."""
    if not (found := list(_drawings(source, list(known)))):
        raise InputError("There are no drawings in it.")
    return found


def prompts(source: Source, known: Iterable[str] = ()) -> Prompts:
    """Images by label, folder or file name, and texts from a mapping or from .txt files."""
    found, known = Prompts(), list(known)
    if isinstance(source, Mapping):
        found.texts = {str(name): text for name, text in source.items() if _is_text(text)}
        found.add(_drawings({n: each for n, each in source.items() if not _is_text(each)}, known))
    elif is_path(source) or _is_paths(source):
        for path in map(Path, [source] if is_path(source) else source):
            found.texts |= (texts := _texts_in(path))
            if not texts:
                found.add(drawings(path, known), path.stem)
    elif source is not None and not (isinstance(source, Sequence) and not source):
        found.add(drawings(source))
    return found


def _is_paths(source: Source) -> bool:
    return isinstance(source, list | tuple) and bool(source) and all(map(is_path, source))


def _is_text(prompt: Source) -> bool:
    return isinstance(prompt, str) and not os.path.exists(prompt)  # noqa: PTH110 (any text)


def _drawings(source: Source, known: Sequence[str]) -> Iterator[Labelled]:
    if isinstance(source, Mapping) and not is_record(source):
        for name, part in source.items():
            with naming(name):
                found = list(_drawings(part, ()))
            yield from (replace(each, group=str(name), origin=str(name)) for each in found)
    elif _is_paths(source):
        for path in source:
            yield from _drawings(path, known)
    else:
        yield from groups.labelled(source, known, as_drawn=True)


def _texts_in(path: Path) -> dict[str, str]:
    """The text prompts in a .txt file, or in a folder or zip that holds no other kind."""
    is_many = path.is_dir() or path.suffix.lower() == ".zip"
    alone = archive.Member(PurePosixPath(path.name), partial(archive.read_file, path))
    members = archive.members(path) if is_many else [alone]
    if any(m.path.suffix.lower() in READERS.keys() - {".txt"} for m in members):
        return {}
    found = (_texts(m.path.stem, m.read()) for m in members if m.path.suffix.lower() == ".txt")
    return {name: text for texts in found for name, text in texts.items()}


def _texts(stem: str, content: bytes) -> dict[str, str]:
    """Each line is the prompt of its own name, and a lone line that of the file's name too."""
    lines = [line.strip() for line in content.decode("utf-8-sig", "replace").strip().splitlines()]
    if lines[:1] == ["START"]:  # Omniglot's strokes
        return {}
    return {line: line for line in lines if line} | ({stem: lines[0]} if len(lines) == 1 else {})
