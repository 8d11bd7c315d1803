"""Find this machine's address on the local network, by asking the system and sending nothing."""

import os
import socket
from ipaddress import IPv4Address

import ifaddr

# The address is reserved for documentation, so only the default route leads to it.
FAR_AWAY = ("203.0.113.1", 9)


def list_lan_addresses() -> dict[str, str]:
    """Return the private addresses with their adapters' names. Plain HTTP does not belong on a public one."""
    return {
        address.ip: adapter.nice_name
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        if isinstance(address.ip, str) and _is_on_a_lan(IPv4Address(address.ip))
    }


def _is_on_a_lan(address: IPv4Address) -> bool:
    # Windows gives a link-local address to every adapter that is not connected.
    return not (address.is_global or address.is_loopback or address.is_link_local or address.is_unspecified)


def find_routed_address() -> str | None:
    """Return this machine's address on its default route. Connecting a UDP socket only asks the routing table."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(FAR_AWAY)
        except OSError:
            return None
        return str(probe.getsockname()[0])


def adopt_lan_address(port: int, chosen: str = "") -> None:
    """Make the chosen address the public one, or else the likeliest. Call it before the settings are read."""
    if os.environ.get("MUSTERBOOK_URL"):
        raise SystemExit("--lan chooses the address, and MUSTERBOOK_URL already names one. Use --host 0.0.0.0 instead.")
    addresses = list_lan_addresses()
    if not addresses:
        raise SystemExit(
            f"This machine is on no local network. Join one, or set MUSTERBOOK_URL to http://ADDRESS:{port} and run:\n"
            f"  musterbook serve --host 0.0.0.0 --port {port}"
        )
    if chosen and chosen not in addresses:
        raise SystemExit(f"{chosen} is not one of this machine's local addresses. Use:\n{_list_options(addresses)}")
    address = chosen or _pick_likeliest(addresses)
    os.environ["MUSTERBOOK_URL"] = f"http://{address}:{port}"
    os.environ["MUSTERBOOK_PROXIES"] = "0"
    name = addresses.pop(address)
    if addresses and not chosen:
        print(f"Using {address} ({name}). If phones cannot connect, as under a VPN, start again with one of these:")
        print(_list_options(addresses), flush=True)


def _pick_likeliest(addresses: dict[str, str]) -> str:
    routed = find_routed_address()
    # A hotspot may have no default route. Its address is then likeliest to be of the range that homes use.
    return min(addresses, key=lambda address: (address != routed, not address.startswith("192.168.")))


def _list_options(addresses: dict[str, str]) -> str:
    return "\n".join(f"  --lan-address {address}  ({name})" for address, name in addresses.items())
