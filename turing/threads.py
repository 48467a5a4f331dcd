"""Runs a WSGI application on a fixed pool of threads, for an ASGI server.

A request crosses to its thread once, with its whole body, and a short reply crosses back once.
a2wsgi's own middleware crosses five times, which cost more than all of an answer's queries.
"""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from a2wsgi.wsgi import build_environ

BUFFER = 256 * 1024  # bytes of a reply that are gathered before any is sent

Message = dict[str, Any]


class OnThreads:
    def __init__(self, application: Any, threads: int, set_up: Callable[[], None] | None = None):
        self.application, self.pool = application, ThreadPoolExecutor(threads, "request", set_up)

    async def __call__(self, scope: Any, body: Any, send: Any) -> None:
        loop = asyncio.get_running_loop()

        def respond() -> list[Message]:
            """A long reply's earlier parts are sent from here, at the client's pace."""
            for messages in _batches(self.application, build_environ(scope, body)):
                if messages[-1]["more_body"]:
                    asyncio.run_coroutine_threadsafe(_send(messages, send), loop).result()
            return messages

        await _send(await loop.run_in_executor(self.pool, respond), send)


async def on_loop(application: Any, scope: Any, body: Any, send: Any) -> None:
    """For an application that takes less time than the crossing would."""
    for messages in _batches(application, build_environ(scope, body)):
        await _send(messages, send)


async def _send(messages: list[Message], send: Any) -> None:
    for message in messages:
        await send(message)


def _batches(application: Any, environ: Any) -> Iterator[list[Message]]:
    """The reply as ASGI messages, in one batch for each BUFFER of it."""
    start: list[Message] = []

    def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> None:
        encoded = [(name.encode(), value.strip().encode("latin1")) for name, value in headers]
        start[:] = [{"type": "http.response.start", "status": int(status[:3]), "headers": encoded}]

    reply, gathered = application(environ, start_response), bytearray()
    try:
        for chunk in reply:
            gathered += chunk
            if len(gathered) >= BUFFER:
                yield [*start, _part(gathered, is_last=False)]
                start.clear()
                gathered.clear()
    finally:
        getattr(reply, "close", lambda: None)()
    yield [*start, _part(gathered, is_last=True)]


def _part(body: bytearray, is_last: bool) -> Message:
    return {"type": "http.response.body", "body": bytes(body), "more_body": not is_last}
