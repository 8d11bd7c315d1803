"""The changes that turn one JSON document or text into another, by which the past is kept in little room.

JSON Patch and its libraries would not do: they keep no order of keys, which is the order of a sheet's lines, and they
repeat a whole story for one changed word. Stored history and exports hold these changes, so their form must stay.
"""

import json
from bisect import bisect
from collections.abc import Iterable, Iterator
from typing import Any

PASSAGE = 64
"""A passage of so many characters is looked for in the other text."""
MOST_HALVINGS = 8
"""Two texts or lists are compared in at most 2**8 parts, which bounds the time that it takes."""

Piece = str | list[int]
"""A string, or the start and end of a passage of another text."""
DocumentChange = dict[str, Any]
"""`at` is a path of keys and indexes. Alone, it removes that key, and with `value` it sets what is there.

With `cut` too, `value` takes the place of that range of a text or list. With `order`, it lists an object's keys anew.
"""


class ChangeError(ValueError):
    """A change does not fit the document."""


def find_changes(source: Any, target: Any, at: tuple[str | int, ...] = ()) -> Iterator[DocumentChange]:
    """Yield the changes that make `target` of `source`, down to the order of keys."""
    if source == target and json.dumps(source) == json.dumps(target):
        return
    if isinstance(source, dict) and isinstance(target, dict):
        yield from ({"at": [*at, key]} for key in source if key not in target)
        for key, value in target.items():
            if key in source:
                yield from find_changes(source[key], value, (*at, key))
            else:
                yield {"at": [*at, key], "value": value}
        if [key for key in source | target if key in target] != list(target):
            yield {"at": list(at), "order": list(target)}
    elif isinstance(source, list) and isinstance(target, list):
        yield from _find_list_changes(source, target, at)
    elif isinstance(source, str) and isinstance(target, str) and len(target) > PASSAGE:
        for cut, put in _find_cuts(source, target, PASSAGE):
            yield {"at": list(at), "cut": [cut.start, cut.stop], "value": target[put]}
    else:
        yield {"at": list(at), "value": target}


def apply_changes(source: dict[str, Any], changes: Iterable[DocumentChange]) -> dict[str, Any]:
    """Return the changed document. The source stays as it is, and shares with the result whatever did not change."""
    holder = [source]
    copies: dict[int, Any] = {}
    for number, change in enumerate(changes):
        try:
            parent: Any = holder
            path: list[Any] = [0, *change["at"]]
            for key in path[:-1]:
                if id(parent[key]) not in copies:
                    parent[key] = parent[key].copy()
                    copies[id(parent[key])] = parent[key]
                parent = parent[key]
            _apply_change(parent, path[-1], change)
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise ChangeError(f"change {number} does not fit the file that it changes.") from error
    return holder[0]


def find_pieces(text: str, other: str, passage: int = PASSAGE, offset: int = 0, depth: int = 0) -> Iterator[Piece]:
    """Yield the pieces that make `text`, in the order of both. `other` is the part of a text from `offset` on."""
    start, end = count_same_ends(text, other)
    text = text[start : len(text) - end]
    other = other[start : len(other) - end]
    if start:
        yield [offset, offset + start]
    offset += start
    # Where the middle of what is left is in both, each half is a smaller job of the same kind.
    middle = len(text) // 2
    found = other.find(text[middle : middle + passage]) if middle >= passage and depth < MOST_HALVINGS else -1
    if found >= 0:
        yield from find_pieces(text[:middle], other[:found], passage, offset, depth + 1)
        yield from find_pieces(text[middle:], other[found:], passage, offset + found, depth + 1)
    elif text:
        yield text
    if end:
        yield [offset + len(other), offset + len(other) + end]


def count_same_ends(first: str, second: str) -> tuple[int, int]:
    """Count the characters that two texts begin with alike, and those of the rest that they end with alike."""
    start = _count_same(first, second)
    return start, _count_same(first[start:][::-1], second[start:][::-1])


def _count_same(first: str, second: str) -> int:
    """Count the characters that two texts begin with alike."""
    lengths = range(1, min(len(first), len(second)) + 1)
    return bisect(lengths, False, key=lambda length: first[:length] != second[:length])


def _find_list_changes(source: list[Any], target: list[Any], at: tuple[str | int, ...]) -> Iterator[DocumentChange]:
    """Compare two lists as texts, in which each different item is one letter."""
    letters: dict[str, str] = {}

    def spell(items: list[Any]) -> str:
        return "".join(letters.setdefault(repr(item), chr(len(letters))) for item in items)

    for cut, put in _find_cuts(spell(source), spell(target), 1):
        if cut.stop - cut.start == put.stop - put.start:
            for index, item in enumerate(target[put], cut.start):
                yield from find_changes(source[index], item, (*at, index))
        else:
            yield {"at": list(at), "cut": [cut.start, cut.stop], "value": target[put]}


def _find_cuts(source: str, target: str, passage: int) -> list[tuple[slice, slice]]:
    """Return each range of `source` with the range of `target` that replaces it. The last comes first, to move none."""
    cuts = []
    read = 0
    written = 0
    new = 0
    for piece in (*find_pieces(target, source, passage), [len(source), len(source)]):
        if isinstance(piece, str):
            new += len(piece)
            continue
        start, end = piece
        if new or start > read:
            cuts.append((slice(read, start), slice(written, written + new)))
        read = end
        written += new + end - start
        new = 0
    return cuts[::-1]


def _apply_change(parent: Any, key: str | int, change: DocumentChange) -> None:
    if isinstance(parent, dict) != isinstance(key, str):
        raise KeyError(key)
    if change.keys() == {"at", "value"}:
        parent[key] = change["value"]
    elif change.keys() == {"at", "cut", "value"}:
        start, end = change["cut"]
        if not 0 <= start <= end <= len(parent[key]):
            raise IndexError(end)
        parent[key] = parent[key][:start] + change["value"] + parent[key][end:]
    elif change.keys() == {"at", "order"} and sorted(change["order"]) == sorted(parent[key].keys()):
        parent[key] = {name: parent[key][name] for name in change["order"]}
    elif change.keys() == {"at"} and isinstance(key, str):
        del parent[key]
    else:
        raise KeyError(key)
