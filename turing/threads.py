"""Runs a WSGI application on a fixed pool of threads, for an ASGI server.

A request crosses to its thread once, with its whole body, and a short reply crosses back once.
a2wsgi's own middleware crosses five times, which cost more than all of an answer's queries.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

from a2wsgi.wsgi import build_environ

BUFFER = 256 * 1024  # bytes of a reply that are gathered before any is sent

Message = dict[str, Any]


class OnThreads:
    def __init__(self, application: Any, threads: int) -> None:
        self.application = application
        self.pool = ThreadPoolExecutor(threads, thread_name_prefix="request")

    async def __call__(self, scope: Any, body: IO[bytes], send: Any) -> None:
        loop = asyncio.get_running_loop()

        async def send_all(messages: list[Message]) -> None:
            for message in messages:
                await send(message)

        def flush(messages: list[Message]) -> None:
            asyncio.run_coroutine_threadsafe(send_all(messages), loop).result()

        environ = build_environ(scope, body)  # type: ignore[arg-type]
        await send_all(await loop.run_in_executor(self.pool, self._respond, environ, flush))

    def _respond(self, environ: Any, flush: Callable[[list[Message]], None]) -> list[Message]:
        """The end of the reply. A long one's earlier parts go to `flush`, at the client's pace."""
        unsent: list[Message] = []

        def start_response(status: str, headers: list[tuple[str, str]], *_: object) -> None:
            encoded = [(name.encode(), value.strip().encode("latin1")) for name, value in headers]
            unsent[:] = [
                {"type": "http.response.start", "status": int(status[:3]), "headers": encoded}
            ]

        reply, gathered = self.application(environ, start_response), bytearray()
        try:
            for chunk in reply:
                gathered += chunk
                if len(gathered) >= BUFFER:
                    flush([*unsent, _part(gathered, is_last=False)])
                    unsent.clear()
                    gathered.clear()
        finally:
            getattr(reply, "close", lambda: None)()
        return [*unsent, _part(gathered, is_last=True)]


def _part(body: bytearray, is_last: bool) -> Message:
    return {"type": "http.response.body", "body": bytes(body), "more_body": not is_last}
