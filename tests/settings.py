"""The site's settings, in a home folder that lasts for one test run."""

import os
import tempfile

_home = tempfile.TemporaryDirectory(prefix="inkling-tests-")
os.environ["INKLING_HOME"] = _home.name

from turing.settings import *  # noqa: E402, F403
from turing.settings import DATABASES, HOME, SQLITE  # noqa: E402

if DATABASES["default"]["ENGINE"] == SQLITE["ENGINE"]:
    # A file, as in use: SQLite in memory locks differently when threads share it.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "test.sqlite3")}
