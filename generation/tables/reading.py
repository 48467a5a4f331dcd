"""One table from one file or several: CSV, JSON, or the zip that JATOS exports."""

import codecs
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import pandas as pd

from generation.ink.errors import InputError
from generation.tables import delimited, records
from generation.tables.table import MissingColumnError, Table

MAX_BYTES = 1_000_000_000  # about ten million exported answers
JATOS_SUFFIXES = (".zip", ".jrzip")
JATOS_DATA = "data.txt"  # there is one for each component of each result
JATOS_COMPONENT = "comp-result"


@dataclass(frozen=True, eq=False)
class _File:
    name: str
    frames: list[pd.DataFrame]
    has_semicolons: bool = False
    note: str = ""
    result: str = ""  # JATOS's folder, which holds all that one person did


def read_table(paths: Path | Sequence[Path], required: Sequence[str] = ()) -> Table:
    """The rows of UTF-8 files, joined by their columns' names. `required` finds the header."""
    paths = [paths] if isinstance(paths, Path) else paths
    source = paths[0].name + (" with the other files" if len(paths) > 1 else "")
    files = [file for path in paths for file in _read(path, required)]
    parts = [(file, frame) for file in files for frame in file.frames if len(frame)]
    if not parts:
        raise InputError(f"{source} has no rows of data.")
    names, frames = tuple(file.name for file, _ in parts), [frame for _, frame in parts]
    results = pd.factorize(pd.Series([file.result or str(n) for n, (file, _) in enumerate(parts)]))
    try:
        joined = pd.concat(frames, keys=range(len(frames)))
    except (pd.errors.InvalidIndexError, ValueError) as error:
        raise InputError(f"{source} has headers that differ, and that repeat a name.") from error
    notes = tuple(file.note for file in files if file.note)
    has_semicolons = any(file.has_semicolons for file in files)
    table = Table(source, joined, names, results[0], has_semicolons, notes)
    if absent := [name for name in required if name not in table]:
        raise MissingColumnError(source, absent, table.names)
    return table


def _read(path: Path, required: Sequence[str]) -> list[_File]:
    try:
        if path.suffix.lower() in JATOS_SUFFIXES:
            return list(_jatos_files(path, required))
        _check_size(path.stat().st_size, path)
        return [_parse(path.read_bytes(), path.name, required)]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError(f"Cannot read {path}: {error}.") from error


def _jatos_files(path: Path, required: Sequence[str]) -> Iterator[_File]:
    with zipfile.ZipFile(path) as archive:
        members = [m for m in archive.infolist() if PurePosixPath(m.filename).name == JATOS_DATA]
        if not members:
            raise InputError(f"{path.name} has no {JATOS_DATA}, so it is not from JATOS. Unzip it.")
        _check_size(sum(member.file_size for member in members), path)
        for member in members:
            if (data := archive.read(member)).strip():
                folder = path / PurePosixPath(member.filename).parent
                result = folder.parent if folder.name.startswith(JATOS_COMPONENT) else folder
                yield replace(_parse(data, member.filename, required), result=str(result))


def _check_size(size: int, path: Path) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 10**6:,} MB.")


def _parse(data: bytes, name: str, required: Sequence[str]) -> _File:
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        if records.START.match(data):
            return _File(name, list(records.read_frames(data.decode(), name)))
        layout = delimited.read_layout(data, name, required)
        frames = list(delimited.read_frames(data, name, layout))
    except UnicodeDecodeError as error:
        raise InputError(f"{name} is not UTF-8 text. Save it as “CSV UTF-8”.") from error
    note = f"Read the row under the header of {name} as units." if layout.has_units else ""
    return _File(name, frames, layout.separator == ";", note)
