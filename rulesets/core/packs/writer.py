"""Writes packs, tables and templates to download. Each reads back as it was written."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any, Literal

from rulesets.core import limits
from rulesets.core.character import FORMAT
from rulesets.core.entries import POOL_FIELDS, Entry, Kind
from rulesets.core.game import Game
from rulesets.core.packs.cells import CellError, escape_formulas, parse_number, parse_pairs
from rulesets.core.packs.columns import FIELDS, PAIR_FIELDS, list_columns
from rulesets.core.packs.names import PackLibrary

TableFormat = Literal["csv", "xlsx"]

COLUMN_WIDTHS = {"name": 28, "text": 70, "bonuses": 30, "requires": 30, "cost": 10, "keyterm": 10}
TEXT_FORMAT = "@"
"""In this cell format, "+1 Strength" is not taken for a formula, nor "6/2" for a date."""
NEEDS_XML_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
"""This matches what XML cannot hold, and what would be taken for the escape of it."""


def pack_to_json(game: Game[Any], entries: Iterable[Entry]) -> dict[str, Any]:
    content = [entry.model_dump(mode="json", exclude_defaults=True, exclude={"source"}) for entry in entries]
    return {"format": FORMAT, "game": game.id, "content": content}


def write_table(game: Game[Any], kind_id: str, entries: Sequence[Entry], form: TableFormat) -> bytes:
    """Write the entries of one kind. The others lend their names to the cells that refer to them."""
    kind = game.kind[kind_id]
    written = [entry for entry in entries if entry.kind == kind_id]
    filled = {name for entry in written for name in entry.model_dump(exclude_defaults=True)}
    names = [column.name for column in list_columns(game, kind_id)]
    names += [name for name in FIELDS if name in filled and name not in (*names, "kind", "replaces")]
    library = PackLibrary(game, entries)
    rows = [[_format_field(library, kind, name, getattr(entry, name)) for name in names] for entry in written]
    return write_csv([names, *rows]) if form == "csv" else _write_xlsx(kind, names, rows)


def write_template(game: Game[Any], kind_id: str, form: TableFormat) -> bytes:
    """Write the headings alone, since an example row would sooner or later be imported."""
    return write_table(game, kind_id, (), form)


def _format_field(library: PackLibrary, kind: Kind, name: str, value: Any) -> object:
    if name == "cost" and value is not None:
        cost = Decimal(f"{value.normalize():f}")
        # Three decimals could be taken for thousands, so such a cost gets a fourth.
        return cost if len(set(parse_number(str(cost), kind).values())) == 1 else Decimal(f"{cost:.4f}")
    if name in ("keyterm", "award_reminder"):
        return "yes" if value else ""
    if name in PAIR_FIELDS:
        return "; ".join(_format_pair(library, kind, name, key, amount) for key, amount in value.items())
    if name in POOL_FIELDS:
        return "; ".join(f"{amount} {library.label(key)}" for key, amount in value.items())
    if name == "attack" and value:
        with suppress(CellError):
            if library.get_lookup(kind.id, name)(library.label(value)) == value:
                return library.label(value)
    if name == "carries":
        return ", ".join(value)
    if name == "uses":
        return value or None
    return kind.options.get(name, {}).get(value, value)


def _format_pair(library: PackLibrary, kind: Kind, name: str, key: str, amount: int) -> str:
    """Write a value by its label, or by its key if the label would be read as something else."""
    number = f"{amount:+}" if name in ("bonuses", "roll_bonuses") else str(amount)
    labelled = f"{library.label(key)} {number}"
    with suppress(CellError):
        if parse_pairs(labelled, library.get_lookup(kind.id, name), "") == {key: amount}:
            return labelled
    return f"{key} {number}"


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Write a file that Excel opens as UTF-8, and in which it runs no text as a formula."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_format_csv_cell, row) for row in rows)
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _format_csv_cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return escape_formulas(f"{value:f}" if isinstance(value, Decimal) else str(value))


def _write_xlsx(kind: Kind, names: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    # openpyxl takes longer to load than most packs take to read.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.active
    sheet.title = kind.id
    sheet.freeze_panes = "B2"
    for column, name in enumerate(names, 1):
        heading = sheet.cell(1, column, name)
        heading.font = Font(bold=True)
        letter = heading.column_letter
        sheet.column_dimensions[letter].width = COLUMN_WIDTHS.get(name, 18)
        if name != "cost":
            sheet.column_dimensions[letter].number_format = TEXT_FORMAT
        if name in kind.options:
            offered = f'"{",".join(kind.options[name].values())}"'
            cells = f"{letter}2:{letter}{limits.ENTRIES + 1}"
            sheet.add_data_validation(DataValidation("list", formula1=offered, allow_blank=True, sqref=cells))
    for number, row in enumerate(rows, 2):
        for column, value in enumerate(row, 1):
            if value and isinstance(value, str):
                cell = sheet.cell(number, column, NEEDS_XML_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
                cell.data_type = "s"  # openpyxl would store text that begins with "=" as a formula.
                cell.number_format = TEXT_FORMAT
            elif value not in ("", None):
                sheet.cell(number, column, value)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
