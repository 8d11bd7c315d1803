"""What the names in a pack's cells stand for: the game's values and options, and the table's entries."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from rulesets.core.entries import Entry, Kind
from rulesets.core.game import Game
from rulesets.core.library import Library
from rulesets.core.packs.cells import CellError
from rulesets.core.packs.names import Index, bare, plurals
from rulesets.core.packs.reading import Report
from rulesets.core.words import join_words, quoted

Lookup = Callable[[str], str | None]


class Vocabulary(Library):
    """A library that holds entries not yet judged, so that a fault in one is not blamed on those that name it."""

    def __init__(self, game: Game[Any], entries: Iterable[Entry], report: Report | None = None) -> None:
        super().__init__(game, ())
        for entry in entries:
            self._entries.setdefault(entry.kind, {})[entry.id] = entry
        self.renamed: dict[tuple[str, str], str] = {}
        """A kind and an id in the file, to the id that the table already has for that entry."""
        self._report = report or Report()
        self._lookups: dict[tuple[str, str], Lookup] = {}

    def lookup(self, kind: Kind, field: str) -> Lookup:
        """From a name in this field's cell to its key, or None."""
        if (kind.id, field) not in self._lookups:
            self._lookups[kind.id, field] = cache(self._lookup(kind, field))
        return self._lookups[kind.id, field]

    def _lookup(self, kind: Kind, field: str) -> Lookup:
        if field == "choose":
            families = {form: family for family in kind.choose for form in plurals(bare(family))}
            return lambda name: families.get(bare(name))
        if field == "follows":
            names = {key: entry.name for key, entry in self[kind.id].items()}
            return self._among_labels(
                [names], {}, {old: new for (of, old), new in self.renamed.items() if of == kind.id}
            )
        if field in kind.options:
            return self._among_labels([kind.options[field]], kind.options[field], {})
        usual: tuple[str, ...] = getattr(kind, field)
        every = [*self.game.labels], self.expand(f"{family}:" for family in self.game.families)
        return self._among_labels(
            [{key: self.label(key) for key in keys} for keys in (self.expand(usual), *every)],
            {key: self.label(key) for key in usual if not key.endswith(":")},
            {
                f"{family}:{old}": f"{family}:{new}"
                for family, named_after in self.game.families.items()
                for (of, old), new in self.renamed.items()
                if of == named_after
            },
        )

    def _among_labels(
        self, tiers: list[Mapping[str, str]], fixed: Mapping[str, str], renamed: dict[str, str]
    ) -> Lookup:
        """The first tier that knows a name decides. Only the game's `fixed` words may be abbreviated."""
        indexes, short = [Index(labels) for labels in tiers], Index(fixed)

        def find(name: str) -> str | None:
            if name in renamed:
                return renamed[name]
            if any(name in labels for labels in tiers):
                return name
            for index in indexes:
                if len(keys := index.find(name)) > 1:
                    raise CellError(
                        f"{quoted(name)} could be {join_words(keys, 'or', show=quoted)}. Write one of those."
                    )
                if keys:
                    return next(iter(keys))
            if key := short.abbreviated(name):
                self._report.note(f"Read {quoted(name)} as {fixed[key]}.")
            return key

        return find
