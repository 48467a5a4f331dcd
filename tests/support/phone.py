"""A simulated phone, which holds what a browser holds: six connections, and the page's socket."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.support.connection import Connection
from tests.support.crowd import Visitor
from tests.support.processes import PATIENCE

CONNECTIONS = 6
REFRESH, PING = 1.0, 10.0  # s, as in runner.js and socket.js


class Phone(Visitor):
    def __init__(self, crowd):
        super().__init__(crowd)
        self.connections = [
            self.connection,
            *(Connection(crowd.url) for _ in range(CONNECTIONS - 1)),
        ]
        self._socket, self._refreshed = None, 0.0

    def fetch_all(self, paths):
        free = SimpleQueue()
        for connection in self.connections:
            free.put(connection)

        def fetch(path):
            reply = self.request("file", path, connection=(connection := free.get()))
            free.put(connection)
            return reply

        with ThreadPoolExecutor(CONNECTIONS) as threads:
            return list(threads.map(fetch, paths))

    def await_change(self, path):
        """Returns when the page would fetch its state: the socket has opened, spoken or dropped."""
        try:
            if self._socket:
                self._hear()
            else:
                self._open(path)
        except (OSError, WebSocketException):
            self.crowd.errors["socket"] += 1
            self.close_socket()
        time.sleep(max(0.0, self._refreshed + REFRESH - time.monotonic()))
        self._refreshed = time.monotonic()

    def close_socket(self):
        if self._socket:
            self._socket.close()
        self._socket = None

    def _open(self, path):
        url, cookies = self.crowd.url, {"Cookie": self.cookie_header}
        self._socket = connect(
            f"ws{url.removeprefix('http')}{path}",
            origin=url,
            additional_headers=cookies,
            open_timeout=PATIENCE,
            proxy=None,
        )

    def _hear(self):
        while not self.crowd.leaving.is_set():
            try:
                if "changed" in self._socket.recv(PING):
                    break
            except TimeoutError:
                self._socket.send('{"type": "ping"}')
        with suppress(TimeoutError):  # one refresh serves for all that have come
            while True:
                self._socket.recv(0)
