"""What pandas must be told about a CSV file: its separator, and which rows are its header."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from generation.tables import cells

SEPARATORS = ",;\t| "
HEAD_ROWS = 50  # the header must be among these
REMARK = re.compile(r"#\s*\S|```|sep=")  # a lone # names a column

Row = list[str]
IMPORT_ID = '{"ImportId"'  # Qualtrics puts a row of questions under its header, then one of these


@dataclass(frozen=True)
class Layout:
    """The header's names and the line on which it starts, and whether a row of units follows."""

    separator: str
    line: int
    names: Row
    has_units: bool


def find_layout(lines: Sequence[str], wanted: set[str]) -> Layout | None:
    """The likeliest reading of a file's first lines, or None if they are empty."""
    layouts = [found for separator in SEPARATORS if (found := _layout(lines, separator, wanted))]
    return max(layouts, key=lambda layout: _likelihood(layout, wanted), default=None)


def split(line: str, separator: str) -> Row:
    return _rows([line], separator)[0]


def is_header(row: Row) -> bool:
    return not all(cells.is_missing(cell) or cells.is_number(cell) for cell in row)


def _rows(lines: Sequence[str], separator: str) -> dict[int, Row]:
    """By the line on which each starts, since a quoted cell may hold line breaks."""
    trimmed = [" ".join(line.split()) for line in lines] if separator == " " else lines
    reader, rows, line = csv.reader(trimmed, delimiter=separator, skipinitialspace=True), {}, 0
    for row in reader:
        rows[line], line = [cell.strip() for cell in row], reader.line_num
    return rows


def _layout(lines: Sequence[str], separator: str, wanted: set[str]) -> Layout | None:
    rows = {n: r for n, r in _rows(lines, separator).items() if _is_data(r, separator)}
    if not rows:
        return None
    names = rows[top := _header_line(rows, wanted)]
    if top and not is_header(names) and lines[top - 1].startswith("#"):  # as numpy.savetxt writes
        comment = lines[top - 1].lstrip("# ")
        readings = (split(comment, mark) for mark in SEPARATORS)
        if named := next((row for row in readings if len(row) == len(names)), None):
            top, names = top - 1, named
    body = [row for line, row in rows.items() if line > top]
    if separator == " ":  # which cannot mark an empty cell, so the rows must be full
        widths = {len(row) for row in body}
        names = ["", *names] if widths == {len(names) + 1} and '"' in lines[top] else names  # R
        if widths != {len(names)}:
            return None
    return Layout(separator, top, names, _has_units(body))


def _is_data(row: Row, separator: str) -> bool:
    return any(row) and not REMARK.match(" ".join(row) if separator == " " else row[0])


def _likelihood(layout: Layout, wanted: set[str]) -> tuple[int, bool, bool, bool, bool, int]:
    names, count = layout.names, _filled(layout.names)
    is_whole = not set(SEPARATORS.strip(" ")) & set("".join(names))
    is_marked = layout.separator != " "
    return _matches(names, wanted), count > 1, is_header(names), is_marked, is_whole, count


def _header_line(rows: dict[int, Row], wanted: set[str]) -> int:
    """The row with most of the wanted names, or else the first as full as the usual row."""
    usual = max(Counter(map(_filled, rows.values())).items(), key=lambda pair: pair[::-1])[0]

    def is_full(row: Row) -> bool:  # R and pandas leave the column of row names without a name
        return _filled(row) + (_filled(row) > 1 and not row[0]) >= usual

    return max(rows, key=lambda line: (_matches(rows[line], wanted), is_full(rows[line])))


def _has_units(body: list[Row]) -> bool:
    """Whether the first row has words, and only words, above several columns of numbers."""
    if len(body) < 3 or any(row[0].startswith(IMPORT_ID) for row in body[:2]):
        return False
    columns = zip(*body, strict=False)
    above = [first for first, *rest in columns if sum(map(cells.is_number, rest)) > len(rest) / 2]
    units = [cell for cell in above if not cells.is_missing(cell) and cell != "1"]
    return len(above) > 1 and bool(units) and not any(map(cells.is_number, units))


def _matches(row: Row, wanted: set[str]) -> int:
    return len(wanted & set(map(cells.key, row)))


def _filled(row: Row) -> int:
    return sum(map(bool, row))
