"""Omniglot's stroke files, and its layout: alphabet/character/name_drawer, zipped or not."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from generation.ink.archive import Member, members
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError, NotInkError, naming
from generation.ink.images import read_image
from generation.ink.picture import Picture

Kind = TypeVar("Kind", Drawing, Picture)

FILE_NAME = re.compile(r".+_(\d+)")
POINT_LIKE = re.compile(r"[-+.,;\d\s]+")
SEPARATOR = re.compile(r"[,;\s]+")


@dataclass(frozen=True, eq=False)
class Record(Generic[Kind]):
    """One person's drawing of one character. An alphabet's characters share their drawers."""

    alphabet: str
    character: str
    drawer: int
    name: str  # the file's stem, such as 0108_01; a drawing and its image have the same one
    load: Callable[[], Kind] = field(repr=False)

    @cached_property
    def ink(self) -> Kind:
        """The strokes or the image, decoded on first use."""
        with naming(self.name):
            return self.load()


def parse_strokes(content: bytes) -> Drawing:
    """START, then x,y,t lines with y upwards, and BREAK after each stroke.

    Words above START are a title.
    """
    lines = text_lines(content)
    if not any(line in ("START", "BREAK") or POINT_LIKE.fullmatch(line) for line in lines):
        raise NotInkError("This is text, not strokes: START, then x,y,t lines, then BREAK.")
    title = lines.index("START") if "START" in lines else 0
    strokes: list[list[list[float]]] = [[]]
    for number, line in enumerate(lines, 1):
        if line in ("START", "BREAK"):
            strokes.append([])
        elif line and (number > title or POINT_LIKE.fullmatch(line)):
            strokes[-1].append(_point(line, number))
    return Drawing(tuple(np.array(stroke) for stroke in strokes if stroke))


def read_strokes(*sources: Path) -> list[Record[Drawing]]:
    """The pen data in these zips and folders, in order, each drawing once."""
    return _records(sources, ".txt", parse_strokes)


def is_laid_out(source: Path) -> bool:
    """Whether this is a zip or folder of stroke files named as Omniglot's are."""
    is_set = source.is_dir() or source.suffix.lower() == ".zip"
    paths = (member.path for member in members(source)) if is_set else ()
    return any(p.suffix.lower() == ".txt" and FILE_NAME.fullmatch(p.stem) for p in paths)


def read_images(*sources: Path) -> list[Record[Picture]]:
    """The images in these zips and folders, in order, each once."""
    return _records(sources, ".png", read_image)


def by_character(records: Iterable[Record[Kind]]) -> dict[tuple[str, str], list[Record[Kind]]]:
    """Records under their alphabet and character."""
    groups = defaultdict(list)
    for record in records:
        groups[record.alphabet, record.character].append(record)
    return dict(groups)


def text_lines(content: bytes) -> list[str]:
    """In capitals, without a spreadsheet's quotes and empty cells."""
    lines = content.decode("utf-8-sig", "replace").replace('"', "").upper().splitlines()
    return [line.strip(",; \t") for line in lines]


def numbers(line: str) -> list[float]:
    """Between semicolons or tabs, a comma is a decimal mark. Raises ValueError for other text."""
    line = line.replace(",", ".") if ";" in line or "\t" in line else line
    return [float(cell) for cell in SEPARATOR.split(line)]


def _point(line: str, number: int) -> list[float]:
    try:
        x, y, t = numbers(line)
    except ValueError:
        raise InputError(f"Line {number} should be START, BREAK or three numbers x,y,t.") from None
    return [x, -y, t]


def _records(
    sources: Iterable[Path], suffix: str, decode: Callable[[bytes], Kind]
) -> list[Record[Kind]]:
    def loader(member: Member) -> Callable[[], Kind]:
        return lambda: decode(member.read())

    found = {key: file for source in sources for key, file in _files(source, suffix).items()}
    return [Record(*key, loader(found[key])) for key in sorted(found)]


def _files(source: Path, suffix: str) -> dict[tuple[str, str, int, str], Member]:
    """By alphabet, character, drawer and name."""
    # The source's own path supplies the alphabet when it is that alphabet's folder.
    above, found = source.resolve().parts[-2:], {}
    for member in members(source):
        named = FILE_NAME.fullmatch(member.path.stem)
        if named and member.path.suffix.lower() == suffix:
            alphabet, character = (*above, *member.path.parts)[-3:-1]
            found[alphabet, character, int(named[1]), named[0]] = member
    if not found:
        raise InputError(f"{source} holds no files like alphabet/character/0108_01{suffix}.")
    return found
