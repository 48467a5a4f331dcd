import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.processes import INKLING
from turing import environment


def test_djangos_deployment_check_is_clean_behind_https_and_no_migration_is_missing(tmp_path):
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "turing.settings",
        "INKLING_HOME": str(tmp_path),
        "INKLING_URL": "https://ink.example.org",
    }
    subprocess.run([*INKLING, "check", "--deploy", "--fail-level", "WARNING"], env=env, check=True)
    subprocess.run([*INKLING, "makemigrations", "--check", "--skip-checks"], env=env, check=True)


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("INKLING_URL", "ink.example.org"),
        ("INKLING_URL", "https://example.org/ink"),
        ("INKLING_DATABASE_URL", "user:secret@host/name"),
        ("INKLING_REDIS_URL", "localhost:6379"),
        ("INKLING_HOME", __file__),
    ],
    ids=["no scheme", "a path", "database", "redis", "a file as home"],
)
def test_a_mistaken_variable_is_named_in_one_line(variable, value):
    command = [sys.executable, "-c", "import turing.settings"]
    done = subprocess.run(
        command, env=os.environ | {variable: value}, capture_output=True, text=True
    )
    [line] = done.stderr.splitlines()
    assert done.returncode and variable in line and "secret" not in line


def test_starting_together_makes_one_secret_key(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(environment.secret_key, [tmp_path] * 8))
    assert len(key) >= 50
