"""Reads and writes ink in every format, chosen by the file's suffix."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

from generation.ink import ndjson, omniglot, sheets, svg
from generation.ink.archive import Member, members, read_file, write_file
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError, naming
from generation.ink.images import read_image
from generation.ink.picture import Ink

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
NDJSON_SUFFIXES = (".ndjson", ".jsonl", ".json")
READABLE = (*IMAGE_SUFFIXES, *NDJSON_SUFFIXES, ".txt")
WRITABLE = (".ndjson", ".png", ".svg", ".gif")
WIDEST_ROW = 20  # drawings; more than this wrap


@dataclass(frozen=True)
class Named:
    """Ink, and the name that results for it go under."""

    name: str
    ink: Ink
    number: int | None = None  # from 1, where its file holds several drawings

    @property
    def place(self) -> str:
        """What a message calls it."""
        return f"{self.name}, drawing {self.number}" if self.number else self.name


def read(path: Path | str) -> list[Named]:
    """Everything in an image, a stroke file, an NDJSON file, or a zip or folder of those.

    Each is named after its file's stem; where NDJSON holds several, they are numbered.
    """
    found = readable(Path(path))
    return [named for member in found for named in decode(str(member.path), member.read())]


def readable(path: Path) -> list[Member]:
    """The file itself, or the images and stroke files in a zip or folder."""
    if not (path.is_dir() or path.suffix.lower() == ".zip"):
        return [Member(PurePosixPath(path.name), partial(read_file, path))]
    found = [member for member in members(path) if member.path.suffix.lower() in READABLE]
    if not found:
        raise InputError(f"{path} holds no images or stroke files.")
    return found


def load(path: Path | str) -> Ink:
    """The one character in a file."""
    found = read(path)
    if len(found) > 1:
        raise InputError(f"{path} holds {len(found):,} drawings, where one was expected.")
    return found[0].ink


def decode(file_name: str, content: bytes, *, as_drawn: bool = False) -> list[Named]:
    """As `read`, for a file that is already in memory.

    `as_drawn` keeps strokes' own coordinates, for `placing.placed` to scale a source as a whole.
    """
    path = PurePath(file_name)
    with naming(file_name):
        inks = list(_inks(path.suffix.lower(), content))
        if not inks:
            raise InputError("The file is empty.")
    if not as_drawn:
        inks = [ink.in_frame() if isinstance(ink, Drawing) else ink for ink in inks]
    if len(inks) == 1:
        return [Named(path.stem, inks[0])]
    return [Named(path.stem, ink, number) for number, ink in enumerate(inks, 1)]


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


def _inks(suffix: str, content: bytes) -> Iterator[Ink]:
    if not content:
        return
    if suffix in NDJSON_SUFFIXES:
        yield from (drawing for _, drawing in ndjson.read_records(content, as_drawn=True))
    elif suffix == ".txt":
        yield omniglot.parse_strokes(content)
    elif suffix in IMAGE_SUFFIXES:
        yield read_image(content)
    else:
        raise InputError("Inkling reads PNG and JPEG images, .ndjson and Omniglot's .txt strokes.")


def _line(item: Named) -> str:
    if not isinstance(item.ink, Drawing):
        raise InputError(f"{item.name} is an image, and has no strokes to write as NDJSON.")
    more = {"number": item.number} if item.number else {}
    return ndjson.write_line(item.name, item.ink, **more)
