"""From a table's rows to records. Whatever is left out is named in a note or a fault."""

from collections.abc import Sequence

from rulesets.core.packs.header import Header, as_header, field_meant, field_misspelt, field_named, find_header
from rulesets.core.packs.names import bare
from rulesets.core.packs.reading import COLUMNS, Record, RefusedError, Report, Row
from rulesets.core.words import join_words, quoted

TOTALS = ("total", "totals", "grandtotal", "sum")


def table_records(rows: Sequence[Row], report: Report) -> list[Record]:
    if not rows:
        raise RefusedError("There is nothing to read: every cell is empty.")
    header = find_header(rows)
    if header is None:
        raise RefusedError(
            'No column is headed "name". Put a row of headings, such as name, cost and text, above the entries. '
            f"The first row holds {join_words(rows[0].cells.values(), most=4, show=quoted)}."
        )
    report.headings = {name: " ".join(header.row.cells[column].split()) for name, column in header.fields.items()}
    start = rows.index(header.row)
    if start:
        report.note(f"Skipped what stands above the headings: {join_words(rows[:start], most=4, show=_opening)}.")
    body = [row for row in rows[start + 1 :] if _holds_an_entry(row, header, report)]
    if len(body) > 1 and _is_total(body[-1], header):
        report.note(f"Skipped row {body.pop().number}, which is a total.")
    _account_for_columns(header, body, report)
    return [Record(row.number, {name: row.cells.get(at) for name, at in header.fields.items()}) for row in body]


def _holds_an_entry(row: Row, header: Header, report: Report) -> bool:
    if field_named(row.cells.get(header.fields["name"])) and len((again := as_header(row)).fields) > 1:
        if again.fields == header.fields:
            report.note(f"Skipped row {row.number}, which repeats the headings.")
            return False
        if "name" in again.fields:
            raise RefusedError("A second table with other headings begins here. Import each by itself.", row.number)
    if header.row.width is not None and max(row.cells) >= header.row.width:
        report.fault(
            row.number,
            "",
            f"It has more cells than there are headings: {quoted(row.cells[max(row.cells)])} is left over. "
            "Give that column a heading, or put quotation marks around a value that holds the separator.",
        )
    return True


def _is_total(row: Row, header: Header) -> bool:
    filled = {name: row.cells[column] for name, column in header.fields.items() if column in row.cells}
    words = [bare(str(cell)) for name, cell in filled.items() if name != "cost"]
    return len(words) == 1 and words[0] in TOTALS


def _account_for_columns(header: Header, body: Sequence[Row], report: Report) -> None:
    first_filled = {column: row for row in reversed(body) for column in row.cells}
    read = {column: name for name, column in header.fields.items()}
    unknown, unheaded = [], []
    for column, row in sorted(first_filled.items()):
        heading = header.row.cells.get(column)
        if column in read:
            if not field_named(heading):
                report.note(f"Read the column {quoted(heading)} as {read[column]}.")
        elif heading is None:
            if header.row.width is None or column < header.row.width:
                unheaded.append(f"{quoted(row.cells[column])} in row {row.number}")
        elif name := field_named(heading):
            report.fault(header.row.number, name, f"Two columns are headed {name}. Remove or rename one.")
        elif (name := field_misspelt(heading)) and name not in header.fields and not field_meant(heading):
            advice = f"Head it {name} to have it read, or give it a clearly different heading to have it left out."
            report.fault(header.row.number, heading, f"Is {quoted(heading)} a misspelling of {name}? {advice}")
        else:
            unknown.append(heading)
    if unknown:
        report.note(f"Left out the column{'s' * (len(unknown) > 1)} {join_words(unknown, most=COLUMNS, show=quoted)}.")
    if unheaded:
        report.note(f"Left out what stands under no heading, such as {join_words(unheaded, most=4)}.")


def _opening(row: Row) -> str:
    return f"row {row.number} ({quoted(next(iter(row.cells.values())))})"
