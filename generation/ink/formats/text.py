"""Ink in a .txt file: rows of stroke-3 or stroke-5, or else Omniglot's strokes."""

import re
from collections.abc import Iterable

import numpy as np

from generation.ink import omniglot
from generation.ink.entry import Entry
from generation.ink.formats import numeric

COMMENT = re.compile(r"#(?![A-Z/0]+[!?]|N/A)")  # a spreadsheet's error, such as #DIV/0!, is not one


def read(content: bytes) -> Iterable[Entry]:
    lines = [line for line in omniglot.text_lines(content) if line and not COMMENT.match(line)]
    try:
        table = np.array([omniglot.numbers(line) for line in lines])
    except ValueError:
        table = np.zeros(0)
    if table.ndim == 2 and numeric.has_pen_states(table):
        return numeric.entries(table)
    return [Entry(omniglot.parse_strokes(content))]
