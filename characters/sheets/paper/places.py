"""Where the files lie. Django's settings are not asked, because loading them opens the data folder."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
STATIC = ROOT / "static"
TEMPLATES = ROOT / "templates"
