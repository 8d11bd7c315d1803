"""A script that reads a workbook from standard input, and prints its sheets as JSON, or null if it is damaged.

It runs in a process of its own because calamine fills in the whole rectangle around a sheet's cells and copies a shared
text into each cell that shows it. A file of 2 kB can so ask for gigabytes, and Rust aborts when it cannot have them.
The script fails only if the workbook is too large. It imports nothing of Musterbook's, so that it starts quickly.
"""

import io
import json
import re
import sys
import zipfile
from datetime import date, time, timedelta
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, CellError, SheetVisibleEnum

MAX_MEMORY = 300_000_000
MAX_AREA = 2_000_000
"""The most cells, filled or not, in the rectangles around all sheets' contents."""

NO_RESULT = "#UNSAVED"
ODS_PATCHES = {
    # Calamine gives a formula without a result as an empty cell,
    rb"<table:table-cell(?![^>]*value-type)([^>]*table:formula=[^>]*)(?:/>|></table:table-cell>)": (
        rb'<table:table-cell\1 office:value-type="string" calcext:value-type="error">'
        rb"<text:p>%b</text:p></table:table-cell>" % NO_RESULT.encode()
    ),
    # gives a time such as 25:00 as the text "PT25H00M00S",
    rb'office:time-value="[^"]*"': b'office:time-value="PT00H00M00S"',
    # and joins the words on either side of a tab or line break.
    rb"<text:tab/>": b"\t",
    rb"<text:line-break/>": b"\n",
}


def read_sheets(data: bytes, max_bytes: int, max_text: int) -> list[dict[str, Any]]:
    """Return each sheet's filled cells. Raise MemoryError for a workbook that is too large once unpacked."""
    zipped = data.startswith(b"PK")
    book = CalamineWorkbook.from_filelike(io.BytesIO(unpack_workbook(data, max_bytes) if zipped else data))
    sheets = []
    area = 0
    size = 0
    for metadata in book.sheets_metadata:
        sheet = book.get_sheet_by_name(metadata.name, load_merged_cells=False)
        area += sheet.height * sheet.width
        if area > MAX_AREA:
            raise MemoryError
        top, left = sheet.start or (0, 0)
        rows = []
        for number, values in enumerate(sheet.to_python(preserve_errors=True, empty_as_none=True), top + 1):
            if any(value is not None and str(value).strip() for value in values):
                cells = [
                    (at, convert_cell(value, zipped)) for at, value in enumerate(values, left) if value is not None
                ]
                rows.append((number, [(at, value) for at, value in cells if value != ""]))
                size += sum(len(str(value)) for _, value in cells)
                if size > max_text:
                    raise MemoryError
        sheets.append({"title": metadata.name, "visible": metadata.visible == SheetVisibleEnum.Visible, "rows": rows})
    return sheets


def unpack_workbook(data: bytes, max_bytes: int) -> bytes:
    """Copy an XLSX or ODS file without compression, and patch the cells that calamine would misread."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        if sum(part.file_size for part in packed.infolist()) > max_bytes:
            raise MemoryError
        for part in packed.infolist():
            content = packed.open(part).read(part.file_size)
            if part.filename == "content.xml":
                for pattern, replacement in ODS_PATCHES.items():
                    content = re.sub(pattern, replacement, content)
            elif part.filename.endswith(".xml") and re.search(rb"<(\w+:)?f[\s>]", content):
                content = mark_unsaved_formulas(content)
            plain.writestr(part.filename, content)
    return copy.getvalue()


def mark_unsaved_formulas(xml: bytes) -> bytes:
    """Turn each XLSX formula without a result into an error cell, since calamine would give it as an empty one."""
    root = ElementTree.fromstring(xml)
    unsaved = [cell for cell in root.iterfind(".//{*}c[{*}f]") if not cell.findtext("{*}v")]
    # A formula that came out as text has one of these types, even if the text is empty.
    unsaved = [cell for cell in unsaved if cell.get("t") not in ("str", "inlineStr")]
    for cell in unsaved:
        cell.set("t", "e")
        del cell[:]
        ElementTree.SubElement(cell, "v").text = NO_RESULT
    return ElementTree.tostring(root) if unsaved else xml


def convert_cell(value: object, zipped: bool) -> object:
    """Return a cell's value, or the fault if the spreadsheet has lost what was typed."""
    if isinstance(value, CellError) and value.value == NO_RESULT:
        return {"fault": "This formula has no saved result. Open the file in a spreadsheet and save it again."}
    if isinstance(value, CellError):
        return {"fault": f'The cell shows the error "{value.value:.40}". If you typed text, format it as text first.'}
    if isinstance(value, date | time | timedelta):
        return {"fault": "The spreadsheet has turned this into a date or time. Format it as text and type it again."}
    if value == "" and not zipped:
        return {"fault": "This formula has no saved result, or an empty one. XLS does not say which: save it as XLSX."}
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else value


if __name__ == "__main__":
    # macOS and Windows have no such limit. There, calamine's own of 100 million cells and the caller's timeout hold.
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        print(json.dumps(read_sheets(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))))
    except BaseException as error:  # A panic in Rust is no Exception.
        if isinstance(error, MemoryError) or "Cell limit exceeded" in str(error):
            raise
        print("null")
