"""Reads and writes ink in every format, chosen by the file's suffix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from generation.ink import ndjson, sheets, sources, svg
from generation.ink.archive import write_file
from generation.ink.drawing import Drawing
from generation.ink.entry import Entry
from generation.ink.errors import InputError
from generation.ink.picture import Ink

WRITABLE = (".ndjson", ".png", ".svg", ".gif")
WIDEST_ROW = 20  # drawings; more than this wrap


@dataclass(frozen=True)
class Named:
    """Ink, and the name that results for it go under."""

    name: str
    ink: Ink
    number: int | None = None  # from 1, where its file holds several drawings
    drawer: str = ""

    @property
    def place(self) -> str:
        """What a message calls it."""
        return f"{self.name}, drawing {self.number}" if self.number else self.name


def read(path: Path | str) -> list[Named]:
    """Everything that `sources.read` finds, each in the frame and named after its file."""
    return [_named(entry) for entry in sources.read(path)]


def load(path: Path | str) -> Ink:
    """The one character in a file."""
    found = read(path)
    if len(found) > 1:
        raise InputError(f"{path} holds {len(found):,} drawings, where one was expected.")
    return found[0].ink


def decode(file_name: str, content: bytes) -> list[Named]:
    """As `read`, for a file that is already in memory."""
    return [_named(entry) for entry in sources.read_upload(file_name, content)]


def encode(
    suffix: str, items: Sequence[Named | None], columns: int | None = None, coloured: bool = False
) -> bytes:
    """NDJSON lines, a sheet (.png, .svg) or a movie (.gif). None leaves a cell empty."""
    inks = [item.ink if item else None for item in items]
    match check_writable(suffix):
        case ".png":
            return sheets.png(inks, columns, coloured=coloured)
        case ".gif":
            return sheets.gif(inks, columns)
        case ".svg":
            return svg.sheet(inks, columns, coloured=coloured, paper="white").encode()
    return "".join(_line(item) for item in items if item).encode()


def write(
    path: Path | str,
    items: Sequence[Named | None],
    columns: int | None = None,
    coloured: bool = False,
) -> None:
    """Write `encode`'s bytes, making the folder if need be."""
    write_file(Path(path), encode(Path(path).suffix, items, columns, coloured))


def write_rows(
    path: Path, rows: Sequence[tuple[Named, Sequence[Ink]]], coloured: bool = False
) -> None:
    """Write what was made of each target. On a sheet, each target leads a row of its own."""
    longest = max(len(inks) for _, inks in rows)
    columns = min(longest, WIDEST_ROW)
    cells: list[Named | None] = []
    for target, inks in rows:
        for start in range(0, len(inks), columns):
            line = [replace(target, ink=ink) for ink in inks[start : start + columns]]
            leads = start == 0 and check_writable(path.suffix) != ".ndjson"
            cells += [target if leads else None, *line, *[None] * (columns - len(line))]
    write(path, cells, columns + 1, coloured)


def check_writable(suffix: str) -> str:
    """The suffix in lower case, if ink can be written in that format."""
    if suffix.lower() not in WRITABLE:
        raise InputError(f"Cannot write {suffix or 'no suffix'}: use {', '.join(WRITABLE)}.")
    return suffix.lower()


def _named(entry: Entry) -> Named:
    return Named(entry.stem, entry.alone, entry.number, entry.drawer)


def _line(item: Named) -> str:
    if not isinstance(item.ink, Drawing):
        raise InputError(f"{item.name} is an image, and has no strokes to write as NDJSON.")
    more = {"number": item.number, "drawer": item.drawer}
    return ndjson.write_line(item.name, item.ink, **{k: v for k, v in more.items() if v})
