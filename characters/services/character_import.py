"""One character from a file. All is read and judged before anything is stored."""

import io
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from characters.models import Character, CharacterVersion, CreationRoll, PlayEvent, PlayRecord
from characters.services import portraits
from characters.services.campaign_policy import log_campaign_rolls
from characters.services.export_formats import ExportedPlay, ExportedVersion, ExportRecord, validate_json
from characters.services.saving import import_character
from rulesets.core import limits
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.file import RECORD, UnreadableError, from_json, size_of
from rulesets.core.play.state import Payment

UNFIXABLE = ("content", "adjustments", "advances")
"""A fault in these has no question in the wizard, so a draft that had one could never be finished."""
HIGHEST_REVISION = 10**8
"""A history numbered past this is numbered afresh, so that later revisions have room."""


@dataclass
class ParsedCharacter:
    document: CharacterData
    record: ExportRecord
    jpeg: bytes | None
    history: list[tuple[ExportedVersion, dict[str, Any]]]
    bare: bool
    """It has no record, so it does not say whether its writer was done. A legal one is taken to be."""


def parse_character(raw: Any, *, vouched: bool = False) -> ParsedCharacter:
    """With `vouched`, a GM imports it with its campaign, and so stands behind what that campaign gave."""
    document = from_json(raw)
    if vouched:
        document = _as_claimed(
            document, CharacterData.model_validate({key: raw[key] for key in raw.keys() & CharacterData.model_fields})
        )
    bare = raw.get(RECORD) is None
    if bare:
        # An export is never refused for a fault that its character already had: it may be the only copy.
        require_fixable(document)
    record = validate_json(ExportRecord, raw.get(RECORD) or {}, RECORD, around=3)
    history = []
    renumber = any(past.revision > HIGHEST_REVISION for past in record.history)
    for number, past in enumerate(record.history):
        try:
            earlier = from_json(past.file)
        except UnreadableError as error:
            raise UnreadableError(f"In {RECORD}.history.{number}: {error}") from error
        if earlier.game != document.game:
            raise UnreadableError(f"In {RECORD}.history.{number}: it is of another game.")
        if size_of(file := earlier.as_json()) > limits.FILE_BYTES:
            raise UnreadableError(f"In {RECORD}.history.{number}: it is over {limits.FILE_BYTES // 1_000_000} MB.")
        history.append((past.model_copy(update={"revision": number + 1}) if renumber else past, file))
    return ParsedCharacter(document, record, _read_portrait(record), history, bare)


def require_fixable(document: CharacterData, had: Container[str] = ()) -> None:
    """`had` holds the messages of faults that are not this file's doing."""
    for problem in evaluate(document).errors:
        if problem.key in UNFIXABLE and not problem.ask and problem.message not in had:
            raise UnreadableError(problem.message)


def _as_claimed(document: CharacterData, claimed: CharacterData) -> CharacterData:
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


def store_character(arrival: ParsedCharacter, character: Character) -> Character:
    """Save a parsed character. `character` is new, with its owner and any seat."""
    record, document = arrival.record, arrival.document
    character.game_id = document.game
    throws = _logged_throws(arrival, character)
    character.revision = max(len(throws), *(past.revision for past, _ in arrival.history), 0)
    evaluation = evaluate(document.with_rules(character.campaign_rules))
    if record.finished or (arrival.bare and evaluation.legal):
        # Its status still follows from the rules: one that breaks any "needs fixing", as it did where it came from.
        character.finished_at = timezone.now()
    character.visited = list(evaluation.steps) if record.finished or arrival.bare else []
    import_character(character, document, log_dice=not throws)

    for throw in throws:
        throw.character = character
    CreationRoll.objects.bulk_create(throws)
    if seat := character.current_seat:
        log_campaign_rolls(seat, throws, outside=True)
    _put_history_first(arrival, character)
    if arrival.jpeg:
        portraits.save_portrait(character, arrival.jpeg, record.crop)
    if record.play != ExportedPlay():
        _load_play(character, record.play)
    return character


def _logged_throws(arrival: ParsedCharacter, character: Character) -> list[CreationRoll]:
    """The export's own log, which keeps its rerolls, if it leads to the dice in the file. Else none."""
    standing: dict[str, list[int]] = {}
    for thrown in arrival.record.dice_log:
        if thrown.again:
            standing.pop(thrown.key, None)
        standing.setdefault(thrown.key, []).extend(thrown.faces)
    if standing != {f"dice.{name}": faces for name, faces in arrival.document.dice.items() if faces}:
        return []
    return [
        CreationRoll(revision=number, source=CreationRoll.Source.IMPORTED, **thrown.model_dump(exclude={"source"}))
        for number, thrown in enumerate(arrival.record.dice_log, 1)
    ]


def _put_history_first(arrival: ParsedCharacter, character: Character) -> None:
    """The history is in the order of its rows, and the import's own entry has to come last."""
    if not arrival.history:
        return
    own = character.versions.get()
    earlier = [
        CharacterVersion(
            character=character,
            revision=past.revision,
            file=file,
            event=_describe_imported_event(past),
            began_at=past.at,
            at=past.at,
        )
        for past, file in arrival.history
    ]
    own.delete()
    CharacterVersion.objects.bulk_create([*earlier, own], batch_size=200)


def _describe_imported_event(past: ExportedVersion) -> str:
    """Nobody here can vouch for it, so it says where it came from."""
    if past.event.endswith("imported)"):
        return past.event
    return f"{past.event} (by {past.by}, imported)" if past.by else f"{past.event} (imported)"


@transaction.atomic
def _load_play(character: Character, saved: ExportedPlay) -> None:
    """Replaces whatever state and log the character had."""
    play, _ = PlayRecord.objects.select_for_update().get_or_create(character=character)
    play.state, play.notes, play.version = saved.state.as_json(), saved.notes, play.version + 1
    play.save()
    character.play_events.all().delete()
    PlayEvent.objects.bulk_create(
        PlayEvent(
            character=character,
            name=str(character),
            text=entry.label,
            payment=Payment(label=entry.label, amount=entry.amount).as_json(),
            at=entry.at,
        )
        for entry in saved.ledger
    )
