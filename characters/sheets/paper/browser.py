"""Writes the paper layout as HTML for a browser to print, which needs no Pango.

The templates, the stylesheets and the plan of each page are the PDF's. The server cannot measure a browser's page, so
static/js/paper.js shrinks a front page that comes out too long.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from django.utils.safestring import SafeString, mark_safe

from characters.sheets.paper import gm_pages, sheet_pages
from characters.sheets.paper.templating import render_html
from characters.sheets.paper.types import Paper, Printed, Typesetter
from rulesets.core.game import Game


def _lay_out(template: str, game: Game[Any], paper: Paper, **context: Any) -> str:
    return render_html(
        template, {"base": "paper/leaf.html", "in_browser": True, "game": game, "paper": paper} | context
    )


BROWSER = Typesetter(_lay_out, measure_spare_room=None)


def write_sheet(printed: Printed, paper: Paper) -> SafeString:
    return _join(sheet_pages.lay_out_sheet(BROWSER, printed, paper))


def write_blank(game: Game[Any], paper: Paper) -> SafeString:
    return _join(sheet_pages.lay_out_blank_sheet(BROWSER, game, paper))


def write_party(party: Sequence[Printed], paper: Paper, title: str) -> SafeString:
    """Write a roster, followed by each character's sheet. A page has one stylesheet, so all must be of one game."""
    parts = [gm_pages.lay_out_roster(BROWSER, party, paper, title)]
    for place, each in enumerate(party, 1):
        parts += sheet_pages.lay_out_sheet(BROWSER, each, paper, place)
    return _join(parts)


def write_cards(npcs: Sequence[Printed], paper: Paper) -> SafeString:
    """Write cards to cut out. All must be of one game."""
    return _join(part for _, part in gm_pages.lay_out_cards(BROWSER, npcs, paper))


def _join(parts: Iterable[str]) -> SafeString:
    return mark_safe("".join(parts))  # The templates have escaped each part.
