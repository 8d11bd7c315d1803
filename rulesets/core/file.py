"""Reads a character file that anybody may have written."""

import json
import math
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rulesets.core import limits
from rulesets.core.belongings import NO_BELONGINGS, Belongings
from rulesets.core.character import EXPORT_FORMAT, FORMAT, CharacterData
from rulesets.core.game import games
from rulesets.core.json_size import count_export_items, count_items
from rulesets.core.validation import describe_failure, format_path
from rulesets.core.words import join_words, quoted

RECORD = "record"
"""The key under which an export keeps what lives beside the file."""
BELONGINGS_PATH = (RECORD, "play", "state")
TOO_MANY_ITEMS = f"more than {limits.JSON_ITEMS:,} keys and values"
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class UnreadableError(ValueError):
    """The data is not a character file. The message names the cause."""


def read_path(path: Path) -> CharacterData:
    try:
        with path.open("rb") as file:
            return read(file.read(limits.EXPORT_BYTES + 1))
    except OSError as error:
        raise UnreadableError(f"The file cannot be opened: {error.strerror}.") from error


def read(data: bytes) -> CharacterData:
    return from_json(load(data))


def load(data: bytes, on_object: Callable[[dict[str, Any]], None] | None = None) -> Any:
    """Return the file's JSON, if it is within the limits on size."""
    most = limits.EXPORT_BYTES if f'"{RECORD}"'.encode() in data else limits.FILE_BYTES
    if len(data) > most:
        raise UnreadableError(f"The file is larger than {most // 1_000_000} MB.")
    if not data.strip():
        raise UnreadableError("The file is empty.")
    if count_export_items(data) > limits.JSON_ITEMS:
        raise UnreadableError(f"The file is damaged, or it holds {TOO_MANY_ITEMS}.")
    document = _decode_json(data, on_object)
    if len(data) > limits.FILE_BYTES and size_of(_without_extras(document)) > limits.FILE_BYTES:
        raise UnreadableError(f"The file is larger than {limits.FILE_BYTES // 1_000_000} MB, its {RECORD} aside.")
    return document


def size_of(document: Any) -> int:
    return len(json.dumps(document, ensure_ascii=False).encode(errors="replace"))


def _without_extras(document: Any) -> Any:
    """Return the document without the keys that are no part of the file."""
    if not isinstance(document, dict):
        return document
    return {key: value for key, value in document.items() if key not in (RECORD, "$schema")}


def parse_json(data: bytes) -> Any:
    """Return any other JSON, such as a pack or a request's body."""
    if count_items(data) > limits.JSON_ITEMS:
        raise UnreadableError(f"It holds {TOO_MANY_ITEMS}.")
    return _decode_json(data)


def _decode_json(data: bytes, on_object: Callable[[dict[str, Any]], None] | None = None) -> Any:
    """Return the JSON. `on_object` is given each object as soon as it is read, and may change it."""

    def build_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        mapping = _refuse_repeated_keys(pairs)
        if on_object:
            on_object(mapping)
        return mapping

    try:
        return json.loads(data, object_pairs_hook=build_object, parse_float=_parse_number)
    except UnreadableError:
        raise
    except json.JSONDecodeError as error:
        raise UnreadableError(f"Not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}.") from error
    except UnicodeDecodeError as error:
        raise UnreadableError("The file is not UTF-8 text. Save it as UTF-8 and try again.") from error
    except (RecursionError, ValueError) as error:
        raise UnreadableError("The file is nested too deeply, or holds a number that is too long.") from error


def check_document(document: dict[str, Any], nesting: int = limits.NESTING) -> None:
    """Check that a JSON file of ours can be stored and is in a known format."""
    version = document.get("format", FORMAT)
    if type(version) is int and version > EXPORT_FORMAT:
        raise UnreadableError(f"The file is in format {version}, from a newer Musterbook. Upgrade to open it.")
    _check_storable(document, (), nesting)
    if version not in (FORMAT, EXPORT_FORMAT) or version is True:
        raise UnreadableError(f"format must be {FORMAT} or {EXPORT_FORMAT}, not {quoted(version)}.")


def from_json(document: Any, *, with_campaign: bool = False) -> CharacterData:
    """Read a parsed file. If it comes `with_campaign`, what that campaign gave still counts as the campaign's."""
    if not isinstance(document, dict):
        raise UnreadableError("A character file is one JSON object, in { }.")
    belongings = _read_belongings(document)
    document = _without_extras(document)
    check_document(document)
    if "format" in document:
        document["format"] = FORMAT
    try:
        character = CharacterData.model_validate(document)
    except ValidationError as error:
        raise UnreadableError(describe_failure(error)) from error
    game = games().get(character.game)
    if game is None:
        raise UnreadableError(f"game must be {join_words(games(), 'or')}, not {quoted(character.game)}.")
    if len(character.dice) > limits.DICE_KEYS or any(len(name) > limits.DICE_KEY for name in character.dice):
        raise UnreadableError(f"dice holds at most {limits.DICE_KEYS} keys, of up to {limits.DICE_KEY} characters.")
    if not game.levelled and len(character.plan) > limits.PLANNED_PARTS:
        raise UnreadableError(f"plan may hold at most {limits.PLANNED_PARTS} items.")
    # A file cannot vouch for its own entries: only a true copy of ours counts as Starter content.
    content = []
    for entry in character.content:
        original = game.shipped.get(entry.kind, {}).get(entry.id)
        is_ours = original is not None and original.source == "starter" and entry.is_copy_of(original)
        is_given = with_campaign and entry.source == "campaign"
        content.append(entry if is_given else entry.with_source("starter" if is_ours else "custom"))
    character = character.with_content(content).with_belongings(belongings)
    return character if with_campaign else character.without_campaign()


def _read_belongings(document: dict[str, Any]) -> Belongings:
    """Return the money and gear in an export's record, which is all that the rules read of it."""
    state: Any = document
    for key in BELONGINGS_PATH:
        state = state.get(key) if isinstance(state, dict) else None
    if not isinstance(state, dict):
        return NO_BELONGINGS
    _check_storable(state, BELONGINGS_PATH, limits.NESTING)
    try:
        return Belongings.model_validate({key: state[key] for key in state.keys() & Belongings.model_fields})
    except ValidationError as error:
        raise UnreadableError(f"In {format_path(BELONGINGS_PATH)}: {describe_failure(error)}") from error


def _parse_number(text: str) -> int | float:
    """Read 3.0 as 3, since some JSON writers spell whole numbers that way."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) <= limits.AMOUNT else number


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise UnreadableError(f"The key {quoted(UNSTORABLE.sub('?', key))} stands twice in one object.")
    return mapping


def _check_storable(value: Any, path: tuple[str | int, ...], deepest: int) -> None:
    """Refuse what Python's parser lets through but a database or another JSON reader would not."""
    if len(path) > deepest:
        raise UnreadableError(f"{format_path(path)} is nested more than {limits.NESTING} deep.")
    if isinstance(value, dict):
        for key, item in value.items():
            _check_storable(key, path, deepest)
            _check_storable(item, (*path, key), deepest)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check_storable(item, (*path, index), deepest)
    elif isinstance(value, float) and not math.isfinite(value):
        raise UnreadableError(f"{format_path(path)} is not a finite number.")
    elif isinstance(value, str) and UNSTORABLE.search(value):
        raise UnreadableError(f"{format_path(path)} holds a null or half a Unicode character.")
