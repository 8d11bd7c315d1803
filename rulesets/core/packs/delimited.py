"""CSV and its kin, in and out."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from decimal import Decimal
from itertools import islice

from rulesets.core.packs.header import find_header
from rulesets.core.packs.reading import HEADER_WITHIN, RefusedError, Row, check_size

DELIMITERS = "\t;,|"
"""A tab comes first, so that a lone column of names keeps its commas."""
SEP_LINE = re.compile(r'"?sep=([^\w\r\n"])"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)
# An Excel that splits at semicolons starts a cell after each one, and after a line break. "+2 Wit" can run nothing.
_RUNS = r"""[ "']*+(?:[=@]|[-+][^;\n]{0,2000}[(|!])"""
INNER_FORMULA = re.compile(rf"([;\n])(?={_RUNS})")
INNER_GUARD = re.compile(rf"([;\n])'(?={_RUNS})")
FORMULA = re.compile(r"['\s]*[=+\-@＝＋－＠]")
"""Apostrophes count as part of it, so that the one we add can be told from the writer's own."""
PLAIN_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
# A spreadsheet copies a cell such as `"Lucky" coin` as it stands, though its quotes do not enclose it.
OPENS_WITH_QUOTATION = re.compile(r'(?<![^\t\r\n])"[^"\t\r\n]++"(?! *+(?:["\t\r\n]|\Z))[^\t\r\n]++')
QUOTED_THEN_SPACES = r'((?<![^{0}\r\n]) *+"(?:[^"]++|"")*+") *+'


def read_rows(text: str) -> list[Row]:
    if declared := SEP_LINE.match(text):
        # Excel does not show this line, so it has no row number.
        return list(_rows(text[declared.end() :], declared[1]))
    present = [delimiter for delimiter in DELIMITERS if delimiter in text or delimiter == DELIMITERS[0]]
    return list(_rows(text, max(present, key=lambda delimiter: _fields_named(text, delimiter))))


def _fields_named(text: str, delimiter: str) -> int:
    rows: list[Row] = []
    with suppress(RefusedError):
        rows.extend(islice(_rows(text, delimiter), HEADER_WITHIN))
    header = find_header(rows)
    return len(header.fields) if header else 0


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    if delimiter == "\t":
        text = OPENS_WITH_QUOTATION.sub(lambda cell: '"' + cell[0].replace('"', '""') + '"', text)
    if '" ' in text:
        text = re.sub(QUOTED_THEN_SPACES.format(re.escape(delimiter)), r"\1", text)
    # Strict, or a quote that is left open would swallow the rows below it.
    lines = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = filled = 0
    try:
        for number, line in enumerate(lines, 1):
            if any(line) and (cells := {at: _unguarded(cell) for at, raw in enumerate(line) if (cell := raw.strip())}):
                row = Row(number, cells, len(line))
                check_size(row, filled)
                filled += 1
                yield row
    except csv.Error as error:
        raise RefusedError(
            'A cell is far too long, or opens with a quotation mark (") and does not end with one. '
            'Inside quotation marks, write one as "".',
            number + 1,
        ) from error


def _unguarded(cell: str) -> str:
    cell = INNER_GUARD.sub(r"\1", cell)
    return cell[1:] if cell[0] == "'" and FORMULA.match(cell) else cell


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """A file that Excel opens as UTF-8. Text that it would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_guarded, row) for row in rows)
    return out.getvalue().encode("utf-8-sig", errors="replace")


def _guarded(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = f"{value:f}" if isinstance(value, Decimal) else str(value)
    text = INNER_FORMULA.sub(r"\1'", text)
    return f"'{text}" if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text) else text
