"""WebSockets. Each address holds a token that a page signed for one browser and one topic."""

import logging
from contextlib import suppress
from typing import Annotated, Any, Literal

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings
from django.http import parse_cookie
from django.urls import path
from pydantic import BaseModel, Field, ValidationError

from generation.ink.drawing import FRAME, MAX_STROKES
from generation.web import changes, rates, visitors

PEN_RATE = "30/second"  # a page sends 12
TRY_AGAIN_LATER = 1013  # a WebSocket's close code

log = logging.getLogger(__name__)

InFrame = Annotated[float, Field(ge=0, le=FRAME)]
SketchStroke = Annotated[list[tuple[InFrame, InFrame]], Field(min_length=1, fail_fast=True)]


class SignedSocket(AsyncJsonWebsocketConsumer):
    """Admits the browser that the token names, from this site's own pages, to the token's topic."""

    purpose: str
    topic: str | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        except Exception as error:  # Redis is away: one line for each socket, whose page will retry
            log.warning("Dropped a socket: %r", error)
            with suppress(RuntimeError, OSError):  # it has closed already
                await send({"type": "websocket.close", "code": TRY_AGAIN_LATER})

    async def connect(self) -> None:
        headers = {name.decode(): value.decode("latin1") for name, value in self.scope["headers"]}
        visitor = visitors.from_cookies(parse_cookie(headers.get("cookie", "")))
        if _is_own_page(headers):
            token = self.scope["url_route"]["kwargs"]["token"]
            self.topic = visitors.unsign(visitor, self.purpose, token)
        if not self.topic:
            await self.close()
            return
        await self.join(self.topic)
        await self.accept()

    async def join(self, topic: str) -> None:
        self.groups = [topic]  # Channels leaves these at the end
        await self.channel_layer.group_add(topic, self.channel_name)

    async def receive(self, text_data: str | None = None, **_: Any) -> None:
        """Answer a ping, and join afresh: a Redis that has restarted remembers no groups."""
        assert self.topic
        await self.join(self.topic)
        await self.send_json({"type": "pong"})


class ChangesSocket(SignedSocket):
    purpose = "changes"

    async def join(self, topic: str) -> None:
        changes.announcer().adopt_running_loop()
        await super().join(topic)

    async def changed(self, message: dict[str, Any]) -> None:
        await self.send_json(message)


class WallSocket(SignedSocket):
    """Hears the pens in a room."""

    purpose = "wall"

    async def pen(self, message: dict[str, Any]) -> None:
        await self.send_json(message)


class Sketch(BaseModel):
    """All of an unfinished drawing, thinned out, so that a lost message costs nothing."""

    type: Literal["pen"]
    strokes: Annotated[list[SketchStroke], Field(max_length=MAX_STROKES, fail_fast=True)]


class PenSocket(SignedSocket):
    """Carries one visitor's moving pen to a room's walls. It hears no other pen."""

    purpose = "pen"

    async def join(self, topic: str) -> None:
        self.walls, _, self.pen = topic.rpartition(".")

    async def receive(self, text_data: str | None = None, **_: Any) -> None:
        try:
            sketch = Sketch.model_validate_json(text_data or "")
        except ValidationError:
            await super().receive()
            return
        if rates.allows("pen", PEN_RATE, self.pen):
            await self.channel_layer.group_send(
                self.walls, {**sketch.model_dump(), "pen": self.pen}
            )

    async def disconnect(self, code: int) -> None:
        if self.topic:
            lifted = {"type": "pen", "strokes": [], "pen": self.pen}
            await self.channel_layer.group_send(self.walls, lifted)


def _is_own_page(headers: dict[str, str]) -> bool:
    origin = headers.get("origin", "")
    own = (f"http://{headers.get('host')}", f"https://{headers.get('host')}", settings.PUBLIC_URL)
    return bool(origin) and origin in own


routes = [
    path("ws/changes/<token>/", ChangesSocket.as_asgi()),
    path("ws/pen/<token>/", PenSocket.as_asgi()),
    path("ws/wall/<token>/", WallSocket.as_asgi()),
]
