"""Where the server listens, and the address by which others reach it."""

import ipaddress
import socket
import sys
from contextlib import suppress

import psutil
from django.conf import settings

from generation.ink.errors import InputError

PORT = 8000
BACKLOG = 2048
OPEN_FILES = (65_536, 10_240)  # tried in turn; some versions of macOS allow only the second
UNROUTED_ADDRESS = ("192.0.2.1", 9)  # reserved for documentation (RFC 5737)


def allow_many_connections() -> None:
    """Raise the limit on open files. At macOS's 256, a class of 31 phones would reach it."""
    if sys.platform == "win32":  # which has no such limit
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in OPEN_FILES:
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        with suppress(ValueError, OSError):
            if 0 <= soft < allowed:
                resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
            return


def open_files() -> int:
    """How many files this process may hold, each connection being one."""
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return sys.maxsize if soft == resource.RLIM_INFINITY else soft


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise InputError(
            f"Cannot listen on {host}:{port}: {reason}. Try another --host or --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url(listener: socket.socket) -> str:
    """The listener's address; the LAN's, if it listens on all."""
    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = _lan_address()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def remember(listener: socket.socket) -> None:
    (settings.HOME / "address").write_text(url(listener))


def last_url() -> str:
    """Where the site was last served, for a link that another process prints."""
    kept = settings.HOME / "address"
    return kept.read_text() if kept.exists() else f"http://127.0.0.1:{PORT}"


def _lan_address() -> str:
    """Connecting a datagram socket picks the outgoing interface, and sends nothing."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(UNROUTED_ADDRESS)
        except OSError:  # no route out, as on a hotspot with no internet
            return _interface_address()
        return probe.getsockname()[0]


def _interface_address() -> str:
    """A connected interface's IPv4 address, since phones cannot look up this machine's name."""
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        ipaddress.ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in connected and entry.family == socket.AF_INET
    ]
    best = min(addresses, key=lambda each: (each.is_loopback, each.is_link_local), default=None)
    return str(best or "127.0.0.1")
