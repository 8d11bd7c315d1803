"""Pools, rolls, abilities and notes in play. Pages and the API share them.

Each function takes the `Access` of the character's owner or a GM, and raises `Refused` if it does nothing.
"""

from collections.abc import Callable, Collection
from typing import Any

from django.db import transaction

from characters.common.conflicts import require_unchanged
from characters.common.errors import Refused, Stale
from characters.common.hashing import fingerprint
from characters.models import Fight, PlayEvent
from characters.services.access import Access
from characters.services.campaign_policy import may_type_dice
from characters.services.combatants import change_fight
from characters.services.dice import RANDOM
from characters.services.earlier_texts import PLAY_NOTES, keep_replaced_text
from characters.services.play_state import character_events
from characters.services.play_store import lock_for_play
from characters.services.turn_order import improve_initiative
from rulesets.core.play import outcomes
from rulesets.core.play.kit import INITIATIVE, Kit
from rulesets.core.play.outcomes import Outcome
from rulesets.core.play.state import PlayNotes, validate_fields


def change_pool(access: Access, key: str, amount: int, direct: bool = False) -> PlayEvent | None:
    """Change a pool by an amount. Return None if it was full already."""
    return act_on_character(
        access, lambda kit: outcomes.change_pool(kit, key, amount, awards=access.can_grant, direct=direct)
    )


def reset(access: Access, key: str, **columns: Any) -> PlayEvent | None:
    if not access.can_grant:
        raise Refused("In a campaign, the GM does that for everyone.")
    return act_on_character(access, lambda kit: outcomes.reset(kit, key), reset=True, **columns)


def make_move(access: Access, key: str) -> PlayEvent | None:
    return act_on_character(access, lambda kit: outcomes.make_move(kit, key))


def use(access: Access, key: str, pool: str = "", faces: str = "") -> PlayEvent | None:
    """Use an ability or an item, which pays its cost and restores what it restores."""
    _check_faces(access, faces)
    return act_on_character(access, lambda kit: outcomes.use(kit, RANDOM, key, pool, faces))


def add_pool(access: Access, name: str, size: int) -> PlayEvent | None:
    return act_on_character(access, lambda kit: outcomes.add_pool(kit, name, size))


def remove_pool(access: Access, key: str) -> PlayEvent | None:
    return act_on_character(access, lambda kit: outcomes.remove_pool(kit, key))


def roll(
    access: Access,
    key: str = "",
    extras: Collection[str] = (),
    dice: str = "",
    label: str = "",
    secret: bool = False,
    faces: str = "",
) -> PlayEvent | None:
    """Make one of the kit's rolls or, without a key, roll plain dice under a label. `faces` are those of real dice."""
    if secret and not access.is_gm:
        raise Refused("Only a GM rolls in secret.")
    _check_faces(access, faces)

    def decide(kit: Kit) -> Outcome:
        if key:
            return outcomes.roll(kit, RANDOM, key, extras, dice, faces, find_round_id(access) if extras else "")
        return outcomes.plain_roll(RANDOM, dice, label, faces)

    return act_on_character(access, decide, secret=secret)


def find_round_id(access: Access) -> str:
    """Return what tells the round that the character's campaign is in, or "" if it has no fight."""
    fight = Fight.objects.filter(campaign=access.seat.campaign_id).first() if access.seat else None
    return fight.round_id if fight else ""


def take_chance(access: Access, event_id: int, key: str, faces: str = "") -> PlayEvent | None:
    """Add to the character's latest roll, or roll it again. The first result stays in the log."""
    _check_faces(access, faces)
    rolled = character_events(access).filter(pk=event_id).first()
    if not (access.seat and rolled and rolled.result and INITIATIVE in rolled.result.tags):
        return _save_chance(access, event_id, key, faces)
    with change_fight(access.seat.campaign) as fight:
        event = _save_chance(access, event_id, key, faces)
        improve_initiative(fight, str(access.character.pk), rolled.result, event.result or rolled.result)
        return event


def _save_chance(access: Access, event_id: int, key: str, faces: str) -> PlayEvent:
    with lock_for_play(access) as locked:
        latest = character_events(access).filter(roll__isnull=False, undone=False).first()
        if latest is None or latest.result is None or latest.pk != event_id:
            raise Stale("That is no longer the latest roll.")
        if latest.imported:
            raise Refused("That roll was imported, so this server cannot add to it.")
        outcome = outcomes.take_chance(locked.kit, RANDOM, latest.result, key, faces)
        return locked.save(outcome, secret=latest.secret, in_the_open=not latest.secret)


def save_notes(access: Access, notes: str, seen: str) -> None:
    """Save the play notes. `seen` is the fingerprint of the notes that the writer started from."""
    with transaction.atomic(), lock_for_play(access) as locked:
        record = locked.record
        notes = validate_fields(PlayNotes, notes=notes.replace("\r\n", "\n")).notes
        if notes != record.notes:
            require_unchanged(seen, fingerprint(record.notes), "These notes were changed elsewhere.")
            keep_replaced_text(access.character, PLAY_NOTES, "Play notes", record.notes, notes, access.user)
            record.notes = notes
            record.version += 1
            record.save(update_fields=["notes", "version"])


def act_on_character(
    access: Access, decide: Callable[[Kit], Outcome], *, trades: bool = False, **columns: Any
) -> PlayEvent | None:
    """Lock the character, and save what `decide` makes of its kit. Return None if that changes nothing."""
    with lock_for_play(access, trades=trades) as locked:
        outcome = decide(locked.kit)
        return locked.save(outcome, **columns) if outcome.text or outcome.result else None


def may_enter_faces(access: Access) -> bool:
    return may_type_dice(access.seat) or access.is_gm


def _check_faces(access: Access, faces: str) -> None:
    if faces and not may_enter_faces(access):
        raise Refused("At this table, the server rolls all dice.")
