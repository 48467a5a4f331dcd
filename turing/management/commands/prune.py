from datetime import timedelta
from typing import Any

from django.core.management.base import CommandParser
from django.utils import timezone

from generation.management import base
from judging.studies import pruning
from turing import database


class Command(base.Command):
    help = "Count old games, rooms and visitors' drawings, or remove them. Studies are always kept."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--days",
            type=base.whole_number(1, 36_500),
            default=365,
            help="how long they must have lain unused (default: 365)",
        )
        parser.add_argument("--delete", action="store_true", help="remove them, for good")

    def handle(self, *args: Any, **options: Any) -> None:
        database.migrate()
        self.stdout.write(f"Unused for {options['days']} days:")
        for stale in pruning.stale(timezone.now() - timedelta(days=options["days"])):
            self.stdout.write(f"  {stale.name}: {stale.rows.count():,}")
            if options["delete"]:
                stale.remove()
        self.stdout.write("Removed." if options["delete"] else "Add --delete to remove them.")
