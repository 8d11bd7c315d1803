"""A pack's limits, and the faults and notes that reading it reports."""

from dataclasses import dataclass, field

from rulesets.core import limits
from rulesets.core.entries import Entry, Kind

CONTENT_BYTES = 20_000_000
"""The most that a campaign's entries take as JSON. The next two leave room for them in each form that we write."""
PACK_BYTES = 25_000_000
UNPACKED_WORKBOOK_BYTES = 60_000_000
MAX_FILLED_CELLS = 200
HEADER_WITHIN = 50
"""The headings are looked for in this many filled rows."""
MAX_ROWS = limits.ENTRIES + 2 * HEADER_WITHIN
"""This leaves room for titles, repeated headings and a total."""
MAX_FAULTS = 100
MAX_NOTES = 30

TOO_MANY = f"A pack holds at most {limits.ENTRIES:,} entries, and this file has more."


class PackError(Exception):
    """A fault that stops the whole file from being read."""

    def __init__(self, message: str, row: int | None = None) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class PackFault:
    """Something that must be mended before the pack can be imported."""

    row: int | None
    """The row as the spreadsheet numbers it, or the entry's place in a JSON pack. It is None for the whole file."""
    column: str
    """The heading as the file has it. It is empty for a whole row or file."""
    message: str
    row_label: str = "Row"

    @property
    def place(self) -> str:
        return ", ".join(filter(None, (f"{self.row_label} {self.row}" if self.row else "", self.column)))

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


@dataclass(frozen=True)
class PackResult:
    """What was read from a pack. Entries without a fault are listed for a preview; import none unless it is `ok`."""

    entries: list[Entry]
    faults: list[PackFault]
    """The first `MAX_FAULTS` faults, in the order of their rows."""
    fault_count: int
    notes: list[str]
    possible_kinds: list[Kind]
    """The kinds to choose from, if reading stopped because the entries' kind is not known."""

    @property
    def ok(self) -> bool:
        return not self.fault_count


@dataclass
class PackReport:
    """Collects faults and notes while a file is read."""

    row_label: str = "Row"
    headings: dict[str, str] = field(default_factory=dict)
    """The file's own heading for each field."""
    faults: dict[tuple[int | None, str], str] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)
    titles: list[str] = field(default_factory=list)
    """The names of the file and of the sheet that was read."""
    possible_kinds: list[Kind] = field(default_factory=list)

    def add_fault(self, row: int | None, column: str, message: str) -> None:
        """Record a cell's first fault only, since any other may follow from it."""
        self.faults.setdefault((row, column), message)

    def add_note(self, message: str) -> None:
        self.notes[message] = None

    def build_result(self, entries: dict[int, Entry]) -> PackResult:
        first = sorted(self.faults, key=lambda place: place[0] or 0)[:MAX_FAULTS]
        faults = [
            PackFault(row, self.headings.get(name, name), self.faults[row, name], self.row_label) for row, name in first
        ]
        faulty_rows = {row for row, _ in self.faults}
        sound = [entry for row, entry in entries.items() if row not in faulty_rows]
        notes = list(self.notes)
        if len(notes) > MAX_NOTES:
            notes[MAX_NOTES:] = [f"And {len(notes) - MAX_NOTES:,} more."]
        return PackResult(sound, faults, len(self.faults), notes, self.possible_kinds)
