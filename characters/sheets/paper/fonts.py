"""The web pages' fonts, made fit for WeasyPrint.

Each font comes in one file a script. WeasyPrint takes two files of one family and weight for the same font, and
would draw Cyrillic with Latin glyphs, so here every script is a family of its own.
"""

import re
from functools import cache
from typing import NamedTuple

from characters.sheets.paper.places import STATIC

FOLDER = STATIC / "vendor" / "fonts"
FILE_NAME = re.compile(r"(?P<font>.+?)-(?P<script>latin-ext|latin|greek|cyrillic)-(?P<weight>\d+)-normal\.woff2")
PLAIN = 'font-feature-settings: "calt" 0, "liga" 0'
"""Ligatures would turn "->" into an arrow, and use glyphs that cannot be copied out of a fillable sheet.

This is said of the font, because WeasyPrint leaks memory for each line of an element that says it.
"""


class Face(NamedTuple):
    script: str
    font: str
    weight: str
    url: str

    @property
    def family(self) -> str:
        return f'"{self.font} {self.script.replace("-", " ")}"'


@cache
def _faces() -> list[Face]:
    found = [
        Face(url=path.as_uri(), **match.groupdict())
        for path in FOLDER.iterdir()
        if (match := FILE_NAME.fullmatch(path.name))
    ]
    # The first family of a stack sets the spaces and the line's metrics.
    return sorted(found, key=lambda face: (face.script != "latin", face))


def font_faces() -> str:
    return "".join(
        f'@font-face {{ font-family: {face.family}; font-weight: {face.weight}; src: url("{face.url}"); {PLAIN} }}'
        for face in _faces()
    )


def stack(families: str) -> str:
    """A CSS font list with each bundled font spelt out by script. Inter has the Greek that the others lack."""
    names = [name.strip() for name in families.split(",") if name.strip() not in ("serif", "sans-serif")]
    spelt: list[str] = []
    for name in (*names, "Inter", "sans-serif"):
        font = name.strip("\"'").lower().replace(" ", "-")
        spelt += [face.family for face in _faces() if face.font == font] or [name]
    return ", ".join(dict.fromkeys(spelt))
