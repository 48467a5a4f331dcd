"""Quick, Draw! NDJSON: one drawing a line, as a list of [xs, ys, ts] for each stroke."""

import json
from collections.abc import Iterator
from typing import Any

import numpy as np
from pydantic_core import from_json

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError, naming

Fields = dict[str, Any]

MAX_LINE_BYTES = 4 * 2**20  # twice what the most points allowed take, at full precision


def read_records(content: bytes) -> Iterator[tuple[Fields, Drawing]]:
    """Each line's fields, their names in lower case, and its drawing. Errors name the line."""
    for number, line in enumerate(content.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if line.strip():
            with naming(f"line {number}"):
                yield _record(line)


def _record(line: bytes) -> tuple[Fields, Drawing]:
    """A drawing that lies off the frame is fitted into it."""
    if len(line) > MAX_LINE_BYTES:
        raise InputError(f"The line is longer than the limit of {MAX_LINE_BYTES // 2**20} MB.")
    try:
        record = from_json(line)
    except ValueError as error:
        raise InputError(f"This is not one whole JSON object ({error}).") from error
    fields = {key.lower(): v for key, v in record.items()} if isinstance(record, dict) else {}
    if "drawing" not in fields:
        raise InputError('Each line should be a JSON object with a "drawing".')
    drawing = from_lists(fields.pop("drawing"))
    return fields, drawing.in_frame()


def write_line(target: str, drawing: Drawing, **more: Any) -> str:
    """One line, with its newline."""
    return json.dumps({"target": target, "drawing": to_lists(drawing), **more}) + "\n"


def from_lists(strokes: object) -> Drawing:
    """From [[xs, ys, ts], ...], or [[xs, ys], ...] without times. Coordinates are kept."""
    if not isinstance(strokes, list):
        raise InputError("A drawing should be a list of strokes.")
    return Drawing.from_arrays(_stroke(stroke, number) for number, stroke in enumerate(strokes, 1))


def to_lists(drawing: Drawing) -> list[list[list[float]]]:
    """To [[xs, ys, ts], ...], in hundredths of a pixel and whole milliseconds."""
    return [
        [*stroke[:, :2].T.round(2).tolist(), stroke[:, 2].round().astype(np.int64).tolist()]
        for stroke in drawing.strokes
    ]


def _stroke(stroke: object, number: int) -> Floats:
    fault = InputError(f"Stroke {number} should be lists of numbers [xs, ys, ts], equally long.")
    try:
        array = np.array(stroke, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise fault from error
    if array.ndim != 2 or len(array) not in (2, 3):
        raise fault
    return array.T
