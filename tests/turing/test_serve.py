import io
import os
import re
import resource
import signal
import socket
import struct
import sys
import zipfile
import zlib
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import psutil
import pytest
from django.core.management import CommandError, call_command

from tests.support import crowd
from tests.support.processes import PATIENCE, Site, has_ended, until
from tests.support.simulated import write_evaluation_set

AWAITING_OUTPUTS = """
from judging import presets
from judging.studies import lifecycle
mine = {"name": "Mine", "machine": "upload"}
design = presets.EXEMPLARS.design().but(people="omniglot", conditions=[mine])
study = lifecycle.create(User.objects.get(), "Outputs", "exemplars", design)
print(study.pk, study.conditions.get().name)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    write_evaluation_set(data := tmp_path_factory.mktemp("data"))
    with Site(tmp_path_factory.mktemp("home"), INKLING_DATA=data) as site:
        yield site


@pytest.fixture
def http(site):
    with httpx.Client(base_url=site.url, follow_redirects=True, timeout=PATIENCE) as client:
        yield client


def test_the_printed_link_signs_in_once(site, http):
    link = until(lambda: re.search(r"http\S+sesame\S+", site.output), "the link")[0]
    assert http.get("/dashboard/").url.path != "/dashboard/"
    assert site.sign_in(http, link).url.path == "/dashboard/"
    assert httpx.get(link).status_code == 403


def test_missing_data_is_explained_in_one_line(site):
    assert "inkling data" in until(lambda: re.search("^Missing.*", site.output, re.M), "a note")[0]


def test_it_listens_on_loopback_and_answers_only_to_its_own_names(site, http):
    listening = [c for c in psutil.Process(site.popen.pid).net_connections() if not c.raddr]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]
    assert http.get("/", headers={"Host": "elsewhere.test"}).status_code == 400


def test_pages_are_strict_and_only_the_admin_may_eval(http):
    policies = [
        httpx.get(http.base_url.join(path)).headers["Content-Security-Policy"]
        for path in ("/", "/admin/")
    ]
    assert "default-src 'self'" in policies[0]
    assert ["unsafe" in policy for policy in policies] == [False, True]


@pytest.mark.parametrize(
    ("path", "kind"), [("js/draw.js", "javascript"), ("unfold/css/styles.css", "css")]
)
def test_the_sites_static_files_and_the_admins_are_served(http, path, kind):
    reply = http.get(f"/static/{path}")
    assert reply.status_code == 200 and kind in reply.headers["Content-Type"]
    assert http.get(reply.url, headers={"If-None-Match": reply.headers["ETag"]}).status_code == 304


def test_a_post_from_another_site_is_refused(http):
    http.get("/")
    token = {"X-CSRFToken": http.cookies["csrftoken"]}
    assert http.post("/rooms/new/").status_code == 403
    assert (
        http.post("/rooms/new/", headers={**token, "Origin": "http://localhost:1"}).status_code
        == 403
    )
    assert http.post("/rooms/new/", headers=token).status_code == 200


def test_a_huge_body_is_refused_on_its_header_alone(site):
    with socket.create_connection(("127.0.0.1", site.port), PATIENCE) as connection:
        connection.sendall(
            b"POST /draw/image/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"
        )
        assert b" 413 " in connection.recv(100)


def test_a_huge_body_of_unstated_length_is_refused_too(http):
    response = http.post("/draw/image/", content=(bytes(2**20) for _ in range(33)))
    assert "32 MB" in response.json()["error"]


def test_stalled_uploads_do_not_hold_up_other_visitors(site, http):
    stalled = [socket.create_connection(("127.0.0.1", site.port)) for _ in range(20)]
    for connection in stalled:
        connection.sendall(
            b"POST /draw/image/ HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\nhalf"
        )
    assert http.get("/health/").status_code == 200
    for connection in stalled:
        connection.close()


def test_celery_answers_a_drawing_without_loading_torch(site):
    with crowd.Crowd(site.url) as people:
        people.add(crowd.draw)
    if (maps := Path(f"/proc/{site.popen.pid}/maps")).exists():
        assert "libtorch" not in maps.read_text()


def png_of_zeros(side):
    """A valid RGBA image, a thousandth of the size of its pixels."""

    def chunk(kind, content):
        named = kind + content
        return len(content).to_bytes(4) + named + zlib.crc32(named).to_bytes(4)

    header = chunk(b"IHDR", struct.pack(">2I5B", side, side, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes(2**22), 1))


def zip_of_zeros(megabytes):
    archive = zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1)
    with archive, archive.open("outputs.ndjson", "w") as member:
        for _ in range(megabytes):
            member.write(bytes(2**20))
    return buffer.getvalue()


@contextmanager
def memory_cap(site, headroom=200 * 2**20):
    """Past it, the server's allocations fail, and its answer is a 500 or nothing."""
    if sys.platform != "linux":
        pytest.skip("Only Linux can cap another process's memory")
    server = psutil.Process(site.popen.pid)
    usual = server.rlimit(psutil.RLIMIT_DATA)
    server.rlimit(psutil.RLIMIT_DATA, (server.memory_info().data + headroom, usual[1]))
    try:
        yield
    finally:
        server.rlimit(psutil.RLIMIT_DATA, usual)


def test_oversized_deep_and_truncated_input_is_refused_under_a_memory_cap(site, http):
    study, condition = site.python(AWAITING_OUTPUTS).strip().split(maxsplit=1)
    site.sign_in(http)
    http.headers.update({"X-CSRFToken": http.cookies["csrftoken"], "Accept": "application/json"})

    def strokes(text):
        return http.post("/draw/strokes/", content=b'{"key": "k", "strokes": ' + text).text

    def image(content):
        return http.post("/draw/image/", data={"key": "k"}, files={"image": content}).text

    def outputs(content):
        form = {"data": {"condition": condition}, "files": {"outputs": ("outputs.zip", content)}}
        return http.post(f"/admin/judging/study/{study}/upload/", **form).text

    bomb = zip_of_zeros(300)
    with memory_cap(site):
        assert "limit is 50,000" in strokes(b"[[" + b"[0,0,0]," * 400_000 + b"[0,0,0]]]}")
        assert "strokes.0.0" in strokes(b"[[" + b"0," * 10**6 + b"0]]}")
        assert "recursion" in strokes(b"[" * 10**6)
        assert "EOF" in strokes(b"[[[1, 2")
        assert "too many pixels" in image(png_of_zeros(30_000))
        assert "too many pixels" in image(png_of_zeros(9000))
        assert "cut short" in image(png_of_zeros(2000)[:5000])
        assert " MB" in outputs(bomb)
        assert "cut short" in outputs(bomb[:5000])


def test_a_port_in_use_is_refused(site):
    with pytest.raises(CommandError, match="in use"):
        call_command("serve", port=site.port)


def test_ctrl_c_leaves_nothing_running_and_the_next_start_knows_its_visitors(site, http):
    http.get("/rooms/")
    wall = http.post("/rooms/new/", headers={"X-CSRFToken": http.cookies["csrftoken"]})
    http.post("/which/prepare/", headers={"X-CSRFToken": http.cookies["csrftoken"]})
    children = until(psutil.Process(site.popen.pid).children, "a child to start on that")
    os.killpg(site.popen.pid, signal.SIGINT)  # as a terminal does
    assert site.popen.wait(PATIENCE) == 0
    until(lambda: all(has_ended(child.pid) for child in children), "the children to end")
    assert "Traceback" not in site.output
    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))  # as in a Mac's terminal
    try:
        site.start()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)
    with ExitStack() as phones:
        for _ in range(300):
            phones.enter_context(socket.create_connection(("127.0.0.1", site.port)))
        assert httpx.get(f"{site.url}/health/", timeout=PATIENCE).status_code == 200
    assert "Close the room" in http.get(wall.url).text
    assert (site.home / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("command", ["worker", "serve --processes 2"])
def test_what_needs_redis_says_so(command, settings):
    settings.REDIS_URL = ""
    with pytest.raises(CommandError, match="INKLING_REDIS_URL"):
        call_command(*command.split())


@pytest.mark.django_db
def test_a_backup_never_overwrites(tmp_path):
    (kept := tmp_path / "kept").write_text("an earlier backup")
    with pytest.raises(CommandError, match=r"exists|pg_dump"):
        call_command("backup", kept)
    assert kept.read_text() == "an earlier backup"
