"""A game's face on paper: the shared stylesheet, in the game's colours and type, with the game's own touches."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from characters.sheets.paper import fonts
from characters.sheets.paper.order import Paper
from characters.sheets.paper.places import STATIC
from rulesets.core.game import Game

COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
DECLARATION = re.compile(r"(--[\w-]+)\s*:\s*([^;}]+);?")
USE = re.compile(r"var\((--[\w-]+)\)")
DRAWING = re.compile(r"(?<=data:image/svg\+xml,).*?</svg>", re.DOTALL)


def stylesheet(game: Game[Any], paper: Paper) -> str:
    """WeasyPrint works out var() again for every element, so variables are replaced here, once."""
    own, theirs = STATIC / "paper", game.folder / "static"
    files = [own / "sheet.css", own / "gm.css", theirs / "theme.css", theirs / "paper.css", own / f"{paper.size}.css"]
    if paper.ink_saving:
        files.append(own / "ink-saving.css")
    css = COMMENT.sub("", "".join(map(_optional, files)))
    variables = dict(DECLARATION.findall(css))

    def resolved(use: re.Match[str]) -> str:
        value = USE.sub(resolved, variables[use[1]].strip())
        return fonts.stack(value) if use[1].endswith("-font") else value

    css = USE.sub(resolved, DECLARATION.sub("", css))
    emblem = _optional(theirs / "emblem.svg") or (own / "emblem.svg").read_text("utf-8")
    # A drawing cannot take its colour from the page around it.
    coloured = USE.sub(resolved, emblem.replace("currentColor", "var(--emblem)"))
    css += f'.emblem {{ background-image: url("data:image/svg+xml,{coloured.strip()}") }}'
    return DRAWING.sub(lambda drawing: quote(drawing[0].replace("\\\n", "")), css)


def _optional(path: Path) -> str:
    return path.read_text("utf-8") if path.exists() else ""
