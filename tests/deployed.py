"""Runs the suite on throw-away PostgreSQL and Redis: `python -m tests.deployed [PYTEST ARGS]`."""

import os
import subprocess
import sys
import tempfile

from tests.support.processes import Postgres, Redis

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Redis(folder) as redis:
        servers = {"INKLING_DATABASE_URL": postgres.create("suite"), "INKLING_REDIS_URL": redis.url}
        command = [sys.executable, "-m", "pytest", *sys.argv[1:]]
        status = subprocess.call(command, env=os.environ | servers)
    sys.exit(status)
