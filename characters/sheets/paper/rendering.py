"""Renders each kind of PDF. The functions import WeasyPrint when called, so that all else works without Pango."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from characters.sheets.paper import gm_pages, sheet_pages
from characters.sheets.paper.types import Paper, Pdf, Printed
from rulesets.core.game import Game
from rulesets.core.search import name_sort_key
from rulesets.core.words import join_words

Progress = Callable[[int, int], object]
"""This is called with the number of characters that are laid out, and the number in all."""


def render(printed: Sequence[Printed], paper: Paper) -> Pdf:
    """Render a sheet for each character, in one file."""
    from characters.sheets.paper import engine

    parts = _lay_out_sheets(printed, paper)
    names = join_words(each.evaluation.sheet.name for each in printed)
    return engine.write_pdf(parts, f"{names} · {printed[0].evaluation.game.name}" if len(printed) == 1 else names)


def render_party(printed: Sequence[Printed], paper: Paper, title: str, progress: Progress | None = None) -> Pdf:
    """Render a roster, followed by each character's sheet."""
    from characters.sheets.paper import engine

    parts = _lay_out_sheets(printed, paper, progress)
    return engine.write_pdf([gm_pages.lay_out_roster(engine.WEASYPRINT, printed, paper, title), *parts], title)


def render_cards(
    printed: Sequence[Printed], paper: Paper, title: str = "NPC cards", progress: Progress | None = None
) -> Pdf:
    """Render cards to cut out, several a page. Each game starts a new page."""
    from characters.sheets.paper import engine

    _require_characters(printed)
    parts = []
    done = 0
    ordered = sorted(printed, key=lambda each: name_sort_key(each.evaluation.game.name))
    for _, same_game in groupby(ordered, key=lambda each: each.evaluation.game):
        for count, part in gm_pages.lay_out_cards(engine.WEASYPRINT, list(same_game), paper):
            parts.append(part)
            done += count
            if progress:
                progress(done, len(printed))
    return engine.write_pdf(parts, title)


def render_blank(game: Game[Any], paper: Paper) -> Pdf:
    """Render a sheet to fill in by hand."""
    from characters.sheets.paper import engine

    parts = sheet_pages.lay_out_blank_sheet(engine.WEASYPRINT, game, paper)
    return engine.write_pdf(parts, f"{game.name} character sheet")


def _lay_out_sheets(printed: Sequence[Printed], paper: Paper, progress: Progress | None = None) -> list[Any]:
    from characters.sheets.paper import engine

    _require_characters(printed)
    parts = []
    for place, each in enumerate(printed, 1):
        parts += sheet_pages.lay_out_sheet(engine.WEASYPRINT, each, paper, place)
        if progress:
            progress(place, len(printed))
    return parts


def _require_characters(printed: Sequence[Printed]) -> None:
    if not printed:
        raise ValueError("There is no character to print.")
