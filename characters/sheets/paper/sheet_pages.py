"""Lays out one sheet: a front page that is complete in itself, and as many pages behind it as the rest needs."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import segno

from characters.common.http import is_loopback_url
from characters.sheets.paper.layout import TIGHT, make_band, plan_front_page
from characters.sheets.paper.outline import build_outline
from characters.sheets.paper.types import Paper, Part, Printed, Typesetter, source_label
from rulesets.core.game import Game
from rulesets.core.questions import Text
from rulesets.core.sheet import Line, Section
from rulesets.core.values import Value

ROOM = {"a4": 186.0, "letter": 168.0}
"""This guesses the height of the columns in mm, before the bands take theirs."""
BAND_ROW = 27.0
EXTRAS = {"portrait": 8.0, "qr": 6.0, "stamp": 3.0}
NO_ROOM = -TIGHT.gain - 1
STORY_ROWS = 30
FIELD_LETTERS = 120
FIELD_LINES = 2
"""The notes field is sure to show this much without scrolling."""


def lay_out_sheet(typesetter: Typesetter[Part], printed: Printed, paper: Paper, place: int = 1) -> list[Part]:
    """Lay out a character's sheet. Its `place` in the file keeps its form fields apart from the others'."""
    evaluation = printed.evaluation
    sections = printed.chosen_sections(paper)
    if paper.fillable and not _fits_field(printed.notes):
        sections.append(Section("Play notes", "prose", [Line("", text=printed.notes)]))
        printed = replace(printed, notes="")
    context = {
        "printed": printed,
        "sheet": evaluation.sheet,
        "place": place,
        "pools": printed.pools,
        "draft": not evaluation.playable,
        "portrait": make_portrait_url(printed),
        # As a picture the code is drawn at once. As an SVG it would be hundreds of strokes.
        "qr": segno.make_qr(printed.share_url).png_data_uri(scale=8, border=0) if printed.share_url else "",
        "qr_is_loopback": is_loopback_url(printed.share_url),
        "stamp": _format_stamp(printed),
        "key_numbers": {line.name for line in evaluation.sheet.key_numbers},
        "unofficial": any(source_label(line.source) for section in sections for line in section.lines),
    }
    front, behind = _fit_front_page(typesetter, evaluation.game, paper, sections, context)
    working = _list_values(sections) if paper.working else []
    if not (behind or working):
        return [front]
    return [front, typesetter.lay_out("behind", evaluation.game, paper, sections=behind, working=working, **context)]


def lay_out_blank_sheet(typesetter: Typesetter[Part], game: Game[Any], paper: Paper) -> list[Part]:
    """Lay out a sheet to fill in by hand."""
    outline = build_outline(game)
    context = {"blank": True, "sheet": {"name": "Name:", "reminders": outline.reminders}, "place": 1, "pools": {}}
    long = [each for each in outline.build.questions.values() if isinstance(each, Text) and each.long]
    in_play = [Section(each.label, "prose", [Line("")]) for each in long if not (each.private or each.story)]
    front, behind = _fit_front_page(typesetter, game, paper, outline.sections + in_play, context)
    asked = [each for each in long if (paper.secrets if each.private else paper.story and each.story)]
    behind += [Section(each.label, "prose", [Line("")] * (STORY_ROWS // len(asked)), each.private) for each in asked]
    return [front, typesetter.lay_out("behind", game, paper, sections=behind, **context)] if behind else [front]


def _fit_front_page(
    typesetter: Typesetter[Part], game: Game[Any], paper: Paper, sections: Sequence[Section], context: Mapping[str, Any]
) -> tuple[Part, list[Section]]:
    """Return the front page, and the sections that are left for the pages behind it.

    The page is planned from guessed heights, laid out and measured, and then planned again if the guess was poor.
    """
    titles = {section.title for section in sections}
    unused = [each for each in build_outline(game).sections if each.style == "list" and each.title not in titles]
    room = ROOM[paper.size] - sum(height for part, height in EXTRAS.items() if context.get(part))
    room = max(room - BAND_ROW * sum(len(band.rows) for band in map(make_band, sections) if band), 0)
    plan = plan_front_page(sections, room, unused)
    first = True
    while True:
        page = typesetter.lay_out("front", game, paper, plan=plan, **context)
        if typesetter.measure_spare_room is None:
            return page, plan.behind
        spare = typesetter.measure_spare_room(page)
        measured = plan.height + spare - plan.spacing.gain
        if spare < 0 and room != NO_ROOM:
            # Each round takes something off the page: the columns' lines first, and last of all the bands.
            room = max(min(measured, room) - 1, -TIGHT.gain) if plan.height else NO_ROOM
            plan = plan_front_page(sections, room, unused)
        elif first and (fuller := plan_front_page(sections, measured, unused)).left_over < plan.left_over:
            room = measured
            plan = fuller
        else:
            return page, plan.behind
        first = False


def make_portrait_url(printed: Printed) -> str:
    return f"data:image/jpeg;base64,{b64encode(printed.portrait).decode()}" if printed.portrait else ""


def _format_stamp(printed: Printed) -> str:
    revision = "" if printed.revision is None else f"Revision {printed.revision}"
    date = f"{printed.date.day} {printed.date:%B %Y}" if printed.date else ""
    return " · ".join(filter(None, (printed.approval, printed.dice_note, revision, date)))


def _fits_field(notes: str) -> bool:
    """Say whether the notes field can show all of the notes. It is small, and has only the Latin font."""
    short = len(notes) <= FIELD_LETTERS and len(notes.splitlines()) <= FIELD_LINES
    return short and notes.encode("cp1252", "ignore").decode("cp1252") == notes


def _list_values(sections: Sequence[Section]) -> list[tuple[Line, Value]]:
    found = {line.value.key: (line, line.value) for section in sections for line in section.lines if line.value}
    return list(found.values())
