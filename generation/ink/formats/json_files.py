"""Ink in JSON: a record or an array on each line, or one document of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from generation.ink.entry import Entry
from generation.ink.errors import InputError, NotInkError
from generation.ink.formats import numeric

BOM = b"\xef\xbb\xbf"
MAX_LINE_BYTES = 4 * 2**20  # twice what the most points allowed take, at full precision
FENCE = re.compile(rb"^```\w*\s*$", re.MULTILINE)  # as a language model wraps its answer
RECORD_LIST = re.compile(rb"(?:\xef\xbb\xbf)?\s*\[\s*\{")
WRAPPERS = ("drawings", "samples", "sketches", "data")  # keys that name no target


@dataclass(frozen=True)
class BadLine:
    """A fault that does not stop the lines after it from being read."""

    line: int
    fault: str


def read_lines(content: bytes) -> Iterator[Entry | BadLine]:
    """An .ndjson file, which may also be one list of records."""
    if RECORD_LIST.match(content):
        return numeric.entries(_parsed(content.removeprefix(BOM)))
    return _lines(content)


def _lines(content: bytes) -> Iterator[Entry | BadLine]:
    for number, line in enumerate(content.removeprefix(BOM).splitlines(), 1):
        if line.strip() and not FENCE.fullmatch(line):
            try:
                yield replace(read_line(line), line=number)
            except InputError as error:
                yield BadLine(number, str(error))


def read_line(line: bytes) -> Entry:
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"The line is longer than the limit of {MAX_LINE_BYTES // 2**20} MB.")
    value = _parsed(line)
    return numeric.record(value if isinstance(value, dict) else {"strokes": value})


def read_document(content: bytes) -> Iterator[Entry | BadLine]:
    """A .json file, which may also hold a drawing on each line."""
    content = FENCE.sub(b"", content.removeprefix(BOM)).strip() or b"{}"
    try:
        value = _parsed(content)
    except InputError:
        if not content.splitlines()[0].rstrip().endswith((b"}", b"]")):
            raise
        return _lines(content)
    if isinstance(value, dict) and not numeric.is_record(value):
        value = next((value[key] for key in WRAPPERS if isinstance(value.get(key), list)), value)
    if not _holds_ink(value):
        raise NotInkError('It holds neither arrays of points nor objects with a "drawing".')
    return numeric.entries(value)


def _parsed(content: bytes) -> Any:
    from pydantic_core import from_json  # a command that reads images starts sooner without it

    try:
        return from_json(content)
    except ValueError as error:
        raise InputError(f"This is not one whole JSON object ({error}).") from error


def _holds_ink(value: Any) -> bool:
    match value:
        case dict():
            return numeric.is_record(value) or (
                bool(value) and all(map(_holds_ink, value.values()))
            )
        case [[int() | float(), *_], *_]:
            return True
        case [first, *_]:
            return _holds_ink(first)
    return False
