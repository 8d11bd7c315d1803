"""Calls WeasyPrint, to lay out pages and to join them into one tagged PDF."""

import atexit
import logging
import mimetypes
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import DataHandler, Request, url2pathname

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from characters.sheets.paper.notes_area import add_writing_lines
from characters.sheets.paper.stylesheets import STATIC, build_font_rules, build_stylesheet
from characters.sheets.paper.templating import render_html, strip_controls
from characters.sheets.paper.types import Paper, Pdf
from rulesets.core.game import Game, games

# `Pdf.undrawable` reports these once. WeasyPrint would log a line for every letter of a story.
logging.getLogger("weasyprint").addFilter(lambda record: not str(record.msg).startswith(".notdef"))

_pango_lock = threading.Lock()
"""Pango's font map serves one thread at a time. It is held for one layout, so a long job lets others in between."""


class StaticFileFetcher(URLFetcher):  # type: ignore[misc]
    """Lets WeasyPrint load only our own static files, and images that the page itself carries."""

    def __init__(self) -> None:
        # The base class would set up handlers for the network, and read every certificate on the machine.
        self._fail_on_errors = False

    def fetch(self, url: str, headers: object = None) -> URLFetcherResponse:
        if url.startswith("data:image/"):
            with DataHandler().data_open(Request(url)) as image:
                return URLFetcherResponse(url, image.read(), image.headers)
        parts = urlsplit(url)
        if parts.scheme == "file" and not parts.netloc:
            path = Path(url2pathname(parts.path)).resolve()
            folders = (STATIC, *(game.folder / "static" for game in games().values()))
            if any(path.is_relative_to(folder.resolve()) for folder in folders):
                kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
                return URLFetcherResponse(url, path.read_bytes(), {"Content-Type": kind})
        raise ValueError(f"A sheet may load only Musterbook's own static files, not {url[:200]}")


@cache
def _load_fonts() -> FontConfiguration:
    configuration = FontConfiguration()
    CSS(string=build_font_rules(), font_config=configuration, url_fetcher=StaticFileFetcher())
    # It unpacks the fonts into a temporary folder, and Python does not finalise it on the way out.
    atexit.register(configuration.__del__)
    return configuration


@lru_cache(maxsize=32)
def _load_stylesheet(game: Game[Any], paper: Paper) -> CSS:
    base = f"{(game.folder / 'static').resolve().as_uri()}/"
    css = build_stylesheet(game, paper)
    return CSS(string=css, base_url=base, font_config=_load_fonts(), url_fetcher=StaticFileFetcher())


def lay_out(template: str, game: Game[Any], paper: Paper, **context: Any) -> Document:
    source = render_html(template, {"game": game, "paper": paper, **context})
    with _pango_lock:
        stylesheet = _load_stylesheet(game, Paper(paper.size, paper.ink_saving))
        return HTML(string=source, url_fetcher=StaticFileFetcher()).render(_load_fonts(), stylesheets=[stylesheet])


def write_pdf(parts: Sequence[Document], title: str) -> Pdf:
    document = parts[0].copy([page for part in parts for page in part.pages])
    document.metadata.title = strip_controls(title)
    with _pango_lock:
        data = document.write_pdf(pdf_variant="pdf/ua-1", finisher=add_writing_lines)
    missing = {code for font in document.fonts.values() for code in font.missing}
    return Pdf(data, "".join(map(chr, sorted(missing))))
