from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from generation.management import base
from turing import database


class Command(base.Command):
    help = "Copy the SQLite database, even while it is in use. Keep the secret key with it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="where to write it; must not exist yet")

    def handle(self, *args: Any, **options: Any) -> None:
        database.back_up(options["file"])
        self.stdout.write(f"Wrote {options['file']}")
