"""W3C InkML, as CROHME and MathWriting use it: one drawing a file, and a trace a stroke."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from generation.ink.arrays import Floats
from generation.ink.drawing import MAX_POINTS, Drawing
from generation.ink.entry import Entry
from generation.ink.errors import InputError, naming
from generation.ink.formats import xml_tree

# A value may follow its neighbour with no space, and may say that it is a difference (§3.2.1).
VALUE = re.compile(r"""([!'"]?)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[TF*?])|(\S)""")
ORDERS = {"!": 0, "'": 1, '"': 2}
ANNOTATIONS = {"truth": "word", "label": "word", "transcription": "word"}
MS_PER_UNIT = {"s": 1000.0}


def read(content: bytes) -> list[Entry]:
    root = xml_tree.parse(content, "ink")
    channels = root.findall(".//traceFormat[1]/channel")
    names = [channel.get("name", "").upper() for channel in channels] or ["X", "Y"]
    if len({tuple(c.get("name") for c in each) for each in root.iter("traceFormat")}) > 1:
        raise InputError("Its traces have different channels; save them with one <traceFormat>.")
    if not {"X", "Y"} <= set(names):
        raise InputError("Its <traceFormat> has no X and Y channels.")
    columns = [names.index(name) for name in "XYT" if name in names]
    factors = [_factor(channels[column]) if channels else 1.0 for column in columns]
    strokes = []
    for number, trace in enumerate(_traces(root), 1):
        with naming(f"trace {number}"):
            points = _points(trace.text or "", columns)
        strokes.append(points * factors[: points.shape[1]])
    return [Entry(Drawing.from_arrays(strokes), fields=_fields(root))]


def _traces(parent: Element) -> Iterator[Element]:
    """Those made with the pen down."""
    return (trace for trace in parent.iter("trace") if trace.get("type") != "penUp")


def _factor(channel: Element) -> float:
    sign = -1.0 if channel.get("orientation") == "-ve" else 1.0
    return sign * MS_PER_UNIT.get(channel.get("units", ""), 1.0)


def _fields(root: Element) -> dict[str, str]:
    notes = {note.get("type", "").lower(): note.text or "" for note in root.findall("annotation")}
    return {ANNOTATIONS.get(kind, kind): text for kind, text in notes.items()}


def _points(text: str, columns: list[int]) -> Floats:
    """Without times if any point lacks one, as in CROHME's files."""
    if text.count(",") > MAX_POINTS:
        raise InputError(f"It has more than the limit of {MAX_POINTS:,} points.")
    rows = [VALUE.findall(point) for point in text.split(",") if point.strip()]
    least = min(map(len, rows), default=len(columns))
    if rows and (least <= max(columns[:2]) or any(stray for row in rows for *_, stray in row)):
        raise InputError("Each point should be its channels' numbers, with a comma after it.")
    present = [column for column in columns if column < least or not rows]
    return np.column_stack([_channel([row[column] for row in rows]) for column in present])


def _channel(values: list[tuple[str, str, str]]) -> list[float]:
    """Positions, from values that are positions, velocities or accelerations until told not."""
    order, position, velocity, acceleration, positions = 0, 0.0, 0.0, 0.0, []
    for prefix, value, _ in values:
        order = ORDERS.get(prefix, order)
        if value in "TF?":
            raise InputError(f"A position or time is {value}, not a number.")
        number = (position, velocity, acceleration)[order] if value == "*" else float(value)
        step = (number - position, number, velocity + number)[order]
        position = position + step if order else number
        velocity, acceleration = step, step - velocity
        positions.append(position)
    return positions
