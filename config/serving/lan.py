"""Find this machine's address on the local network, by asking the system and sending nothing."""

import os
from ipaddress import IPv4Address, IPv4Network

import ifaddr

# Home routers hand out the first range, offices the second, and container networks take the third.
RANGES = [IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"), IPv4Network("172.16.0.0/12")]
VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "virtualbox", "hyper-v", "tun", "utun", "wg")
BY_HAND = "MUSTERBOOK_URL=http://ADDRESS:{port} musterbook serve --host 0.0.0.0 --port {port}"


def lan_addresses() -> list[str]:
    """The likeliest first. A public address is never among them, as plain HTTP does not belong on the internet."""
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL), rank, address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        for rank, network in enumerate(RANGES)
        if isinstance(address.ip, str) and IPv4Address(address.ip) in network
    ]
    return [address for _, _, address in sorted(found)]


def adopt_lan_address(port: int) -> None:
    """Make it the public address. Settings are read afterwards, in this process and in the workers."""
    if os.environ.get("MUSTERBOOK_URL"):
        raise SystemExit("--lan chooses the address, and MUSTERBOOK_URL already names one. Use --host 0.0.0.0 instead.")
    addresses = lan_addresses()
    if not addresses:
        raise SystemExit(
            f"This machine is on no local network. Join one, or name the address:\n  {BY_HAND.format(port=port)}"
        )
    os.environ["MUSTERBOOK_URL"] = f"http://{addresses[0]}:{port}"
    os.environ["MUSTERBOOK_PROXIES"] = "0"
    if others := ", ".join(addresses[1:]):
        print(f"This machine is also at {others}. To use one of those:\n  {BY_HAND.format(port=port)}", flush=True)
