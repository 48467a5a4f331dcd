import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base
from judging.management import trials


class Command(base.Command):
    help = "Machine-judge each MODEL against people's drawings, blinded and with controls."

    def add_arguments(self, parser: CommandParser) -> None:
        trials.add_people(parser)
        parser.add_argument("models", nargs="+", metavar="MODEL", help=trials.MODEL_HELP)
        trials.add_options(parser)
        parser.add_argument(
            "--trials",
            type=base.whole_number(12, 10_000),
            help="the most (default: one for each prompt, and more up to 200)",
        )
        parser.add_argument("--json", action="store_true", help="print a list, one for each MODEL")
        parser.add_argument("--out", type=Path, metavar="DIR", help="write a report here")
        base.add_seed(parser, 0)

    def handle(self, *args: Any, **options: Any) -> None:
        from judging.machine.comparison import compare
        from judging.results import judge_report

        if out := options["out"]:
            judge_report.check_folder(out)
        wanted = {name: options[name] for name in ("prompts", "test", "cells", "trials", "seed")}
        machines = [(model, model) for model in options["models"]]
        with base.progress_bar("Judging") as progress:
            rows = compare(options["people"], machines, progress=progress, **wanted)
        if options["json"]:
            self.stdout.write(json.dumps([row.as_json() for row in rows], indent=2))
        else:
            self.stdout.write(judge_report.text(rows))
        if out:
            page = judge_report.write(rows, str(options["people"]), out)
            if not options["json"]:
                self.stdout.write(f"\nWrote {page}.")
