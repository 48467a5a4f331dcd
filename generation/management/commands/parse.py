from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base, drawing


class Command(base.Command):
    help = "Find the five best ways that each character may have been drawn, best first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=drawing.FILE_HELP)
        base.add_model(parser, "bpl", "who parses")
        drawing.add_output(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        from generation import registry

        targets = drawing.read_inputs(options["files"], options["out"])
        model, rng = (
            registry.load(options["model"], "parse"),
            np.random.default_rng(options["seed"]),
        )
        count = drawing.draw_for_each(
            targets,
            lambda ink: [parse.drawing for parse in model.parse(ink, rng)],
            options["out"],
            coloured=True,
        )
        self.stdout.write(f"Wrote {count} parses to {options['out']}")
