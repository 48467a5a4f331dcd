"""Serving under a limit on open files that cannot be raised, as after `ulimit -n 256`.

At the limit, the database and the templates could not be opened either. So connections wait in the
kernel's queue until there is room, and room is made by closing those that browsers keep idle.
"""

import asyncio
import socket
import time
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import uvicorn

RESERVED = 96  # files, for the database, the workers and whatever a request reads
LEAST_FOR_REQUESTS = 8  # connections; a page whose WebSocket is closed for these polls instead
FIRST_REQUEST = 2.0  # s for which a new connection is not idle: a browser would not try it again
PAUSE = 0.01  # s


class FrugalServer(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, files: int) -> None:
        super().__init__(config)
        self.room = max(files - RESERVED, 2 * LEAST_FOR_REQUESTS)
        self.accepted: WeakKeyDictionary[Any, float] = WeakKeyDictionary()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        [listener] = sockets or []
        self.accepting = asyncio.create_task(self._accept(listener))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self.accepting.cancel()
        await super().shutdown(sockets)

    async def _accept(self, listener: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        state = {"server_state": self.server_state, "app_state": self.lifespan.state}
        kind: Any = self.config.http_protocol_class
        protocol = partial(kind, config=self.config, **state)
        listener.setblocking(False)
        while True:
            while len(self.server_state.connections) >= self.room:
                self._make_room()
                await asyncio.sleep(PAUSE)
            try:
                client, _ = await loop.sock_accept(listener)
                _, connection = await loop.connect_accepted_socket(protocol, client)
            except OSError:  # the browser has gone already, or the reserve is used up
                await asyncio.sleep(PAUSE)
            else:
                self.accepted[connection] = time.monotonic()

    def _make_room(self) -> None:
        """A connection that is shut down first finishes the request in hand."""
        connections: set[Any] = self.server_state.connections
        plain = {each for each in connections if each in self.accepted}
        for each in plain:
            if each.cycle or time.monotonic() - self.accepted[each] > FIRST_REQUEST:
                each.shutdown()
        if len(plain) < LEAST_FOR_REQUESTS:
            (connections - plain).pop().transport.close()
