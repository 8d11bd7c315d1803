"""One character as a file that holds all of it."""

import json
from typing import Any

from characters.access import Access
from characters.history.timeline import visible, visible_since
from characters.play import saving
from characters.portraits import images
from characters.transfer.formats import MOST_HISTORY, MOST_THROWS, Past, Record, Thrown
from rulesets.core import limits
from rulesets.core.file import RECORD, size_of


def export_character(access: Access) -> bytes:
    """Needs "trusted". A GM gets only the history and ledger that a GM may see."""
    character = access.character
    throws = list(character.throws.all())[-MOST_THROWS:]
    record = Record(
        finished=character.finished_at is not None,
        portrait=images.load(character),
        dice_log=[Thrown.model_validate(throw, from_attributes=True) for throw in throws],
        play=_play(access),
    )
    export = character.document.as_json() | {RECORD: record.model_dump(mode="json", exclude_defaults=True)}
    export[RECORD] |= _history(access, room=limits.EXPORT_BYTES - size_of(export) - 100_000)
    # Laid out for people, but for the history, which would swell to several times its size.
    lines = (f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in export.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def _play(access: Access) -> saving.SavedPlay:
    """As on the ledger's page, a GM gets only the sum of what came before the character joined."""
    play = saving.dump(access.character)
    if access.owns:
        return play
    joined = visible_since(access)
    ledger = [entry for entry in play.ledger if entry.at >= joined]
    if earlier := sum(entry.amount for entry in play.ledger if entry.at < joined):
        ledger.insert(0, saving.Paid.model_construct(label="Brought forward", amount=earlier, at=joined))
    return play.model_copy(update={"ledger": ledger})


def _history(access: Access, room: int) -> dict[str, Any]:
    """The newest entries that fit, so that whatever is exported can be imported again."""
    versions, kept = visible(access), []
    for version in versions[:MOST_HISTORY].iterator(chunk_size=50):
        event = version.event[: limits.STORY] or "Edited"
        past = Past(revision=version.revision, at=version.at, by=str(version.by or ""), event=event, file=version.file)
        entry = past.model_dump(mode="json", exclude_defaults=True)
        if (room := room - size_of(entry) - 2) < 0:
            break
        kept.append(entry)
    else:
        if len(kept) < MOST_HISTORY:
            return {"history": kept[::-1]}
    return {"history": kept[::-1], "history_left_out": versions.count() - len(kept)}
