import argparse
import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base


def margin(text: str) -> float:
    if not 0 < float(text) < 0.5:
        raise argparse.ArgumentTypeError("give a fraction between 0 and 0.5, such as 0.05")
    return float(text)


class Command(base.Command):
    help = "The ID level, its interval and a verdict for each condition in a CSV of answers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "csv",
            type=Path,
            metavar="CSV",
            help="columns judge, item, condition and correct (1/0 or true/false); "
            "optionally cluster, catch, control, excluded and margin",
        )
        parser.add_argument(
            "--key",
            type=Path,
            help="the key.csv of `inkling sheets`; CSV is then a reader's form of trial and pick",
        )
        parser.add_argument("--json", action="store_true", help="print a JSON list")
        parser.add_argument(
            "--margin",
            type=margin,
            help="a pass is within 0.5 ± this (default: the file's margin column, or 0.05)",
        )
        parser.add_argument(
            "--keep-excluded", action="store_true", help="count the excluded judges too"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from judging.stats.reading import AnswerFile, read_answers
        from judging.stats.report import findings
        from judging.stats.text import describe
        from judging.stats.verdict import MARGIN, counted

        if options["key"]:
            from judging.sheets.scoring import read_picks

            answers, blank = read_picks(options["csv"], options["key"])
            file, reason = AnswerFile(answers, options["margin"] or MARGIN, blank), "blank"
        else:
            file = read_answers(options["csv"], options["keep_excluded"], options["margin"])
            reason = "catch, control or excluded"
        found = findings(file.answers, file.margin, file.controls)
        if options["json"]:
            self.stdout.write(json.dumps([finding.as_json() for finding in found], indent=2))
            return
        self.stdout.write("\n\n".join(map(describe, found)))
        if file.left_out:
            self.stdout.write(f"\nLeft out as {reason}: {counted(file.left_out, 'answer')}.")
