"""The list of changes behind the wizard's Undo and Redo.

A change holds only the parts of the character that it touched, and it can be reversed only while they are as it
left them. So reversing one never takes anything else back. Dice are left out: if they could be undone, a player
could roll twice and keep the better.
"""

import time
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any, NamedTuple, TypedDict

from characters.common.hashing import fingerprint
from characters.models import Character

DEPTH = 20

Path = list[Any]
State = dict[str, Any]
"""All that can be undone, as JSON: the file's choices, rulings, advances, plan and content, and the portrait's tag."""


class Origin(NamedTuple):
    """Where an edit was made. Both ids are empty without JavaScript."""

    tab: str = ""
    burst: str = ""
    """The same for all the autosaves of one run of typing."""


NO_ORIGIN = Origin()


class Change(TypedDict):
    """One edit that can be undone or, once it is `undone`, redone."""

    id: int
    """When it was made or last reversed, so a button that names an older state of it finds nothing."""
    label: str
    parts: list[tuple[Path, Any, str]]
    """For each part: where it is, its value before, and the fingerprint of its value after."""
    undone: bool
    tab: str
    burst: str


def build_state(file: dict[str, Any], portrait_tag: str) -> State:
    return {
        "choices": file["choices"],
        "rulings": file.get("rulings", {}),
        "advances": file.get("advances", []),
        "plan": file.get("plan", []),
        "content": {f"{entry['kind']}:{entry['id']}": entry for entry in file.get("content", [])},
        "portrait": portrait_tag,
    }


def get_state(character: Character) -> State:
    return build_state(character.file, character.portrait_tag)


def record_change(changes: list[Change], before: State, after: State, label: str, origin: Origin) -> list[Change]:
    """Return the list with a new change at its end, or with its last one extended by the same burst of typing."""
    if origin.burst and changes and changes[-1]["burst"] == origin.burst and can_reverse(changes[-1], before):
        before = build_reversed_state(changes[-1], before)
        changes = changes[:-1]
    parts = list(_find_parts(before, after, []))
    if not parts:
        return changes
    paths = [path for path, _, _ in parts]
    changes = [each for each in changes if not (each["undone"] and any(part[0] in paths for part in each["parts"]))]
    change = Change(id=time.time_ns(), label=label, parts=parts, undone=False, tab=origin.tab, burst=origin.burst)
    return [*changes, change][-DEPTH:]


def can_reverse(change: Change, state: State) -> bool:
    for path, before, after in change["parts"]:
        value = _read(state, path)
        # Another answer may have brought the same entry back.
        if fingerprint(value) != after and not (path[0] == "content" and value == before):
            return False
    return True


def build_reversed_state(change: Change, state: State) -> State:
    """Return the state as it would be without the change."""
    state = deepcopy(state)
    for path, before, _ in change["parts"]:
        _write(state, path, before)
    return state


def mark_reversed(change: Change, before: State, after: State, origin: Origin) -> None:
    """Turn a change that was just reversed into its opposite, so that Redo can reverse it in turn."""
    change["parts"] = list(_find_parts(before, after, []))
    change["undone"] = not change["undone"]
    change["id"] = time.time_ns()
    change["tab"] = origin.tab
    change["burst"] = ""


def find_undo(character: Character, up_to: Change | None = None) -> Change | None:
    """Return the latest change that can be undone, or the latest that was made no later than `up_to`."""
    changes = character.undo[: character.undo.index(up_to) + 1] if up_to in character.undo else character.undo
    return _first_reversible(character, [each for each in reversed(changes) if not each["undone"]])


def find_redo(character: Character) -> Change | None:
    undone = [each for each in character.undo if each["undone"]]
    return _first_reversible(character, sorted(undone, key=lambda change: -change["id"]))


def was_last_changed_by(character: Character, key: str, tab: str) -> bool:
    """Tell whether the answer to a question is as this tab left it."""
    state = get_state(character)
    for change in sorted(character.undo, key=lambda change: -change["id"]):
        if parts := [part for part in change["parts"] if f"{_as_key(part[0])}.".startswith(f"{key}.")]:
            # A restore changes answers too, and is not in the list.
            is_as_left = all(fingerprint(_read(state, path)) == after for path, _, after in parts)
            return bool(tab) and change["tab"] == tab and is_as_left
    return False


def forget_choices(changes: list[Change], keys: Collection[str]) -> list[Change]:
    """Return the list without the earlier answers to these choices."""
    forgotten = [["choices", key] for key in keys]
    for change in changes:
        change["parts"] = [part for part in change["parts"] if part[0][:2] not in forgotten]
    return [change for change in changes if change["parts"]]


def _as_key(path: Path) -> str:
    return ".".join(map(str, path)).removeprefix("choices.")


def _first_reversible(character: Character, changes: list[Change]) -> Change | None:
    state = get_state(character)
    return next((change for change in changes if change["parts"] and can_reverse(change, state)), None)


def _find_parts(before: Any, after: Any, path: Path) -> Iterator[tuple[Path, Any, str]]:
    if before == after:
        return
    if path == ["advances"] and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _find_parts(pair[0], pair[1], [*path, index])
    elif isinstance(before, dict | None) and isinstance(after, dict | None) and path[:-1] != ["content"]:
        before = before or {}
        after = after or {}
        for key in before | after:
            yield from _find_parts(before.get(key), after.get(key), [*path, key])
    else:
        yield path, before, fingerprint(after)


def _read(value: Any, path: Path) -> Any:
    for key in path:
        if isinstance(key, int):
            if key >= len(value):
                return ["The advance is gone."]
            value = value[key]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def _write(container: Any, path: Path, value: Any, *, top: bool = True) -> None:
    """Set a value, or remove it if it is None. An answer that this leaves empty is removed too."""
    key, *rest = path
    if rest:
        if not (top or isinstance(key, int) or isinstance(container.get(key), dict)):
            container[key] = {}
        _write(container[key], rest, value, top=False)
        if not (top or isinstance(key, int) or container[key]):
            del container[key]
    elif value is None:
        container.pop(key, None)
    else:
        container[key] = value
