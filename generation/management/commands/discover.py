import json
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from generation.ink.errors import InputError
from generation.management import base

if TYPE_CHECKING:
    from generation.ink.arrays import Floats
    from generation.laws.solving import Law
    from generation.tables import Table


class Command(base.Command):
    help = "A formula that gives one column of a CSV from the others, or “no law found”."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("csv", type=Path, metavar="CSV", help="a header, then rows of numbers")
        parser.add_argument("--target", required=True, metavar="COLUMN", help="what to explain")
        parser.add_argument(
            "--ignore", nargs="+", default=[], metavar="COLUMN", help="columns to leave out"
        )
        parser.add_argument("--json", action="store_true", help="print a JSON object")
        base.add_seed(parser, default=0)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        from generation.laws.discovery import discover
        from generation.tables import read_table

        table = read_table(options["csv"])
        target = table.column(options["target"]).name
        ignored = {table.column(name).name for name in options["ignore"]} - {target}
        kept = [name for name in table.names if name not in ignored]
        columns = {name: numbers(table, name, is_needed=name == target) for name in kept}
        with base.progress_bar("Searching") as progress:
            rng = np.random.default_rng(options["seed"])
            law = discover(columns, target, rng=rng, progress=progress)
        self.stdout.write(as_json(law) if options["json"] else as_text(law))


def numbers(table: "Table", name: str, is_needed: bool) -> "Floats":
    try:
        return table.numbers(name)
    except InputError as error:
        if is_needed:
            raise
        raise InputError(f"{error} To leave the column out, add --ignore {quote(name)}") from error


def as_json(law: "Law") -> str:
    from generation.laws.writing import for_sympy

    formula = None if law.formula is None else for_sympy(law.formula)
    rest = {key: getattr(law, key) for key in ("target", "error", "unseen", "samples", "steps")}
    return json.dumps({"formula": formula, **rest}, indent=2)


def as_text(law: "Law") -> str:
    whose = "The closest formula's error" if law.formula is None else "Error"
    error = f"{whose} on {law.unseen:,} unseen rows: {100 * law.error:.3g}% of their spread."
    steps = (f"{number}. {step}" for number, step in enumerate(law.steps, 1))
    return "\n".join([str(law), error, "", *steps])
