"""A table of text, whose columns are read as labels, truths or numbers. A bad cell is named."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from generation.ink.errors import InputError
from generation.tables import cells
from generation.tables.cells import Mark


class MissingColumnError(InputError):
    def __init__(self, source: str, absent: Sequence[str], names: Sequence[str]) -> None:
        self.absent = absent
        found = ", ".join(repr(name[:30]) for name in names[:20] if name)
        super().__init__(f"{source} has no column {', '.join(map(repr, absent))}. It has: {found}.")


@dataclass(frozen=True, eq=False)
class Column:
    """A column's distinct cells in order of appearance, and which of them each row holds."""

    name: str
    values: tuple[str, ...]
    codes: NDArray[np.intp]

    def where(self, test: Callable[[str], object]) -> NDArray[np.bool_]:
        """Which rows hold a cell that passes the test."""
        return np.array([bool(test(value)) for value in self.values], dtype=bool)[self.codes]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of trimmed text. Their names match whatever the case, spaces or underscores.

    A part is one file, or one result within a file. `frame` is indexed by part and by row, as a
    spreadsheet numbers them.
    """

    source: str
    frame: pd.DataFrame
    part_names: tuple[str, ...]
    part_results: NDArray[np.intp]  # the components of one JATOS result share a number
    has_semicolons: bool = False  # which spreadsheets write where the decimal mark is a comma
    notes: tuple[str, ...] = ()  # on the rows that were not data

    def __len__(self) -> int:
        return len(self.frame)

    def __contains__(self, name: str) -> bool:
        return cells.key(name) in map(cells.key, self.names)

    @property
    def names(self) -> list[str]:
        """The columns' names, as the file spells them."""
        return list(self.frame.columns)

    @property
    def results(self) -> NDArray[np.intp]:
        """A number for each row's file or JATOS result."""
        return self.part_results[self.frame.index.get_level_values(0)]

    def with_cells(self, name: str, new: Sequence[str], note: str) -> Self:
        frame = self.frame.copy()
        frame[self.name(name)] = new
        return replace(self, frame=frame, notes=(*self.notes, note))

    def take(self, rows: NDArray[np.bool_]) -> Self:
        return replace(self, frame=self.frame[rows])

    def name(self, name: str) -> str:
        """The file's spelling of a name. An exact match wins, so `T` and `t` can both exist."""
        found = [other for other in self.names if other == name] or [
            other for other in self.names if cells.key(other) == cells.key(name)
        ]
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns called {name!r}.")
        if not found:
            raise MissingColumnError(self.source, [name], self.names)
        return found[0]

    def column(self, name: str) -> Column:
        """Cells that differ only in padding, or in how their accents are encoded, are one."""
        codes, raw = pd.factorize(self.frame[name := self.name(name)], use_na_sentinel=False)
        text = [cells.trimmed(cell) if isinstance(cell, str) else "" for cell in raw]
        merged, values = pd.factorize(np.array(text, dtype=object))
        return Column(name, tuple(values), merged[codes])

    def labels(self, name: str) -> Column:
        """A column in which no cell may be empty."""
        column = self.column(name)
        if "" in column.values:
            raise self.fault(column, "", "a name or a number")
        return column

    def truths(self, name: str, empty: bool | None = None) -> NDArray[np.bool_]:
        """A column of 1 and 0, true and false, or yes and no. `empty` admits missing values."""
        column = self.column(name)
        truths = [empty if cells.is_missing(cell) else cells.truth(cell) for cell in column.values]
        if None in truths:
            raise self.fault(column, column.values[truths.index(None)], "1, 0, true or false")
        return np.array(truths, dtype=bool)[column.codes]

    def is_text(self, name: str) -> bool:
        """Whether words outnumber numbers. A few words among numbers are slips."""
        column = self.column(name)
        numbers = column.where(cells.is_number).sum()
        return bool(len(self) - column.where(cells.is_missing).sum() > 2 * numbers)

    def numbers(self, name: str, decimal: Mark | None = None) -> NDArray[np.float64]:
        """A column of finite numbers, with NaN for missing ones.

        Without `decimal`, the column's own values show the mark, or else the other columns'.
        """
        column = self.column(name)
        mark = decimal or self._decimal_mark(column)
        numbers = [cells.number(value, mark) for value in column.values]
        if None in numbers:
            raise self.fault(column, column.values[numbers.index(None)], "a number")
        return np.array(numbers, dtype=np.float64)[column.codes]

    def place(self, position: int) -> str:
        part, row = self.frame.index[position]
        return f"{self.part_names[part]}, row {row}"

    def fault(self, column: Column, value: str, wanted: str) -> InputError:
        """The error for the first cell of `column` that holds `value`."""
        place = self.place(int(np.argmax(column.codes == column.values.index(value))))
        found = f"holds {value[:40]!r}" if value else "is empty"
        return InputError(f"{place}: column {column.name!r} {found}; it should be {wanted}.")

    def _decimal_mark(self, column: Column) -> Mark:
        if mark := _shown_mark(column):
            return mark
        numbers = filter(cells.is_number, column.values)
        unsure = next((v for v in numbers if cells.number(v, ".") != cells.number(v, ",")), None)
        if unsure is None:
            return "."
        others = (self.column(name) for name in self.names if self.names.count(name) == 1)
        if len(shown := {mark for other in others if (mark := _shown_mark(other))}) == 1:
            return shown.pop()
        if not self.has_semicolons and "," not in unsure:
            return "."
        wanted = "saved without thousands separators, or with other than three decimals"
        raise self.fault(column, unsure, f"{wanted}, since its mark could be either")


def _shown_mark(column: Column) -> Mark | None:
    """The decimal mark, from the first value that is a number under only one of the two."""
    for value in column.values:
        point, comma = cells.number(value, "."), cells.number(value, ",")
        if (point is None) != (comma is None):
            return "," if point is None else "."
    return None
