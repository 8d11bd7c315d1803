"""Finds a table's headings and reads the rows below them. Whatever is left out is named in a note or a fault."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

from rulesets.core import limits
from rulesets.core.packs.columns import FIELDS
from rulesets.core.packs.names import squash_name
from rulesets.core.packs.report import HEADER_WITHIN, MAX_FILLED_CELLS, MAX_ROWS, TOO_MANY, PackError, PackReport
from rulesets.core.words import join_words, quoted

FIELD_BY_HEADING = {squash_name(field): field for field in FIELDS}
SYNONYMS = {
    **dict.fromkeys(("item", "itemname"), "name"),
    **dict.fromkeys(("price", "costs"), "cost"),
    **dict.fromkeys(("requirement", "requirements", "prerequisite", "prerequisites"), "requires"),
    "description": "text",
    "details": "detail",
    "category": "group",
    "bonus": "bonuses",
    "rollbonus": "roll_bonuses",
}
UNIT_IN_HEADING = re.compile(r"[(\[].*| in .*", re.DOTALL | re.IGNORECASE)
"""This matches the end of "Cost (oz)" and of "Price in credits"."""
TOTALS = ("total", "totals", "grandtotal", "sum")


class FileRow(NamedTuple):
    """A row of a spreadsheet or CSV file, with its filled cells by column from 0."""

    number: int
    cells: dict[int, Any]
    width: int | None = None
    """In a CSV file, this is how many cells the line has, filled or not."""


class HeaderRow(NamedTuple):
    """The row of headings, with the column that holds each field."""

    row: FileRow
    fields: dict[str, int]


class RawEntry(NamedTuple):
    """An entry's values by field, as the file has them. An empty cell is None."""

    row: int
    values: dict[str, Any]


def read_table(source: Iterable[FileRow], report: PackReport) -> list[RawEntry]:
    rows: list[FileRow] = []
    for row in source:
        if len(rows) == MAX_ROWS:
            raise PackError(TOO_MANY)
        if len(row.cells) > MAX_FILLED_CELLS:
            raise PackError(f"It has more than {MAX_FILLED_CELLS} filled cells.", row.number)
        rows.append(row)
    if not rows:
        raise PackError("There is nothing to read: every cell is empty.")
    header = find_header(rows)
    if header is None:
        raise PackError(
            'No column is headed "name". Put a row of headings, such as name, cost and text, above the entries. '
            f"The first row holds {join_words(rows[0].cells.values(), most=4, show=quoted)}."
        )
    report.headings = {name: " ".join(header.row.cells[column].split()) for name, column in header.fields.items()}
    start = rows.index(header.row)
    if titles := [f"row {row.number} ({quoted(row.cells[min(row.cells)])})" for row in rows[:start]]:
        report.add_note(f"Skipped what stands above the headings: {join_words(titles, most=4)}.")
    body = [row for row in rows[start + 1 :] if _check_row(row, header, report)]
    if len(body) > 1 and _is_total(body[-1], header):
        report.add_note(f"Skipped row {body.pop().number}, which is a total.")
    _check_columns(header, body, report)
    return [RawEntry(row.number, {name: row.cells.get(at) for name, at in header.fields.items()}) for row in body]


def find_header(rows: Sequence[FileRow]) -> HeaderRow | None:
    headers = [header for row in rows[:HEADER_WITHIN] if "name" in (header := _read_header(row)).fields]
    # A title block may say "Name" too, but beside no other field.
    return next((header for header in headers if len(header.fields) > 1), headers[0] if headers else None)


def _read_header(row: FileRow) -> HeaderRow:
    """Read a row as headings. A field's own name wins over a synonym."""
    fields: dict[str, int] = {}
    for match in (_match_field, _match_synonym):
        for column, cell in row.cells.items():
            if name := match(cell):
                fields.setdefault(name, column)
    return HeaderRow(row, fields)


def _match_field(cell: Any) -> str | None:
    return FIELD_BY_HEADING.get(squash_name(_clean_heading(cell)))


def _match_synonym(cell: Any) -> str | None:
    name = squash_name(UNIT_IN_HEADING.sub("", _clean_heading(cell)))
    return FIELD_BY_HEADING.get(name) or SYNONYMS.get(name)


def _match_misspelling(cell: Any) -> str | None:
    name = squash_name(UNIT_IN_HEADING.sub("", _clean_heading(cell)))
    # Two letters swapped in a short word score no higher than an unrelated word does.
    swapped = [field for field in FIELDS if sorted(field) == sorted(name)]
    alike = [field for field in get_close_matches(name, FIELDS, cutoff=0.75) if field[0] == name[0]]
    return next(iter(swapped + alike), None)


def _clean_heading(cell: Any) -> str:
    return cell.replace("\ufeff", "") if isinstance(cell, str) and len(cell) <= limits.LINE else ""


def _check_row(row: FileRow, header: HeaderRow, report: PackReport) -> bool:
    """Report what is wrong with a row's shape, and return whether the row holds an entry."""
    if _match_field(row.cells.get(header.fields["name"])) and len(fields := _read_header(row).fields) > 1:
        if fields == header.fields:
            report.add_note(f"Skipped row {row.number}, which repeats the headings.")
            return False
        if "name" in fields:
            raise PackError("A second table with other headings begins here. Import each by itself.", row.number)
    if header.row.width is not None and max(row.cells) >= header.row.width:
        message = (
            f"It has more cells than there are headings: {quoted(row.cells[max(row.cells)])} is left over. "
            "Give that column a heading, or put quotation marks around a value that holds the separator."
        )
        report.add_fault(row.number, "", message)
    return True


def _is_total(row: FileRow, header: HeaderRow) -> bool:
    words = [row.cells[column] for name, column in header.fields.items() if column in row.cells and name != "cost"]
    return len(words) == 1 and squash_name(str(words[0])) in TOTALS


def _check_columns(header: HeaderRow, body: Sequence[FileRow], report: PackReport) -> None:
    """Report each filled column that is left out, or is read under another name."""
    first_filled = {column: row for row in reversed(body) for column in row.cells}
    read = {column: name for name, column in header.fields.items()}
    unknown = []
    unheaded = []
    for column, row in sorted(first_filled.items()):
        heading = header.row.cells.get(column)
        if column in read:
            if not _match_field(heading):
                report.add_note(f"Read the column {quoted(heading)} as {read[column]}.")
        elif heading is None:
            if header.row.width is None or column < header.row.width:
                unheaded.append(f"{quoted(row.cells[column])} in row {row.number}")
        elif name := _match_field(heading):
            report.add_fault(header.row.number, name, f"Two columns are headed {name}. Remove or rename one.")
        elif (name := _match_misspelling(heading)) and name not in header.fields and not _match_synonym(heading):
            advice = f"Head it {name} to have it read, or give it a clearly different heading to have it left out."
            report.add_fault(header.row.number, heading, f"Is {quoted(heading)} a misspelling of {name}? {advice}")
        else:
            unknown.append(heading)
    if unknown:
        names = join_words(unknown, most=MAX_FILLED_CELLS, show=quoted)
        report.add_note(f"Left out the column{'s' * (len(unknown) > 1)} {names}.")
    if unheaded:
        report.add_note(f"Left out what stands under no heading, such as {join_words(unheaded, most=4)}.")
