"""Settings from the environment. A bad value ends the process with a one-line error."""

import os
import re
import secrets
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from generation.ink.home import home_folder


def home() -> Path:
    """The folder for the site's state, which only its user may read."""
    folder = home_folder().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        sys.exit(f"Cannot keep the site's state in {folder}: {error.strerror}. Set INKLING_HOME.")
    return folder


def secret_key(folder: Path) -> str:
    """The key in `folder`, made on first use. Processes that start together agree on one."""
    path = folder / "secret-key"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            path.hardlink_to(draft.name)
    return path.read_text().strip()


def address(variable: str, pattern: str, example: str) -> str:
    """A variable that is empty or matches `pattern`. It is not repeated: it may hold a password."""
    value = os.environ.get(variable, "").strip().rstrip("/")
    if value and not re.fullmatch(pattern, value):
        sys.exit(f"{variable} should look like {example}.")
    return value
