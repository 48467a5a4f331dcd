import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from generation.ink.errors import InputError
from generation.management import base

if TYPE_CHECKING:
    from judging.stats.reading import AnswerFile

COLUMNS = {
    "judge": "who answered",
    "item": "what they were shown",
    "correct": "whether they were right, as 1/0 or true/false",
    "condition": "the condition, if there are several",
    "cluster": "the item's drawer or alphabet, if known",
}


def margin(text: str) -> float:
    if not 0 < float(text) < 0.5:
        raise argparse.ArgumentTypeError("give a fraction between 0 and 0.5, such as 0.05")
    return float(text)


def column_and_value(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("give a column and a value, such as task=test")
    return name.strip(), value.strip()


class Command(base.Command):
    help = "The ID level, its interval and a verdict for each condition in a table of answers."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "files",
            type=Path,
            nargs="+",
            metavar="FILE",
            help="CSV, jsPsych's JSON or JATOS's export, with columns judge, item and correct; "
            "optionally condition, cluster, catch, control, excluded and margin",
        )
        parser.add_argument(
            "--key",
            type=Path,
            help="the key.csv of `inkling sheets`; FILE is then a reader's form of trial and pick",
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
        self.add_format(parser.add_argument_group("files from elsewhere"))

    def add_format(self, group: argparse._ArgumentGroup) -> None:
        for name, holds in COLUMNS.items():
            group.add_argument(f"--{name}", metavar="COLUMN", help=holds)
        group.add_argument(
            "--judge-per-result",
            action="store_true",
            help="take each file or JATOS result as one judge's, and ignore any ids",
        )
        group.add_argument(
            "--where",
            type=column_and_value,
            action="append",
            default=[],
            metavar="COLUMN=VALUE",
            help="use only such rows, as in task=test",
        )
        group.add_argument(
            "--keep-repeats",
            action="store_true",
            help="count a judge's every answer to an item, and not only the first",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        from judging.stats.report import findings
        from judging.stats.text import describe
        from judging.stats.verdict import counted

        file = read_form(options) if options["key"] else read_files(options)
        found = findings(file.answers, file.margin, file.controls)
        counts = (f"Left out as {why}: {counted(n, 'row')}." for why, n in file.left_out.items())
        notes = "\n".join([*file.notes, *counts])
        if options["json"]:
            self.stdout.write(json.dumps([finding.as_json() for finding in found], indent=2))
            if notes:
                self.stderr.write(notes, style_func=str)
        else:
            self.stdout.write("\n\n".join(filter(None, [*map(describe, found), notes])))


def read_files(options: dict[str, Any]) -> "AnswerFile":
    from judging.stats.reading import Format, read_answers

    columns = {name: options[name] for name in COLUMNS if options[name]}
    if options["judge_per_result"]:
        columns["judge"] = None
    form = Format(**columns, where=options["where"], keep_repeats=options["keep_repeats"])
    return read_answers(options["files"], options["keep_excluded"], options["margin"], form)


def read_form(options: dict[str, Any]) -> "AnswerFile":
    from judging.sheets.scoring import read_picks
    from judging.stats.reading import AnswerFile
    from judging.stats.verdict import MARGIN

    if len(options["files"]) > 1:
        raise InputError("--key scores one form. Paste the readers' rows into one, each named.")
    answers, blank = read_picks(options["files"][0], options["key"])
    return AnswerFile(answers, options["margin"] or MARGIN, {"blank": blank} if blank else {})
