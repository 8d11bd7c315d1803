"""Undo in play. It is exact: people undo only their own acts, and only while nothing later has built on them."""

from collections.abc import Sequence
from itertools import takewhile

from django.db.models import QuerySet

from characters.common.errors import Refused, Stale
from characters.models import PlayEvent
from characters.services.access import WITH_SEATS, Access
from characters.services.play_state import character_events, filter_undoable, find_roll_use, may_undo
from characters.services.play_store import LockedCharacter, lock_for_trade, play_transaction
from rulesets.core.play.outcomes import Outcome
from rulesets.core.play.state import Effect
from rulesets.core.play.trade import check_reversal


def undo(access: Access, event_id: int) -> PlayEvent:
    """Take back the user's latest change to a character. A roll's cost is repaid, and the roll is struck out."""
    changes = filter_undoable(character_events(access))
    target = changes.filter(by=access.user).first()
    if target is None or target.pk != event_id:
        if changes.filter(pk=event_id).exclude(by=access.user).exists():
            raise Refused("Somebody else did that, and only they can undo it.")
        raise Stale("That is no longer your latest change, so nothing was undone.")
    if not (access.is_owner_or_gm and may_undo(access, target)):
        raise Refused("Only the GM can undo that.")
    is_gift = target.batch and not target.from_screen
    halves = list(PlayEvent.objects.filter(campaign=target.campaign_id, batch=target.batch)) if is_gift else []
    if len(halves) == 1:
        raise Stale("The other character is gone, so that cannot be undone.")
    return undo_together(access, [target, *(each for each in halves if each != target)])[0]


def undo_together(access: Access, events: Sequence[PlayEvent]) -> list[PlayEvent]:
    """Undo events of different characters, all or none. `access` is the user's to one character of their campaign."""
    others = WITH_SEATS.in_bulk({event.character_id for event in events} - {access.character.pk})
    accesses = [
        Access(others[event.character_id], access.user, access.role) if event.character_id in others else access
        for event in events
    ]
    with play_transaction():
        return [_reverse(locked, event) for locked, event in zip(lock_for_trade(accesses), events, strict=True)]


def _reverse(locked: LockedCharacter, event: PlayEvent) -> PlayEvent:
    character = locked.access.character
    seat = locked.access.seat
    if event.character_id != character.pk or event.campaign_id != (seat.campaign_id if seat else None):
        raise Stale(f"{event.name} has left the campaign, so that cannot be undone.")
    # What a fellow's character has done is not this user's to read.
    reverse = strike_out(event, character.play_events.all(), str(character), may_read=locked.access.is_owner_or_gm)
    check_reversal(locked.kit, reverse.effect)
    return locked.save(reverse, secret=event.secret, effect=None)


def strike_out(event: PlayEvent, log: QuerySet[PlayEvent], name: str, *, may_read: bool = True) -> Outcome:
    """Mark an event as undone and return its opposite, unless something has been built on it.

    `log` holds the events of the character, or of the copy of a stat block, that is called `name`.
    """
    later = log.filter(pk__gt=event.pk).order_by("id")
    chances = _find_second_chances(later) if event.result else []
    for each in filter_undoable(later).iterator():
        if each.touched & event.touched or each in chances:
            since = f": {each.text}" if may_read else ""
            raise Stale(f"That cannot be undone, because {name} has changed since{since}.")
    if use := find_roll_use(event):
        raise Stale(f"That cannot be undone, because {use}.")
    if not PlayEvent.objects.filter(pk=event.pk, undone=False).update(undone=True):
        raise Stale("That has been undone already.")
    PlayEvent.objects.filter(pk__in=[each.pk for each in chances]).update(undone=True)
    return Outcome(f"Undone: {event}", Effect.model_validate(event.effect).reverse())


def _find_second_chances(later: QuerySet[PlayEvent]) -> list[PlayEvent]:
    """Return the second chances taken on the roll before these events. They build on it, so they are undone with it."""
    rolls = later.filter(roll__isnull=False).iterator()
    return list(takewhile(lambda each: each.result and each.result.chances, rolls))
