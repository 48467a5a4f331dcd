"""Ink from arrays, lists and images, told apart by their shape.

    (n, 2), or a list of them        strokes of x and y
    (n, 3), or a list of them        strokes of x, y and t
    (n, 3) whose last column is 0/1  stroke-3: Δx, Δy, and whether the pen then lifts
    (n, 5)                           stroke-5: Δx, Δy, and one of down, lifts and finished
    (h, w), (h, w, c) or (c, h, w)   an image

Any further axis or list is a batch. Stroke-3 and stroke-5 are from Ha and Eck (2017).
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from generation.ink import ndjson
from generation.ink.arrays import Floats
from generation.ink.drawing import Drawing
from generation.ink.entry import Canvas, Entry
from generation.ink.errors import InputError, naming
from generation.ink.images import from_image
from generation.ink.picture import FULL_INK, Ink, Picture

INK_KEYS = ("drawing", "strokes")
MAX_DRAWINGS = 200_000
MAX_DEPTH = 8
SMALLEST_IMAGE = 8  # px a side
BITMAP = 28  # px a side; Quick, Draw! and MNIST flatten each image into a row
CHANNELS = (1, 3, 4)
ONE_WAY = 30  # points; a pen that never moves up or left in so many was not given as offsets
SHAPES = "strokes of (x, y) or (x, y, t), stroke-3, stroke-5, or images"


def entries(value: Any, depth: int = 0) -> Iterator[Entry]:
    """The drawings in `value`. A mapping is one record, or else names each target's drawings."""
    if depth > MAX_DEPTH:
        raise InputError(f"The lists are nested more than {MAX_DEPTH} deep.")
    if isinstance(value, Entry):
        yield value
    elif isinstance(value, Drawing | Picture):
        yield Entry(value)
    elif isinstance(value, Image.Image):
        yield Entry(from_image(value.copy()))
    elif isinstance(value, Mapping):
        yield from _mapped(value, depth)
    elif (ink := _single(value := _plain(value))) is not None:
        yield Entry(ink)
    else:
        for number, item in enumerate(value, 1):
            with naming(f"drawing {number}"):
                yield from entries(item, depth + 1)


def record(fields: Mapping[str, Any]) -> Entry:
    """One drawing, with its fields."""
    fields = {str(key).lower(): value for key, value in fields.items()}
    if not (key := next((key for key in INK_KEYS if key in fields), None)):
        raise InputError('Each line should be a JSON object with a "drawing".')
    value = fields.pop(key)
    if key == "drawing" and _is_quick_draw(value):
        return Entry(ndjson.from_lists(value), _canvas(fields), fields)
    found = list(entries(value, MAX_DEPTH - 1))
    if len(found) != 1:
        raise InputError(f'"{key}" holds {len(found):,} drawings, where one was expected.')
    return Entry(found[0].ink, _canvas(fields), fields)


def is_record(fields: Mapping[str, Any]) -> bool:
    return any(str(key).lower() in INK_KEYS for key in fields)


def _mapped(value: Mapping[str, Any], depth: int) -> Iterator[Entry]:
    if is_record(value):
        yield record(value)
        return
    for target, drawings in value.items():
        with naming(target):
            for entry in entries(drawings, depth + 1):
                yield entry.of_target(target)


def _canvas(fields: Mapping[str, Any]) -> Canvas | None:
    """From `"canvas": [width, height]`, or one number for a square."""
    match fields.get("canvas"):
        case [int() | float() as width, int() | float() as height]:
            pass
        case int() | float() as width:
            height = width
        case _:
            return None
    return Canvas(0, 0, width, height) if 0 < min(width, height) < math.inf else None


def _is_quick_draw(value: Any) -> bool:
    """Whether this is, or was meant for, a list of [xs, ys] or [xs, ys, ts]."""
    is_shaped = isinstance(value, list) and all(
        isinstance(stroke, list) and len(stroke) in (2, 3) and isinstance(stroke[0], list)
        for stroke in value
    )
    return is_shaped and not all(_is_pressed_point(row) for stroke in value for row in stroke)


def _is_pressed_point(row: Any) -> bool:
    match row:
        case [int() | float() as x, int() | float() as y, float() as pressure]:
            return 0 < pressure < 1 < max(x, y)
    return False


def _plain(value: Any) -> NDArray | list:
    """An array of numbers, or a list of parts that are not all of one shape."""
    if hasattr(value, "detach"):  # a tensor, which may be on a GPU or have a gradient
        value = value.detach().cpu().double()
    if isinstance(value, str | bytes) or not (
        isinstance(value, Sequence) or hasattr(value, "__array__")
    ):
        raise InputError(f"Expected {SHAPES}, not {type(value).__name__}.")
    if isinstance(value, Sequence) and not (_is_row(value) or all(map(_is_row, value))):
        return _counted(list(value))
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return _counted(list(value))
    if array.dtype == object and array.ndim == 1:
        return _counted(list(array))
    if array.dtype.kind not in "biuf" or array.ndim == 0:
        raise InputError("A point has text or nothing where a number should be.")
    return _counted(array)


def _is_row(value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and np.isscalar(value[0])


def _counted(value: Any) -> Any:
    if not len(value):
        raise InputError("The drawing is empty: it has no strokes.")
    if len(value) > MAX_DRAWINGS:
        raise InputError(f"There are {len(value):,} rows; the limit is {MAX_DRAWINGS:,}.")
    return value


def _single(value: NDArray | list) -> Ink | None:
    """The one drawing that this is, or None for a batch."""
    if isinstance(value, list):
        return _strokes(value)
    if value.shape == (BITMAP**2,):
        return _picture(value.reshape(BITMAP, BITMAP))
    if value.ndim == 1 or not value.size:
        raise InputError(f"An array of shape {value.shape} is none of {SHAPES}.")
    if value.ndim == 2:
        return None if value.shape[1] == BITMAP**2 else _table(value)
    if value.ndim > 3:
        return None
    if _is_colour(value):
        return _picture(value)
    if len(value) == 3 and min(value.shape[1:]) >= SMALLEST_IMAGE and _are_channels(value):
        return _picture(np.moveaxis(value, 0, 2))
    return _strokes(list(value))


def _is_colour(array: NDArray) -> bool:
    """Offsets go below zero and times pass 255, so neither is taken for a colour.

    Nor is a third column of 0 and 1 beside larger numbers, which is the pen's state.
    """
    is_shaped = array.shape[2] in CHANNELS and min(array.shape[:2]) >= SMALLEST_IMAGE
    if not is_shaped or array.shape[2] != 3:
        return is_shaped
    has_lifts = array[..., 2].max() == 1 < array.max() and has_pen_states(array.reshape(-1, 3))
    return not has_lifts and 0 <= array.min() <= array.max() <= FULL_INK


def _are_channels(array: NDArray) -> bool:
    """Three colours of one image rise and fall together; three drawings do not."""
    with np.errstate(all="ignore"):
        return not (np.abs(np.corrcoef(array.reshape(3, -1))) < 0.98).any()


def _table(array: NDArray) -> Ink:
    if min(array.shape) >= SMALLEST_IMAGE:
        return _picture(array)
    array = array.astype(np.float64)
    if has_pen_states(array):
        return _from_offsets(array)
    if array.shape[1] in (2, 3):
        return Drawing.from_arrays([array])
    raise InputError(f"An array of shape {array.shape} is none of {SHAPES}.")


def _strokes(parts: list) -> Drawing | None:
    """One drawing, if each part is a stroke: rows of points, or [xs, ys] as in Quick, Draw!."""
    if any(isinstance(part, Entry | Drawing | Picture | Image.Image | Mapping) for part in parts):
        return None
    arrays = [_plain(part) for part in parts if not (isinstance(part, list) and not part)]
    tables = [each for each in arrays if isinstance(each, np.ndarray) and each.ndim == 2]
    if len(tables) < len(arrays):
        return None
    if {table.shape[1] for table in tables} in ({2}, {3}, {5}):
        if all(map(has_pen_states, tables)) or tables[0].shape[1] == 5:
            return None
        return Drawing.from_arrays([table.astype(np.float64) for table in tables])
    if all(len(table) in (2, 3) for table in tables):
        return Drawing.from_arrays([table.T.astype(np.float64) for table in tables])
    return None


def has_pen_states(table: NDArray) -> bool:
    states = table[:, 2:]
    if table.shape[1] == 5:  # one-hot, a model's probabilities, or rows of padding
        return bool(states.min() >= 0 and np.isin(states.sum(axis=1).round(2), (0, 1)).all())
    return table.shape[1] == 3 and bool(np.isin(states, (0, 1)).all())


def _from_offsets(table: Floats) -> Drawing:
    if table.shape[1] == 5:
        state = table[:, 2:].argmax(axis=1)
        end = np.append(np.flatnonzero(state == 2), len(table))[0]
        table = np.column_stack([table[:end, :2], state[:end] == 1])
    table = table[: np.append(0, np.flatnonzero(table.any(axis=1)) + 1).max()]  # less padding
    if len(table) >= ONE_WAY and table.min() >= 0 and np.mean(table[:, :2] > 1) > 0.9:
        raise InputError(
            "These look like positions, but stroke-3 and stroke-5 hold offsets. "
            "Take np.diff of x and y, or give a list of strokes."
        )
    with np.errstate(all="ignore"):  # Drawing refuses what overflows here
        points = table[:, :2].cumsum(axis=0)
    return Drawing.from_arrays(np.split(points, np.flatnonzero(table[:, 2]) + 1))


def _picture(array: NDArray) -> Picture:
    """Levels on any scale, such as 0 to 1, −1 to 1 or 0 to 255."""
    if array.dtype != np.uint8 or array.max() == 1:
        if not np.isfinite(levels := array.astype(np.float64)).all():
            raise InputError("The image has a value that is NaN or infinite.")
        array = np.round((levels - levels.min()) * FULL_INK / (np.ptp(levels) or 1))
    pixels = array.astype(np.uint8)
    return from_image(Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels))
