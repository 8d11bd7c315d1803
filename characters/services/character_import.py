"""Importing one character from a file. It is judged outside any transaction, and stored in small parts.

Anybody may have written the file, so all that it tells of the past is marked as imported.
"""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from characters.models import Character, CharacterVersion, CreationRoll, PlayEvent, PlayRecord, Portrait, User
from characters.services import portraits
from characters.services.export_formats import (
    LONG_LISTS,
    ExportedEvent,
    ExportedPlay,
    ExportedProgress,
    ExportRecord,
    validate_json,
)
from characters.services.history_import import build_earlier_texts, build_versions
from characters.services.saving import prepare_import
from characters.services.staging import Staging, insert_in_batches, stage_import
from rulesets.core import limits
from rulesets.core.character import FORMAT, SECTIONS, CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.file import RECORD, UnreadableError, from_json, load
from rulesets.core.play.state import Payment
from rulesets.core.problems import Problem, subtract_problems

UNFIXABLE = ("content", "adjustments", "advances")
"""A fault in these has no question in the wizard, so a draft that had one could never be finished."""
HIGHEST_REVISION = 10**8
"""A history numbered past this is numbered afresh, so that later revisions have room."""
RECORD_NESTING = limits.NESTING + 3
"""A record holds answers too, further down than a file does."""


@dataclass
class ParsedCharacter:
    document: CharacterData
    record: ExportRecord
    history: list[bytes]
    """The file or the changes of each entry in `record.history`, as JSON that has yet to be judged."""
    has_record: bool
    """Without a record, a file does not say whether its writer was done. A legal one is taken to be finished."""
    has_log: bool
    """An export of format 1 has none, and its payments stand in for it."""


def import_file(user: User, data: bytes) -> Character:
    """Store a character file as a new character of the user's, or raise `UnreadableError` and store nothing."""
    parsed = parse_character(data)
    character = Character()
    with stage_import(user) as staging:
        insert_in_batches(build_rows(parsed, character, staging))
        with transaction.atomic():
            staging.hand_over()
    character.owner = user
    return character


def parse_character(data: bytes, overflow: Iterable[bytes] = (), *, with_campaign: bool = False) -> ParsedCharacter:
    """Read a character file, and the files of an archive that hold its `overflow`.

    If it comes `with_campaign`, what that campaign gave still counts as the campaign's.
    """
    raw, files = load_export(data)
    document = from_json(raw, with_campaign=with_campaign)
    has_record = raw.get(RECORD) is not None
    if not has_record:
        # An export is never refused for a fault that its character already had: it may be the only copy.
        require_fixable(document)
    record, history = _parse_record(raw, files)
    for part in overflow:
        older, older_history = _parse_record(*load_export(part))
        history[:0] = older_history
        for key in LONG_LISTS:
            getattr(record, key)[:0] = entries = getattr(older, key)
            record.history_left_out = max(record.history_left_out - len(entries), 0)
    if any(entry.revision > HIGHEST_REVISION for entry in record.history):
        for number, entry in enumerate(record.history, 1):
            entry.revision = number
    return ParsedCharacter(document, record, history, has_record, has_log=raw["format"] != FORMAT)


def _parse_record(raw: Any, files: list[bytes]) -> tuple[ExportRecord, list[bytes]]:
    """Return the record of what `load_export` gave, and the file or the changes of each entry in its history."""
    if not isinstance(raw, dict):
        raise UnreadableError("It must be a JSON object, in { }.")
    changes = _take_changes(raw.get(RECORD))
    record = validate_json(ExportRecord, raw.get(RECORD) or {}, RECORD, RECORD_NESTING)
    kinds = [(entry.file is not None, entry.changes is not None) for entry in record.history]
    if sorted(kinds) != [(False, True)] * len(changes) + [(True, False)] * len(files):
        raise UnreadableError(f"Each entry of {RECORD}.history, and nothing else, must have a file or its changes.")
    return record, [(files if has_file else changes).pop() for has_file, _ in reversed(kinds)][::-1]


def load_export(data: bytes) -> tuple[Any, list[bytes]]:
    """Parse an export, taking each file of its history out as JSON again. As objects they take ten times the memory."""
    files = []

    def pack(mapping: dict[str, Any]) -> None:
        file = mapping.get("file")
        if isinstance(file, dict) and "revision" in mapping:
            files.append(_pack(file))
            mapping["file"] = {}

    return load(data, on_object=pack), files


def require_fixable(document: CharacterData, known_faults: Iterable[Problem] = ()) -> None:
    """Refuse a file with a fault that the wizard cannot mend, unless it is among `known_faults`."""
    for problem in subtract_problems(evaluate(document).errors, known_faults):
        if problem.key in UNFIXABLE and not problem.ask:
            raise UnreadableError(problem.message)


def build_rows(parsed: ParsedCharacter, character: Character, staging: Staging) -> Iterator[Model]:
    """Judge a character, and yield it and all of its rows to be inserted. `character` is new, and may have a seat."""
    record = parsed.record
    seat = character.current_seat
    character.owner = staging.holder
    character.game_id = parsed.document.game
    character.imported_waivers = [] if seat else [rule for rule in character.game.rules if rule in record.waived]
    revisions = [record.revision, *(each.revision for each in record.history)]
    character.revision = max(revision for revision in revisions if revision <= HIGHEST_REVISION)
    found_rolls = prepare_import(character, parsed.document)
    character.logged_rolls = _build_rolls(parsed, character) or found_rolls
    character.revision += not _ends_with_file(parsed, character)
    character.revision = max([character.revision, *(roll.revision for roll in character.logged_rolls)])
    _set_progress(parsed, character)
    pictures = _build_portraits(record, character)
    yield character
    if seat:
        yield seat
    yield from character.logged_rolls
    yield from pictures
    yield from build_versions(character, record.history, parsed.history)
    yield _build_arrival(character, staging.importer)
    yield from build_earlier_texts(character, record.earlier_texts, staging.importer)
    yield from _build_play(parsed, character)
    character.forget_evaluation()


def build_event(saved: ExportedEvent, **columns: Any) -> PlayEvent:
    """Return an imported line of a log. It has no effect that could be undone."""
    roll = saved.roll.as_json() if saved.roll else None
    fields = {name: getattr(saved, name) for name in ("at", "name", "text", "trade", "undone")}
    return PlayEvent(imported=True, imported_by=saved.by, roll=roll, **fields, **columns)


def _pack(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="surrogatepass")


def _take_changes(record: Any) -> list[bytes]:
    """Take the changes out of a record's history, as JSON. They are judged with the files that they make."""
    history = record.get("history") if isinstance(record, dict) else None
    taken = []
    for entry in history if isinstance(history, list) else ():
        if isinstance(entry, dict) and isinstance(entry.get("changes"), list):
            taken.append(_pack(entry["changes"]))
            entry["changes"] = []
    return taken


def _ends_with_file(parsed: ParsedCharacter, character: Character) -> bool:
    """Tell whether the import changes nothing, so that the character can keep its revision."""
    return bool(parsed.history) and json.loads(parsed.history[-1]) == character.file


def _set_progress(parsed: ParsedCharacter, character: Character) -> None:
    record = parsed.record
    now = timezone.now()
    character.created_at = min(record.created_at or now, now)
    character.changed_at = min(record.changed_at or now, now)
    if character.deleted_at:
        character.deleted_at = min(record.deleted_at or now, now)
    if record.finished or (not parsed.has_record and character.evaluation.legal):
        # Its status still follows from the rules: one that breaks any "needs fixing", as it did where it came from.
        character.finished_at = character.changed_at
    is_through = record.finished or not parsed.has_record
    progress = record.wizard or ExportedProgress(visited=list(character.evaluation.steps) if is_through else [])
    character.step = progress.step
    character.visited = progress.visited
    character.archetype = progress.archetype
    # A card's answers are saved as the wizard's own, so any dice among them would pass for the server's.
    character.card_answers = {
        card: {key: answer for key, answer in answers.items() if key.partition(".")[0] not in SECTIONS}
        for card, answers in progress.card_answers.items()
    }


def _build_rolls(parsed: ParsedCharacter, character: Character) -> list[CreationRoll]:
    """Return the export's own log of dice, which keeps its rerolls, or nothing unless it leads to the file's dice."""
    log = parsed.record.dice_log
    faces_by_key: dict[str, list[int]] = {}
    for roll in log:
        if roll.again:
            faces_by_key.pop(roll.key, None)
        faces_by_key.setdefault(roll.key, []).extend(roll.faces)
    if faces_by_key != {f"dice.{name}": faces for name, faces in parsed.document.dice.items() if faces}:
        return []
    revisions = [roll.revision or 0 for roll in log]
    is_distinct = len({(roll.revision, roll.key) for roll in log}) == len(log)
    is_numbered = is_distinct and revisions == sorted(revisions) and all(0 < n <= character.revision for n in revisions)
    return [
        CreationRoll(character=character, **dict(roll, source=roll.imported_source, revision=number))
        for number, roll in zip(revisions if is_numbered else range(1, len(log) + 1), log, strict=True)
    ]


def _build_portraits(record: ExportRecord, character: Character) -> list[Portrait]:
    """Return the portraits, oldest first, and make the character's own the current one."""
    saved = [("earlier_pictures", each.picture, each.crop) for each in record.earlier_pictures]
    saved += [("portrait", record.portrait, record.crop)] if record.portrait else []
    by_tag = {}
    for where, picture, crop in saved:
        try:
            jpeg = portraits.shrink_portrait(UploadedFile(io.BytesIO(picture), size=len(picture)))
        except ValidationError as error:
            raise UnreadableError(f"In {RECORD}.{where}: {error.messages[0]}") from error
        portrait = portraits.build_portrait(character, jpeg, crop)
        by_tag[portrait.tag] = portrait
        if where == "portrait":
            character.portrait_tag = portrait.tag
    return list(by_tag.values())


def _build_arrival(character: Character, importer: User) -> CharacterVersion:
    """Return the history's entry for the import itself."""
    seat = character.current_seat
    now = timezone.now()
    return CharacterVersion(
        character=character,
        revision=character.revision,
        file=character.file,
        by=importer,
        event="Imported",
        campaign=seat.campaign_id if seat else None,
        began_at=now,
        at=now,
    )


def _build_play(parsed: ParsedCharacter, character: Character) -> Iterator[Model]:
    play = parsed.record.play
    if play != ExportedPlay() or parsed.record.played:
        yield PlayRecord(character=character, state=play.state.split()[0].as_json(), notes=play.notes, version=1)
    for entry in play.ledger:
        # The log tells of the payment too. A secret event outside any campaign is shown only by the ledger.
        yield PlayEvent(
            character=character,
            name=str(character),
            text=entry.label,
            payment=Payment(label=entry.label, amount=entry.amount).as_json(),
            trade=True,
            secret=parsed.has_log,
            imported=True,
            imported_by=entry.by,
            at=entry.at,
        )
    for saved in parsed.record.log:
        yield build_event(saved, character=character)
