"""Turns a file or pasted text into raw entries, whether it is a workbook, CSV or JSON."""

import csv
import io
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import chardet

from rulesets.core import limits
from rulesets.core.entries import Kind
from rulesets.core.file import UNSTORABLE, UnreadableError, check_document, parse_json
from rulesets.core.game import Game, games
from rulesets.core.packs.cells import BrokenCell, unescape_formulas
from rulesets.core.packs.columns import FIELDS
from rulesets.core.packs.names import find_kind
from rulesets.core.packs.report import (
    HEADER_WITHIN,
    MAX_ROWS,
    PACK_BYTES,
    TOO_MANY,
    UNPACKED_WORKBOOK_BYTES,
    PackError,
    PackReport,
)
from rulesets.core.packs.tables import FileRow, RawEntry, find_header, read_table
from rulesets.core.words import join_words, quoted

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
WORKBOOK_WORKER = Path(__file__).with_name("workbook_worker.py")
WORKBOOK_SECONDS = 20

DELIMITERS = "\t;,|"
"""A tab comes first, so that a lone column of names keeps its commas."""
SEP_LINE = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
OPENS_WITH_QUOTATION = re.compile(r'(?<![^\t\r\n])"[^"\t\r\n]++"(?! *+(?:["\t\r\n]|\Z))[^\t\r\n]++')
"""A spreadsheet copies a cell such as `"Lucky" coin` as it stands, though its quotes do not enclose it."""

JSON_START = re.compile(r"\s*+(//.*+\s*+)*+(\{|\[\s*+[{\]])")
"""A comment is no JSON, but the JSON parser is the one that can say so."""
JSON_KEYS = ("format", "game", "content")

NOT_TEXT = (
    "The file is not CSV, XLSX, XLS, ODS or JSON, or has control characters in it. "
    "Save it as XLSX or CSV UTF-8, and try again."
)


class Worksheet(NamedTuple):
    title: str
    visible: bool
    rows: list[FileRow]


def read_raw_entries(game: Game[Any], kind: Kind | None, source: bytes | str, report: PackReport) -> list[RawEntry]:
    """Tell the format by the content, since pasted text has no file name and a file's may be wrong."""
    if len(source if isinstance(source, bytes) else source.encode(errors="replace")) > PACK_BYTES:
        raise PackError(f"The file is larger than {PACK_BYTES // 1_000_000} MB.")
    if isinstance(source, bytes) and source.startswith(WORKBOOK_SIGNATURES):
        return read_table(_choose_sheet(_read_workbook(source), kind, report), report)
    text = (_decode(source, report) if isinstance(source, bytes) else source).lstrip("\ufeff")
    if UNSTORABLE.search(text):
        raise PackError(NOT_TEXT)
    if text.lstrip().startswith("```"):
        raise PackError("The text is wrapped in ``` lines. Remove them, and try again.")
    if JSON_START.match(text):
        return _read_json(game, text, report)
    return read_table(_read_csv(text), report)


def _decode(data: bytes, report: PackReport) -> str:
    encoding = chardet.detect(data, max_bytes=PACK_BYTES, prefer_superset=True, compat_names=False)["encoding"]
    if encoding is None:
        raise PackError(NOT_TEXT)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise PackError(NOT_TEXT) from error
    if not text.isascii() and not encoding.startswith("utf"):
        report.add_note(
            f"The file is not Unicode, and was read as {encoding}. If letters look wrong, save it as CSV UTF-8."
        )
    return text


def _read_workbook(data: bytes) -> list[Worksheet]:
    """Return the sheets that hold anything."""
    command = [sys.executable, "-P", str(WORKBOOK_WORKER), str(UNPACKED_WORKBOOK_BYTES), str(PACK_BYTES)]
    try:
        worker = subprocess.run(command, input=data, capture_output=True, timeout=WORKBOOK_SECONDS, check=True)
    except subprocess.SubprocessError as error:
        raise PackError(
            "The workbook is too large once unpacked, or has a cell far from the rest of its sheet. "
            "Copy the table alone into a new file, or save it as CSV."
        ) from error
    found = json.loads(worker.stdout)
    if found is None:
        # Calamine gives the same error for an XLS or ODS file of over 100 million cells as for a damaged one.
        raise PackError(
            "The file is damaged, has a password or millions of cells, or is not an XLSX, XLS or ODS workbook. "
            "Save it as XLSX without a password, or as CSV, and try again."
        )
    sheets = []
    for sheet in found:
        rows = [
            FileRow(number, {at: BrokenCell(**cell) if isinstance(cell, dict) else cell for at, cell in cells})
            for number, cells in sheet["rows"][: MAX_ROWS + 1]
        ]
        if rows:
            sheets.append(Worksheet(sheet["title"], sheet["visible"], rows))
    return sheets


def _choose_sheet(sheets: list[Worksheet], kind: Kind | None, report: PackReport) -> list[FileRow]:
    """Return the rows of the sheet that is most likely meant."""

    def rank(sheet: Worksheet) -> tuple[bool, bool, bool, int]:
        header = find_header(sheet.rows)
        if header is None or header.row is sheet.rows[-1]:
            return False, False, sheet.visible, 0
        return True, sheet.visible, bool(kind and find_kind([kind], sheet.title)), len(header.fields)

    if not sheets:
        return []
    chosen = max(sheets, key=rank)
    report.titles.append(chosen.title)
    if others := [sheet.title for sheet in sheets if sheet is not chosen]:
        report.add_note(f"Read the sheet {quoted(chosen.title)}, and left out {join_words(others, show=quoted)}.")
    return chosen.rows


def _read_csv(text: str) -> Iterator[FileRow]:
    """Split the text at the delimiter that it declares, or else at the one that gives most known headings."""

    def count_fields(delimiter: str) -> int:
        rows: list[FileRow] = []
        with suppress(PackError):
            rows.extend(islice(_split_rows(text, delimiter), HEADER_WITHIN))
        header = find_header(rows)
        return len(header.fields) if header else 0

    if declared := SEP_LINE.match(text):
        # Excel does not show this line, so it has no row number.
        return _split_rows(text[declared.end() :], declared[1])
    return _split_rows(text, max(DELIMITERS, key=count_fields))


def _split_rows(text: str, delimiter: str) -> Iterator[FileRow]:
    if delimiter == "\t":
        text = OPENS_WITH_QUOTATION.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', text)
    # Without `strict`, a quote that is left open would swallow the rows below it.
    lines = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 0
    try:
        for number, line in enumerate(lines, 1):
            if "".join(line).strip():
                cells = {at: unescape_formulas(cell.strip()) for at, cell in enumerate(line) if cell.strip()}
                yield FileRow(number, cells, len(line))
    except csv.Error as error:
        raise PackError(
            'A cell is far too long, or opens with a quotation mark (") and does not end with one. '
            'Leave no space after the closing mark, and write a mark inside the cell as "".',
            number + 1,
        ) from error


def _read_json(game: Game[Any], text: str, report: PackReport) -> list[RawEntry]:
    report.row_label = "Entry"
    raw_entries = []
    for number, item in enumerate(_parse_json_pack(game, text), 1):
        if not isinstance(item, dict):
            report.add_fault(number, "", "An entry must be an object, in { }.")
            continue
        if unknown := [key for key in item if key not in FIELDS and key != "source"]:
            keys = join_words(FIELDS, most=len(FIELDS))
            message = f"An entry has no {join_words(unknown, 'or', show=quoted)}. Its keys are {keys}."
            report.add_fault(number, "", message)
        # A pack leaves out what is empty, so a missing key clears a field just as an empty cell does.
        raw_entries.append(RawEntry(number, {name: item.get(name) for name in FIELDS}))
    return raw_entries


def _parse_json_pack(game: Game[Any], text: str) -> list[Any]:
    """Check what surrounds the list of entries, and return the list."""
    try:
        document = parse_json(text.encode(errors="surrogatepass"))
        if isinstance(document, list):
            document = {"content": document}
        content = document.get("content")
        if isinstance(content, list) and len(content) > limits.ENTRIES:
            raise PackError(TOO_MANY)
        check_document(document)
    except UnreadableError as error:
        raise PackError(str(error)) from error
    if extra := [key for key in document if key not in JSON_KEYS]:
        raise PackError(f"A pack has the keys {join_words(JSON_KEYS)}, but not {join_words(extra, 'or', show=quoted)}.")
    if (game_id := document.get("game", game.id)) != game.id:
        other = games().get(str(game_id))
        raise PackError(f"This pack is for {other.name if other else quoted(game_id)}, not {game.name}.")
    if not isinstance(content, list):
        raise PackError('A pack needs "content": a list of entries, in [ ].')
    return content
