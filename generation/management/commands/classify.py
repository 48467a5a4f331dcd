import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management.base import CommandParser

from generation.ink.errors import InputError
from generation.management import base

if TYPE_CHECKING:
    from generation.abilities import Classifier
    from generation.oneshot.runs import Result, Run

DEFAULT_MODEL = "best"


class Command(base.Command):
    help = "Score a model on runs of one-shot trials."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "runs",
            nargs="?",
            type=Path,
            metavar="RUNS",
            help="a folder or zip laid out like Omniglot's all_runs.zip (default: its 400 trials)",
        )
        base.add_model(
            parser, DEFAULT_MODEL, "best, relation, hausdorff, bpl or one of its variants"
        )
        parser.add_argument(
            "--paper",
            action="store_true",
            help="score bpl-2015 and its lesions on the 400 trials, beside the paper's figures",
        )
        parser.add_argument("--json", action="store_true", help="print trials, errors and seconds")

    def handle(self, *args: Any, **options: Any) -> None:
        start = time.perf_counter()
        from generation import registry
        from generation.ink import datasets
        from generation.oneshot.runs import read_runs

        registry.find(name := options["model"], "classify")
        if options["paper"] and (options["runs"] or name != DEFAULT_MODEL):
            raise InputError("--paper has its own trials and models. Leave out RUNS and --model.")
        runs = read_runs(options["runs"] or datasets.one_shot_runs())
        if options["paper"]:
            self.table(runs, options["json"])
        else:
            result = _scored(str(name), registry.load(name, "classify"), runs, start)
            self.stdout.write(
                json.dumps(_plain(result)) if options["json"] else f"{name}: {result}"
            )

    def table(self, runs: Sequence["Run"], as_json: bool) -> None:
        """A row takes minutes, so each is printed as it ends."""
        from generation.oneshot import paper

        scored = ((r, _scored(r.model, r.load(), runs, time.perf_counter())) for r in paper.ROWS)
        if as_json:
            self.stdout.write(json.dumps([vars(row) | _plain(result) for row, result in scored]))
            return
        self.stdout.write(paper.HEADING)
        for row, result in scored:
            self.stdout.write(row.line(result))
            self.stdout.flush()


def _scored(name: str, model: "Classifier", runs: Sequence["Run"], start: float) -> "Result":
    from dataclasses import replace

    from generation.oneshot.runs import score

    with base.progress_bar(f"Classifying with {name}") as progress:
        result = score(model, runs, progress)
    return replace(result, seconds=round(time.perf_counter() - start, 2))


def _plain(result: "Result") -> dict[str, Any]:
    return {key: getattr(result, key) for key in ("trials", "errors", "seconds")}
