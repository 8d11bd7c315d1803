"""Builds the paper's CSS: the shared stylesheet with a game's theme, and the bundled fonts."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from characters.sheets.paper.types import Paper
from rulesets.core.game import Game

STATIC = Path(__file__).resolve().parents[3] / "static"
"""Django's settings are not asked for this, because loading them opens the data folder."""
COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DECLARATION = re.compile(r"(--[\w-]+)\s*:\s*([^;}]+);?")
USE = re.compile(r"var\((--[\w-]+)\)")
DRAWING = re.compile(r"(?<=data:image/svg\+xml,).*?</svg>", re.DOTALL)
DRAWING_FILE = re.compile(r'url\("([\w-]+\.svg)"\)')
FONT_FILE = re.compile(r"(?P<font>.+?)-(?P<script>latin-ext|latin|greek|cyrillic)-(?P<weight>\d+)-normal\.woff2")
NO_LIGATURES = 'font-feature-settings: "calt" 0, "liga" 0'
"""Ligatures would turn "->" into an arrow, and use glyphs that cannot be copied out of a fillable sheet.

This is set on the font, because WeasyPrint leaks memory for each line of an element that sets it.
"""


def build_stylesheet(game: Game[Any], paper: Paper, *, for_browser: bool = False) -> str:
    """Join the CSS files and fill in their variables, which WeasyPrint would work out again for every element."""
    base = STATIC / "paper"
    theme = game.folder / "static"
    files = [base / "sheet.css", base / "gm.css", theme / "theme.css", theme / "paper.css", base / f"{paper.size}.css"]
    if paper.ink_saving:
        files.append(base / "ink-saving.css")
    if for_browser:
        files.append(base / "browser.css")
    css = COMMENT.sub("", "".join(map(_read_if_present, files)))
    css = DRAWING_FILE.sub(lambda name: _inline_drawing(theme / name[1]), css)
    variables = dict(DECLARATION.findall(css))

    def resolve_variable(use: re.Match[str]) -> str:
        value = USE.sub(resolve_variable, variables[use[1]].strip())
        return _expand_font_list(value) if use[1].endswith("-font") and not for_browser else value

    css = USE.sub(resolve_variable, DECLARATION.sub("", css))
    emblem = _read_if_present(theme / "emblem.svg") or (base / "emblem.svg").read_text("utf-8")
    # A drawing cannot take its colour from the page around it.
    coloured = USE.sub(resolve_variable, emblem.replace("currentColor", "var(--emblem)"))
    css += f'.emblem {{ background-image: url("data:image/svg+xml,{coloured.strip()}") }}'
    return DRAWING.sub(lambda drawing: quote(drawing[0].replace("\\\n", "")), css)


def _inline_drawing(path: Path) -> str:
    """Return one of a game's drawings as a URL, in which its variables can be filled in. The web sheet has them too."""
    drawing = " ".join(path.read_text("utf-8").split())
    return f'url("data:image/svg+xml,{drawing}")'


def _read_if_present(path: Path) -> str:
    return path.read_text("utf-8") if path.exists() else ""


class FontFace(NamedTuple):
    """One file of a bundled font, which holds one script.

    WeasyPrint takes two files of one family and weight for the same font, and would draw Cyrillic with Latin glyphs,
    so each script is a family of its own.
    """

    script: str
    font: str
    weight: str
    url: str

    @property
    def family(self) -> str:
        return f'"{self.font} {self.script.replace("-", " ")}"'


@cache
def _find_fonts() -> list[FontFace]:
    found = [
        FontFace(url=path.as_uri(), **match.groupdict())
        for path in (STATIC / "vendor" / "fonts").iterdir()
        if (match := FONT_FILE.fullmatch(path.name))
    ]
    # The first family of a stack sets the spaces and the line's metrics.
    return sorted(found, key=lambda face: (face.script != "latin", face))


def build_font_rules() -> str:
    return "".join(
        f"@font-face {{ font-family: {face.family}; font-weight: {face.weight}; "
        f'src: url("{face.url}"); {NO_LIGATURES} }}'
        for face in _find_fonts()
    )


def _expand_font_list(families: str) -> str:
    """Name each bundled font in a CSS font list once for each script. Add Inter, for the Greek that others lack."""
    names = [name.strip() for name in families.split(",") if name.strip() not in ("serif", "sans-serif")]
    spelt: list[str] = []
    for name in (*names, "Inter", "sans-serif"):
        font = name.strip("\"'").lower().replace(" ", "-")
        spelt += [face.family for face in _find_fonts() if face.font == font] or [name]
    return ", ".join(dict.fromkeys(spelt))
