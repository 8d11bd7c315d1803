"""Find this machine's address on the local network, by asking the system and sending nothing."""

import os
from ipaddress import IPv4Address, IPv4Network

import ifaddr

# Home routers hand out the first range, offices the second, and container networks take the third.
PRIVATE_RANGES = [IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"), IPv4Network("172.16.0.0/12")]
# The names of virtual adapters start with these.
VIRTUAL = ("docker", "br-", "bridge", "veth", "virbr", "vmnet", "vbox", "virtualbox", "hyper-v", "tun", "utun", "wg")


def find_lan_addresses() -> list[str]:
    """Return the private addresses, the likeliest first. Plain HTTP does not belong on a public one."""
    found = [
        (adapter.nice_name.lower().startswith(VIRTUAL), rank, address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        for rank, network in enumerate(PRIVATE_RANGES)
        if isinstance(address.ip, str) and IPv4Address(address.ip) in network
    ]
    return [address for _, _, address in sorted(found)]


def adopt_lan_address(port: int) -> None:
    """Make the likeliest address the public one. Call it before the settings are read."""
    if os.environ.get("MUSTERBOOK_URL"):
        raise SystemExit("--lan chooses the address, and MUSTERBOOK_URL already names one. Use --host 0.0.0.0 instead.")
    command = f"MUSTERBOOK_URL=http://ADDRESS:{port} musterbook serve --host 0.0.0.0 --port {port}"
    addresses = find_lan_addresses()
    if not addresses:
        raise SystemExit(f"This machine is on no local network. Join one, or name the address:\n  {command}")
    os.environ["MUSTERBOOK_URL"] = f"http://{addresses[0]}:{port}"
    os.environ["MUSTERBOOK_PROXIES"] = "0"
    if others := ", ".join(addresses[1:]):
        print(f"This machine is also at {others}. To use one of those:\n  {command}", flush=True)
