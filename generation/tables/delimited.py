"""CSV files, read by pandas. A header may come again, as where results are pasted together."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import pandas as pd

from generation.ink.errors import InputError
from generation.tables import cells
from generation.tables.layout import (
    HEAD_ROWS,
    IMPORT_ID,
    REMARK,
    Layout,
    Row,
    find_layout,
    is_header,
    split,
)

MAX_COLUMNS = 2_000
HEAD_BYTES = 1_000_000
IMPORT_ROW = re.compile(rb'\n"?\{"+ImportId')
SUMMARY = re.compile(
    r"((grand )?totals?|sum|mean|average|avg|median|min|max|count"
    r"|sd|sem?|st(an)?d(ard)?\.? ?(dev\w*)?)[.:]?",
    re.IGNORECASE,
)


def read_layout(data: bytes, source: str, required: Sequence[str]) -> Layout:
    lines = [line.decode() for line in _head(data)]
    try:
        layout = find_layout(lines, set(map(cells.key, required)))
    except csv.Error as error:
        raise InputError(f"{source} is not a CSV table ({error}).") from error
    if layout is None:
        raise InputError(f"{source} is empty.")
    if not is_header(layout.names):
        row = layout.line + 1
        raise InputError(f"{source}, row {row}: expected the columns' names, found numbers.")
    if (width := len(layout.names)) > MAX_COLUMNS:
        raise InputError(f"{source} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
    return layout


def read_frames(data: bytes, source: str, layout: Layout) -> Iterator[pd.DataFrame]:
    """The rows under each header, by their numbers in a spreadsheet."""
    start = sum(map(len, _head(data)[: layout.line]))
    headers = {start: layout.names, **dict(_later_headers(data, start, layout))}
    top = layout.line + 1
    for begin, end in pairwise([*headers, len(data)]):
        grid = _grid(data[begin:end], layout.separator, len(headers[begin]), source, top)
        top += len(grid)
        yield _body(_without_questions(grid).iloc[1:], headers[begin], source).iloc[
            int(layout.has_units) :
        ]


def _head(data: bytes) -> list[bytes]:
    return b"".join(io.BytesIO(data).readlines(HEAD_BYTES)).splitlines(keepends=True)[:HEAD_ROWS]


def _later_headers(data: bytes, start: int, layout: Layout) -> Iterator[tuple[int, Row]]:
    """Lines with most of the first header's names, in any order, as jsPsych's may be."""
    names = {name for name in layout.names if is_header([name])}
    clues = [re.escape(name.encode()) for name in sorted(names, key=len)[-2:]]
    for found in re.finditer(rb"(?:%s).*" % b"|".join(clues), data):
        begin = data.rfind(b"\n", 0, found.start()) + 1
        if IMPORT_ROW.match(data, found.end()):  # Qualtrics' questions repeat some of the names
            continue
        if begin > start and len(line := data[begin : found.end()]) < csv.field_size_limit():
            row = split(line.decode("utf-8-sig").splitlines()[0], layout.separator)
            if len(names & set(row)) > len(names) / 2 and not any(map(cells.is_number, row)):
                yield begin, row


def _grid(data: bytes, separator: str, width: int, source: str, top: int) -> pd.DataFrame:
    """Every cell as text, with a spare column for rows that end in a separator."""
    try:
        grid = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == " " else separator,
            names=range(width + 1),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        if long := re.search(r"line (\d+), saw (\d+)", str(error)):
            raise _too_long(source, top + int(long[1]) - 1, int(long[2]), width) from error
        raise InputError(f"{source} has a quotation mark that is never closed.") from error
    return grid.set_axis(grid.index + top)


def _without_questions(grid: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that Qualtrics puts under its header."""
    ids = [n for n, cell in enumerate(grid[0].iloc[:3]) if str(cell).startswith(IMPORT_ID)]
    return grid.drop(grid.index[1 : ids[0] + 1]) if ids else grid


def _body(grid: pd.DataFrame, names: Row, source: str) -> pd.DataFrame:
    """Without blank rows, remarks, a footer, and columns that have no name."""
    filled = pd.DataFrame({n: column.str.strip() != "" for n, column in grid.items()})
    is_remark = grid[0].str.match(REMARK) & ~filled[len(names) - 1]
    grid = grid[filled.any(axis=1) & ~is_remark]
    if len(long := grid.index[filled.loc[grid.index, len(names)]]):
        raise _too_long(source, long[0], len(names) + 1, len(names))
    grid = _without_summary(_without_footnotes(grid, filled.loc[grid.index]))
    named = {place: name for place, name in enumerate(names) if name}
    return grid[list(named)].rename(columns=named)


def _without_footnotes(grid: pd.DataFrame, filled: pd.DataFrame) -> pd.DataFrame:
    """They follow a blank row, and fill only their first cell."""
    is_lone = ~filled.iloc[:, 1:].any(axis=1) & grid[0].str.contains(r"[^\W\d]{2}")
    body = grid.index[~is_lone]
    last = grid.index[grid.index > body.max()] if len(body) else body
    return grid.drop(last) if len(last) and last[0] > body.max() + 1 else grid


def _without_summary(grid: pd.DataFrame) -> pd.DataFrame:
    """Where an earlier row also begins with “Total” or “Mean”, that is a name like any other."""
    labels = grid[0][grid[0].str.strip().str.fullmatch(SUMMARY)]
    is_last = labels.index.equals(grid.index[len(grid) - len(labels) :])
    return grid.drop(labels.index) if is_last and labels.is_unique else grid


def _too_long(source: str, row: int, count: int, width: int) -> InputError:
    return InputError(f"{source}, row {row} has {count} cells, but the header has {width}.")
