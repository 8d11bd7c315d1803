"""Searching text and sorting names as people expect. `matchesSearch` in static/js/frame.js is the browser's twin."""

import re
import unicodedata
from functools import lru_cache

MOST_WORDS = 20

# The accents of Latin, Greek and Cyrillic, and the optional vowels of Hebrew and Arabic. Other scripts' marks spell.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u200c\u200d]")
# Letters that Unicode does not take apart, and the punctuation that people leave out or type in several ways.
_PLAIN = str.maketrans(
    {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ħ": "h", "ı": "i"}
    | dict.fromkeys("'‘’ʼ\"“”", "")
    | dict.fromkeys("-‐–—,", " ")
)
_NUMBER = re.compile("0*([0-9]+)")
_LEADING_PUNCTUATION = re.compile(r"^\W+(?=\w)")


def fold_text(text: str) -> str:
    """Return the text without its case, accents, quotation marks, hyphens and commas."""
    if text.isascii():
        return text.lower().translate(_PLAIN)
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN)


@lru_cache(maxsize=64)
def _split_query(query: str) -> list[str]:
    return fold_text(query).split()[:MOST_WORDS]


def matches_search(query: str, *texts: str) -> bool:
    """Tell whether every word of the query is somewhere in the texts, whatever its case, accents and order."""
    words = _split_query(query)
    folded = fold_text(" ".join(texts)) if words else ""
    return all(word in folded for word in words)


def name_sort_key(name: object) -> tuple[str, str]:
    """Return the key that sorts "Éowyn" among the Es, and "Guard 2" before "Guard 10"."""
    text = str(name)
    folded = _LEADING_PUNCTUATION.sub("", fold_text(text))
    return _NUMBER.sub(lambda number: f"{len(number[1]):04}{number[1]}", folded), text
