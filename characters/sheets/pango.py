"""Checks for Pango, the system library with which WeasyPrint sets text, and which pip cannot install."""

import io
import sys
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module

LINUX_ADVICE = """\
  Debian, Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora: sudo dnf install pango"""
ADVICE = {
    "darwin": """\
  brew install pango
  On Apple Silicon, also say where it is: export DYLD_FALLBACK_LIBRARY_PATH=/opt/homebrew/lib""",
    "win32": """\
  Install MSYS2, then in its shell: pacman -S mingw-w64-ucrt-x86_64-pango
  If MSYS2 is not in C:\\msys64, set WEASYPRINT_DLL_DIRECTORIES to its folder ucrt64\\bin""",
}


@cache
def find_fault() -> str | None:
    """Return the reason why Pango does not load, or None if it does."""
    try:
        with redirect_stdout(io.StringIO()):  # WeasyPrint prints advice of its own before it raises.
            import_module("weasyprint")
    except (OSError, ImportError, AttributeError) as error:  # A library that is too old lacks a function.
        return " ".join(str(error).split())
    return None


def explain_fault(fault: str) -> str:
    """Word the fault for the host, with this system's remedy. It may name files, so it is not for visitors."""
    advice = ADVICE.get(sys.platform, LINUX_ADVICE)
    return f"The Pango library did not load: {fault}\nTo get it, do this and start Musterbook again:\n{advice}"


if __name__ == "__main__" and (found := find_fault()):
    print('"Download PDF" will use the browser\'s own "Save as PDF". Pango is optional, and makes it a download.')
    print(explain_fault(found))
