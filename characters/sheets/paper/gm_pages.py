"""Lays out the GM's pages: the party's roster, and NPC cards."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from characters.sheets.paper.sheet_pages import make_portrait_url
from characters.sheets.paper.types import Paper, Part, Printed, Typesetter
from rulesets.core.evaluation import Evaluation
from rulesets.core.sheet import Line, Section, Sheet

ROOMY_ROSTER = 14
"""Up to this many characters, each has two lines."""
CARDS_AT_ONCE = 12
CARD_LETTERS = 1_400
"""A longer card takes the page's whole width, where it can run on to the next page."""


class NpcCard(NamedTuple):
    evaluation: Evaluation
    portrait: str
    sections: list[Section]

    @property
    def vitals(self) -> Section | None:
        """The first numbers with a pool among them. A fight needs these, so they are drawn large."""
        return next(filter(_has_pools, self.sections), None)

    @property
    def letters(self) -> int:
        sheet = self.evaluation.sheet
        texts = [sheet.name, sheet.tagline, sheet.concept]
        for section in self.sections:
            for line in section.lines:
                texts.append(line.text if section.style == "prose" else f"{line.name} {line.shown} {line.note}")
        return sum(map(len, texts))


def lay_out_roster(typesetter: Typesetter[Part], party: Sequence[Printed], paper: Paper, title: str) -> Part:
    """Lay out a table for each game, in the first game's theme."""
    games = list(dict.fromkeys(each.evaluation.game for each in party))
    tables = [_build_table([each for each in party if each.evaluation.game is game]) for game in games]
    return typesetter.lay_out(
        "roster",
        games[0],
        paper,
        title=title,
        tables=tables,
        crowded=len(party) > ROOMY_ROSTER,
        credit=" ".join(game.credit for game in games),
    )


def _build_table(party: Sequence[Printed]) -> dict[str, Any]:
    numbers = [_pick_roster_numbers(each.evaluation.sheet) for each in party]
    heads = list(dict.fromkeys(head for row in sorted(numbers, key=len, reverse=True) for head in row))
    rows = [(each, [row.get(head) for head in heads]) for each, row in zip(party, numbers, strict=True)]
    return {"game": party[0].evaluation.game, "heads": heads, "rows": rows}


def _pick_roster_numbers(sheet: Sheet) -> dict[str, Line]:
    scores = [line for section in sheet.sections if section.style == "scores" for line in section.lines]
    return {line.short or line.name: line for line in (*scores, *sheet.key_numbers)}


def lay_out_cards(typesetter: Typesetter[Part], npcs: Sequence[Printed], paper: Paper) -> Iterator[tuple[int, Part]]:
    """Lay out the cards of one game in batches, and yield each batch's number of cards with its pages."""
    for start in range(0, len(npcs), CARDS_AT_ONCE):
        batch = [
            NpcCard(each.evaluation, make_portrait_url(each), _pick_card_sections(each, paper))
            for each in npcs[start : start + CARDS_AT_ONCE]
        ]
        rows: list[tuple[str, list[NpcCard]]] = []
        for card in batch:
            if card.letters > CARD_LETTERS:
                rows.append(("alone", [card]))
            elif rows and rows[-1][0] == "pair" and len(rows[-1][1]) == 1:
                rows[-1][1].append(card)
            else:
                rows.append(("pair", [card]))
        yield len(batch), typesetter.lay_out("cards", npcs[0].evaluation.game, paper, rows=rows)


def _has_pools(section: Section) -> bool:
    return section.style == "numbers" and any(line.pool for line in section.lines)


def _is_nil(line: Line) -> bool:
    """Tell whether a row says nothing. One at zero with a note, such as a Heroic mark, still does."""
    return line.value is not None and not line.value.total and not line.note


def _pick_card_sections(npc: Printed, paper: Paper) -> list[Section]:
    """Return the sections without the story, personal details and rows that stand at zero."""
    kept = []
    for section in npc.chosen_sections(replace(paper, story=False)):
        lines = [line for line in section.lines if section.style == "scores" or not _is_nil(line)]
        if lines and section.style != "facts":
            kept.append(replace(section, lines=lines))
    return kept
