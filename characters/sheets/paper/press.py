"""WeasyPrint itself: lays out pages, and binds them into one tagged PDF."""

import atexit
import logging
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration

from characters.sheets.paper import fonts, looks, markup, prose
from characters.sheets.paper.fetching import OwnFiles
from characters.sheets.paper.finishing import finish
from characters.sheets.paper.order import Paper, Pdf
from rulesets.core.game import Game

# `Pdf.undrawable` reports these once. WeasyPrint would log a line for every letter of a story.
logging.getLogger("weasyprint").addFilter(lambda record: not str(record.msg).startswith(".notdef"))

_turn = threading.Lock()
"""Pango's font map serves one thread at a time. It is held for one layout, so a long job lets others in between."""


@cache
def _fonts() -> FontConfiguration:
    configuration = FontConfiguration()
    CSS(string=fonts.font_faces(), font_config=configuration, url_fetcher=OwnFiles())
    # It unpacks the fonts into a temporary folder, and Python does not finalise it on the way out.
    atexit.register(configuration.__del__)
    return configuration


@lru_cache(maxsize=32)
def _stylesheet(game: Game[Any], paper: Paper) -> CSS:
    base = f"{(game.folder / 'static').resolve().as_uri()}/"
    return CSS(string=looks.stylesheet(game, paper), base_url=base, font_config=_fonts(), url_fetcher=OwnFiles())


def lay_out(template: str, game: Game[Any], paper: Paper, **context: Any) -> Document:
    source = markup.html(template, {"game": game, "paper": paper, **context})
    with _turn:
        stylesheet = _stylesheet(game, Paper(paper.size, paper.ink_saving))
        return HTML(string=source, url_fetcher=OwnFiles()).render(_fonts(), stylesheets=[stylesheet])


def bind(parts: Sequence[Document], title: str) -> Pdf:
    document = parts[0].copy([page for part in parts for page in part.pages])
    document.metadata.title = prose.printable(title)
    with _turn:
        data = document.write_pdf(pdf_variant="pdf/ua-1", finisher=finish)
    missing = {code for font in document.fonts.values() for code in font.missing}
    return Pdf(data, "".join(map(chr, sorted(missing))))
