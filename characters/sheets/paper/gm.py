"""Pages for the GM: the party's roster, and NPC cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from weasyprint import Document

from characters.sheets.paper import press
from characters.sheets.paper.order import Paper, Printed
from characters.sheets.paper.pages import portrait_of
from rulesets.core.sheet import Line, Sheet

ROOMY_ROSTER = 14
"""Up to this many characters, each has two lines."""
CARDS_AT_ONCE = 12


def roster(party: Sequence[Printed], paper: Paper, title: str) -> Document:
    """A table for each game, under the face of the first."""
    games = list(dict.fromkeys(each.evaluation.game for each in party))
    tables = [_table([each for each in party if each.evaluation.game is game]) for game in games]
    return press.lay_out(
        "roster",
        games[0],
        paper,
        title=title,
        tables=tables,
        crowded=len(party) > ROOMY_ROSTER,
        credit=" ".join(game.credit for game in games),
    )


def _table(party: Sequence[Printed]) -> dict[str, Any]:
    numbers = [_at_a_glance(each.evaluation.sheet) for each in party]
    heads = list(dict.fromkeys(head for row in sorted(numbers, key=len, reverse=True) for head in row))
    rows = [(each, [row.get(head) for head in heads]) for each, row in zip(party, numbers, strict=True)]
    return {"game": party[0].evaluation.game, "heads": heads, "rows": rows}


def _at_a_glance(sheet: Sheet) -> dict[str, Line]:
    scores = [line for section in sheet.sections if section.style == "scores" for line in section.lines]
    return {line.short or line.name: line for line in (*scores, *sheet.key_numbers)}


def cards(npcs: Sequence[Printed], paper: Paper) -> Iterator[tuple[int, Document]]:
    """The pages for NPCs of one game, a few at a time, each batch with its number of cards."""
    # A card is a summary: it has no room for a story, and no form fields.
    paper = replace(paper, story=False, fillable=False)
    for start in range(0, len(npcs), CARDS_AT_ONCE):
        batch = [
            {"evaluation": each.evaluation, "portrait": portrait_of(each), "sections": each.chosen_sections(paper)}
            for each in npcs[start : start + CARDS_AT_ONCE]
        ]
        pairs = [batch[index : index + 2] for index in range(0, len(batch), 2)]
        yield len(batch), press.lay_out("cards", npcs[0].evaluation.game, paper, pairs=pairs)
