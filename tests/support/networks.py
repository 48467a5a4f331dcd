"""Networks for a class to cross: two hosts on a link of their own, and filters of WebSockets."""

import select
import shlex
import socket
import socketserver
import subprocess
import threading
from contextlib import contextmanager, suppress

from websockets.utils import accept_key

from tests.support.processes import Process, until

# A user namespace needs no privilege, and gives none over this machine's own network.
UNSHARE = ("unshare", "--user", "--map-root-user", "--net")
LAPTOP, PHONES = "192.168.77.1", "192.168.77.2"
ADD_LINK = ("ip", "link", "add", "name", "wifi", "type", "veth", "peer", "name", "air")


def why_no_namespaces():
    try:
        tried = subprocess.run([*UNSHARE, *ADD_LINK], capture_output=True, text=True)
    except FileNotFoundError as error:
        return f"Network namespaces need Linux's unshare: {error}"
    return f"No network namespaces: {tried.stderr.strip()}" if tried.returncode else None


class Host(Process):
    """A network namespace, which lasts as long as the idle process that `unshare` starts in it."""

    def __init__(self, unshare, folder):
        super().__init__([*unshare, "sh", "-c", "echo ready; exec sleep 3600"], "ready", folder)

    @property
    def enter(self):
        """The words that make a command run on this host."""
        return (
            "nsenter",
            f"--target={self.popen.pid}",
            "--user",
            "--net",
            "--preserve-credentials",
        )

    def run(self, *command):
        return subprocess.check_output([*self.enter, *command], text=True)

    def connect(self, device, address):
        """With no IPv6 address, which would come seconds later and make Chromium drop a load."""
        self.run("ip", "link", "set", device, "addrgenmode", "none")
        self.run("ip", "address", "add", f"{address}/24", "dev", device)
        for name in ("lo", device):
            self.run("ip", "link", "set", name, "up")

    def wait_for(self, device):
        until(lambda: "state UP" in self.run("ip", "link", "show", device), "the link")

    def script_for(self, program):
        """A file that runs `program` on this host."""
        script = self.options["cwd"] / f"host-{self.popen.pid}.sh"
        script.write_text(f'#!/bin/sh\nexec {shlex.join([*self.enter, program])} "$@"\n')
        script.chmod(0o755)
        return script


@contextmanager
def hotspot(folder):
    """The laptop's host and the phones', joined by a veth pair, with no route out and no DNS."""
    with (
        Host(UNSHARE, folder) as laptop,
        Host([*laptop.enter, "unshare", "--net"], folder) as phones,
    ):
        laptop.run(*ADD_LINK, "netns", str(phones.popen.pid))
        laptop.connect("wifi", LAPTOP)
        phones.connect("air", PHONES)
        laptop.wait_for("wifi")
        phones.wait_for("air")
        yield laptop, phones


class Filter(socketserver.ThreadingTCPServer):
    """Passes HTTP on to a site, but no WebSocket.

    One is `refused` with a 403, left `hanging` with no reply, or accepted and then `mute`.
    """

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, site, fault):
        super().__init__(("127.0.0.1", 0), _Connection)
        self.site, self.fault, self.blocked = site, fault, 0
        self.url = f"http://classroom.test:{self.server_address[1]}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Connection(socketserver.BaseRequestHandler):
    def handle(self):
        with suppress(OSError):
            head = self.request.recv(2**16)  # a browser opens a new connection for each WebSocket
            _, is_socket, rest = head.partition(b"Sec-WebSocket-Key: ")
            if is_socket:
                self.block(key=rest.split()[0].decode())
            else:
                self.relay(head)

    def block(self, key):
        self.server.blocked += 1
        replies = {
            "refused": "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n",
            "hanging": "",
            "mute": "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\n"
            f"Connection: Upgrade\r\nSec-WebSocket-Accept: {accept_key(key)}\r\n\r\n",
        }
        self.request.sendall(replies[self.server.fault].encode())
        while self.request.recv(2**16):
            pass

    def relay(self, head):
        with socket.create_connection(("127.0.0.1", self.server.site.port)) as site:
            site.sendall(head)
            other = {site: self.request, self.request: site}
            while data := (sender := select.select(other, [], [])[0][0]).recv(2**16):
                other[sender].sendall(data)
