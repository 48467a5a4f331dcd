"""Buffers a request's body before it gets a thread, and refuses one that is too large."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile
from typing import IO, Any

MEGABYTE = 2**20
VISITOR_LIMIT = 32 * MEGABYTE  # a phone's photo is 3 to 15
RESEARCHER_LIMIT = 256 * MEGABYTE  # a model's outputs for a study, or a million answers
RESEARCHER_PATHS = ("/admin/", "/dashboard/")


@dataclass(frozen=True)
class BodyLimit:
    """Without it, a few slow phones would hold all of the server's threads."""

    respond: Callable[[Any, IO[bytes], Any], Awaitable[None]]  # from the scope, body and `send`

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        limit = RESEARCHER_LIMIT if scope["path"].startswith(RESEARCHER_PATHS) else VISITOR_LIMIT
        if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
            return await _refuse(send, limit)
        with SpooledTemporaryFile(MEGABYTE) as body:
            message: dict[str, Any] = {"more_body": True}
            while message.get("more_body"):
                message = await receive()
                if message["type"] == "http.disconnect":  # the body is incomplete
                    return None
                body.write(message.get("body", b""))
                if body.tell() > limit:
                    return await _refuse(send, limit)
            body.seek(0)
            return await self.respond(scope, body, send)


async def _refuse(send: Any, limit: int) -> None:
    error = {"error": f"That is too large: the limit is {limit // MEGABYTE} MB."}
    headers = [(b"content-type", b"application/json")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": json.dumps(error).encode()})
