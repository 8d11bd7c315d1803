"""From records to entries, which the model and the library then judge as they do any other."""

from collections.abc import Sequence
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from rulesets.core import limits
from rulesets.core.entries import Entry, Kind
from rulesets.core.file import PLAINER
from rulesets.core.game import Game
from rulesets.core.packs import cells
from rulesets.core.packs.columns import PAIRS, columns
from rulesets.core.packs.identity import Identities
from rulesets.core.packs.names import kind_named
from rulesets.core.packs.prices import Prices
from rulesets.core.packs.reading import Record, RefusedError, Report
from rulesets.core.packs.vocabulary import Vocabulary
from rulesets.core.words import join_words, quoted

BOUNDS = {
    "string_too_long": "may have at most {max_length:,} characters",
    "greater_than_equal": "must be at least {ge:,}",
    "less_than_equal": "may be at most {le:,}",
    "decimal_max_places": "may have at most {decimal_places} decimals",
}


def judge(
    game: Game[Any], kind: Kind | None, records: Sequence[Record], known: Sequence[Entry], report: Report
) -> dict[int, Entry]:
    """Entries by row. Rows may name one another in any order, so all get their ids before any is read in full."""
    if kind is None and records and all(record.values.get("kind") is None for record in records):
        raise RefusedError(f"Choose the kind of these entries, or add a kind column: {join_words(game.kind, 'or')}.")
    identities = Identities(game, known, report)
    named = [(record, stub) for record in records if (stub := _stub(game, kind, record, identities, report))]
    before = {(entry.kind, entry.id): entry for entry in known}
    if len(before.keys() | {(stub.kind, stub.id) for _, stub in named}) > limits.ENTRIES:
        raise RefusedError(f"With these, the table would have more than {limits.ENTRIES:,} entries.")

    vocabulary = Vocabulary(game, [*known, *(stub for _, stub in named)], report)
    for record, stub in named:
        if (given := cells.line(record.values.get("id"))) and given != stub.id:
            vocabulary.renamed[stub.kind, given] = stub.id
    prices = Prices(((game.kind[stub.kind], record.values.get("cost")) for record, stub in named), report)
    reader = EntryReader(vocabulary, prices, report)
    return {record.number: reader.entry(record, stub, before.get((stub.kind, stub.id))) for record, stub in named}


def _stub(game: Game[Any], kind: Kind | None, record: Record, identities: Identities, report: Report) -> Entry | None:
    """An entry with only its kind, id and name."""
    given = {}
    for name in ("kind", "id", "name"):
        try:
            given[name] = cells.line(record.values.get(name))
        except cells.CellError as error:
            report.fault(record.number, name, str(error))
            return None
    if not given["name"]:
        report.fault(record.number, "name", "The name is missing.")
        return None
    if given["kind"] or kind is None:
        kind = game.kind.get(given["kind"]) or kind_named(game.kinds, given["kind"])
    if kind is None:
        report.fault(
            record.number, "kind", f"Its kind must be {join_words(game.kind, 'or')}, not {quoted(given['kind'])}."
        )
        return None
    if not _valid(record.number, {"kind": kind.id, "id": given["id"] or kind.id, "name": given["name"]}, report):
        return None
    settled = identities.settle(record.number, kind.id, given["id"], given["name"])
    return _valid(record.number, {"kind": kind.id, "id": settled, "name": given["name"]}, report)


class EntryReader:
    def __init__(self, vocabulary: Vocabulary, prices: Prices, report: Report) -> None:
        self.vocabulary, self.prices, self.report = vocabulary, prices, report
        game = vocabulary.game
        self._columns = {kind: {column.name: column for column in columns(game, kind)} for kind in game.kind}

    def entry(self, record: Record, stub: Entry, before: Entry | None) -> Entry:
        """A field that the file has no column for stays as it was `before`."""
        kind, row = self.vocabulary.game.kind[stub.kind], record.number
        fields = dict(before or stub) | {"name": stub.name, "source": "campaign"}
        for name, value in record.values.items():
            if name not in ("kind", "id", "name"):
                try:
                    fields[name] = self._field(kind, name, cells.intact(value))
                except cells.CellError as error:
                    self.report.fault(row, name, str(error))
        # A browser ends lines in its own way, which is no reason to offer everyone an update.
        if before and before.text.splitlines() == fields["text"].splitlines():
            fields["text"] = before.text
        entry = _valid(row, fields, self.report)
        if entry is None:
            sound = {name: value for name, value in fields.items() if (row, name) not in self.report.faults}
            entry = Entry(**dict(stub) | sound)
        for name, message in self.vocabulary.flaws(entry):
            column = self._columns[kind.id].get(name)
            advice = f" {column.help}" if column and name in PAIRS else ""
            self.report.fault(row, name, message[0].upper() + message[1:] + advice)
        for name in ("cost", "difficulty", "attribute"):
            if getattr(entry, name) and name not in self._columns[kind.id]:
                self.report.note(f"The rules give {kind.name.lower()} entries no {name}, so it has no effect.")
        return entry

    def _field(self, kind: Kind, name: str, value: Any) -> Any:
        if value is None:
            return {} if name in PAIRS else Entry.model_fields[name].default
        if name == "text":
            return cells.text(value)
        if name == "cost":
            return self.prices.read(value, kind)
        if name == "keyterm":
            return cells.switch(value)
        if name in PAIRS:
            column = self._columns[kind.id].get(name)
            return cells.pairs(
                value, self.vocabulary.lookup(kind, name), quoted(column.example if column else "name 1")
            )
        line = cells.line(value)
        if line and (name == "follows" or name in kind.options):
            return self.vocabulary.lookup(kind, name)(line) or ("" if cells.is_blank(line) else line)
        return line


def _valid(row: int, fields: dict[str, Any], report: Report) -> Entry | None:
    try:
        return Entry(**fields)
    except ValidationError as error:
        for detail in error.errors(include_url=False):
            report.fault(row, str(detail["loc"][0]), _explained(detail))
        return None


def _explained(detail: ErrorDetails) -> str:
    name, *inside = detail["loc"]
    subject = f"The {name}" if not inside else "A name in it" if "[key]" in inside else f"The number for {inside[0]}"
    rule = PLAINER.get(detail["type"]) or BOUNDS.get(detail["type"], "is not allowed").format(**detail.get("ctx", {}))
    given = detail["input"]
    return f"{subject} {rule}: {quoted(given if isinstance(given, str) else str(given))}."
