"""A sheet to fill in by hand."""

from typing import Any

from weasyprint import Document

from characters.sheets.paper import press
from characters.sheets.paper.fitting import front_page
from characters.sheets.paper.order import Paper
from characters.sheets.paper.outline import outline_of
from rulesets.core.game import Game
from rulesets.core.questions import Text
from rulesets.core.sheet import Line, Section

STORY_ROWS = 30


def pages(game: Game[Any], paper: Paper) -> list[Document]:
    outline = outline_of(game)
    context = {"blank": True, "sheet": {"name": "Name:", "reminders": outline.reminders}, "place": 1, "pools": {}}
    long = [each for each in outline.build.questions.values() if isinstance(each, Text) and each.long]
    in_play = [Section(each.label, "prose", [Line("")]) for each in long if not (each.private or each.story)]
    front, behind = front_page(game, paper, outline.sections + in_play, context)
    asked = [each for each in long if (paper.secrets if each.private else paper.story and each.story)]
    behind += [Section(each.label, "prose", [Line("")] * (STORY_ROWS // len(asked)), each.private) for each in asked]
    return [front, press.lay_out("behind", game, paper, sections=behind, **context)] if behind else [front]
