"""The address at which the server was last started, for the commands that print links to it."""

from contextlib import suppress

from django.conf import settings

ADDRESS_FILE = "last-address"


def remember_address(host: str, port: int) -> None:
    loopback = "[::1]" if ":" in host else "127.0.0.1"
    with suppress(OSError):  # A full disk still lets the server start.
        (settings.DATA_DIR / ADDRESS_FILE).write_text(settings.PUBLIC_URL or f"http://{loopback}:{port}", "utf-8")


def find_address() -> str:
    """Return the public address or else the server's last one. It is empty if the server has never run."""
    path = settings.DATA_DIR / ADDRESS_FILE
    return settings.PUBLIC_URL or (path.read_text("utf-8").strip() if path.exists() else "")
