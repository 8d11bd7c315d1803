"""Checks for Pango, the system library with which WeasyPrint sets text, and which pip cannot install."""

import io
from contextlib import redirect_stdout
from functools import cache
from importlib import import_module

ADVICE = """\
PDFs need Pango, which is not installed. Everything else works. Install it, then restart Musterbook:
  Debian, Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora: sudo dnf install pango
  macOS: brew install pango
  Windows: install MSYS2, then in its shell: pacman -S mingw-w64-ucrt-x86_64-pango"""


@cache
def missing() -> str | None:
    """Return advice on how to install Pango, or None when PDFs work."""
    try:
        with redirect_stdout(io.StringIO()):  # WeasyPrint prints advice of its own before it raises.
            import_module("weasyprint")
    except OSError:
        return ADVICE
    return None


if __name__ == "__main__" and (advice := missing()):
    print(advice)
