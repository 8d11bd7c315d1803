"""What a game's values, options and terms mean, and its primer. They come from the game's meanings.json."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from rulesets.core.validation import FrozenModel

OUR_NOTE = "Our note:"
"""These words begin whatever we say of a name that the book does not explain, here and in Book entries."""


class Meaning(FrozenModel):
    """The explanation of one value, option or term."""

    name: str = ""
    """A value's is its label."""
    words: tuple[str, ...] = ()
    """The spellings that open this definition in a text. One in lower case also matches with a capital."""
    short: str = ""
    """A few words to stand under a value's name, such as "Climb, jump, endure"."""
    text: str = ""
    note: str = ""
    """What we add where the book is silent."""

    @property
    def line(self) -> str:
        """The text, followed by our note."""
        return f"{self.text} {OUR_NOTE} {self.note}".lstrip() if self.note else self.text


class Meanings(FrozenModel):
    """All that a game explains. Every part is optional."""

    roll: str = ""
    """How a roll works, in a sentence or two."""
    primer: dict[str, str] = {}
    """The primer's other paragraphs, by heading."""
    advice: dict[str, str] = {}
    """The authors' advice, by the key of the step that it is for."""
    strengths: tuple[tuple[str, ...], ...] = ()
    """Groups of value keys. The highest values of each say what a character is good at."""
    values: dict[str, Meaning] = {}
    """By value key. A family's key, such as "skill:", serves those of its values that say nothing themselves."""
    terms: dict[str, Meaning] = {}
    options: dict[str, Meaning] = {}
    """For the choices that are neither values nor entries, under keys of the game's choosing."""
    plain: tuple[str, ...] = ()
    """Phrases that hold a term's word in another sense, such as "Mind your"."""


class Glossary:
    """Finds a game's terms in a text. They are its `terms`, and those of its `values` that have `words`."""

    def __init__(self, meanings: Meanings, labels: Mapping[str, str]) -> None:
        values = {
            key: meaning.model_copy(update={"name": meaning.name or labels[key]})
            for key, meaning in meanings.values.items()
            if meaning.words
        }
        self.terms = dict(sorted((values | meanings.terms).items(), key=lambda pair: pair[1].name.casefold()))
        self._keys = dict.fromkeys(meanings.plain, "") | {
            spelling: key
            for key, term in self.terms.items()
            for word in term.words
            for spelling in (word, word[0].upper() + word[1:])
        }

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        longest_first = sorted(self._keys, key=len, reverse=True)
        return re.compile(rf"(?<![\w-])({'|'.join(map(re.escape, longest_first))})(?![\w-])")

    def split(self, text: str) -> Iterator[tuple[str, str]]:
        """Yield the text in pieces, each with its term's key or with "". Only a term's first mention has the key."""
        seen = {""}
        for index, piece in enumerate(self._pattern.split(text) if self._keys else [text]):
            key = self._keys[piece] if index % 2 else ""
            yield piece, "" if key in seen else key
            seen.add(key)
