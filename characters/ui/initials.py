"""The initials and the colour that stand for a character without a portrait."""

import re
import unicodedata
import zlib

from rulesets.core.search import fold_text

# White letters have a contrast of at least 4.5 on each.
COLOURS = (
    "#b8431f",
    "#9a5b00",
    "#6b6d0e",
    "#2f7a32",
    "#0a7560",
    "#0b6f8c",
    "#2563b8",
    "#5450c4",
    "#7d44b5",
    "#a1359a",
    "#b52d66",
    "#b3303a",
)
_ASIDE = re.compile(r"\(.*?\)")


def find_initials(name: str) -> str:
    """Return "KV" for "Kess Varo", "G12" for "Guard 12", and nothing for a name without a letter or digit."""
    name = unicodedata.normalize("NFC", name)
    words = _list_words(_ASIDE.sub(" ", name)) or _list_words(name)
    if not words:
        return ""
    first = words[0][0].upper()[0]
    if len(words) == 1:
        return first
    last = words[-1]
    return first + (last if last.isdecimal() and len(last) == 2 else last[0].upper()[0])


def pick_colour(name: str) -> str:
    """Return the name's colour, which is the same on every page and server."""
    return COLOURS[zlib.crc32(fold_text(name).encode()) % len(COLOURS)]


def _list_words(name: str) -> list[str]:
    return [word for each in name.split() if (word := "".join(filter(str.isalnum, each)))]
