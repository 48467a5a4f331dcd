"""A database that 8abc373 stored is served by today's code. `store.py` made the dumps."""

import csv
import io
import json
import lzma
import sqlite3
import subprocess
import zipfile
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from tests.support.judges import query
from tests.support.processes import PATIENCE, Postgres, Site, until
from tests.support.simulated import write_evaluation_set
from tests.support.visitors import STROKES

STORED = Path(__file__).with_name("stored")
ENGINES = ["sqlite", pytest.param("postgresql", marks=pytest.mark.servers)]
KINDS_OF_JOB = 19  # all that 8abc373 had
UNFINISHED = "SELECT id FROM generation_job WHERE state IN ('queued', 'running')"
BY_THE_CLOCK = {"status"}  # a participant who stopped halfway lapses


@dataclass(frozen=True)
class Upgraded:
    site: Site
    before: dict  # what the site showed under 8abc373
    queued: list  # the ids of the jobs that were waiting
    downloads: dict  # today's, taken before any test adds an answer
    owner: httpx.Client
    host: httpx.Client


def stored(name):
    return lzma.decompress((STORED / f"{name}.xz").read_bytes()).decode()


def restore(engine, site, stack):
    if engine == "sqlite":
        with closing(sqlite3.connect(site.home / "inkling.sqlite3")) as database:
            database.executescript(stored("sqlite.sql"))
        return
    url = site.env["INKLING_DATABASE_URL"] = stack.enter_context(Postgres()).create("old")
    psql = [Postgres.program("psql"), "--quiet", "--set=ON_ERROR_STOP=1", url]
    subprocess.run(psql, input=stored("postgresql.sql"), encoding="utf-8", check=True)


def browser(site, **cookies):
    token = uuid4().hex
    return httpx.Client(
        base_url=site.url,
        cookies={"csrftoken": token, **cookies},
        headers={"X-CSRFToken": token},
        follow_redirects=True,
        timeout=PATIENCE,
        trust_env=False,
    )


def send(client, url, **body):
    return client.post(url, json=body).raise_for_status().json()


def download(owner, key):
    archive = zipfile.ZipFile(
        io.BytesIO(owner.get(f"/dashboard/studies/{key}/export/?ids").content)
    )
    files = {name: archive.read(name) for name in archive.namelist()}
    return {**files, "pay.csv": owner.get(f"/dashboard/studies/{key}/pay/").content}


@pytest.fixture(scope="module", params=ENGINES)
def upgraded(request, tmp_path_factory):
    home, before = tmp_path_factory.mktemp("home"), json.loads(stored(f"{request.param}.json"))
    write_evaluation_set(home)
    (home / "strokes_background.zip").symlink_to(home / "strokes_evaluation.zip")
    site = Site(home, INKLING_DATA=home, INKLING_SECRET_KEY=before["secret_key"])
    with ExitStack() as stack:
        restore(request.param, site, stack)
        queued = [number for [number] in query(site, UNFINISHED)]
        stack.enter_context(site)
        owner = stack.enter_context(browser(site))
        host = stack.enter_context(browser(site, visitor=before["host"]["cookie"]))
        site.sign_in(owner).raise_for_status()
        until(lambda: not query(site, UNFINISHED), "the stored jobs")
        downloads = {name: download(owner, before["studies"][name]) for name in before["downloads"]}
        yield Upgraded(site, before, queued, downloads, owner, host)


def parsed(name, text):
    if name.endswith(".csv"):
        rows = csv.DictReader(io.StringIO(text))
        return [{key: row[key] for key in row.keys() - BY_THE_CLOCK} for row in rows]
    if name.endswith(".ndjson"):
        return [json.loads(line) for line in text.splitlines()]
    return json.loads(text)


def assert_kept(old, new, where):
    """Today's may have more columns and keys, but every old value is there and the same."""
    if isinstance(old, dict):
        for key in old:
            assert_kept(old[key], new[key], f"{where} {key}")
    elif isinstance(old, list):
        assert len(old) == len(new), where
        for one, other in zip(old, new, strict=True):
            assert_kept(one, other, where)
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), where


def test_a_changed_answer_would_be_noticed():
    assert_kept([{"correct": "1"}], [{"correct": "1", "added": "x"}], "")
    with pytest.raises(AssertionError):
        assert_kept([{"correct": "1"}], [{"correct": "0"}], "")


def test_its_downloads_give_the_same_answers(upgraded):
    before = upgraded.before["downloads"]
    assert len(parsed("answers.csv", before["closed"]["answers.csv"])) == 4 * 7
    for study, files in before.items():
        for name, old in files.items():
            new = upgraded.downloads[study][name].decode("utf-8-sig")
            old = old.replace("drawers or alphabets", "drawers, alphabets or words")  # advice
            assert_kept(parsed(name, old), parsed(name, new), f"{study} {name}")


def test_its_frozen_studies_keep_their_plans_and_say_that_attention_was_not_checked(upgraded):
    files = upgraded.downloads["closed"]
    design = json.loads(files["design.json"])["design"]
    assert (design["control_trials"], design["count_unfinished_recruits"]) == (0, True)
    assert b"Attention was not checked" in files["methods.txt"]


def test_its_jobs_finish(upgraded):
    rows = query(upgraded.site, "SELECT id, kind, state, error FROM generation_job")
    assert [row for row in rows if row[2] != "done"] == []
    assert len({kind for number, kind, *_ in rows if number in upgraded.queued}) == KINDS_OF_JOB
    for key in upgraded.before["building"]:
        phase = query(upgraded.site, "SELECT phase FROM judging_study WHERE key = ?", key)
        assert phase == [("ready",)]


def test_pages_that_were_waiting_get_their_results(upgraded):
    *statuses, inventions = upgraded.before["awaited"]
    assert all(upgraded.host.get(link).json()["result"] for link in statuses)
    assert "<svg" in upgraded.host.get(inventions).text


def test_its_dashboards_open(upgraded):
    pages = {
        name: upgraded.owner.get(f"/dashboard/studies/{key}/").raise_for_status().text
        for name, key in upgraded.before["studies"].items()
        if name != "duel"
    }
    assert all("Machine-judged ID level" in pages[name] for name in ("open", "closed"))


def test_the_open_study_admits_a_judge_and_the_closed_one_does_not(upgraded):
    keys = upgraded.before["studies"]
    with browser(upgraded.site) as stranger:
        trials = send(stranger, f"/s/{keys['open']}/")["trials"]
        assert any("<img" in trial["options"][0] for trial in trials)  # one may be a catch trial
        assert "not open" in stranger.post(f"/s/{keys['closed']}/", json={}).text


def test_a_judge_who_was_halfway_carries_on(upgraded):
    home, key = (upgraded.before["halfway"][name] for name in ("home", "trial"))
    with browser(upgraded.site) as judge:
        assert send(judge, f"{home}screen/")["trials"][0]["key"] == key
        send(judge, f"{home}answer/", key=key, choice=1, response_ms=900)
    assert query(upgraded.site, "SELECT choice FROM judging_trial WHERE key = ?", key) == [(1,)]


def test_the_duel_shows_its_friend_and_the_machine_judge_s_guess(upgraded):
    page = send(upgraded.host, upgraded.before["host"]["duel"] + "screen/")["html"]
    assert "0 of 1 judge" in page and "Its drawings" in page


def test_the_room_keeps_its_wall_and_takes_another_drawing(upgraded):
    room = upgraded.before["room"]
    tiles = upgraded.host.get(f"{room}wall/state/").json()["tiles"]
    assert len(tiles) == 2 and all(tile["person"] and tile["machine"] for tile in tiles)
    reply = send(upgraded.host, f"{room}strokes/", strokes=STROKES, key=uuid4().hex)
    assert len(reply["exemplars"]) == 9 or reply["job"]


def test_a_shared_link_keeps_its_exemplars(upgraded):
    link, old = upgraded.before["shared"], upgraded.before["exemplars"]
    with browser(upgraded.site) as friend:
        friend.get(link).raise_for_status()
        new = friend.get(link.partition("?")[0] + "exemplars.ndjson").text
    assert len(old.splitlines()) == 9
    assert_kept(parsed(".ndjson", old), parsed(".ndjson", new), link)
