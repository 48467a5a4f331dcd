import socket
from unittest.mock import MagicMock, Mock

import pytest

from turing import listening


def listener(host):
    return Mock(getsockname=lambda: (host, 8000))


@pytest.fixture
def probe(monkeypatch):
    """Stands in for the socket that asks which way leads out."""
    opened = MagicMock()
    monkeypatch.setattr(listening, "socket", Mock(socket=opened, AF_INET=socket.AF_INET))
    return opened.return_value.__enter__.return_value


def test_listening_on_all_addresses_gives_the_lans(probe):
    probe.getsockname.return_value = ("192.168.1.20", 50000)
    assert listening.url(listener("0.0.0.0")) == "http://192.168.1.20:8000"
    assert not listening.is_loopback(listener("0.0.0.0"))


@pytest.mark.parametrize(
    ("connected", "expected"),
    [("lo cable wifi", "192.168.1.20"), ("lo cable", "169.254.3.4"), ("lo", "127.0.0.1")],
)
def test_with_no_route_out_a_connected_interface_is_given(probe, monkeypatch, connected, expected):
    probe.connect.side_effect = OSError
    has = {"lo": "127.0.0.1", "idle": "172.17.0.1", "cable": "169.254.3.4", "wifi": "192.168.1.20"}
    ipv6 = Mock(family=socket.AF_INET6, address="fd00::1")
    entries = {name: [ipv6, Mock(family=socket.AF_INET, address=has[name])] for name in has}
    states = {name: Mock(isup=name in connected.split()) for name in has}
    monkeypatch.setattr("psutil.net_if_addrs", lambda: entries)
    monkeypatch.setattr("psutil.net_if_stats", lambda: states)
    assert listening.url(listener("0.0.0.0")) == f"http://{expected}:8000"


def test_an_ipv6_address_is_bracketed():
    assert listening.url(listener("::1")) == "http://[::1]:8000"
