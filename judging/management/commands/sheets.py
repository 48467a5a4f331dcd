import shlex
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base
from judging.management import trials


class Command(base.Command):
    help = "Blind, numbered trials as pictures, for a reader on paper or a vision model."

    def add_arguments(self, parser: CommandParser) -> None:
        trials.add_people(parser)
        parser.add_argument("model", metavar="MODEL", help=trials.MODEL_HELP)
        parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")
        trials.add_options(parser)
        parser.add_argument(
            "--trials", type=base.whole_number(1, 500), default=96, help="the most (default: 96)"
        )
        base.add_seed(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        from judging.machine import pairing
        from judging.sheets.write import check_folder, write_sheets
        from judging.stats.verdict import counted

        out, model, rng = options["out"], options["model"], np.random.default_rng(options["seed"])
        check_folder(out)
        wanted = {name: options[name] for name in ("prompts", "test", "cells")}
        with base.progress_bar("Drawing") as progress:
            paired = pairing.from_files(
                options["people"], model, rng, most=options["trials"], progress=progress, **wanted
            )
        with base.progress_bar("Laying out") as progress:
            name = Path(model).name or model
            sheets = write_sheets(paired.trials, out, rng, condition=name, progress=progress)
        if paired.left_out:
            self.stdout.write(pairing.left_out_note(paired.left_out))
        score = shlex.join(["inkling", "analyze", str(sheets.form), "--key", str(sheets.key)])
        self.stdout.write(
            f"Wrote {counted(len(paired.trials), 'trial')} on {counted(len(sheets.pages), 'page')}."
            f" Give the reader {sheets.form.parent} alone, and then run:\n{score}"
        )
