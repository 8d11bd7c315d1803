"""Tell whether somebody sits at this machine, for whom the server may open a browser."""

import os
import sys
from pathlib import Path

# Any of these is set over SSH, or in a container.
REMOTE_VARIABLES = ("SSH_CONNECTION", "SSH_TTY", "container", "KUBERNETES_SERVICE_HOST")
CONTAINER_FILES = (Path("/.dockerenv"), Path("/run/.containerenv"))


def is_on_a_desktop() -> bool:
    """Tell whether this runs in a terminal on the machine's own screen. A service or a test has no terminal."""
    if not sys.stdout.isatty():
        return False
    if any(map(os.environ.get, REMOTE_VARIABLES)) or any(path.exists() for path in CONTAINER_FILES):
        return False
    # Without a display, Python would start a text browser in the server's terminal.
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
