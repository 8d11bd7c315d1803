"""Fills the front page: guess an arrangement, lay it out, measure it, and correct the guess."""

from collections.abc import Mapping, Sequence
from typing import Any

from weasyprint import Document

from characters.sheets.paper import finishing, press
from characters.sheets.paper.arranging import TIGHT, arrange, band_of
from characters.sheets.paper.order import Paper
from characters.sheets.paper.outline import outline_of
from rulesets.core.game import Game
from rulesets.core.sheet import Section

ROOM = {"a4": 186.0, "letter": 168.0}
"""A guess in mm at the height of the columns, before the bands take theirs."""
BAND_ROW = 27.0
EXTRAS = {"portrait": 8.0, "qr": 6.0, "stamp": 3.0}
NO_ROOM = -TIGHT.gain - 1


def front_page(
    game: Game[Any], paper: Paper, sections: Sequence[Section], context: Mapping[str, Any]
) -> tuple[Document, list[Section]]:
    """The page, and what is left for the pages behind it."""
    titles = {section.title for section in sections}
    unused = [each for each in outline_of(game).sections if each.style == "list" and each.title not in titles]
    room = ROOM[paper.size] - sum(height for part, height in EXTRAS.items() if context.get(part))
    room = max(room - BAND_ROW * sum(len(band.rows) for band in map(band_of, sections) if band), 0)
    plan, first = arrange(sections, room, unused), True
    while True:
        page = press.lay_out("front", game, paper, plan=plan, **context)
        spare = finishing.spare(page.pages[0])
        measured = plan.height + spare - plan.spacing.gain
        if spare < 0 and room != NO_ROOM:
            # Each round takes something off the page: the columns' lines first, and last of all the bands.
            room = max(min(measured, room) - 1, -TIGHT.gain) if plan.height else NO_ROOM
            plan = arrange(sections, room, unused)
        elif first and (fuller := arrange(sections, measured, unused)).left_over < plan.left_over:
            room, plan = measured, fuller
        else:
            finishing.stretch_notes(page.pages[0])
            return page, plan.behind
        first = False
