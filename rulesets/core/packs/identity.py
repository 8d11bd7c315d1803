"""Which entry a row is: a new one, one that the table has, or one that takes a Starter entry's place."""

from collections.abc import Iterable
from typing import Any

from rulesets.core.entries import Entry
from rulesets.core.game import Game
from rulesets.core.packs.names import folded, slug
from rulesets.core.packs.reading import Report
from rulesets.core.words import quoted


class Register:
    """Entries by id and by name, in any letter case."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries: dict[tuple[str, str, str], Entry] = {}
        for entry in entries:
            self._entries[entry.kind, "id", folded(entry.id)] = entry
            self._entries[entry.kind, "name", folded(entry.name)] = entry

    def find(self, kind: str, field: str, value: str) -> Entry | None:
        return self._entries.get((kind, field, folded(value)))


class Identities:
    def __init__(self, game: Game[Any], known: Iterable[Entry], report: Report) -> None:
        shipped = [entry for entries in game.shipped.values() for entry in entries.values()]
        self._book = Register(entry for entry in shipped if entry.source == "book")
        self._starter = Register(entry for entry in shipped if entry.source == "starter")
        self._known = Register(known)
        self._rows: dict[tuple[str, str, str], int] = {}
        self._report = report

    def settle(self, row: int, kind: str, given_id: str, name: str) -> str:
        """The id that the row's entry gets."""
        settled = self._existing_id(row, kind, given_id, name) or given_id or slug(name)
        fault, id_column = self._report.fault, "id" if given_id else "name"
        if book := self._book.find(kind, "name", name):
            fault(row, "name", f"{book.name} is in the book, and cannot be redefined. Rename it or remove it.")
        elif book := self._book.find(kind, "id", given_id or settled):
            fault(row, id_column, f"The id {quoted(book.id)} belongs to the book's {book.name}. Give it another id.")
        elif (first := self._first(row, kind, "name", name)) != row:
            fault(row, "name", f"{quoted(name)} is already in {self._report.at(first)}.")
        elif (first := min(self._first(row, kind, "id", each) for each in (settled, given_id or settled))) != row:
            fault(row, id_column, f"It has the same id as {self._report.at(first)}. Give each an id of its own.")
        return settled

    def _existing_id(self, row: int, kind: str, given_id: str, name: str) -> str:
        with_id, with_name = self._known.find(kind, "id", given_id), self._known.find(kind, "name", name)
        if with_id and with_name and folded(with_id.name) != folded(name):
            clash = f"Its id is that of {quoted(with_id.name)}, but another of the table's entries has this name."
            self._report.fault(row, "name", clash)
        if match := with_id or with_name:
            return match.id
        if given_id:
            match = self._starter.find(kind, "id", given_id)
        elif match := self._known.find(kind, "id", slug(name)):
            self._report.note(
                f"{quoted(name)} updates {quoted(match.name)}, since both have the id {quoted(match.id)}."
            )
        else:
            match = self._starter.find(kind, "name", name)
        return match.id if match else ""

    def _first(self, row: int, kind: str, field: str, value: str) -> int:
        return self._rows.setdefault((kind, field, folded(value)), row)
