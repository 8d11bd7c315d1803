"""Adapters and routes are made up here, and the one real socket is connected to a loopback port of the test's own."""

import os
import socket
from types import SimpleNamespace

import pytest

from config.server import lan

WINDOWS = {
    "Software Loopback Interface 1": ["127.0.0.1", ("::1", 0, 0)],
    "VMware Virtual Ethernet Adapter for VMnet8": ["192.168.23.1"],
    "Microsoft Wi-Fi Direct Virtual Adapter": ["169.254.3.3"],
    "WireGuard Tunnel": ["10.0.0.2"],
    "Intel(R) Wi-Fi 6 AX201": ["10.1.1.23"],
    "Modem": ["1.2.3.4"],
}


@pytest.fixture
def adopt(monkeypatch):
    def run(adapters, routed, chosen=""):
        found = [
            SimpleNamespace(nice_name=name, ips=[SimpleNamespace(ip=address) for address in addresses])
            for name, addresses in adapters.items()
        ]
        monkeypatch.setattr(os, "environ", {})
        monkeypatch.setattr(lan.ifaddr, "get_adapters", lambda: found)
        monkeypatch.setattr(lan, "find_routed_address", lambda: routed)
        lan.adopt_lan_address(8000, chosen)
        return os.environ["MUSTERBOOK_URL"]

    return run


def test_the_default_route_beats_virtual_adapters(adopt):
    assert adopt(WINDOWS, "10.1.1.23") == "http://10.1.1.23:8000"


@pytest.mark.parametrize("routed", [None, "1.2.3.4"])
def test_without_a_private_default_route_the_home_range_is_taken(adopt, routed):
    assert adopt(WINDOWS, routed) == "http://192.168.23.1:8000"


def test_the_other_private_addresses_are_offered_by_name(adopt, capsys):
    adopt(WINDOWS, "10.0.0.2")
    assert capsys.readouterr().out.splitlines()[1:] == [
        "  --lan-address 192.168.23.1  (VMware Virtual Ethernet Adapter for VMnet8)",
        "  --lan-address 10.1.1.23  (Intel(R) Wi-Fi 6 AX201)",
    ]


def test_the_host_can_choose_another(adopt):
    assert adopt(WINDOWS, "10.0.0.2", "10.1.1.23") == "http://10.1.1.23:8000"


@pytest.mark.parametrize("chosen", ["10.9.9.9", "1.2.3.4", "127.0.0.1", "wifi"])
def test_an_address_that_is_not_ours_or_not_local_is_refused_with_the_choices(adopt, chosen):
    with pytest.raises(SystemExit, match=r"--lan-address 10\.1\.1\.23"):
        adopt(WINDOWS, None, chosen)


def test_a_machine_on_no_local_network_is_told_so(adopt):
    with pytest.raises(SystemExit, match="no local network"):
        adopt({"lo": ["127.0.0.1"]}, None)


def test_asking_the_routing_table_sends_nothing(monkeypatch):
    with socket.socket(type=socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setblocking(False)
        monkeypatch.setattr(lan, "FAR_AWAY", listener.getsockname())
        assert lan.find_routed_address() == "127.0.0.1"
        with pytest.raises(BlockingIOError):
            listener.recv(1)
