"""Locks a character for one action in play, and stores what the action does."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from characters.common.errors import Refused
from characters.common.locks import lock_rows
from characters.models import Character, PlayEvent, PlayRecord
from characters.services.access import Access
from characters.services.play_state import build_kit
from rulesets.core.play.outcomes import NOTHING, Outcome
from rulesets.core.play.state import PlayError


class LockedCharacter:
    """One character, locked and up to date, to which one outcome can be saved.

    It leaves its record in `character.play`, so that the answer can be drawn without reading it again.
    """

    def __init__(self, access: Access) -> None:
        self.access = access
        records = PlayRecord.objects.select_for_update().defer("notes")
        self.record = records.get_or_create(character=access.character)[0]
        access.character.play = self.record
        self.kit = build_kit(access.character, self.record)

    def save(self, outcome: Outcome, *, in_the_open: bool = False, **columns: Any) -> PlayEvent:
        """Apply an outcome and log it. `columns` are further fields of its event.

        All that an NPC does is secret, but for a roll `in_the_open`, which shows its total and none of its pools.
        """
        character = self.access.character
        seat = self.access.seat
        is_hidden = self.access.is_npc
        if is_hidden and in_the_open and outcome.result:
            outcome = outcome._replace(text="", result=outcome.result.without_sources())
            is_hidden = False
        effect = outcome.effect
        fields = describe_outcome(outcome) | columns | {"secret": bool(columns.get("secret") or is_hidden)}
        # A player's page must not so much as refresh when the GM rolls in secret.
        unseen = fields["secret"] and effect == NOTHING
        record = self.record
        record.state = self.kit.state.after(effect).as_json()
        record.version += not unseen
        record.save(update_fields=["state", "version"])
        if fields["trade"]:
            character.belongings = effect.apply_to(character.document.belongings).as_json()
            character.changed_at = timezone.now()
            character.save(update_fields=["belongings", "changed_at"])
            character.forget_evaluation()
        return PlayEvent.objects.create(
            character=character,
            campaign_id=seat.campaign_id if seat else None,
            by=self.access.user,
            name=str(character),
            **fields,
        )


def describe_outcome(outcome: Outcome) -> dict[str, Any]:
    """Return the fields of the `PlayEvent` that logs an outcome, whoever it happens to."""
    effect = outcome.effect
    return {
        "text": outcome.text,
        "effect": effect.as_json() if effect != NOTHING else None,
        "roll": outcome.result.as_json() if outcome.result else None,
        "payment": outcome.payment.as_json() if outcome.payment else None,
        "trade": bool(effect.money or effect.items),
    }


@contextmanager
def refusing_play_errors() -> Iterator[None]:
    """Raise `Refused` for whatever the rules disallow."""
    try:
        yield
    except PlayError as error:
        raise Refused(str(error)) from None


@contextmanager
def play_transaction() -> Iterator[None]:
    with refusing_play_errors(), transaction.atomic(savepoint=False):
        yield


@contextmanager
def lock_for_play(access: Access, *, trades: bool = False) -> Iterator[LockedCharacter]:
    """Lock the character of an owner or GM. Say that the action `trades` if it may change money or gear."""
    if not access.is_owner_or_gm:
        raise Refused("Only its owner and the GM play a character.")
    with play_transaction():
        yield lock_for_trade([access])[0] if trades else LockedCharacter(access)


def lock_for_trade(accesses: Sequence[Access]) -> list[LockedCharacter]:
    """Lock characters against the wizard too, and read again any that changed while we waited.

    Characters are locked before their records, and both in the order of their ids, so that no two writers deadlock.
    """
    rows = Character.objects.filter(pk__in=[access.character.pk for access in accesses])
    lock_rows(rows)
    stored = {pk: state for pk, *state in rows.values_list("pk", "revision", "belongings", "seat__campaign")}
    locked = {}
    for access in sorted(accesses, key=lambda each: each.character.pk):
        character = access.character
        state = stored.get(character.pk)
        if state is None or state[2] != (access.seat.campaign_id if access.seat else None):
            raise Refused(f"{character} has just been deleted, or has changed campaigns.")
        if state[:2] != [character.revision, character.belongings]:
            character.refresh_from_db(fields=["file", "revision", "belongings"])
            character.forget_evaluation()
        locked[character.pk] = LockedCharacter(access)
    return [locked[access.character.pk] for access in accesses]
