"""Writing XLSX."""

import io
import re
from collections.abc import Sequence

from openpyxl import Workbook
from openpyxl.styles import Font
from openpyxl.worksheet.datavalidation import DataValidation

from rulesets.core import limits
from rulesets.core.entries import Kind

WIDTHS = {"name": 28, "text": 70, "bonuses": 30, "requires": 30, "cost": 10, "keyterm": 10}
TEXT = "@"
"""In this cell format, "+1 Strength" is not taken for a formula, nor "6/2" for a date."""
NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
"""What XML cannot hold, and what would be taken for the escape of it."""


def write_xlsx(kind: Kind, names: Sequence[str], rows: Sequence[Sequence[object]]) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = kind.id, "B2"
    for column, name in enumerate(names, 1):
        heading = sheet.cell(1, column, name)
        heading.font = Font(bold=True)
        letter = heading.column_letter
        sheet.column_dimensions[letter].width = WIDTHS.get(name, 18)
        if name != "cost":
            sheet.column_dimensions[letter].number_format = TEXT
        if name in kind.options:
            offered = f'"{",".join(kind.options[name].values())}"'
            cells = f"{letter}2:{letter}{limits.ENTRIES + 1}"
            sheet.add_data_validation(DataValidation("list", formula1=offered, allow_blank=True, sqref=cells))
    for number, row in enumerate(rows, 2):
        for column, value in enumerate(row, 1):
            if value and isinstance(value, str):
                cell = sheet.cell(number, column, NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", value))
                # openpyxl would store text that begins with "=" as a formula.
                cell.data_type, cell.number_format = "s", TEXT
            elif value not in ("", None):
                sheet.cell(number, column, value)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
