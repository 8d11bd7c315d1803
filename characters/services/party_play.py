"""What a GM does to several characters at once. Each change is all or nothing, and the caller checks the role."""

import secrets
from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from characters.common.errors import Refused, Stale, naming_refusal
from characters.models import Character, Member, PlayEvent
from characters.services import play
from characters.services.access import Access
from characters.services.dice import RANDOM
from characters.services.play_state import filter_undoable
from characters.services.play_store import play_transaction
from characters.services.play_undo import undo_together
from characters.services.seats import active_characters, campaign_characters
from rulesets.core.play import outcomes
from rulesets.core.play.kit import Kit


def characters_in_play(gm: Member) -> QuerySet[Character]:
    return active_characters(gm.campaign).defer("undo")


def change_pools(gm: Member, characters: Collection[UUID], key: str, amount: int) -> list[PlayEvent]:
    chosen = _get_accesses(gm, characters_in_play(gm).filter(pk__in=characters))
    if not characters:
        raise Refused("Tick at least one character.")
    if len(chosen) < len(set(characters)):
        raise Stale("One of those characters is no longer in play here.")
    events = []
    batch = secrets.token_hex(8)

    def decide(kit: Kit) -> outcomes.Outcome:
        # Damage raises a track, such as stress.
        sign = -1 if key in kit.pools and kit.pools[key].track else 1
        return outcomes.change_pool(kit, key, sign * amount, awards=True)

    with play_transaction():
        for access in chosen:
            with naming_refusal(access.character):
                events.append(play.apply(access, decide, batch=batch, from_screen=True))
    return [event for event in events if event]


def reset(gm: Member, key: str) -> list[PlayEvent]:
    """Apply a reset to the party, and to the NPCs that have been played."""
    chosen = _get_accesses(gm, characters_in_play(gm).filter(Q(seat__npc=False) | Q(play__isnull=False)))
    batch = secrets.token_hex(8)
    with play_transaction():
        return [event for access in chosen if (event := play.reset(access, key, batch=batch, from_screen=True))]


def find_latest_batch(gm: Member) -> list[PlayEvent]:
    """Return the events of the GM's latest change from the screen that is not undone."""
    events = gm.campaign.play_events.filter(from_screen=True, by=gm.user_id, character__seat__campaign=gm.campaign_id)
    candidates = filter_undoable(events)
    latest = candidates.order_by("-id").values("batch")[:1]
    return list(candidates.filter(batch__in=latest).order_by("id"))


def undo(gm: Member, batch: str) -> list[PlayEvent]:
    """Undo every event of one of the GM's own batches, for the characters that are still in the campaign."""
    events = gm.campaign.play_events.filter(batch=batch, from_screen=True, character__seat__campaign=gm.campaign_id)
    targets = list(filter_undoable(events))
    if not targets:
        return []
    if targets[0].by_id != gm.user_id:
        raise Refused("Another GM did that, and only they can undo it.")
    [access] = _get_accesses(gm, campaign_characters(gm.campaign, binned=True).filter(play_events=targets[0]))
    return undo_together(access, targets)


def roll(gm: Member, dice: str, label: str = "", secret: bool = False, faces: str = "") -> PlayEvent:
    """Roll the GM's own dice, which belong to no character."""
    with play_transaction():
        result = outcomes.plain_roll(RANDOM, dice, label, faces).result
        return gm.campaign.play_events.create(by=gm.user, roll=result and result.as_json(), secret=secret)


def _get_accesses(gm: Member, characters: QuerySet[Character]) -> list[Access]:
    # Always in one order, so that two GMs changing the whole party cannot deadlock.
    return [Access(character, gm.user, gm.role) for character in characters.order_by("pk")]
