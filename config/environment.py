"""Settings that environment variables decide. A wrong value stops the program with the reason."""

import os
from typing import Any, NamedTuple

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

DEFAULT_PORTS = {"http": "80", "https": "443"}


class PublicAddress(NamedTuple):
    """The address at which other people reach this installation. It is empty without MUSTERBOOK_URL."""

    url: str = ""
    host: str = ""
    secure: bool = False


def read_public_address() -> PublicAddress:
    given = os.environ.get("MUSTERBOOK_URL", "").strip()
    if not given:
        return PublicAddress()
    scheme, _, rest = given.lower().removesuffix("/").partition("://")
    host, port = split_domain_port(rest)
    if scheme not in DEFAULT_PORTS or not host:
        raise SystemExit("MUSTERBOOK_URL must be an address with no path, such as https://muster.example.org.")
    # Browsers leave the default port out of the Origin header, which has to match this.
    suffix = "" if port in ("", DEFAULT_PORTS[scheme]) else f":{port}"
    return PublicAddress(f"{scheme}://{host}{suffix}", host, scheme == "https")


def read_choice(name: str, *options: str) -> str:
    """Return a variable's value, which must be one of the options. The first is the default."""
    chosen = os.environ.get(name) or options[0]
    if chosen not in options:
        raise SystemExit(f"{name} is {chosen!r}, and must be one of: {', '.join(options)}.")
    return chosen


def read_number(name: str, *, default: int, least: int = 0) -> int:
    given = os.environ.get(name) or str(default)
    if not given.isdecimal() or int(given) < least:
        raise SystemExit(f"{name} is {given!r}, and must be a whole number of {least} or more.")
    return int(given)


def read_mail_settings() -> dict[str, Any]:
    url = os.environ.get("EMAIL_URL")
    if not url:
        return {}
    try:
        found: dict[str, Any] = environ.Env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        raise SystemExit("EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587.") from None
    return {name: value for name, value in found.items() if name.startswith("EMAIL_") and value}
