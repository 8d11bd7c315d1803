"""Settings that environment variables decide. A wrong value stops the program with the reason."""

import os
from ipaddress import ip_address
from pathlib import Path
from typing import Any, NamedTuple

import environ
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

DEFAULT_PORTS = {"http": "80", "https": "443"}
LOCAL_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


class PublicAddress(NamedTuple):
    """The address at which other people reach this installation. It is empty without MUSTERBOOK_URL."""

    url: str = ""
    host: str = ""
    secure: bool = False

    @property
    def is_on_the_internet(self) -> bool:
        """Whether strangers may reach it. Only plain HTTP on a local network, as `--lan` gives, is taken to be safe."""
        if self.secure:
            return True
        try:
            return ip_address(self.host.strip("[]")).is_global
        except ValueError:
            return "." in self.host and not self.host.endswith(LOCAL_DOMAINS)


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


def read_folder(name: str) -> Path | None:
    given = os.environ.get(name)
    return Path(given).expanduser().absolute() if given else None


def read_mail_settings() -> dict[str, Any]:
    url = os.environ.get("EMAIL_URL")
    if not url:
        return {}
    try:
        found: dict[str, Any] = environ.Env.email_url_config(url)
    except (ImproperlyConfigured, ValueError):
        raise SystemExit("EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587.") from None
    # Django would use port 25 whatever the scheme.
    if found.get("EMAIL_USE_SSL") or found.get("EMAIL_USE_TLS"):
        found["EMAIL_PORT"] = found["EMAIL_PORT"] or (465 if found.get("EMAIL_USE_SSL") else 587)
    return {name: value for name, value in found.items() if name.startswith("EMAIL_") and value}
