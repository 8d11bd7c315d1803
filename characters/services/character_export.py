"""One character as a file that holds all of it."""

import json
from typing import Any

from characters.models import Character
from characters.services import portraits
from characters.services.access import Access
from characters.services.export_formats import (
    MOST_HISTORY,
    MOST_PAYMENTS,
    MOST_THROWS,
    Crop,
    ExportedPayment,
    ExportedPlay,
    ExportedRoll,
    ExportedVersion,
    ExportRecord,
)
from characters.services.history import visible_since, visible_versions
from characters.services.play_state import get_play_record, money_entries
from rulesets.core import limits
from rulesets.core.file import RECORD, size_of
from rulesets.core.play.state import PlayState


def export_character(access: Access) -> bytes:
    """Needs "owner_or_gm". A GM gets only the history and ledger that a GM may see."""
    character = access.character
    throws = list(character.creation_rolls.all())[-MOST_THROWS:]
    portrait = portraits.get_portrait(character)
    record = ExportRecord(
        finished=character.finished_at is not None,
        portrait=bytes(portrait.jpeg) if portrait else None,
        crop=Crop(**portrait.crop) if portrait else Crop(),
        dice_log=[ExportedRoll.model_validate(throw, from_attributes=True) for throw in throws],
        play=_visible_play(access),
    )
    export = character.document.as_json() | {RECORD: record.model_dump(mode="json", exclude_defaults=True)}
    export[RECORD] |= _dump_history(access, room=limits.EXPORT_BYTES - size_of(export) - 100_000)
    # Laid out for people, but for the history, which would swell to several times its size.
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in export.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _visible_play(access: Access) -> ExportedPlay:
    """As on the ledger's page, a GM gets only the sum of what came before the character joined."""
    play = _dump_play(access.character)
    if access.is_owner:
        return play
    joined = visible_since(access)
    ledger = [entry for entry in play.ledger if entry.at >= joined]
    if earlier := sum(entry.amount for entry in play.ledger if entry.at < joined):
        ledger.insert(0, ExportedPayment.model_construct(label="Brought forward", amount=earlier, at=joined))
    return play.model_copy(update={"ledger": ledger})


def _dump_history(access: Access, room: int) -> dict[str, Any]:
    """The newest entries that fit, so that whatever is exported can be imported again."""
    versions, kept = visible_versions(access), []
    for version in versions[:MOST_HISTORY].iterator(chunk_size=50):
        event = version.event[: limits.STORY] or "Edited"
        past = ExportedVersion(
            revision=version.revision, at=version.at, by=str(version.by or ""), event=event, file=version.file
        )
        entry = past.model_dump(mode="json", exclude_defaults=True)
        if (room := room - size_of(entry) - 2) < 0:
            break
        kept.append(entry)
    else:
        if len(kept) < MOST_HISTORY:
            return {"history": kept[::-1]}
    return {"history": kept[::-1], "history_left_out": versions.count() - len(kept)}


def _dump_play(character: Character) -> ExportedPlay:
    while True:
        play = get_play_record(character, notes=True)
        entries = money_entries(character)
        # The ledger must add up to the money. Reading again after a change needs no lock, which a read may not take.
        if get_play_record(character).version == play.version:
            break
    ledger = [ExportedPayment(label=entry.label, amount=entry.amount, at=entry.at) for entry in entries]
    if len(ledger) > MOST_PAYMENTS:
        old, ledger = ledger[: 1 - MOST_PAYMENTS], ledger[1 - MOST_PAYMENTS :]
        ledger.insert(
            0, ExportedPayment(label="Earlier entries", amount=sum(each.amount for each in old), at=old[-1].at)
        )
    return ExportedPlay(state=PlayState.model_validate(play.state), notes=play.notes, ledger=ledger)
