from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base, drawing


class Command(base.Command):
    help = "Draw new examples of each character."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=drawing.FILE_HELP)
        parser.add_argument(
            "--like",
            nargs="+",
            type=Path,
            default=[],
            metavar="FILE",
            help="other drawings by the people to imitate; those with the same target, word or "
            "folder are taken to show the same thing",
        )
        drawing.add_model(parser, count=9)
        drawing.add_output(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        targets = drawing.read_inputs(options["files"], options["out"])
        if options["like"]:
            drawing.check_imitates(options["model"], "exemplars", "--like")
        like = drawing.read_groups(options["like"], options["out"])
        model = drawing.load_writer(options["model"], "exemplars", like, options["writers"])
        rng = np.random.default_rng(options["seed"])
        count = drawing.draw_for_each(
            targets, lambda ink: model.exemplars(ink, options["count"], rng), options["out"]
        )
        self.stdout.write(f"Wrote {count} exemplars to {options['out']}")
