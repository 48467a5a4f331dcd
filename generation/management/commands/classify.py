import json
import time
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base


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
        base.add_model(parser, "best", "best, relation, hausdorff, bpl or one of its variants")
        parser.add_argument("--json", action="store_true", help="print trials, errors and seconds")

    def handle(self, *args: Any, **options: Any) -> None:
        start = time.perf_counter()
        from dataclasses import replace

        from generation import registry
        from generation.ink import datasets
        from generation.oneshot.runs import read_runs, score

        registry.find(name := options["model"], "classify")
        runs = read_runs(options["runs"] or datasets.one_shot_runs())
        with base.progress_bar(f"Classifying with {name}") as progress:
            result = score(registry.load(name, "classify"), runs, progress)
        result = replace(result, seconds=round(time.perf_counter() - start, 2))
        if options["json"]:
            keys = "trials", "errors", "seconds"
            self.stdout.write(json.dumps({key: getattr(result, key) for key in keys}))
        else:
            self.stdout.write(f"{name}: {result}")
