"""Reading XLSX.

openpyxl's worksheets pad every row to the size that the file claims, and give a formula that was never worked out as an
empty cell. Its parser, one level down, yields only the cells that exist.
"""

import io
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any, NamedTuple

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from rulesets.core.entries import Kind
from rulesets.core.packs.header import find_header
from rulesets.core.packs.names import kind_named
from rulesets.core.packs.reading import PACK_BYTES, TOO_LARGE, RefusedError, Report, Row, Spoilt, check_size
from rulesets.core.words import join_words, quoted

NOT_A_WORKBOOK = "The file is damaged, or is not an XLSX workbook. Save it as XLSX or CSV and try again."
TOO_LARGE_UNPACKED = f"{TOO_LARGE} once unpacked. Save the one sheet as CSV, or split it."


class Sheet(NamedTuple):
    title: str
    hidden: bool
    rows: list[Row]
    refusal: RefusedError | None
    """Why it could not be read to its end. That matters only if it is the sheet that we want."""


def read_rows(data: bytes, kind: Kind | None, report: Report) -> list[Row]:
    """The rows of the sheet that is most likely meant."""
    try:
        sheets = [sheet for sheet in _sheets(_unpacked(data)) if sheet.rows or sheet.refusal]
    except RefusedError:
        raise
    except Exception as error:
        # openpyxl has no error of its own: a damaged part fails in whichever line first trips over it.
        raise RefusedError(NOT_A_WORKBOOK) from error
    if not sheets:
        return []
    chosen = max(sheets, key=lambda sheet: _promise(sheet, kind))
    if others := [sheet.title for sheet in sheets if sheet is not chosen]:
        report.note(f"Read the sheet {quoted(chosen.title)}, and left out {join_words(others, show=quoted)}.")
    if chosen.refusal:
        raise chosen.refusal
    return chosen.rows


def _promise(sheet: Sheet, kind: Kind | None) -> tuple[bool, bool, bool, int]:
    header = find_header(sheet.rows)
    if header is None or header.row is sheet.rows[-1]:
        return False, False, not sheet.hidden, 0
    return True, not sheet.hidden, bool(kind and kind_named([kind], sheet.title)), len(header.fields)


def _unpacked(data: bytes) -> io.BytesIO:
    """A copy without compression, in which no part can be larger than it claims."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        parts = {part.filename: part for part in packed.infolist()}
        if sum(part.file_size for part in parts.values()) > PACK_BYTES:
            raise RefusedError(TOO_LARGE_UNPACKED)
        for name, part in parts.items():
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise RefusedError(NOT_A_WORKBOOK)
            with packed.open(part) as file:
                content = file.read(part.file_size)
            # XML entities are another kind of compression, and no spreadsheet writes them.
            if b"<!ENTITY" in content.replace(b"\0", b""):
                raise RefusedError(NOT_A_WORKBOOK)
            plain.writestr(name, content)
    return copy


def _sheets(file: io.BytesIO) -> Iterator[Sheet]:
    book = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
    book.read_manifest()
    book.read_strings()
    book.read_workbook()
    apply_stylesheet(book.archive, book.wb)
    characters = 0
    for target, sheet in {link.target: sheet for sheet, link in book.parser.find_sheets()}.items():
        rows: list[Row] = []
        refusal = None
        with book.archive.open(target) as source:
            parser = WorkSheetParser(source, book.shared_strings, data_only=True, date_formats=book.wb._date_formats)
            _mind_formulas(parser)
            for number, found in parser.parse():
                # A text is stored once however many cells show it, so this too is unpacking.
                characters += sum(len(cell["value"]) for cell in found if isinstance(cell["value"], str))
                if characters > PACK_BYTES:
                    raise RefusedError(TOO_LARGE_UNPACKED)
                row = Row(number, {cell["column"] - 1: value for cell in found if (value := _value(cell)) != ""})
                try:
                    check_size(row, len(rows))
                except RefusedError as error:
                    refusal = error
                    break
                if row.cells:
                    rows.append(row)
        yield Sheet(sheet.name, sheet.state != "visible", rows, refusal)


def _mind_formulas(parser: Any) -> None:
    parse_cell = parser.parse_cell

    def parse(element: Any) -> Any:
        cell = parse_cell(element)
        # A formula that came out as empty text is of the type "str".
        if cell["value"] is None and cell["data_type"] != "str" and element.find(FORMULA_TAG) is not None:
            cell["value"] = Spoilt(
                "This formula has no saved result. Open the file in a spreadsheet and save it again."
            )
        return cell

    parser.parse_cell = parse


def _value(cell: dict[str, Any]) -> Any:
    value = cell["value"]
    if value is None:
        return ""
    if cell["data_type"] == "e":
        return Spoilt(f"The cell shows the error {quoted(value)}. If you typed text, format the cell as text first.")
    if isinstance(value, date | time | timedelta):
        return Spoilt("The spreadsheet has turned this into a date or time. Format the cell as text and type it again.")
    return unescape(value).replace("\r\n", "\n").strip() if isinstance(value, str) else value
