"""Telling which thing a person means by a name."""

import re
import unicodedata
import zlib
from collections.abc import Iterable, Mapping

from rulesets.core import limits
from rulesets.core.entries import Kind


def folded(name: str) -> str:
    """The same for two spellings that differ only in letter case, spacing or the shape of an apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def bare(name: str) -> str:
    """The same for "Psi Energy", "psi_energy" and "psi-energy"."""
    return re.sub(r"[\s_.:'\"*-]+", "", folded(name))


def slug(name: str) -> str:
    kept: list[str] = []
    for character in unicodedata.normalize("NFKC", name).lower():
        category = unicodedata.category(character)
        if character.isspace() or category == "Pd":
            kept.append(" ")
        # Many scripts write their vowels as marks. A mark on an emoji goes with the emoji.
        elif category[0] == "L" or category == "Nd" or character == "_" or (category[0] == "M" and _on_letter(kept)):
            kept.append(character)
    return "-".join("".join(kept).split())[: limits.LINE] or f"entry-{zlib.crc32(folded(name).encode()):08x}"


def _on_letter(kept: list[str]) -> bool:
    return bool(kept) and not kept[-1].isascii()


def plurals(noun: str) -> set[str]:
    return {noun, f"{noun}s", re.sub("y$", "ies", noun)}


def kind_named(kinds: Iterable[Kind], name: str) -> Kind | None:
    wanted = bare(name)
    return next((kind for kind in kinds if wanted in plurals(bare(kind.id)) | plurals(bare(kind.name))), None)


class Index:
    """Keys by their own spelling or their label's."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self.labels = labels
        self._keys: dict[str, dict[str, None]] = {}
        self._labelled: dict[str, dict[str, None]] = {}
        for key, label in labels.items():
            family, colon, rest = key.rpartition(":")
            self._labelled.setdefault(folded(label), {})[key] = None
            for spelling in (key, label, rest, family + colon + label):
                self._keys.setdefault(bare(spelling), {})[key] = None

    def find(self, name: str) -> Mapping[str, None]:
        """The keys that the name could mean."""
        if name in self.labels:
            return {name: None}
        return self._labelled.get(folded(name)) or self._keys.get(bare(name), {})

    def abbreviated(self, name: str) -> str | None:
        """The one key whose label begins so ("Dex"), or has these consonants ("AGL")."""
        short = bare(name)
        if not 3 <= len(short) <= 12:
            return None
        fits = [key for key, label in self.labels.items() if _abbreviates(short, bare(label))]
        return fits[0] if len(fits) == 1 else None


def _abbreviates(short: str, label: str) -> bool:
    letters = iter(label[1:])
    skeleton = label[:1] == short[0] and all(letter not in "aeiou" and letter in letters for letter in short[1:])
    return skeleton or label.startswith(short)
