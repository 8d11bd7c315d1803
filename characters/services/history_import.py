"""Judging the history and the earlier texts in an export. The work grows with the export's size, and no faster."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from characters.common.changes import ChangeError, DocumentChange, apply_changes, find_changes
from characters.models import Character, CharacterVersion, EarlierText, User
from characters.services.earlier_texts import GIVER, GM_NOTES
from characters.services.export_formats import ExportedText, ExportedVersion
from rulesets.core import limits
from rulesets.core.file import RECORD, UnreadableError, check_document, from_json, size_of

MOST_ITEMS = {
    "content": limits.ENTRIES,
    "dice": limits.DICE_KEYS,
    "advances": limits.ADVANCES,
    "adjustments": limits.ADJUSTMENTS,
    "plan": limits.PLANNED_LEVELS,
}
UNMEASURED_BYTES = 100_000
"""A file is measured again when changes may have added so much to it."""


def build_versions(
    character: Character, entries: Sequence[ExportedVersion], contents: Sequence[bytes]
) -> Iterator[CharacterVersion]:
    """Yield an export's history, oldest first. `contents` has each entry's file or changes, as JSON."""
    seat = character.current_seat
    for entry, content in zip(entries, _fold_history(contents, character.game_id)[::-1], strict=True):
        stored = json.loads(content)
        yield CharacterVersion(
            character=character,
            revision=entry.revision,
            file=stored if isinstance(stored, dict) else None,
            changes=None if isinstance(stored, dict) else stored,
            imported=True,
            imported_by=entry.by,
            event=entry.event,
            topic=entry.topic,
            campaign=seat.campaign_id if seat and not entry.elsewhere else None,
            began_at=entry.began_at or entry.at,
            at=entry.at,
        )


def judge_earlier_file(file: Any, game_id: str) -> dict[str, Any]:
    """Return a file from a character's past as it is to be stored, or raise `UnreadableError`."""
    document = from_json(file, with_campaign=True)
    if document.game != game_id:
        raise UnreadableError("it is of another game.")
    judged = document.as_json()
    _check_size(judged)
    return judged


def build_earlier_texts(character: Character, texts: Sequence[ExportedText], importer: User) -> list[EarlierText]:
    """Return an export's earlier texts, oldest first. A GM's notes come in only with their own campaign."""
    seat = character.current_seat
    lengths: dict[str, int] = {}
    rows = []
    for number, text in reversed(list(enumerate(texts))):
        if text.only_for == "gms" and seat is None:
            continue
        keys = {"": text.key, "giver": f"{GIVER}{importer.pk}:{text.key}"}
        key = f"{GM_NOTES}{seat.campaign_id}" if seat and text.only_for == "gms" else keys[text.only_for]
        try:
            if not text.only_for and key.startswith((GM_NOTES, GIVER)):
                raise UnreadableError("its key is not that of a text.")
            lengths[key] = _measure_text(text.pieces, lengths.get(key))
        except UnreadableError as error:
            raise UnreadableError(f"In {RECORD}.earlier_texts.{number}: {error}") from error
        fields = text.model_dump(include={"label", "pieces", "removed", "at"})
        rows.append(EarlierText(character=character, key=key, imported=True, imported_by=text.by, **fields))
    return rows[::-1]


def _fold_history(contents: Sequence[bytes], game_id: str) -> list[bytes]:
    """Return the newest entry's file and each older one's changes, as JSON. One file at a time is in memory."""
    folded: list[bytes] = []
    newer: dict[str, Any] | None = None
    unmeasured = 0
    for number, content in reversed(list(enumerate(contents))):
        try:
            stored = _parse_content(content)
            if isinstance(stored, dict):
                # It is kept as it came, since the changes of older entries fit nothing else.
                judge_earlier_file(stored, game_id)
                file = stored
                _check_keys(file)
                _check_size(file)
                stored = file if newer is None else list(find_changes(newer, file))
            elif newer is None:
                raise UnreadableError("the newest entry must have its whole file.")
            else:
                file = _judge_changes(newer, stored)
                unmeasured += len(content)
                if unmeasured > UNMEASURED_BYTES:
                    _check_size(file)
                    unmeasured = 0
        except (UnreadableError, ChangeError) as error:
            raise UnreadableError(f"In {RECORD}.history.{number}: {error}") from error
        folded.append(json.dumps(stored, ensure_ascii=False).encode())
        newer = file
    return folded


def _parse_content(content: bytes) -> Any:
    if len(content) > 2 * limits.FILE_BYTES:
        raise UnreadableError(f"it is over {limits.FILE_BYTES // 1_000_000} MB.")
    return json.loads(content)


def _judge_changes(newer: dict[str, Any], changes: list[DocumentChange]) -> dict[str, Any]:
    """Return the changed file. Only its new parts are judged, as the rest was judged with the newer file."""
    file = apply_changes(newer, changes)
    for change in changes:
        check_document(change)
    if not isinstance(file, dict) or (file.get("format"), file.get("game")) != (newer["format"], newer["game"]):
        raise UnreadableError("it is no character of this game.")
    _check_keys(file)
    for name, most in MOST_ITEMS.items():
        if isinstance(section := file.get(name), list | dict) and len(section) > most:
            raise UnreadableError(f"{name} may hold at most {most:,} items.")
    new_parts = {name: _find_new_parts(section, newer.get(name)) for name, section in file.items()}
    document = from_json(new_parts)
    if len(file.get("plan", ())) > len(newer.get("plan", ())):
        from_json(document.as_json() | {"plan": [{}] * len(file["plan"])})
    return file


def _find_new_parts(section: Any, newer: Any) -> Any:
    """Return a list or an object without the items that are the very same in `newer`."""
    if isinstance(section, list) and isinstance(newer, list):
        known = set() if section is newer else set(map(id, newer))
        return [] if section is newer else [item for item in section if id(item) not in known]
    if isinstance(section, dict) and isinstance(newer, dict):
        items = () if section is newer else section.items()
        return {key: item for key, item in items if key not in newer or newer[key] is not item}
    return section


def _check_keys(file: dict[str, Any]) -> None:
    if extra := file.keys() & {RECORD, "$schema"}:
        raise UnreadableError(f"{extra.pop()} is no part of a character.")


def _check_size(file: dict[str, Any]) -> None:
    if size_of(file) > limits.FILE_BYTES:
        raise UnreadableError(f"it is over {limits.FILE_BYTES // 1_000_000} MB.")


def _measure_text(pieces: Sequence[str | tuple[int, int]], newer_length: int | None) -> int:
    """Return a text's length. Its ranges may not overlap, or a few texts could double up to any size."""
    if newer_length is None and [type(piece) for piece in pieces] != [str]:
        raise UnreadableError("the newest text of a key must be one piece.")
    ends = [end for piece in pieces if not isinstance(piece, str) for end in piece]
    if ends != sorted(ends) or (ends and ends[-1] > (newer_length or 0)):
        raise UnreadableError("its pieces do not fit the next text.")
    length = sum(len(piece) if isinstance(piece, str) else piece[1] - piece[0] for piece in pieces)
    if length > limits.FILE_BYTES:
        raise UnreadableError(f"it is over {limits.FILE_BYTES // 1_000_000} MB.")
    return length
