"""What a GM does to several characters at once. Each change is all or nothing."""

import secrets
from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from characters.common.errors import Refused, Stale, naming_refusal
from characters.models import Character, Member, PlayEvent, Seat
from characters.services import play
from characters.services.access import Access
from characters.services.dice import RANDOM
from characters.services.play_state import filter_undoable
from characters.services.seats import campaign_characters
from rulesets.core.play import outcomes


def characters_in_play(me: Member) -> QuerySet[Character]:
    return campaign_characters(me.campaign).filter(seat__standing=Seat.Standing.ACTIVE).defer("undo")


def change_pools(me: Member, characters: Collection[UUID], key: str, amount: int) -> list[PlayEvent]:
    chosen = _accesses(me, characters_in_play(me).filter(pk__in=characters))
    if not characters:
        raise Refused("Tick at least one character.")
    if len(chosen) < len(set(characters)):
        raise Stale("One of those characters is no longer in play here.")
    done = []
    batch = secrets.token_hex(8)
    with play.refusing():
        for access in chosen:
            with naming_refusal(access.character):
                done.append(play.change_pool(access, key, amount, batch))
    return [act for act in done if act]


def reset(me: Member, key: str) -> list[PlayEvent]:
    """For the party, and the NPCs that have been played."""
    chosen = _accesses(me, characters_in_play(me).filter(Q(seat__npc=False) | Q(play__isnull=False)))
    batch = secrets.token_hex(8)
    with play.refusing():
        return [act for access in chosen if (act := play.reset(access, key, batch))]


def latest_batch(me: Member) -> list[PlayEvent]:
    """The acts of the last use of the screen that can still be undone."""
    candidates = filter_undoable(
        me.campaign.play_events.filter(from_screen=True, character__seat__campaign=me.campaign_id)
    )
    latest = candidates.order_by("-id").values("batch")[:1]
    return list(candidates.filter(batch__in=latest).order_by("id"))


def undo(me: Member, batch: str) -> list[PlayEvent]:
    """Undo every event of one batch."""
    chosen = _accesses(
        me,
        campaign_characters(me.campaign, binned=True).filter(
            play_events__campaign=me.campaign_id, play_events__batch=batch
        ),
    )
    with play.refusing():
        targets = {
            act.character_id: act.pk
            for act in filter_undoable(me.campaign.play_events.filter(batch=batch, from_screen=True))
        }
        done = [
            play.undo(access, targets[access.character.pk], latest_only=False)
            for access in chosen
            if access.character.pk in targets
        ]
    return [act for act in done if act]


def roll(me: Member, dice: str, label: str = "", secret: bool = False) -> PlayEvent:
    """The GM's own dice."""
    _require_gm(me)
    with play.refusing():
        result = outcomes.plain_roll(RANDOM, dice, label).result
        return me.campaign.play_events.create(by=me.user, roll=result and result.as_json(), secret=secret)


def _accesses(me: Member, characters: QuerySet[Character]) -> list[Access]:
    _require_gm(me)
    # Always in one order, so that two GMs changing the whole party cannot deadlock.
    return [Access(character, me.user, me.role) for character in characters.order_by("pk")]


def _require_gm(me: Member) -> None:
    if not me.is_gm:
        raise Refused("Only a GM can do that.")
