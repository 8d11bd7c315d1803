"""Tells what kind of entry a list holds, where neither its rows nor the person who imports it say."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from rulesets.core.entries import Entry, Kind
from rulesets.core.game import Game
from rulesets.core.packs.cells import fold_name
from rulesets.core.packs.columns import list_columns
from rulesets.core.packs.names import find_kind
from rulesets.core.packs.tables import RawEntry


def find_likely_kinds(
    game: Game[Any], raw_entries: Sequence[RawEntry], known: Sequence[Entry], titles: Sequence[str]
) -> list[Kind]:
    """Return the kinds that the rows may be of. Each clue narrows them, unless it would leave none."""
    headings = {name for raw in raw_entries for name in raw.values} - {"kind", "replaces"}
    filled = {name for raw in raw_entries for name in headings if raw.values.get(name) is not None}
    names = {fold_name(name) for raw in raw_entries if isinstance(name := raw.values.get("name"), str)}
    columns = {kind.id: {column.name for column in list_columns(game, kind.id)} for kind in game.kinds}

    def has_the_columns(kind: Kind) -> bool:
        return filled <= columns[kind.id]

    def has_most_names(kind: Kind) -> bool:
        entries = (*game.shipped[kind.id].values(), *(entry for entry in known if entry.kind == kind.id))
        return 2 * len(names & {fold_name(entry.name) for entry in entries}) >= len(names) > 0

    def is_in_a_title(kind: Kind) -> bool:
        return any(find_kind([kind], word) for title in titles for word in _list_last_word(title))

    def is_our_export(kind: Kind) -> bool:
        # A short list has the columns of the simplest kind by chance, but seldom an id among them.
        return "id" in headings and headings == columns[kind.id]

    clues: tuple[Callable[[Kind], bool], ...] = (has_the_columns, is_our_export, is_in_a_title, has_most_names)
    kinds = list(game.kinds)
    for clue in clues:
        kinds = list(filter(clue, kinds)) or kinds
    return kinds


def _list_last_word(title: str) -> list[str]:
    """Return the word that ends a title such as "Long Haul gear (2).csv" or "gear template", if there is one."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\.\w+$", "", title))
    return [word for word in words if word.lower() != "template"][-1:]
