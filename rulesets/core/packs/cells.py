"""Cells that hold text, a yes or no, or a list of names with numbers."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from rulesets.core import limits
from rulesets.core.file import UNSTORABLE
from rulesets.core.packs.names import folded
from rulesets.core.packs.reading import Spoilt
from rulesets.core.words import quoted

BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "none", "null"}
YES = {"yes", "y", "x", "true", "1", "✓", "✔", "☑", "ja", "oui", "sí", "wahr", "vrai", "verdadero"}
NO = {"no", "n", "false", "0", "☐", "nein", "non", "falsch", "faux", "falso"}

AMOUNT = r"(?P<amount>(?:\+ ?|-)?(?<![\d.*])\d{1,9})\+?"
PAIR = (
    re.compile(rf"(?:\+1 to )?{AMOUNT} ?(?:to |in |x )?(?P<name>[^\W\d].*?)(?: of your choice)?", re.IGNORECASE),
    re.compile(rf"(?P<name>.*?[^\s:=(+>≥-]) ?(?:[:=(≥]|>=|at least)? ?{AMOUNT}\)?", re.IGNORECASE),
)
"""As in "+1 Strength", and "Strength +1", "hp: 2" or "Physique 5+"."""


class CellError(ValueError):
    """The message says what is wrong with the cell."""


def is_blank(value: Any) -> bool:
    """Also the ways of writing "nothing", for a cell that does not hold free text."""
    return value is None or (isinstance(value, str) and folded(value) in BLANKS)


def intact(value: Any) -> Any:
    if isinstance(value, Spoilt):
        raise CellError(value.why)
    if isinstance(value, str) and UNSTORABLE.search(value):
        raise CellError("It holds a null or half a Unicode character.")
    return value


def text(value: Any) -> str:
    if isinstance(intact(value), dict | list):
        raise CellError("It must be text, in quotes.")
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value).strip()


def line(value: Any) -> str:
    return re.sub(r"[\t\r\n\xa0]+", " ", text(value))


def switch(value: Any) -> bool:
    word = folded(text(value))
    if word not in YES | NO | BLANKS:
        raise CellError(f"Write yes or no, not {quoted(value)}.")
    return word in YES


def pairs(value: Any, key_of: Callable[[str], str | None], example: str) -> dict[str, Any]:
    """A name that `key_of` does not know is kept, for the library to say what is wrong with it."""
    if is_blank(value):
        return {}
    if isinstance(value, list):
        raise CellError("It must be an object, in { }.")
    found: dict[str, Any] = {}
    for name, amount in value.items() if isinstance(value, dict) else _listed(text(value), key_of, example):
        key = key_of(name) or name.strip()
        if key in found:
            raise CellError(f"{quoted(name)} is listed twice.")
        found[key] = amount
    return found


def _listed(cell: str, key_of: Callable[[str], str | None], example: str) -> Iterator[tuple[str, int]]:
    if len(cell) > limits.ENTRY_TEXT:
        raise CellError(f"It is longer than {limits.ENTRY_TEXT:,} characters.")
    for part in re.split(r"[;\n]", re.sub("[−–](?=[0-9])", "-", cell).strip("{}.")):
        # A name may have a comma or an "and" of its own.
        whole = _pair(part, key_of)
        pieces = [part] if whole and key_of(whole[0]) else re.split(r",|(?<=\s)(?:and|&)\s", part)
        for piece in filter(str.strip, pieces):
            if not (pair := _pair(piece, key_of)):
                raise CellError(f"{quoted(piece.strip())} is not a name with a whole number. Write it like {example}.")
            yield pair


def _pair(piece: str, key_of: Callable[[str], str | None]) -> tuple[str, int] | None:
    piece = " ".join(piece.split())
    matches = filter(None, (pattern.fullmatch(piece) for pattern in PAIR))
    readings = [(found["name"], int(found["amount"].replace(" ", ""))) for found in matches]
    return max(readings, key=lambda reading: bool(key_of(reading[0])), default=None)
