"""The PDFs that can be asked for. WeasyPrint is imported inside each, so that all else works without Pango."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from characters.sheets.paper.order import Paper, Pdf, Printed
from rulesets.core.game import Game
from rulesets.core.words import join_words

Progress = Callable[[int, int], object]
"""Told how many characters are laid out, and how many there are."""


def render(printed: Sequence[Printed], paper: Paper) -> Pdf:
    """A sheet for each character, in one file."""
    from characters.sheets.paper import press

    parts = _sheets(printed, paper)
    names = join_words(each.evaluation.sheet.name for each in printed)
    return press.bind(parts, f"{names} · {printed[0].evaluation.game.name}" if len(printed) == 1 else names)


def render_party(printed: Sequence[Printed], paper: Paper, title: str, progress: Progress | None = None) -> Pdf:
    """The sheets behind a roster."""
    from characters.sheets.paper import gm, press

    parts = _sheets(printed, paper, progress)
    return press.bind([gm.roster(printed, paper, title), *parts], title)


def render_cards(
    printed: Sequence[Printed], paper: Paper, title: str = "NPC cards", progress: Progress | None = None
) -> Pdf:
    """Cards to cut out, several a page. Each game starts a new page."""
    from characters.sheets.paper import gm, press

    _require(printed)
    parts, done = [], 0
    ordered = sorted(printed, key=lambda each: each.evaluation.game.name)
    for _, same_game in groupby(ordered, key=lambda each: each.evaluation.game):
        for count, part in gm.cards(list(same_game), paper):
            parts.append(part)
            done += count
            if progress:
                progress(done, len(printed))
    return press.bind(parts, title)


def render_blank(game: Game[Any], paper: Paper) -> Pdf:
    """A sheet to fill in by hand."""
    from characters.sheets.paper import blank, press

    return press.bind(blank.pages(game, paper), f"{game.name} character sheet")


def _sheets(printed: Sequence[Printed], paper: Paper, progress: Progress | None = None) -> list[Any]:
    from characters.sheets.paper.pages import pages

    _require(printed)
    parts = []
    for place, each in enumerate(printed, 1):
        parts += pages(each, paper, place)
        if progress:
            progress(place, len(printed))
    return parts


def _require(printed: Sequence[Printed]) -> None:
    if not printed:
        raise ValueError("There is no character to print.")
