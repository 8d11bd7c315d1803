"""Showing an entry, or a change to one, field by field."""

from dataclasses import dataclass

from rulesets.core.differences import NO_VALUE, Difference
from rulesets.core.entries import Entry
from rulesets.core.library import Library
from rulesets.core.words import counted, signed


@dataclass
class EntryDisplay:
    """An entry as pages show it. `library` is the one that it belongs to, which names the entries that it mentions."""

    entry: Entry
    library: Library

    @property
    def kind(self) -> str:
        return self.library.game.kind[self.entry.kind].name

    @property
    def facts(self) -> dict[str, str]:
        """The fields that are filled, by label, without the name and the text."""
        entry = self.entry
        label = self.library.label
        kind = self.library.game.kind[entry.kind]
        earlier = self.library[entry.kind].get(entry.follows)
        replaced = self.library.game.shipped[entry.kind].get(entry.replaces)
        facts = {
            "In place of the book's": replaced.name if replaced else "",
            "Cost": counted(kind.price(entry), kind.unit) if kind.unit else "",
            **{name.capitalize(): kind.named(entry, name) for name in ("group", "difficulty", "attribute")},
            "Figures": entry.detail,
            "Bonuses": ", ".join(f"{signed(amount)} {label(key)}" for key, amount in sorted(entry.bonuses.items())),
            "Player's choice": ", ".join(f"+1 to {counted(n, f'{of}|{of}s')}" for of, n in entry.choose.items()),
            "Requires": ", ".join(f"{label(key)} {least}" for key, least in sorted(entry.requires.items())),
            "Keyterm": "yes" if entry.keyterm else "",
            "Keyterms carried": ", ".join(entry.carries),
            "Spends": self.library.list_amounts(entry.spends),
            "Restores": self.library.list_amounts(entry.restores),
            "Uses": str(entry.uses or ""),
            "Bonuses on rolls": ", ".join(f"{signed(n)} {label(key)}" for key, n in sorted(entry.roll_bonuses.items())),
            "Attack": label(entry.attack),
            "Award reminder": "yes" if entry.award_reminder else "",
            "Comes after": earlier.name if earlier else entry.follows,
        }
        return {name: fact for name, fact in facts.items() if fact}


def entry_differences(before: EntryDisplay, after: EntryDisplay) -> list[Difference]:
    old, new = (
        {"Name": side.entry.name, **side.facts, "Text": side.entry.text, "Source": side.entry.source.capitalize()}
        for side in (before, after)
    )
    return [
        Difference("rule", name, old.get(name) or NO_VALUE, new.get(name) or NO_VALUE)
        for name in new | old
        if old.get(name) != new.get(name)
    ]
