"""A kept-alive HTTP connection that costs little, since a crowd shares the server's cores."""

import json
import socket
from urllib.parse import urlsplit

import httptools
from urllib3 import HTTPHeaderDict

from tests.support.processes import PATIENCE


class Reply:
    """Filled in by httptools' parser."""

    def __init__(self):
        self.status, self.data, self.is_complete, self._headers = 0, bytearray(), False, []

    def on_header(self, name, value):
        self._headers.append((name, value))

    def on_body(self, body):
        self.data += body

    def on_message_complete(self):
        self.data, self.is_complete = bytes(self.data), True

    @property
    def headers(self):
        return HTTPHeaderDict([(name.decode(), value.decode()) for name, value in self._headers])

    @property
    def cookies(self):
        given = (value.decode() for name, value in self._headers if name.lower() == b"set-cookie")
        return dict(cookie.partition(";")[0].split("=", 1) for cookie in given)

    def json(self):
        return json.loads(self.data)


class Connection:
    def __init__(self, url):
        self.host, self._socket = urlsplit(url), None

    def request(self, path, headers, body=None):
        """A GET, or a POST of `body` as JSON. Raises OSError if the server is away."""
        content = b"" if body is None else json.dumps(body).encode()
        if content:
            headers = {
                **headers,
                "Content-Type": "application/json",
                "Content-Length": len(content),
            }
        lines = [f"{'POST' if content else 'GET'} {path} HTTP/1.1", f"Host: {self.host.netloc}"]
        lines += [f"{name}: {value}" for name, value in headers.items()]
        message = "\r\n".join([*lines, "", ""]).encode() + content
        if self._socket:
            try:
                return self._exchange(message)
            except ConnectionError:  # as a browser does, if a kept connection has been closed
                pass
        self._socket = socket.create_connection((self.host.hostname, self.host.port), PATIENCE)
        return self._exchange(message)

    def close(self):
        if self._socket:
            self._socket.close()
        self._socket = None

    def _exchange(self, message):
        parser = httptools.HttpResponseParser(reply := Reply())
        try:
            self._socket.sendall(message)
            while not reply.is_complete:
                if not (received := self._socket.recv(2**16)):
                    raise ConnectionResetError
                parser.feed_data(received)
        except OSError:
            self.close()
            raise
        reply.status = parser.get_status_code()
        return reply
