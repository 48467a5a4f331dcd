"""Whether the database has room for more."""

import shutil
import time
from pathlib import Path

from django.db import connection

LEAST_FREE = 16 * 2**20  # bytes
REMEMBERED = 60.0  # s for which a refused write counts

_full_until = 0.0


def note(error: Exception) -> None:
    """Remember a database's error, if it says that the disk is full."""
    global _full_until
    cause = error.__cause__
    in_sqlite = getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
    if in_sqlite or getattr(cause, "sqlstate", "") == "53100":  # PostgreSQL's disk_full
        _full_until = time.monotonic() + REMEMBERED


def has_room() -> bool:
    """PostgreSQL's disk cannot be seen from here, so it is known only by a refused write."""
    if time.monotonic() < _full_until:
        return False
    if connection.vendor != "sqlite":
        return True
    return shutil.disk_usage(Path(connection.settings_dict["NAME"]).parent).free >= LEAST_FREE
