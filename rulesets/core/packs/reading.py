"""What comes of reading a pack, and the shapes that a file takes on the way."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rulesets.core import limits
from rulesets.core.entries import Entry

PACK_BYTES = 5_000_000
FAULTS_KEPT = 100
NOTES_KEPT = 30
HEADER_WITHIN = 50
"""Filled rows that are searched for the header."""
COLUMNS = 200
"""Filled cells in a row."""

TOO_LARGE = f"The file is larger than {PACK_BYTES // 1_000_000} MB"
TOO_MANY = f"A pack holds at most {limits.ENTRIES:,} entries, and this file has more."


@dataclass(frozen=True)
class Fault:
    row: int | None
    """As the spreadsheet numbers it, or the entry's place in a JSON pack. None for the whole file."""
    column: str
    """The heading as the file has it. Empty for a whole row or file."""
    message: str
    counted_in: str = "Row"

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (f"{self.counted_in} {self.row}" if self.row else "", self.column)))

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True)
class Reading:
    entries: list[Entry]
    """Those without a fault of their own, for a preview. Import none of them unless `ok`."""
    faults: list[Fault]
    """The first of them, by row."""
    fault_count: int
    notes: list[str]

    @property
    def ok(self) -> bool:
        return not self.fault_count


class RefusedError(Exception):
    """Reading cannot go on."""

    def __init__(self, message: str, row: int | None = None) -> None:
        self.message, self.row = message, row


class Spoilt(NamedTuple):
    """A cell whose value the spreadsheet has lost. It is a fault only in a column that is read."""

    why: str


class Row(NamedTuple):
    number: int
    cells: dict[int, Any]
    """The filled ones, by column from 0."""
    width: int | None = None
    """In a text file, how many cells the line has, filled or not."""


class Record(NamedTuple):
    number: int
    values: dict[str, Any]
    """By field. None is an empty cell."""


@dataclass
class Report:
    """Collects faults and notes while a file is read."""

    counted_in: str = "Row"
    headings: dict[str, str] = field(default_factory=dict)
    """Field to the file's own name for it."""
    faults: dict[tuple[int | None, str], str] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)

    def fault(self, row: int | None, column: str, message: str) -> None:
        """A cell keeps its first fault, since any other may only follow from it."""
        self.faults.setdefault((row, column), message)

    def note(self, message: str) -> None:
        self.notes[message] = None

    def at(self, row: int) -> str:
        return f"{self.counted_in.lower()} {row}"

    def reading(self, entries: dict[int, Entry]) -> Reading:
        first = sorted(self.faults, key=lambda place: place[0] or 0)[:FAULTS_KEPT]
        faults = [
            Fault(row, self.headings.get(name, name), self.faults[row, name], self.counted_in) for row, name in first
        ]
        faulty = {row for row, _ in self.faults}
        notes = list(self.notes)
        if len(notes) > NOTES_KEPT:
            notes[NOTES_KEPT:] = [f"And {len(notes) - NOTES_KEPT:,} more."]
        return Reading([entry for row, entry in entries.items() if row not in faulty], faults, len(self.faults), notes)


def check_size(row: Row, rows_before: int) -> None:
    """Stops a reader as soon as its table cannot be within the limits."""
    if rows_before > limits.ENTRIES + 2 * HEADER_WITHIN:
        raise RefusedError(TOO_MANY)
    if len(row.cells) > COLUMNS:
        raise RefusedError(f"It has more than {COLUMNS} filled cells.", row.number)
