"""Numbers and lists as players read them."""

import json
from collections.abc import Callable, Collection, Iterable
from decimal import Decimal
from typing import TypeVar

T = TypeVar("T")

Amount = int | Decimal
"""Money is a Decimal, so that it stays exact. Everything else is whole."""


def figure(amount: Amount) -> str:
    return f"{amount:,}" if isinstance(amount, int) else f"{amount.normalize():,f}"


def signed(amount: Amount) -> str:
    return f"+{figure(amount)}" if amount >= 0 else figure(amount)


def as_json_number(amount: Amount) -> int | float:
    # Prices have at most 11 digits, which a float prints back exactly.
    return int(amount) if amount == int(amount) else float(amount)


def counted(amount: Amount, unit: str) -> str:
    """Write an amount with its unit. `unit` is "XP", or both forms of a noun: "point|points"."""
    one, _, many = unit.partition("|")
    return f"{figure(amount)} {many if many and amount != 1 else one}"


def plural(unit: str) -> str:
    return unit.rpartition("|")[2]


def join_words(names: Iterable[T], last: str = "and", most: int = 8, show: Callable[[T], str] = str) -> str:
    """Write "a, b and c". Past `most` items, the rest are only counted and never passed to `show`."""
    every = list(names)
    items = [show(name) for name in every[:most]]
    if len(every) > most:
        items[-1] = f"{len(every) - most + 1:,} more"
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def list_choices(names: Collection[str]) -> str:
    """Write "a, b or c", however many there are."""
    return join_words(names, "or", most=len(names))


def quoted(value: object) -> str:
    """Quote a piece of the user's input, short enough to stand in a message."""
    text = json.dumps(value, ensure_ascii=False, default=str)
    return text if len(text) <= 48 else f"{text[:45]}..."
