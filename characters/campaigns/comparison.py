"""The party side by side: who is best at what, and what nobody covers."""

from collections.abc import Sequence
from dataclasses import dataclass

from characters.models import Campaign, Character
from characters.services.content import campaign_library
from rulesets.core.search import name_sort_key
from rulesets.core.words import Amount, figure, join_words

MOST_COLUMNS = 80
MOST_NAMED = 40


@dataclass
class Comparison:
    """A table with a row for each character and a column for each value."""

    columns: dict[str, str]
    """The name of each column, by its value key."""
    rows: list[tuple[Character, list[Amount | None]]]
    uncovered: str

    @property
    def cells(self) -> list[tuple[Character, list[tuple[str, bool]]]]:
        """Each number as it is shown, and whether it is the best in a column where not all are equal."""
        columns = [set(column) for column in zip(*(amounts for _, amounts in self.rows), strict=True)]
        best = [max(each for each in column if each is not None) if len(column) > 1 else None for column in columns]

        def cell(amount: Amount | None, top: Amount | None) -> tuple[str, bool]:
            return ("", False) if amount is None else (figure(amount), amount == top)

        return [(character, list(map(cell, amounts, best))) for character, amounts in self.rows]


def compare_characters(
    campaign: Campaign, characters: Sequence[Character], sort: str = "", most: int | None = MOST_COLUMNS
) -> Comparison:
    game = campaign.game
    library = campaign_library(campaign)
    families = tuple(key for key in game.compared if key.endswith(":"))
    # Names come from each character's own library, since a custom skill is in no other.
    owned = {
        key: character.evaluation.library.label(key)
        for character in characters
        for key, total in character.evaluation.values.totals.items()
        if total and key.startswith(families)
    }
    fixed = {key: library.label(key) for key in game.compared if key not in families}
    columns = dict([*fixed.items(), *sorted(owned.items(), key=lambda item: name_sort_key(item[1]))][:most])

    totals = [character.evaluation.values.totals for character in characters]
    rows = [(character, [each.get(key) for key in columns]) for character, each in zip(characters, totals, strict=True)]
    if sort in columns:
        place = list(columns).index(sort)
        rows.sort(key=lambda row: (row[1][place] is None, -(row[1][place] or 0)))
    else:
        rows.sort(key=lambda row: name_sort_key(row[0]))

    entries = (library.entry_of(key) for key in library.expand(families) if key not in owned)
    gaps = [name for key, name in fixed.items() if not any(each.get(key) for each in totals)]
    gaps += [entry.name for entry in entries if entry and not library.refusal(entry)]
    return Comparison(columns, rows, join_words(gaps, most=MOST_NAMED))
