"""Reading a pack, whichever form it comes in."""

import re
from collections.abc import Sequence
from typing import Any

import chardet

from rulesets.core import limits
from rulesets.core.entries import Entry, Kind
from rulesets.core.file import UNSTORABLE
from rulesets.core.game import Game
from rulesets.core.packs import delimited
from rulesets.core.packs.documents import LOOKS_LIKE_JSON, json_records
from rulesets.core.packs.judging import judge
from rulesets.core.packs.names import kind_named
from rulesets.core.packs.reading import PACK_BYTES, TOO_LARGE, TOO_MANY, Reading, Record, RefusedError, Report
from rulesets.core.packs.tables import table_records
from rulesets.core.words import join_words, quoted

ZIP = b"PK\x03\x04"
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(
        "cp1250",
        "cp1251",
        "cp1252",
        "cp1253",
        "cp1254",
        "cp1255",
        "cp1256",
        "cp874",
        "cp932",
        "cp949",
        "gb18030",
        "big5",
    ),
)
"""Those that spreadsheets save in. A short list has few accents to go by, so each further one costs wrong guesses."""
NOT_TEXT = (
    "The file is not CSV, XLSX or JSON, or has control characters in it. "
    "Save it as XLSX without a password, or as CSV UTF-8, and try again."
)
FENCE = re.compile(r"\A\s*+```\w*|```\s*+\Z")
"""Around text that was copied from a chat."""


def read_pack(game: Game[Any], kind_id: str | None, data: bytes, known: Sequence[Entry] = ()) -> Reading:
    """`kind_id` is the kind of each entry that names none. `known` may be referred to, and updated."""
    return _read(game, kind_id, data, known)


def read_pasted(game: Game[Any], kind_id: str | None, text: str, known: Sequence[Entry] = ()) -> Reading:
    return _read(game, kind_id, text, known)


def _read(game: Game[Any], kind_id: str | None, given: bytes | str, known: Sequence[Entry]) -> Reading:
    report = Report()
    try:
        kind = kind_named(game.kinds, kind_id) if kind_id else None
        if kind_id and kind is None:
            raise RefusedError(f"{game.name} has no kind {quoted(kind_id)}. Choose {join_words(game.kind, 'or')}.")
        records = _records(game, kind, given, report)
        if len(records) > limits.ENTRIES:
            raise RefusedError(TOO_MANY)
        if not records and not report.faults:
            raise RefusedError("There are no entries in it.")
        return report.reading(judge(game, kind, records, known, report))
    except RefusedError as error:
        report.fault(error.row, "", error.message)
        return report.reading({})


def _records(game: Game[Any], kind: Kind | None, given: bytes | str, report: Report) -> list[Record]:
    if len(given if isinstance(given, bytes) else given.encode(errors="replace")) > PACK_BYTES:
        raise RefusedError(f"{TOO_LARGE}.")
    if isinstance(given, bytes) and given.startswith(ZIP):
        # openpyxl takes longer to load than most packs take to read.
        from rulesets.core.packs import workbook

        return table_records(workbook.read_rows(given, kind, report), report)
    text = (_decoded(given, report) if isinstance(given, bytes) else given).lstrip("\ufeff")
    if FENCE.match(text):
        text = FENCE.sub("", text)
    if UNSTORABLE.search(text):
        raise RefusedError(NOT_TEXT)
    if LOOKS_LIKE_JSON.match(text):
        return json_records(game, text, report)
    return table_records(delimited.read_rows(text), report)


def _decoded(data: bytes, report: Report) -> str:
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=PACK_BYTES, compat_names=False)["encoding"]
    if encoding is None:
        raise RefusedError(NOT_TEXT)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise RefusedError(NOT_TEXT) from error
    if not text.isascii() and not encoding.startswith("utf"):
        report.note(
            f"The file is not Unicode, and was read as {encoding}. If letters look wrong, save it as CSV UTF-8."
        )
    return text
