"""Ink in a .txt file: rows of stroke-3 or stroke-5, or else Omniglot's strokes."""

import re
from collections.abc import Iterable
from statistics import mode

import numpy as np

from generation.ink import omniglot
from generation.ink.entry import Entry
from generation.ink.errors import InputError
from generation.ink.formats import numeric

COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # a spreadsheet's error, such as #DIV/0!, is not one
COLUMNS = {3: "Δx, Δy, and 0 or 1", 5: "Δx, Δy, and three pen states that sum to 1"}


def read(content: bytes) -> Iterable[Entry]:
    lines = dict(enumerate(omniglot.text_lines(content), 1))
    if {"START", "BREAK"} & {*lines.values()}:
        return [Entry(omniglot.parse_strokes(content))]
    rows = {n: _row(line) for n, line in lines.items() if line and not COMMENT.match(line)}
    offsets = {n: row for n, row in rows.items() if row and numeric.has_pen_states(np.array([row]))}
    if 2 * len(offsets) <= len(rows):
        return [Entry(omniglot.parse_strokes(content))]
    width = mode(map(len, offsets.values()))
    if faulty := [n for n in rows if len(offsets.get(n, ())) != width]:
        raise InputError(f"Line {faulty[0]} should be a row of stroke-{width}: {COLUMNS[width]}.")
    return numeric.entries(np.array(list(offsets.values())))


def _row(line: str) -> list[float]:
    """Empty unless the line is as many numbers as stroke-3 or stroke-5 has."""
    try:
        row = omniglot.numbers(line)
    except ValueError:
        return []
    return row if len(row) in COLUMNS else []
