"""Skips tests whose needs this machine lacks, except in CI, and keeps random tests repeatable."""

import os
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from generation.ink import public_data
from generation.ink.errors import MissingDataError
from tests.support import networks

settings.register_profile(
    "quick",
    derandomize=True,
    max_examples=40,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("quick")

# Tests never download data: they use what is already here, or none. They do fetch the pretrained
# judge's weights, once.
os.environ["INKLING_DATA"] = str(public_data.folder())
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@cache
def lacking(marker):
    if marker == "data":
        return public_data.missing_note()
    if marker == "pretrained":
        from judging.machine import dinov2

        try:
            dinov2.locate()
        except MissingDataError as error:
            return str(error)
    if marker == "browser" and not any(map(shutil.which, ("chromium", "chromium-browser"))):
        return "Chromium is not on the PATH"
    if marker == "firefox" and not shutil.which("firefox"):
        return "Firefox is not on the PATH"
    if marker == "namespaces":
        return networks.why_no_namespaces()
    postgres = shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if marker == "servers" and not (postgres and shutil.which("redis-server")):
        return "PostgreSQL or Redis is not installed"
    return None


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for marker in item.iter_markers():
        if reason := lacking(marker.name):
            pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report


@pytest.fixture
def rng():
    return np.random.default_rng(2015)
