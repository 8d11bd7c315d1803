"""Exporting one character as a file that holds all of it."""

import json
from typing import Any

from characters.models import Character
from characters.services import portraits
from characters.services.access import Access
from characters.services.export_formats import (
    MOST_HISTORY,
    MOST_PAYMENTS,
    MOST_ROLLS,
    Crop,
    ExportedPayment,
    ExportedPlay,
    ExportedRoll,
    ExportedState,
    ExportedVersion,
    ExportRecord,
)
from characters.services.history import visible_since, visible_versions
from characters.services.play_state import get_play_record, money_entries
from rulesets.core import limits
from rulesets.core.file import RECORD


def export_character(access: Access) -> bytes:
    """Return the export for the owner or a GM. A GM gets only the history and ledger that a GM may see."""
    character = access.character
    rolls = list(character.creation_rolls.all())[-MOST_ROLLS:]
    portrait = portraits.get_portrait(character)
    record = ExportRecord(
        finished=character.finished_at is not None,
        portrait=bytes(portrait.jpeg) if portrait else None,
        crop=Crop(**portrait.crop) if portrait else Crop(),
        dice_log=[ExportedRoll.model_validate(roll, from_attributes=True) for roll in rolls],
        play=_export_visible_play(access),
    )
    # Each top-level key gets a line, for people. Indenting the history would swell it to several times its size.
    file = _encode_members(character.document.as_json(), b",\n  ")
    extras = _encode_members(record.model_dump(mode="json", exclude_defaults=True), b", ")
    history, left_out = _encode_history(access, room=limits.EXPORT_BYTES - len(file) - len(extras) - 100_000)
    if left_out:
        extras += b'"history_left_out": %d, ' % left_out
    return b'{\n  %b"%b": {%b"history": [%b]}\n}\n' % (file, RECORD.encode(), extras, history)


def _encode(value: Any) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode()


def _encode_members(mapping: dict[str, Any], ending: bytes) -> bytes:
    return b"".join(b"%b: %b%b" % (_encode(key), _encode(value), ending) for key, value in mapping.items())


def _encode_history(access: Access, room: int) -> tuple[bytes, int]:
    """Return the newest entries that fit, so that the export can be imported again, and how many were left out.

    Each is encoded as soon as it is read, since as objects they take ten times the memory.
    """
    versions = visible_versions(access)
    kept = []
    for version in versions[:MOST_HISTORY].iterator(chunk_size=10):
        event = version.event[: limits.STORY] or "Edited"
        entry = ExportedVersion(
            revision=version.revision, at=version.at, by=str(version.by or ""), event=event, file=version.read_file()
        )
        text = _encode(entry.model_dump(mode="json", exclude_defaults=True))
        room -= len(text) + 2
        if room < 0:
            break
        kept.append(text)
    is_cut = room < 0 or len(kept) == MOST_HISTORY
    return b", ".join(reversed(kept)), versions.count() - len(kept) if is_cut else 0


def _export_visible_play(access: Access) -> ExportedPlay:
    """Return the play state. As on the ledger's page, a GM gets only the sum of what came before it joined."""
    play = _export_play(access.character)
    if access.is_owner:
        return play
    joined = visible_since(access)
    ledger = [entry for entry in play.ledger if entry.at >= joined]
    if earlier := sum(entry.amount for entry in play.ledger if entry.at < joined):
        ledger.insert(0, ExportedPayment.model_construct(label="Brought forward", amount=earlier, at=joined))
    return play.model_copy(update={"ledger": ledger})


def _export_play(character: Character) -> ExportedPlay:
    while True:
        play = get_play_record(character, notes=True)
        if play.version:
            character.refresh_from_db(fields=["belongings"])
        entries = money_entries(character)
        # The parts must be of one moment. Reading again after a change needs no lock, which a read may not take.
        if get_play_record(character).version == play.version:
            break
    ledger = [ExportedPayment(label=entry.label, amount=entry.amount, at=entry.at) for entry in entries]
    if len(ledger) > MOST_PAYMENTS:
        old = ledger[: 1 - MOST_PAYMENTS]
        total = sum(entry.amount for entry in old)
        ledger[: len(old)] = [ExportedPayment(label="Earlier entries", amount=total, at=old[-1].at)]
    return ExportedPlay(state=ExportedState(**play.state, **character.belongings), notes=play.notes, ledger=ledger)
