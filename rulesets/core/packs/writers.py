"""Packs, tables and templates to download. Each reads back as it was written."""

from collections.abc import Iterable
from typing import Any, Literal

from rulesets.core.character import FORMAT
from rulesets.core.entries import Entry, Kind
from rulesets.core.game import Game
from rulesets.core.packs import cells
from rulesets.core.packs.columns import PAIRS, columns
from rulesets.core.packs.delimited import write_csv
from rulesets.core.packs.header import FIELDS
from rulesets.core.packs.prices import unmistakable
from rulesets.core.packs.vocabulary import Vocabulary

TableFormat = Literal["csv", "xlsx"]


def pack_json(game: Game[Any], entries: Iterable[Entry]) -> dict[str, Any]:
    content = [entry.model_dump(mode="json", exclude_defaults=True, exclude={"source"}) for entry in entries]
    return {"format": FORMAT, "game": game.id, "content": content}


def pack_table(game: Game[Any], kind_id: str, entries: Iterable[Entry], form: TableFormat) -> bytes:
    """Those of `entries` that are of this kind. The others lend their names to the cells that refer to them."""
    kind, every = game.kind[kind_id], list(entries)
    written = [entry for entry in every if entry.kind == kind_id]
    filled = {name for entry in written for name in entry.model_dump(exclude_defaults=True)}
    names = [column.name for column in columns(game, kind_id)]
    names += [name for name in FIELDS if name in filled and name not in (*names, "kind")]
    vocabulary = Vocabulary(game, every)
    rows = [[_cell(vocabulary, kind, name, getattr(entry, name)) for name in names] for entry in written]
    if form == "csv":
        return write_csv([names, *rows])
    # openpyxl is slow to load.
    from rulesets.core.packs.worksheet import write_xlsx

    return write_xlsx(kind, names, rows)


def template(game: Game[Any], kind_id: str, form: TableFormat) -> bytes:
    """Headings only: an example row would sooner or later be imported."""
    return pack_table(game, kind_id, (), form)


def _cell(vocabulary: Vocabulary, kind: Kind, name: str, value: Any) -> object:
    if name == "cost":
        return None if value is None else unmistakable(value, kind)
    if name == "keyterm":
        return "yes" if value else ""
    if name in PAIRS:
        return "; ".join(_pair(vocabulary, kind, name, key, amount) for key, amount in value.items())
    return kind.options.get(name, {}).get(value, value)


def _pair(vocabulary: Vocabulary, kind: Kind, name: str, key: str, amount: int) -> str:
    """By label, unless that would be read as something else."""
    number = f"{amount:+}" if name == "bonuses" else str(amount)
    labelled = f"{vocabulary.label(key)} {number}"
    try:
        clear = cells.pairs(labelled, vocabulary.lookup(kind, name), "") == {key: amount}
    except cells.CellError:
        clear = False
    return labelled if clear else f"{key} {number}"
