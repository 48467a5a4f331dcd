from typing import Any

from generation.ink import public_data
from generation.ink.errors import MissingDataError
from generation.management import base


class Command(base.Command):
    help = "Download the public data, unless INKLING_DATA names a folder, and say what is there."

    def handle(self, *args: Any, **options: Any) -> None:
        with base.progress_bar("Downloading") as progress:
            causes = public_data.download_missing(progress)
        self.stdout.write(f"In {public_data.folder()}:")
        for source in public_data.ALL:
            names = ", ".join(path.name for path in public_data.present(source))
            absent = "missing" if source in public_data.ESSENTIAL else "absent (optional)"
            self.stdout.write(f"  {source.title}: {names or absent}")
        if causes:
            raise MissingDataError(f"Could not download: {'; '.join(causes)}.")
        if note := public_data.missing_note():
            raise MissingDataError(note)
