"""Reads a pack into entries, which the model and the library check as they do any other."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError

from rulesets.core import limits
from rulesets.core.entries import POOL_FIELDS, Entry, Kind
from rulesets.core.game import Game
from rulesets.core.packs import cells
from rulesets.core.packs.cells import CellError, CostParser, fold_name
from rulesets.core.packs.columns import PAIR_FIELDS, list_columns
from rulesets.core.packs.files import read_raw_entries
from rulesets.core.packs.kinds import find_likely_kinds
from rulesets.core.packs.names import EntryIndex, PackLibrary, expand_abbreviation, find_kind, make_id
from rulesets.core.packs.report import TOO_MANY, PackError, PackReport, PackResult
from rulesets.core.packs.tables import RawEntry
from rulesets.core.validation import explain_error
from rulesets.core.words import join_words, quoted

IDENTITY_FIELDS = ("kind", "id", "name", "replaces")


def read_pasted(game: Game[Any], kind_id: str | None, text: str, known: Sequence[Entry] = ()) -> PackResult:
    """Read pasted rows or JSON, as `read_pack` reads a file."""
    return read_pack(game, kind_id, text, known)


def read_pack(
    game: Game[Any], kind_id: str | None, data: bytes | str, known: Sequence[Entry] = (), *, file_name: str = ""
) -> PackResult:
    """Read a file. `kind_id` is the kind of each entry that names none. Rows may mention or update `known` entries.

    Where nothing names a kind, it is told from the columns, the entries' names and the sheet's or the file's name.
    """
    report = PackReport(titles=[file_name])
    try:
        kind = find_kind(game.kinds, kind_id) if kind_id else None
        if kind_id and kind is None:
            raise PackError(f"{game.name} has no kind {quoted(kind_id)}. Choose {join_words(game.kind, 'or')}.")
        raw_entries = read_raw_entries(game, kind, data, report)
        if len(raw_entries) > limits.ENTRIES:
            raise PackError(TOO_MANY)
        if not raw_entries and not report.faults:
            raise PackError("There are no entries in it.")
        return report.build_result(_build_entries(game, kind, raw_entries, known, report))
    except PackError as error:
        report.add_fault(error.row, "", str(error))
        return report.build_result({})


def _build_entries(
    game: Game[Any], kind: Kind | None, raw_entries: Sequence[RawEntry], known: Sequence[Entry], report: PackReport
) -> dict[int, Entry]:
    """Return the entries by row. Rows may name one another in any order, so all get their ids first."""
    if kind is None and raw_entries and all(raw.values.get("kind") is None for raw in raw_entries):
        kind = _tell_kind(game, raw_entries, known, report)
    identifier = EntryIdentifier(game, known, report)
    stubs = [(raw, stub) for raw in raw_entries if (stub := identifier.make_stub(raw, kind))]
    before = {(entry.kind, entry.id): entry for entry in known}
    if len(before.keys() | {(stub.kind, stub.id) for _, stub in stubs}) > limits.ENTRIES:
        raise PackError(f"With these, the table would have more than {limits.ENTRIES:,} entries.")

    library = PackLibrary(game, [*known, *(stub for _, stub in stubs)])
    for raw, stub in stubs:
        if (given_id := cells.parse_line(raw.values.get("id"))) and given_id != stub.id:
            library.renamed[stub.kind][given_id] = stub.id
    costs = CostParser(((game.kind[stub.kind], raw.values.get("cost")) for raw, stub in stubs), report)
    reader = EntryReader(library, costs, report)

    def find_before(stub: Entry) -> Entry | None:
        # The book's figures are real, so a list of texts or of prices leaves the rest of them alone.
        return before.get((stub.kind, stub.id)) or game.shipped[stub.kind].get(stub.replaces)

    return {raw.row: reader.read_entry(raw, stub, find_before(stub)) for raw, stub in stubs}


def _tell_kind(game: Game[Any], raw_entries: Sequence[RawEntry], known: Sequence[Entry], report: PackReport) -> Kind:
    """Return the kind of a list that names none, or ask for it."""
    kinds = find_likely_kinds(game, raw_entries, known, report.titles)
    if len(kinds) == 1:
        report.add_note(f"Read these as {kinds[0].name.lower()} entries. If they are not, go back and choose the kind.")
        return kinds[0]
    report.possible_kinds = kinds
    choices = join_words((kind.id for kind in kinds), "or")
    raise PackError(f"Choose the kind of these entries, or add a kind column: {choices}.")


class EntryIdentifier:
    """Decides which entry each row is: a new one, one that the table has, or a replacement of one of ours."""

    def __init__(self, game: Game[Any], known: Sequence[Entry], report: PackReport) -> None:
        shipped = [entry for entries in game.shipped.values() for entry in entries.values()]
        self.game = game
        self.report = report
        self.book = EntryIndex(entry for entry in shipped if entry.source == "book")
        self.starter = EntryIndex(entry for entry in shipped if entry.source == "starter")
        self.known = EntryIndex(known)
        self.first_rows: dict[tuple[str, str, str], int] = {}

    def make_stub(self, raw: RawEntry, kind: Kind | None) -> Entry | None:
        """Return an entry with only its kind, id and name, or None if one of them cannot be read."""
        given = {}
        for field in IDENTITY_FIELDS:
            try:
                given[field] = cells.parse_line(raw.values.get(field))
            except CellError as error:
                self.report.add_fault(raw.row, field, str(error))
                return None
        name = given["name"]
        if not name:
            self.report.add_fault(raw.row, "name", "The name is missing.")
            return None
        if given["kind"] or kind is None:
            kind = self.game.kind.get(given["kind"]) or find_kind(self.game.kinds, given["kind"])
        if kind is None:
            kinds = join_words(self.game.kind, "or")
            self.report.add_fault(raw.row, "kind", f"Its kind must be {kinds}, not {quoted(given['kind'])}.")
            return None
        if not _validate(raw.row, {"kind": kind.id, "id": given["id"] or kind.id, "name": name}, self.report):
            return None
        existing_id = self._find_replaced_id(raw.row, kind.id, given["replaces"])
        existing_id = existing_id or self._find_existing_id(raw.row, kind.id, given["id"], name)
        entry_id = existing_id or given["id"] or make_id(name)
        replaces = existing_id if self.game.is_in_book(kind.id, existing_id) else ""
        stub = _validate(raw.row, {"kind": kind.id, "id": entry_id, "name": name, "replaces": replaces}, self.report)
        if stub:
            self._check_unique(raw.row, stub, given["id"])
        return stub

    def _find_replaced_id(self, row: int, kind: str, replaces: str) -> str:
        """Return the id of the entry that a row says it replaces, by id or by name."""
        if not replaces:
            return ""
        for index in (self.book, self.starter):
            if match := index.find(kind, "id", replaces) or index.find(kind, "name", replaces):
                return match.id
        self.report.add_fault(row, "replaces", f"There is no Book or Starter entry {quoted(replaces)} of this kind.")
        return ""

    def _find_existing_id(self, row: int, kind: str, given_id: str, name: str) -> str:
        with_id = self.known.find(kind, "id", given_id)
        with_name = self.known.find(kind, "name", name)
        if with_id and with_name and fold_name(with_id.name) != fold_name(name):
            clash = f"Its id is that of {quoted(with_id.name)}, but another of the table's entries has this name."
            self.report.add_fault(row, "name", clash)
        if match := with_id or with_name:
            return match.id
        if match := self.book.find(kind, "id", given_id) or self.book.find(kind, "name", name):
            return match.id
        if given_id:
            match = self.starter.find(kind, "id", given_id)
        elif match := self.known.find(kind, "id", make_id(name)):
            note = f"{quoted(name)} updates {quoted(match.name)}, since both have the id {quoted(match.id)}."
            self.report.add_note(note)
        else:
            match = self.starter.find(kind, "name", name)
        return match.id if match else ""

    def _check_unique(self, row: int, stub: Entry, given_id: str) -> None:
        """Report an id or name that belongs to an earlier row, or to a Book entry that this one does not replace."""
        kind = stub.kind
        entry_id = stub.id
        name = stub.name

        def first_row(field: str, value: str) -> int:
            return self.first_rows.setdefault((kind, field, fold_name(value)), row)

        fault = self.report.add_fault
        label = self.report.row_label.lower()
        id_column = "id" if given_id else "name"
        if (book := self.book.find(kind, "name", name)) and book.id != stub.replaces:
            fault(row, "name", f"{book.name} is in the book, but this is another entry. Rename it, or clear its id.")
        elif (book := self.book.find(kind, "id", entry_id)) and not stub.replaces:
            fault(row, id_column, f"The id {quoted(book.id)} belongs to the book's {book.name}. Give it another id.")
        elif (first := first_row("name", name)) != row:
            fault(row, "name", f"{quoted(name)} is already in {label} {first}.")
        elif (first := min(first_row("id", entry_id), first_row("id", given_id or entry_id))) != row:
            fault(row, id_column, f"It has the same id as {label} {first}. Give each an id of its own.")


class EntryReader:
    """Fills in the rest of an entry from its row, and reports what is wrong with it."""

    def __init__(self, library: PackLibrary, costs: CostParser, report: PackReport) -> None:
        self.library = library
        self.costs = costs
        self.report = report
        game = library.game
        self.columns = {kind: {column.name: column for column in list_columns(game, kind)} for kind in game.kind}

    def read_entry(self, raw: RawEntry, stub: Entry, before: Entry | None) -> Entry:
        """Return the row's entry. A field that the file has no column for stays as it was `before`."""
        kind = self.library.game.kind[stub.kind]
        fields = dict(before or stub) | {"name": stub.name, "replaces": stub.replaces, "source": "campaign"}
        for name, value in raw.values.items():
            if name not in IDENTITY_FIELDS:
                try:
                    fields[name] = self._read_field(kind, name, value)
                except CellError as error:
                    self.report.add_fault(raw.row, name, str(error))
        # A browser ends lines in its own way, which is no reason to offer everyone an update.
        if before and before.text.splitlines() == fields["text"].splitlines():
            fields["text"] = before.text
        entry = _validate(raw.row, fields, self.report)
        if entry is None:
            sound = {name: value for name, value in fields.items() if (raw.row, name) not in self.report.faults}
            entry = Entry(**dict(stub) | sound)
        for name, message in self.library.find_faults(entry):
            column = self.columns[kind.id].get(name)
            advice = f" {column.help}" if column and name in (*PAIR_FIELDS, *POOL_FIELDS, "attack") else ""
            self.report.add_fault(raw.row, name, message[0].upper() + message[1:] + advice)
        for name in ("cost", "difficulty", "attribute"):
            if getattr(entry, name) and name not in self.columns[kind.id]:
                self.report.add_note(f"The rules give {kind.name.lower()} entries no {name}, so it has no effect.")
        return entry

    def _read_field(self, kind: Kind, name: str, value: Any) -> Any:
        cells.check_intact(value)
        if value is None:
            return Entry.model_fields[name].get_default()
        if name == "text":
            return cells.parse_text(value)
        if name == "cost":
            return self.costs.parse(value, kind)
        if name in ("keyterm", "award_reminder"):
            return cells.parse_yes_no(value)
        if name == "uses":
            return cells.parse_uses(value)
        if name == "carries":
            return cells.parse_list(value)
        if name in (*PAIR_FIELDS, *POOL_FIELDS):
            parse = cells.parse_pairs if name in PAIR_FIELDS else cells.parse_pools
            column = self.columns[kind.id].get(name)
            example = quoted(column.example if column else "name 1")
            return parse(value, self.library.get_lookup(kind.id, name), example)
        line = cells.parse_line(value)
        if not line or name not in ("follows", "attack", *kind.options):
            return line
        key = self.library.get_lookup(kind.id, name)(line)
        if key is None and (key := expand_abbreviation(line, kind.options.get(name, {}))):
            self.report.add_note(f"Read {quoted(line)} as {kind.options[name][key]}.")
        return key or ("" if cells.is_blank(line) else line)


def _validate(row: int, fields: dict[str, Any], report: PackReport) -> Entry | None:
    """Return the entry, or report in plain words why the fields make none."""
    try:
        return Entry(**fields)
    except ValidationError as error:
        for detail in error.errors(include_url=False):
            name, *inside = detail["loc"]
            subject = f"The {name}"
            if inside and name == "carries":
                subject = "A keyterm in it"
            elif inside:
                subject = "A name in it" if "[key]" in inside else f"The number for {inside[0]}"
            report.add_fault(row, str(name), f"{subject} {explain_error(detail)}: {quoted(str(detail['input']))}.")
        return None
