"""The files in a zip or a folder, seen the same way."""

import io
import os
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath

from generation.ink.errors import InputError

MAX_MEMBERS = 200_000  # all of Omniglot, images and strokes together, is 65,000 files
MAX_FILE_BYTES = 50 * 2**20  # a 50-megapixel photo is about 15 MB
MAX_UNPACKED_BYTES = 2**30
UTF8_NAME = 0x800  # a flag of a zip's entry
# What zipfile raises on damage, on a password, and on a compression method that it lacks.
ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member:
    """A file whose bytes are read only when asked for."""

    path: PurePosixPath
    read: Callable[[], bytes]


def members(source: Path | bytes, *, as_stored: bool = False) -> list[Member]:
    """The files in a folder, a zip file or a zip's bytes, without hidden ones.

    They are sorted by name, unless wanted `as_stored`.
    """
    if isinstance(source, Path) and source.is_dir():
        found = list(islice(_folder_members(source, PurePosixPath(), ()), MAX_MEMBERS + 1))
        if len(found) > MAX_MEMBERS:
            raise InputError(f"{source} holds more than the limit of {MAX_MEMBERS:,} files.")
    elif isinstance(source, Path):
        found = _zip_members(read_file(source, MAX_UNPACKED_BYTES), source.name)
    else:
        found = _zip_members(source, "The file")
    shown = [member for member in found if not _hidden(member.path)]
    return shown if as_stored else sorted(shown, key=lambda member: member.path.parts)


def read_file(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's bytes, or an InputError that says why not."""
    try:
        _check_size(path.name, path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def write_file(path: Path, content: bytes) -> None:
    """Write a file, making its folder if need be, or raise an InputError that says why not."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def check_destination(path: Path) -> Path:
    """`path`, if a file can be written there. Ask before long work, not after it."""
    if path.is_dir() or not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError(f"Cannot write {path}: name a file in a folder that is writable.")
    return path


def _folder_members(folder: Path, at: PurePosixPath, above: tuple[Path, ...]) -> Iterator[Member]:
    """Links are followed, but for one that leads back to a folder `above`."""
    if (real := folder.resolve()) in above:
        return
    try:
        entries = [entry for entry in os.scandir(folder) if not _hidden(PurePosixPath(entry.name))]
        inner = {entry.name for entry in entries if entry.is_dir()}
    except OSError as error:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}.") from error
    for entry in entries:
        if entry.name in inner:
            yield from _folder_members(Path(entry), at / entry.name, (*above, real))
        elif entry.is_file():
            yield Member(at / entry.name, partial(read_file, Path(entry)))


def _zip_members(content: bytes, name: str) -> list[Member]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except ZIP_FAULTS as error:
        raise InputError(f"{name} is not a zip file, or is cut short.") from error
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    if len(entries) > MAX_MEMBERS:
        raise InputError(f"{name} holds {len(entries):,} files; the limit is {MAX_MEMBERS:,}.")
    _check_size(f"{name}, unpacked,", sum(entry.file_size for entry in entries), MAX_UNPACKED_BYTES)
    return [Member(_path(entry), partial(_unpack, archive, entry)) for entry in entries]


def _path(entry: zipfile.ZipInfo) -> PurePosixPath:
    """macOS writes names in UTF-8 without saying so, and with their accents apart."""
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    _check_size(entry.filename, entry.file_size, MAX_FILE_BYTES)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{entry.filename} is packed in an unusual way; zip it with Deflate.")
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)  # bounded, in case the stated size is false
    except ZIP_FAULTS as error:
        raise InputError(f"{entry.filename} is damaged, or needs a password.") from error


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name} is {size / 2**20:,.0f} MB; the limit is {limit // 2**20:,} MB.")


def _hidden(path: PurePosixPath) -> bool:
    clutter = ("__MACOSX", "Thumbs.db", "desktop.ini")
    return any(part.startswith(".") or part in clutter for part in path.parts)
