"""Makes the database ready, and copies it."""

from pathlib import Path

from django.core.management import call_command
from django.db import connection

from generation.ink.errors import InputError
from generation.jobs.worker import DATABASE_DOWN

MIGRATION_LOCK = 2015  # any number; PostgreSQL lets one connection hold it at a time


def migrate() -> None:
    try:
        if connection.vendor == "postgresql":  # several machines may start at once
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        call_command("migrate", verbosity=0)
    except DATABASE_DOWN as error:
        raise InputError(f"Cannot use the database: {error}") from error
    connection.close()  # which releases the lock


def back_up(file: Path) -> None:
    """A plain copy of the file would miss what is still in SQLite's write-ahead log."""
    if connection.vendor != "sqlite":
        raise InputError("This site is on PostgreSQL: back it up with pg_dump.")
    if not Path(original := connection.settings_dict["NAME"]).exists():
        raise InputError(f"There is no database at {original}. Is INKLING_HOME set as for `serve`?")
    try:
        file.touch(mode=0o600, exist_ok=False)
        _copy_into(file)
    except (OSError, *DATABASE_DOWN) as error:
        raise InputError(f"Cannot write {file}: {getattr(error, 'strerror', error)}.") from error


def _copy_into(file: Path) -> None:
    try:
        connection.cursor().execute("VACUUM INTO %s", [str(file)])
    except BaseException:  # Ctrl-C too: part of a copy must not pass for a backup
        file.unlink(missing_ok=True)
        raise
