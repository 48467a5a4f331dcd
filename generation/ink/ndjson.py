"""Quick, Draw! NDJSON: one drawing a line, as a list of [xs, ys, ts] for each stroke."""

import json
from typing import Any

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.errors import InputError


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
