"""Numbers that all carry one unit, as in $1,200, 12% or 3.5 kg."""

import re
from collections.abc import Iterable

from generation.tables import cells
from generation.tables.table import Table

AMOUNT = re.compile(
    r"(?P<sign>[-+−]?)(?P<before>[$€£¥₹]?)\s*(?P<number>[-+−]?[\d.,]([\d.,'’\s]*\d)?([eE][-+]?\d+)?)"
    r"\s*(?P<after>([^\d\s.,:/-]\S{0,7})?)"
)
POINTED = {"$", "£", "¥"}  # where a comma before three digits marks thousands


def without_units(table: Table, names: Iterable[str]) -> Table:
    """With the unit taken off each column whose cells share one, and a note that says so."""
    for name in names:
        column = table.column(name)
        amounts = {v: AMOUNT.fullmatch(v) for v in column.values if not cells.is_missing(v)}
        found = {value: amount for value, amount in amounts.items() if amount}
        units = {amount["before"] + amount["after"] for amount in found.values()}
        if len(found) == len(amounts) and len(units) == 1 and (unit := units.pop()):
            bare = [
                found[v]["sign"] + found[v]["number"] if v in found else v for v in column.values
            ]
            if unit in POINTED:
                bare = [re.sub(r",(?=\d{3}\b)", "", cell) for cell in bare]
            rows = [bare[code] for code in column.codes]
            table = table.with_cells(name, rows, f"Read {name} in {unit}.")
    return table
