"""Processes die while judges answer and visitors draw. Nothing acknowledged is lost or doubled."""

import io
import shutil
import signal
import subprocess
import zipfile
from contextlib import contextmanager

import httpx
import pytest

from tests.support import crowd
from tests.support.processes import PATIENCE, Site, deployed, until

pytestmark = pytest.mark.data
DESIGN = {"items": 100, "trials": 100, "cells": 1}


@contextmanager
def under_load(site, study):
    """Judges and drawers, who get on before the fault and after it, and are then checked."""

    def getting_on():
        answers, nines = len(people.answers), len(people.times("nine"))
        until(lambda: len(people.answers) > answers + 10, "answers")
        until(lambda: len(people.times("nine")) > nines + 1, "exemplars")

    with crowd.Crowd(site.url) as people:
        for _ in range(6):
            people.add(crowd.judge, study, 0.4, 0.4)
        for _ in range(2):
            people.add(crowd.keep_drawing, 1.0)
        getting_on()
        yield people
        getting_on()
    assert people.discrepancies(site) == []


def health(site):
    return httpx.get(f"{site.url}/health/", timeout=PATIENCE)


def freeze_in_a_job(site, worker):
    """Stop the worker at a moment when it has a visitor's drawing in hand."""

    def is_caught():
        worker.popen.send_signal(signal.SIGSTOP)
        if health(site).json()["queues"][0]["running"]:
            return True
        return worker.popen.send_signal(signal.SIGCONT)

    until(is_caught, "a running job")


def export(site, study, cookies):
    url = f"{site.url}/dashboard/studies/{study}/export/"
    download = httpx.get(url, cookies=cookies, timeout=PATIENCE).raise_for_status()
    archive = zipfile.ZipFile(io.BytesIO(download.content))
    return {name: archive.read(name) for name in archive.namelist()}


def test_the_embedded_server_is_killed_and_its_backup_restored(tmp_path):
    data = crowd.pen_data_only(tmp_path / "data")
    with Site(tmp_path, INKLING_DATA=data) as site:
        study = crowd.open_study(site, **DESIGN)
        with under_load(site, study) as people:
            site.kill()
            site.start()
        assert people.errors
        (restored := tmp_path / "restored").mkdir()
        owner = site.owner_cookies()
        site.run("backup", restored / "inkling.sqlite3")
        with pytest.raises(AssertionError, match="another secret key"):
            Site(restored, INKLING_DATA=data).run("serve", "--port", "0")
        shutil.copy(tmp_path / "secret-key", restored)
        before = export(site, study, owner)
    with Site(restored, INKLING_DATA=data) as copy:
        assert export(copy, study, owner) == before
    assert before["answers.csv"].count(b"\n") == len(people.answers) + 1


@pytest.mark.servers
def test_each_part_of_a_deployment_is_killed_and_its_backup_restored(tmp_path):
    data = crowd.pen_data_only(tmp_path / "data")
    with deployed(tmp_path, "--processes", 2, INKLING_DATA=data) as deployment:
        site, postgres, [worker] = deployment.site, deployment.postgres, deployment.workers
        study = crowd.open_study(site, **DESIGN)
        with under_load(site, study):
            deployment.redis.kill()
            assert health(site).status_code == 503
            deployment.redis.start()

            postgres.stop(signal.SIGQUIT)  # no checkpoint: the next start is a crash recovery
            assert health(site).json()["database"] is False
            postgres.start()

            freeze_in_a_job(site, worker)
            worker.kill()
            site.kill()
            site.start(), worker.start()
        assert health(site).status_code == 200
        assert "lapsed" in worker.output

        owner = site.owner_cookies()
        dump, empty = tmp_path / "inkling.dump", postgres.create("restored")
        original = site.env["INKLING_DATABASE_URL"]
        subprocess.run([postgres.program("pg_dump"), "-Fc", "-f", dump, original], check=True)
        subprocess.run([postgres.program("pg_restore"), "-O", "-d", empty, dump], check=True)
        before = export(site, study, owner)
        site.stop()
        site.env["INKLING_DATABASE_URL"] = empty
        assert export(site.start(), study, owner) == before
