"""Between a connection and a view: the threads, the answers' shortcut, and having few files."""

import asyncio
import io
import random
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial

import pytest
import uvicorn
from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.judging.playing import BARE, Player, plain_study
from tests.support.connection import Connection
from tests.support.processes import Site, with_open_files
from turing import few_files, threads

SCOPE = {"path": "/", "method": "POST", "query_string": b"", "http_version": "1.1"}
ROOM = 20  # connections


@pytest.mark.parametrize(
    "runner", [lambda app: threads.OnThreads(app, 1), lambda app: partial(threads.on_loop, app)]
)
def test_a_reply_arrives_whole_and_is_never_gathered_whole(runner):
    rng = random.Random(0)

    def application(environ, start_response):
        start_response("201 Created", [("Echo", environ["wsgi.input"].read().decode())])
        for number, chunk in enumerate(chunks):
            unsent = sum(map(len, chunks[:number])) - sum(len(m["body"]) for m in sent[1:])
            assert unsent < threads.BUFFER
            yield chunk

    async def send(message):
        sent.append(message)

    for count in range(12):
        sizes = rng.choices([0, 1, threads.BUFFER // 3, threads.BUFFER], k=count)
        chunks, sent = [*map(rng.randbytes, sizes)], []
        with closing(asyncio.new_event_loop()) as loop, ThreadPoolExecutor(1) as apart:
            call = runner(application)(SCOPE, io.BytesIO(b"sent"), send)
            apart.submit(loop.run_until_complete, call).result()  # Playwright may own this thread
        start, *parts = sent
        assert (start["status"], start["headers"]) == (201, [(b"Echo", b"sent")])
        assert b"".join(part["body"] for part in parts) == b"".join(chunks)
        assert [part["more_body"] for part in parts] == [True] * (len(parts) - 1) + [False]


@pytest.mark.django_db
def test_an_answer_is_checked_as_any_other_post_is():
    player = Player().join(plain_study(**BARE))
    path = f"{player.home}answer/"
    answer = {"key": player.state["trials"][0]["key"], "choice": 0, "response_ms": 900}
    assert Player(enforce_csrf_checks=True).send(path, **answer).status_code == 403
    assert Player(HTTP_HOST="elsewhere.test").send(path, **answer).status_code == 400
    assert player.get(path, headers={"Accept": "application/json"}).status_code == 405
    assert "2 options" in player.send(path, **answer | {"choice": 2}).json()["error"]
    assert player.do()["answered"] == 0


@contextmanager
def frugal_server():
    """Its address, and how many connections it held at each request."""
    held = []

    async def application(scope, receive, send):
        held.append(len(server.server_state.connections))
        if scope["type"] == "websocket":
            await send({"type": "websocket.accept"})
            while (await receive())["type"] != "websocket.disconnect":
                pass
        else:
            await send({"type": "http.response.start", "status": 200})
            await send({"type": "http.response.body"})

    config = uvicorn.Config(application, lifespan="off", log_config=None, timeout_keep_alive=600)
    server = few_files.FrugalServer(config, few_files.RESERVED + ROOM)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            yield listener.getsockname(), held
        finally:
            server.should_exit = True
            thread.join()


def test_no_kind_of_idle_connection_can_take_all_of_a_few_files(monkeypatch):
    monkeypatch.setattr(few_files, "FIRST_REQUEST", 1.0)
    with frugal_server() as ((host, port), held), ExitStack() as stack:
        for _ in range(ROOM):
            stack.enter_context(socket.create_connection((host, port)))
        for _ in range(2 * ROOM):
            with suppress(WebSocketException):  # it was the one closed to make room
                stack.enter_context(connect(f"ws://{host}:{port}", proxy=None))
        kept = [
            stack.enter_context(closing(Connection(f"http://{host}:{port}"))) for _ in range(50)
        ]
        assert {connection.request("/", {}).status for connection in kept * 2} == {200}
    assert max(held) <= ROOM


def test_serve_answers_more_browsers_than_it_may_ever_open_files(tmp_path):
    limited = with_open_files(256, is_hard=True)
    with Site(tmp_path, inkling=limited, INKLING_DATA=tmp_path) as site, ExitStack() as stack:
        kept = [stack.enter_context(closing(Connection(site.url))) for _ in range(300)]
        assert {connection.request("/static/icon.svg", {}).status for connection in kept} == {200}
        assert kept[0].request("/health/", {}).status == 200
