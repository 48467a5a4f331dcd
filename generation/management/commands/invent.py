from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base, drawing


class Command(base.Command):
    help = "Invent new characters, from nothing or in the style of an alphabet."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--like",
            nargs="+",
            type=Path,
            default=[],
            metavar="FILE",
            help=f"about ten letters of one alphabet; each FILE is {drawing.FILE_HELP}",
        )
        drawing.add_model(parser, count=4)
        drawing.add_output(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        import numpy as np

        from generation.ink import files, imitated

        examples = [named.ink for named in drawing.read_inputs(options["like"], options["out"])]
        like = [[example] for example in examples]
        model = drawing.load_writer(options["model"], "invent", like, options["writers"])
        with base.progress_bar("Inventing"):
            inks = model.invent(examples, options["count"], np.random.default_rng(options["seed"]))
        files.write(options["out"], [files.Named(imitated.INVENTED, ink) for ink in inks])
        self.stdout.write(f"Wrote {len(inks)} new characters to {options['out']}")
