"""Settings that environment variables decide. A wrong value stops the program with the reason."""

import os
from typing import Any, NamedTuple

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

DEFAULT_PORTS = {"http": "80", "https": "443"}


class Address(NamedTuple):
    """Where other people reach this installation. Every part is empty when nobody has said."""

    url: str = ""
    host: str = ""
    secure: bool = False


def public_address() -> Address:
    given = os.environ.get("MUSTERBOOK_URL", "").strip()
    if not given:
        return Address()
    scheme, _, rest = given.lower().removesuffix("/").partition("://")
    host, port = split_domain_port(rest)
    if scheme not in DEFAULT_PORTS or not host:
        raise SystemExit("MUSTERBOOK_URL must be an address with no path, such as https://muster.example.org.")
    # Browsers leave the default port out of the Origin header, which has to match this.
    suffix = "" if port in ("", DEFAULT_PORTS[scheme]) else f":{port}"
    return Address(f"{scheme}://{host}{suffix}", host, scheme == "https")


def choice(name: str, *options: str) -> str:
    """The first option is the default."""
    chosen = os.environ.get(name) or options[0]
    if chosen not in options:
        raise SystemExit(f"{name} is {chosen!r}, and must be one of: {', '.join(options)}.")
    return chosen


def proxy_count(address: Address) -> int:
    """Musterbook speaks plain HTTP, so an https address means that a proxy stands in front of it."""
    given = os.environ.get("MUSTERBOOK_PROXIES") or str(int(address.secure))
    if not given.isdecimal():
        raise SystemExit(f"MUSTERBOOK_PROXIES is {given!r}, and must be a whole number.")
    return int(given)


def mail_settings() -> dict[str, Any]:
    url = os.environ.get("EMAIL_URL")
    if not url:
        return {}
    try:
        found: dict[str, Any] = environ.Env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        raise SystemExit("EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587.") from None
    return {name: value for name, value in found.items() if name.startswith("EMAIL_") and value}
