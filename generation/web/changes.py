"""Tells open pages that something changed. They then fetch the state for themselves."""

import asyncio
import logging
import threading
from collections.abc import Callable
from functools import cache, partial

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from generation.web.visitors import sign_for

PAUSE = 0.1  # s; further changes to a topic within this time are announced together
LONGEST_PAUSE = 0.8  # s; the pause doubles for as long as they keep coming

log = logging.getLogger(__name__)
_diverted: list[Callable[[str], None]] = []


def announce(topic: str) -> None:
    """Tell whoever follows `topic`, once the present transaction has been committed."""
    transaction.on_commit(partial(_diverted[0] if _diverted else announcer().post, topic))


def divert(post: Callable[[str], None]) -> None:
    """Hand this process's announcements to `post`: a worker's child cannot reach the sockets."""
    _diverted[:] = [post]


def socket_url(request: HttpRequest, topic: str) -> str:
    """Where this browser, and no other, may follow `topic`. Give it only to those who may."""
    return f"/ws/changes/{sign_for(request, 'changes', topic)}/"


class Announcer:
    """Sends from an event loop, so that no request or job ever waits for the channel layer."""

    def __init__(self) -> None:
        self.loop: asyncio.AbstractEventLoop | None = None
        self._senders: dict[str, asyncio.Task[None]] = {}
        self._changed: set[str] = set()

    def post(self, topic: str) -> None:
        if self.loop and not self.loop.is_closed() and topic not in self._changed:
            self.loop.call_soon_threadsafe(self._mark, topic)

    def adopt_running_loop(self) -> None:
        """The in-memory layer works only on the loop of the sockets that listen to it."""
        if not settings.REDIS_URL and self.loop is not asyncio.get_running_loop():
            self.loop, self._senders, self._changed = asyncio.get_running_loop(), {}, set()

    def _mark(self, topic: str) -> None:
        self._changed.add(topic)
        if topic not in self._senders:
            self._senders[topic] = asyncio.create_task(self._send(topic))

    async def _send(self, topic: str) -> None:
        pause = PAUSE
        while topic in self._changed:
            self._changed.remove(topic)
            try:
                await get_channel_layer().group_send(topic, {"type": "changed"})
            except Exception as error:  # pages catch up when their sockets reconnect
                log.warning("Could not announce %s: %s", topic, error)
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)
        del self._senders[topic]


@cache
def announcer() -> Announcer:
    """This process's announcer."""
    made = Announcer()
    if settings.REDIS_URL:
        made.loop = asyncio.new_event_loop()
        threading.Thread(target=made.loop.run_forever, name="announcer", daemon=True).start()
    return made
