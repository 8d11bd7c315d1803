"""Finding the row that names the columns, and the field that each of them holds."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from rulesets.core import limits
from rulesets.core.entries import Entry
from rulesets.core.packs.names import bare
from rulesets.core.packs.reading import HEADER_WITHIN, Row

FIELDS = tuple(name for name in Entry.model_fields if name != "source")
SYNONYMS = {
    "item": "name",
    "itemname": "name",
    "price": "cost",
    "costs": "cost",
    "description": "text",
    "details": "detail",
    "category": "group",
    "bonus": "bonuses",
    "requirement": "requires",
    "requirements": "requires",
    "prerequisite": "requires",
    "prerequisites": "requires",
}
REMARK = re.compile(r"[(\[].*| in .*", re.DOTALL | re.IGNORECASE)
"""As in "Cost (oz)" and "Price in credits"."""


class Header(NamedTuple):
    row: Row
    fields: dict[str, int]
    """Field to column."""


def find_header(rows: Sequence[Row]) -> Header | None:
    named = [header for row in rows[:HEADER_WITHIN] if "name" in (header := as_header(row)).fields]
    # A title block may say "Name" too, but beside no other field.
    return next((header for header in named if len(header.fields) > 1), named[0] if named else None)


def as_header(row: Row) -> Header:
    fields: dict[str, int] = {}
    for meaning in (field_named, field_meant):
        for column, cell in row.cells.items():
            if name := meaning(cell):
                fields.setdefault(name, column)
    return Header(row, fields)


def field_named(cell: Any) -> str | None:
    return name if (name := bare(_heading(cell))) in FIELDS else None


def field_meant(cell: Any) -> str | None:
    name = bare(REMARK.sub("", _heading(cell))).lstrip("#")
    return name if name in FIELDS else SYNONYMS.get(name)


def field_misspelt(cell: Any) -> str | None:
    name = bare(REMARK.sub("", _heading(cell)))
    # Two letters swapped in a short word score no higher than an unrelated word does.
    swapped = [field for field in FIELDS if sorted(field) == sorted(name)]
    alike = [field for field in get_close_matches(name, FIELDS, cutoff=0.75) if field[0] == name[0]]
    return next(iter(swapped + alike), None)


def _heading(cell: Any) -> str:
    return cell.replace("\ufeff", "") if isinstance(cell, str) and len(cell) <= limits.LINE else ""
