"""Seconds for the dashboard, the download and `analyze`, on simulated answers in SQLite."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from judging.stats.power import Plan

LEVELS = {"full": 0.52, "lesion a": 0.6, "lesion b": 0.65, "lesion c": 0.8}
TRIALS, ITEMS, ALPHABETS = 50, 200, 20
MANAGE = Path(__file__).parents[1] / "manage.py"


@contextmanager
def timed(label: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield
    print(f"  {label:<28}{time.perf_counter() - wall:6.2f} s ({sum(os.times()[:4]) - cpu:.2f} CPU)")


def measure(answers: int, folder: Path) -> None:
    from tests.support.simulated import judged_study, researcher

    plan = Plan(answers // len(LEVELS) // TRIALS, ITEMS, TRIALS, ALPHABETS)
    study, client = judged_study(researcher("ada"), LEVELS, plan), Client(HTTP_HOST="localhost")
    client.force_login(researcher("ada"))
    client.get("/health/")  # imports the views, as a running server has
    print(f"{answers:,} answers")
    for label in ("dashboard", "dashboard, nothing new"):
        with timed(label):
            page = client.get(reverse("judging:dashboard-study", args=[study.key]))
        assert page.status_code == 200
    with timed("download"), (folder / "study.zip").open("wb") as file:
        file.writelines(client.get(reverse("judging:study-export", args=[study.key])))
    table = zipfile.ZipFile(folder / "study.zip").extract("answers.csv", folder)
    with timed("analyze, with start-up"):
        subprocess.run([sys.executable, MANAGE, "analyze", table], check=True, capture_output=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("answers", type=int, nargs="*", default=[100_000, 1_000_000])
    sizes = parser.parse_args().answers
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("INKLING_DATABASE_URL", None)
        os.environ.update(INKLING_HOME=home, DJANGO_SETTINGS_MODULE="turing.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        for answers in sizes:
            measure(answers, Path(home))


if __name__ == "__main__":
    main()
