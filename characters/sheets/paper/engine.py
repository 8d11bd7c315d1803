"""Calls WeasyPrint, to lay out pages and to join them into one tagged PDF."""

import atexit
import logging
import mimetypes
import threading
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit
from urllib.request import DataHandler, Request, url2pathname

from weasyprint import CSS, HTML, Document
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcher, URLFetcherResponse

from characters.sheets.paper.notes_area import add_writing_lines, measure_spare_room, stretch_notes_field
from characters.sheets.paper.stylesheets import STATIC, build_font_rules, build_stylesheet
from characters.sheets.paper.templating import render_html, strip_controls
from characters.sheets.paper.types import Paper, Pdf, Typesetter
from rulesets.core.game import Game, games

# `Pdf.undrawable` reports these once. WeasyPrint would log a line for every letter of a story.
logging.getLogger("weasyprint").addFilter(lambda record: not str(record.msg).startswith(".notdef"))

MEDIA_TYPES = mimetypes.MimeTypes()
"""These are Python's own. The module's would take in the Windows registry, which any program can change."""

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
                kind = MEDIA_TYPES.guess_type(path.name)[0] or "application/octet-stream"
                return URLFetcherResponse(url, path.read_bytes(), {"Content-Type": kind})
        raise ValueError(f"A sheet may load only Musterbook's own static files, not {url[:200]}")


class Fonts(NamedTuple):
    configuration: FontConfiguration
    files: list[Path]
    """WeasyPrint unpacks the fonts into a temporary folder, and Pango opens each one when it is first needed."""


def _get_fonts() -> FontConfiguration:
    """Return the fonts, unpacked again if the system has cleaned up its temporary folder since."""
    if not all(path.exists() for path in _load_fonts().files):
        _load_fonts.cache_clear()
        _load_stylesheet.cache_clear()
    return _load_fonts().configuration


@cache
def _load_fonts() -> Fonts:
    configuration = FontConfiguration()
    CSS(string=build_font_rules(), font_config=configuration, url_fetcher=StaticFileFetcher())
    # Python does not finalise it on the way out, which would leave the folder behind.
    atexit.register(configuration.__del__)
    # The folder has no public name. The public way, a new configuration for each PDF, unpacks every font each time.
    return Fonts(configuration, list(configuration._folder.iterdir()))


@lru_cache(maxsize=32)
def _load_stylesheet(game: Game[Any], paper: Paper) -> CSS:
    base = f"{(game.folder / 'static').resolve().as_uri()}/"
    css = build_stylesheet(game, paper)
    return CSS(string=css, base_url=base, font_config=_load_fonts().configuration, url_fetcher=StaticFileFetcher())


def _lay_out(template: str, game: Game[Any], paper: Paper, **context: Any) -> Document:
    source = render_html(template, {"base": "paper/base.html", "game": game, "paper": paper, **context})
    with _pango_lock:
        fonts = _get_fonts()
        stylesheet = _load_stylesheet(game, Paper(paper.size, paper.ink_saving))
        return HTML(string=source, url_fetcher=StaticFileFetcher()).render(fonts, stylesheets=[stylesheet])


WEASYPRINT = Typesetter(_lay_out, measure_spare_room)


def write_pdf(parts: Sequence[Document], title: str) -> Pdf:
    document = parts[0].copy([page for part in parts for page in part.pages])
    for page in document.pages:
        stretch_notes_field(page)
    document.metadata.title = strip_controls(title)
    with _pango_lock:
        data = document.write_pdf(pdf_variant="pdf/ua-1", finisher=add_writing_lines)
    missing = {code for font in document.fonts.values() for code in font.missing}
    return Pdf(data, "".join(map(chr, sorted(missing))))
