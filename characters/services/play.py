"""Everything that can be done to one character in play. Pages and the API share it.

Each function takes the `Access` of its owner or a GM, and raises `Refused` if it does nothing.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from decimal import Decimal
from itertools import takewhile
from typing import Any

from django.db import transaction

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale
from characters.common.hashing import fingerprint
from characters.models import PlayEvent, PlayRecord
from characters.services.access import Access
from characters.services.dice import RANDOM
from characters.services.earlier_texts import PLAY_NOTES, keep_replaced_text
from characters.services.play_state import build_kit, character_events, filter_undoable, may_undo
from rulesets.core.play import outcomes
from rulesets.core.play.kit import Kit
from rulesets.core.play.outcomes import NOTHING, Outcome
from rulesets.core.play.state import Effect, PlayError, PlayNotes, validate_fields


def change_pool(access: Access, key: str, amount: int, batch: str = "") -> PlayEvent | None:
    """Change a pool by an amount. Return None if it was full already."""
    return _apply(access, lambda kit: outcomes.change_pool(kit, key, amount, awards=access.can_grant), batch=batch)


def reset(access: Access, key: str, batch: str = "") -> PlayEvent | None:
    if not access.can_grant:
        raise Refused("In a campaign, the GM does that for everyone.")
    return _apply(access, lambda kit: outcomes.reset(kit, key), reset=True, batch=batch)


def make_move(access: Access, key: str) -> PlayEvent | None:
    return _apply(access, lambda kit: outcomes.make_move(kit, key))


def add_pool(access: Access, name: str, size: int) -> PlayEvent | None:
    return _apply(access, lambda kit: outcomes.add_pool(kit, name, size))


def remove_pool(access: Access, key: str) -> PlayEvent | None:
    return _apply(access, lambda kit: outcomes.remove_pool(kit, key))


def change_money(access: Access, amount: Decimal, label: str) -> PlayEvent | None:
    return _apply(access, lambda kit: outcomes.change_money(kit, amount, label))


def add_item(access: Access, name: str, count: int = 1, detail: str = "") -> PlayEvent | None:
    return _apply(access, lambda kit: outcomes.add_item(kit, name, count, detail))


def change_item(access: Access, key: str, amount: int) -> PlayEvent | None:
    return _apply(access, lambda kit: outcomes.change_item(kit, key, amount))


def roll(
    access: Access,
    key: str = "",
    extras: Collection[str] = (),
    dice: str = "",
    label: str = "",
    secret: bool = False,
) -> PlayEvent | None:
    """Make one of the kit's rolls or, without a key, roll plain dice under a label."""
    if secret and not access.is_gm:
        raise Refused("Only a GM rolls in secret.")

    def decide(kit: Kit) -> Outcome:
        return outcomes.roll(kit, RANDOM, key, extras, dice) if key else outcomes.plain_roll(RANDOM, dice, label)

    return _apply(access, decide, secret=secret)


def take_chance(access: Access, event_id: int, key: str) -> PlayEvent | None:
    """Add to the character's latest roll, or roll it again. The first result stays in the log."""
    with _lock_record(access) as record:
        latest = character_events(access).filter(roll__isnull=False, undone=False).first()
        if latest is None or latest.result is None or latest.pk != event_id:
            raise Stale("That is no longer the latest roll.")
        kit = build_kit(access.character, record)
        outcome = outcomes.take_chance(kit, RANDOM, latest.result, key)
        return _save_outcome(access, record, kit, outcome, secret=latest.secret)


def undo(access: Access, event_id: int, *, latest_only: bool = True) -> PlayEvent:
    """Take back a change. A roll's cost is repaid, and the roll stays in the log, struck out."""
    with _lock_record(access) as record:
        candidates = filter_undoable(character_events(access))
        target = (candidates if latest_only else candidates.filter(pk=event_id)).first()
        if target is None or target.pk != event_id:
            raise Stale("That is no longer the latest change, so nothing was undone.")
        if not may_undo(access, target):
            raise Refused("Only the GM can undo that.")
        kit = build_kit(access.character, record)
        PlayEvent.objects.filter(pk__in=[event_id, *_find_second_chances(access, target)]).update(undone=True)
        outcome = Outcome(f"Undone: {target}", outcomes.reverse_effect(kit, Effect.model_validate(target.effect)))
        return _save_outcome(access, record, kit, outcome, secret=target.secret, effect=None)


def save_notes(access: Access, notes: str, seen: str) -> None:
    """Save the play notes. `seen` is the fingerprint of the notes that the writer started from."""
    with transaction.atomic(), _lock_record(access) as record:
        notes = validate_fields(PlayNotes, notes=notes.replace("\r\n", "\n")).notes
        if notes != record.notes:
            require_unchanged(seen, fingerprint(record.notes), "These notes were changed elsewhere.")
            keep_replaced_text(access.character, PLAY_NOTES, "Play notes", record.notes, notes, access.user)
            record.notes = notes
            record.version += 1
            record.save(update_fields=["notes", "version"])


@contextmanager
def play_transaction() -> Iterator[None]:
    """Open a transaction in which whatever the rules disallow raises `Refused`."""
    try:
        with transaction.atomic(savepoint=False):
            yield
    except PlayError as error:
        raise Refused(str(error)) from None


@contextmanager
def _lock_record(access: Access) -> Iterator[PlayRecord]:
    if not access.is_owner_or_gm:
        raise Refused("Only its owner and the GM play a character.")
    with play_transaction():
        yield PlayRecord.objects.select_for_update().defer("notes").get_or_create(character=access.character)[0]


def _find_second_chances(access: Access, event: PlayEvent) -> list[int]:
    """Return the ids of the second chances taken on a roll. They build on it, so they are undone with it."""
    later = character_events(access).filter(pk__gt=event.pk, roll__isnull=False).order_by("id") if event.result else []
    return [each.pk for each in takewhile(lambda each: each.result and each.result.chances, later)]


def _apply(access: Access, decide: Callable[[Kit], Outcome], **columns: Any) -> PlayEvent | None:
    with _lock_record(access) as record:
        kit = build_kit(access.character, record)
        outcome = decide(kit)
        return _save_outcome(access, record, kit, outcome, **columns) if outcome.text or outcome.result else None


def _save_outcome(access: Access, record: PlayRecord, kit: Kit, outcome: Outcome, **columns: Any) -> PlayEvent:
    seat = access.seat
    changes = outcome.effect != NOTHING
    fields = {
        "effect": outcome.effect.as_json() if changes else None,
        "roll": outcome.result.as_json() if outcome.result else None,
        "payment": outcome.payment.as_json() if outcome.payment else None,
        "from_screen": bool(columns.get("batch")),
        **columns,
        "secret": bool(columns.get("secret") or (seat and seat.npc)),
    }
    # A player's page must not so much as refresh when the GM rolls in secret.
    unseen = fields["secret"] and not changes
    PlayRecord.objects.filter(pk=record.pk).update(
        state=kit.state.after(outcome.effect).as_json(),
        version=record.version + (not unseen),
        secrets=record.secrets + unseen,
    )
    return PlayEvent.objects.create(
        character=access.character,
        campaign_id=seat.campaign_id if seat else None,
        by=access.user,
        name=str(access.character),
        text=outcome.text,
        **fields,
    )
