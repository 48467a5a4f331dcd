"""Zips and CSVs that are sent as they are made, so that their size costs no memory."""

import base64
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from defusedcsv import csv
from django.db.models import Model, QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from zipstream import ZIP_DEFLATED, ZipStream

from generation.ink.errors import InputError

File = tuple[str, bytes | str | Iterator[bytes]]
Row = TypeVar("Row", bound=Model)

CSV_BATCH = 2_000  # rows
ITEM_BATCH = 20  # an item's HTML is about 100 kB


def zipped(files: Iterable[File]) -> Iterator[bytes]:
    """A zip of each name and its content."""
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1)
    for name, content in files:
        archive.add(content, name)
        yield from filter(None, archive.all_files())
    yield b"".join(archive.footer())


def save(files: Iterable[File], path: Path) -> None:
    """Write a zip or, for any other name, a new folder. If anything fails, nothing is left."""
    is_zip = path.suffix.lower() == ".zip"
    if path.exists() and not (is_zip and path.is_file()):
        raise InputError(f"{path} exists already. Name a new folder, or a .zip.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent) as drafts:
            draft = Path(drafts, "draft")
            for name, content in [("", zipped(files))] if is_zip else files:
                _write(draft / name, content)
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def _write(path: Path, content: bytes | str | Iterator[bytes]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    whole = content.encode() if isinstance(content, str) else content
    with path.open("wb") as file:
        file.writelines([whole] if isinstance(whole, bytes) else whole)


def embedded_image(stem: str, html: str) -> File | None:
    """The PNG or JPEG inside a stimulus, as a file."""
    found = re.search(r"image/(png|jpeg);base64,([^'\"]+)", html)
    return (f"{stem}.{found[1]}", base64.b64decode(found[2])) if found else None


def table(header: Iterable[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    """A CSV in which no text can act as a spreadsheet's formula."""
    lines = chain([list(header)], rows)
    while batch := list(islice(lines, CSV_BATCH)):
        csv.writer(text := io.StringIO()).writerows(batch)
        yield text.getvalue().encode()


def in_batches(rows: QuerySet[Row], size: int = 1_000) -> Iterator[Row]:
    """The rows by primary key. No cursor stays open, as a stream may change threads or stall."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk")[:size]):
        yield from batch
        last = batch[-1].pk


def attachment(content: Iterator[bytes], title: str, ending: str) -> StreamingHttpResponse:
    """A download named after `title`. `ending` finishes in .zip or .csv."""
    kind = "application/zip" if ending.endswith(".zip") else "text/csv; charset=utf-8"
    disposition = content_disposition_header(True, (slugify(title)[:60] or "study") + ending)
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    first = next(content)  # so that missing data is an error page, and not a broken file
    return StreamingHttpResponse(chain([first], content), content_type=kind, headers=headers)
