import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from generation.ink.errors import InputError
from generation.management import base

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from generation.laws.law import Law
    from generation.tables.table import Table

PLOT_SUFFIXES = (".png", ".svg", ".pdf")


def plot_path(text: str) -> Path:
    if (path := Path(text)).suffix.lower() not in PLOT_SUFFIXES:
        raise argparse.ArgumentTypeError(f"give a file that ends in {', '.join(PLOT_SUFFIXES)}")
    return path


class Command(base.Command):
    help = "A law that gives one column of a CSV from the others, or else the best fit."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("csv", type=Path, metavar="CSV", help="a header, then rows of numbers")
        parser.add_argument("--target", required=True, metavar="COLUMN", help="what to explain")
        parser.add_argument(
            "--using",
            nargs="+",
            default=[],
            metavar="COLUMN",
            help="the variables (default: every column that is not text, constant or an index)",
        )
        parser.add_argument(
            "--ignore", nargs="+", default=[], metavar="COLUMN", help="columns to leave out"
        )
        parser.add_argument(
            "--dates",
            choices=("dmy", "mdy", "ymd"),
            help="the order of day, month and year in dates such as 01/02/2024",
        )
        parser.add_argument("--out", type=plot_path, help="plot the fit to a PNG, SVG or PDF file")
        parser.add_argument("--json", action="store_true", help="print a JSON object")
        base.add_seed(parser, default=0)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        from generation.laws import text
        from generation.laws.discovery import discover
        from generation.tables.reading import read_table
        from generation.tables.units import without_units

        table = read_table(options["csv"], [options["target"]])
        target = table.name(options["target"])
        using = [table.name(name) for name in options["using"]]
        ignored = {table.name(name) for name in options["ignore"]}
        if both := ignored.intersection(using):
            raise InputError(f"Column {min(both)!r} is in both --using and --ignore.")
        kept = [name for name in using or table.names if name not in ignored]
        table = without_units(table, dict.fromkeys((*kept, target)))
        columns = {name: values(table, name) for name in (*kept, target)}
        with base.progress_bar("Searching") as progress:
            rng = np.random.default_rng(options["seed"])
            law = discover(
                columns, target, using=using, dates=options["dates"], rng=rng, progress=progress
            )
        law = replace(law, steps=(*table.notes, *law.steps))
        report = json.dumps(text.as_json(law), indent=2) if options["json"] else text.describe(law)
        self.stdout.write(report)
        if options["out"]:
            save_plot(law, options["out"])


def values(table: "Table", name: str) -> "ArrayLike":
    """A column's numbers, or the cells of a column of text or dates."""
    if not table.is_text(name):
        return table.numbers(name)
    column = table.column(name)
    return [column.values[code] for code in column.codes]


def save_plot(law: "Law", path: Path) -> None:
    from generation.laws.plot import figure

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        figure(law).savefig(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
