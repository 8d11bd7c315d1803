"""Finds the kind, entry, value or option that a person means by a name."""

import re
import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from rulesets.core import limits
from rulesets.core.entries import ANY_POOL, POOL_FIELDS, Entry, Kind
from rulesets.core.game import Game
from rulesets.core.library import Library
from rulesets.core.packs.cells import CellError, KeyLookup, fold_name
from rulesets.core.words import join_words, quoted


def squash_name(name: str) -> str:
    """Return the same text for "Psi Energy", "psi_energy" and "psi-energy"."""
    return re.sub(r"[\s_.:'\"*-]+", "", fold_name(name))


def make_id(name: str) -> str:
    """Make an entry's id from its name, in any script."""
    kept = ""
    for character in unicodedata.normalize("NFKC", name).lower():
        category = unicodedata.category(character)
        # Many scripts write their vowels as marks. A mark on an emoji is dropped with the emoji.
        is_vowel_mark = category[0] == "M" and not kept[-1:].isascii()
        if character.isspace() or category == "Pd":
            kept += " "
        elif category[0] == "L" or category == "Nd" or character == "_" or is_vowel_mark:
            kept += character
    return "-".join(kept.split())[: limits.LINE] or f"entry-{zlib.crc32(fold_name(name).encode()):08x}"


def find_kind(kinds: Iterable[Kind], name: str) -> Kind | None:
    return next((kind for kind in kinds if _is_noun(name, kind.id) or _is_noun(name, kind.name)), None)


def _is_noun(name: str, noun: str) -> bool:
    """Tell whether the name is the noun or its plural."""
    noun = squash_name(noun)
    return squash_name(name) in (noun, f"{noun}s", re.sub("y$", "ies", noun))


def expand_abbreviation(name: str, labels: Mapping[str, str]) -> str | None:
    """Return the key of the one label that begins with the name ("Dex"), or has its consonants ("AGL")."""
    short = squash_name(name)
    if not 3 <= len(short) <= 12:
        return None
    pattern = re.escape(short) if re.search("[aeiou]", short[1:]) else ".*".join(map(re.escape, short))
    keys = [key for key, label in labels.items() if re.match(pattern, squash_name(label))]
    return keys[0] if len(keys) == 1 else None


class EntryIndex:
    """Finds entries by id or by name, in any letter case."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries: dict[tuple[str, str, str], Entry] = {}
        for entry in entries:
            self._entries[entry.kind, "id", fold_name(entry.id)] = entry
            self._entries[entry.kind, "name", fold_name(entry.name)] = entry

    def find(self, kind: str, field: str, value: str) -> Entry | None:
        return self._entries.get((kind, field, fold_name(value)))


class PackLibrary(Library):
    """A library that holds entries unchecked, so that a fault in one is not blamed on those that name it."""

    def __init__(self, game: Game[Any], entries: Iterable[Entry]) -> None:
        super().__init__(game, ())
        for entry in entries:
            self._entries.setdefault(entry.kind, {})[entry.id] = entry
        self.renamed: dict[str, dict[str, str]] = defaultdict(dict)
        """For each kind, this maps an id in the file to the id that the table already has for that entry."""
        self.get_lookup = cache(self._build_lookup)

    def _build_lookup(self, kind_id: str, field: str) -> KeyLookup:
        """Return the function that finds the key for a name in this field's cells."""
        kind = self.game.kind[kind_id]
        if field == "choose":
            return lambda name: next((family for family in kind.choose if _is_noun(name, family)), None)
        if field == "follows":
            return _index_labels([{key: entry.name for key, entry in self[kind_id].items()}], self.renamed[kind_id])
        if field in kind.options:
            return _index_labels([kind.options[field]], {})
        if field in POOL_FIELDS:
            return self._find_pool
        families = self.game.families
        groups = (getattr(kind, field), self.game.labels, [f"{family}:" for family in families])
        renamed = {
            f"{family}:{old}": f"{family}:{new}"
            for family in families
            for old, new in self.renamed[families[family]].items()
        }
        return _index_labels([{key: self.label(key) for key in self.expand(keys)} for keys in groups], renamed)

    def _find_pool(self, name: str) -> str | None:
        """Return the pool that is meant by its key, its label, the label's singular or a phrase such as "any pool"."""
        if re.match(r"any\b|.*\bof your choice$", fold_name(name)):
            return ANY_POOL
        spellings = (name, f"{name}s")
        for key in self.game.pools:
            if any(_is_noun(each, key) or _is_noun(each, self.label(key)) for each in spellings):
                return key
        return None


def _index_labels(groups: list[Mapping[str, str]], renamed: Mapping[str, str]) -> KeyLookup:
    """Return a lookup among keys and their labels. An exact key wins, and then the first group that knows the name."""
    exact = {key: key for labels in groups for key in labels} | dict(renamed)
    indexes = []
    for labels in groups:
        by_label: dict[str, set[str]] = defaultdict(set)
        by_spelling: dict[str, set[str]] = defaultdict(set)
        for key, label in labels.items():
            family, colon, rest = key.rpartition(":")
            by_label[fold_name(label)].add(key)
            for spelling in (key, label, rest, family + colon + label):
                by_spelling[squash_name(spelling)].add(key)
        indexes.append((by_label, by_spelling))

    @cache
    def find_key(name: str) -> str | None:
        if name in exact:
            return exact[name]
        for by_label, by_spelling in indexes:
            keys = sorted(by_label.get(fold_name(name)) or by_spelling.get(squash_name(name)) or ())
            if len(keys) > 1:
                raise CellError(f"{quoted(name)} could be {join_words(keys, 'or', show=quoted)}. Write one of those.")
            if keys:
                return keys[0]
        return None

    return find_key
