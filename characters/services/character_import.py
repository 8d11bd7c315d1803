"""Importing one character from a file. It is judged outside any transaction, and stored in small parts."""

import io
import json
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from characters.common.locks import Write, split_by_size, write_in_turns
from characters.models import Character, CharacterVersion, CreationRoll, PlayEvent, PlayRecord, User
from characters.services import portraits
from characters.services.campaign_policy import log_campaign_rolls
from characters.services.export_formats import ExportedPlay, ExportedVersion, ExportRecord, validate_json
from characters.services.saving import prepare_import
from characters.services.staging import stage_import
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate, place_under
from rulesets.core.file import RECORD, UnreadableError, from_json, load, size_of
from rulesets.core.play.state import Payment

UNFIXABLE = ("content", "adjustments", "advances")
"""A fault in these has no question in the wizard, so a draft that had one could never be finished."""
HIGHEST_REVISION = 10**8
"""A history numbered past this is numbered afresh, so that later revisions have room."""
ROW_BYTES = 1_000
"""Inserting a small row takes about as long as storing so many bytes of a large one."""
INSERT_BYTES = 200_000

Row = TypeVar("Row", bound=Model)


@dataclass
class ParsedCharacter:
    document: CharacterData
    record: ExportRecord
    jpeg: bytes | None
    history_files: list[bytes]
    """The file of each entry in `record.history`, as JSON that has yet to be judged."""
    has_record: bool
    """Without a record, a file does not say whether its writer was done. A legal one is taken to be finished."""


def import_file(user: User, data: bytes) -> Character:
    """Store a character file as a new character of the user's, or raise `UnreadableError` and store nothing."""
    parsed = parse_character(data)
    character = Character(owner=user)
    with stage_import(user) as staging:
        write_in_turns(plan_writes(parsed, character, staging.holder))
        with transaction.atomic():
            staging.hand_over()
    return character


def parse_character(data: bytes, *, with_campaign: bool = False) -> ParsedCharacter:
    """Read a character file. If it comes `with_campaign`, what that campaign gave still counts as the campaign's."""
    raw, history_files = load_export(data)
    document = from_json(raw)
    if with_campaign:
        document = _keep_campaign_sources(document, raw)
    has_record = raw.get(RECORD) is not None
    if not has_record:
        # An export is never refused for a fault that its character already had: it may be the only copy.
        require_fixable(document)
    record = validate_json(ExportRecord, raw.get(RECORD) or {}, RECORD)
    if with_campaign:
        document = document.with_belongings(record.play.state.split()[1])
    if len(history_files) != len(record.history):
        raise UnreadableError(f"Each entry of {RECORD}.history, and nothing else, must have a character as its file.")
    if any(entry.revision > HIGHEST_REVISION for entry in record.history):
        for number, entry in enumerate(record.history, 1):
            entry.revision = number
    return ParsedCharacter(document, record, _read_portrait(record), history_files, has_record)


def load_export(data: bytes) -> tuple[Any, list[bytes]]:
    """Parse an export, taking each file of its history out as JSON again. As objects they take ten times the memory."""
    files = []

    def pack(mapping: dict[str, Any]) -> None:
        file = mapping.get("file")
        if isinstance(file, dict) and "revision" in mapping:
            files.append(json.dumps(file, ensure_ascii=False).encode(errors="surrogatepass"))
            mapping["file"] = {}

    return load(data, on_object=pack), files


def require_fixable(document: CharacterData, known_faults: Container[str] = ()) -> None:
    """Refuse a file with a fault that the wizard cannot mend, unless its message is among `known_faults`."""
    for problem in evaluate(document).errors:
        if problem.key in UNFIXABLE and not problem.ask and problem.message not in known_faults:
            raise UnreadableError(problem.message)


def _keep_campaign_sources(document: CharacterData, raw: dict[str, Any]) -> CharacterData:
    claimed = CharacterData.model_validate({key: raw[key] for key in raw.keys() & CharacterData.model_fields})
    pairs = zip(document.content, claimed.content, strict=True)
    content = [claim if claim.source == "campaign" else entry for entry, claim in pairs]
    return document.with_content(content).with_adjustments(claimed.adjustments)


def _read_portrait(record: ExportRecord) -> bytes | None:
    if not record.portrait:
        return None
    try:
        return portraits.shrink_portrait(UploadedFile(io.BytesIO(record.portrait), size=len(record.portrait)))
    except ValidationError as error:
        raise UnreadableError(f"In {RECORD}.portrait: {error.messages[0]}") from error


def plan_writes(parsed: ParsedCharacter, character: Character, holder: User) -> Iterator[Write]:
    """Judge a character and yield the writes that store it under `holder`. `character` is new, with owner and seat."""
    record = parsed.record
    rolls = _build_rolls(parsed, character)
    character.game_id = parsed.document.game
    character.name = parsed.document.name
    character.revision = max(len(rolls), *(entry.revision for entry in record.history), 0)
    evaluation = evaluate(place_under(parsed.document, character.campaign_rules))
    if record.finished or (not parsed.has_record and evaluation.legal):
        # Its status still follows from the rules: one that breaks any "needs fixing", as it did where it came from.
        character.finished_at = timezone.now()
    character.visited = list(evaluation.steps) if record.finished or not parsed.has_record else []
    store = prepare_import(character, parsed.document, log_dice=not rolls)
    yield Write(partial(_store_hidden, store, character, holder), 2 * size_of(parsed.document.as_json()))

    yield from plan_inserts(rolls, lambda roll: len(roll.faces))
    if seat := character.current_seat:
        for batch in split_by_size(rolls, lambda roll: ROW_BYTES + len(roll.faces), INSERT_BYTES):
            yield Write(partial(log_campaign_rolls, seat, batch, outside=True), len(batch) * ROW_BYTES)
    if record.history:
        yield from plan_inserts(_build_versions(parsed, character), lambda version: size_of(version.file))
        yield Write(partial(_move_first_version_last, character))
    if parsed.jpeg:
        yield Write(partial(portraits.save_portrait, character, parsed.jpeg, record.crop), len(parsed.jpeg))
    if record.play != ExportedPlay():
        yield from _plan_play(character, record.play)


def plan_inserts(rows: Iterable[Row], measure: Callable[[Row], int]) -> Iterator[Write]:
    """Yield writes that insert rows of one model. `measure` tells roughly how many bytes a row has."""
    sized = ((row, ROW_BYTES + measure(row)) for row in rows)
    for pairs in split_by_size(sized, lambda pair: pair[1], INSERT_BYTES):
        batch, sizes = zip(*pairs, strict=True)
        yield Write(partial(type(batch[0]).objects.bulk_create, batch), sum(sizes))


def _store_hidden(store: Callable[[], None], character: Character, holder: User) -> None:
    """Store it as the importer's, so that its history and dice name them, and hide it in the same transaction."""
    store()
    Character.objects.filter(pk=character.pk).update(owner=holder)


def _build_rolls(parsed: ParsedCharacter, character: Character) -> list[CreationRoll]:
    """Return the export's own log of dice, which keeps its rerolls, or nothing unless it leads to the file's dice."""
    faces_by_key: dict[str, list[int]] = {}
    for roll in parsed.record.dice_log:
        if roll.again:
            faces_by_key.pop(roll.key, None)
        faces_by_key.setdefault(roll.key, []).extend(roll.faces)
    if faces_by_key != {f"dice.{name}": faces for name, faces in parsed.document.dice.items() if faces}:
        return []
    return [
        CreationRoll(character=character, revision=number, **dict(roll, source=CreationRoll.Source.IMPORTED))
        for number, roll in enumerate(parsed.record.dice_log, 1)
    ]


def _build_versions(parsed: ParsedCharacter, character: Character) -> Iterator[CharacterVersion]:
    for number, (entry, text) in enumerate(zip(parsed.record.history, parsed.history_files, strict=True)):
        try:
            file = _judge_earlier_file(text, parsed.document.game)
        except UnreadableError as error:
            raise UnreadableError(f"In {RECORD}.history.{number}: {error}") from error
        event = _describe_imported_event(entry)
        yield CharacterVersion(
            character=character, revision=entry.revision, file=file, event=event, began_at=entry.at, at=entry.at
        )


def _judge_earlier_file(text: bytes, game_id: str) -> dict[str, Any]:
    too_large = UnreadableError(f"it is over {limits.FILE_BYTES // 1_000_000} MB.")
    if len(text) > 2 * limits.FILE_BYTES:
        raise too_large
    document = from_json(json.loads(text))
    if document.game != game_id:
        raise UnreadableError("it is of another game.")
    file = document.as_json()
    if size_of(file) > limits.FILE_BYTES:
        raise too_large
    return file


def _describe_imported_event(entry: ExportedVersion) -> str:
    """Return the event with a note of where it came from, since nothing here can confirm it."""
    if entry.event.endswith("imported)"):
        return entry.event
    return f"{entry.event} (by {entry.by}, imported)" if entry.by else f"{entry.event} (imported)"


def _move_first_version_last(character: Character) -> None:
    """Put the import's own entry at the end of the history, which is in the order of its rows."""
    version = character.versions.earliest("id")
    version.delete()
    version.save()


def _plan_play(character: Character, play: ExportedPlay) -> Iterator[Write]:
    record = PlayRecord(character=character, state=play.state.split()[0].as_json(), notes=play.notes, version=1)
    yield Write(partial(record.save, force_insert=True), len(play.notes))
    events = (
        PlayEvent(
            character=character,
            name=str(character),
            text=entry.label,
            payment=Payment(label=entry.label, amount=entry.amount).as_json(),
            trade=True,
            at=entry.at,
        )
        for entry in play.ledger
    )
    yield from plan_inserts(events, lambda event: len(event.text))
