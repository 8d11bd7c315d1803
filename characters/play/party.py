"""What a GM does to several characters at once. Each is all or nothing, and harmless if sent again."""

from collections.abc import Collection
from uuid import UUID

from django.db.models import Q, QuerySet

from characters.access import Access
from characters.campaigns.models import Member, Seat
from characters.campaigns.seating import seated
from characters.dice import CHANCE
from characters.models import Character
from characters.play import acts
from characters.play.models import Act
from characters.play.reading import undoable
from characters.refusal import Refused, Stale
from rulesets.core.play import outcomes


def in_play(me: Member) -> QuerySet[Character]:
    return seated(me.campaign).filter(seat__standing=Seat.Standing.ACTIVE).defer("undo", "requests")


def change_pools(me: Member, token: str, characters: Collection[UUID], key: str, amount: int) -> list[Act]:
    chosen = _accesses(me, in_play(me).filter(pk__in=characters))
    if not characters:
        raise Refused("Tick at least one character.")
    if len(chosen) < len(set(characters)):
        raise Stale("One of those characters is no longer in play here.")
    done = []
    with acts.refusing():
        for access in chosen:
            try:
                done.append(acts.change_pool(access, token, key, amount, from_screen=True))
            except Refused as refusal:
                raise Refused(f"{access.character}: {refusal} Nobody was changed.") from None
    return [act for act in done if act]


def reset(me: Member, token: str, key: str) -> list[Act]:
    """For the party, and the NPCs that have been played."""
    chosen = _accesses(me, in_play(me).filter(Q(seat__npc=False) | Q(play__isnull=False)))
    with acts.refusing():
        return [act for access in chosen if (act := acts.reset(access, token, key, from_screen=True))]


def latest_batch(me: Member) -> list[Act]:
    """The acts of the last use of the screen that can still be undone."""
    candidates = undoable(me.campaign.acts.filter(from_screen=True, character__seat__campaign=me.campaign_id))
    latest = candidates.order_by("-id").values("token")[:1]
    return list(candidates.filter(token__in=latest).order_by("id"))


def undo(me: Member, token: str, batch: str) -> list[Act]:
    """`batch` is the token that the acts share."""
    acts.check_token(token)
    acts.check_token(batch)
    chosen = _accesses(me, seated(me.campaign, binned=True).filter(acts__campaign=me.campaign_id, acts__token=batch))
    with acts.refusing():
        targets = {act.character_id: act.pk for act in undoable(me.campaign.acts.filter(token=batch, from_screen=True))}
        done = [
            acts.undo(access, token, targets[access.character.pk], latest_only=False)
            for access in chosen
            if access.character.pk in targets
        ]
    return [act for act in done if act]


def roll(me: Member, token: str, dice: str, label: str = "", secret: bool = False) -> Act:
    """The GM's own dice."""
    _require_gm(me)
    acts.check_token(token)
    with acts.refusing():
        result = outcomes.plain_roll(CHANCE, dice, label).result
        details = {"by": me.user, "roll": result and result.as_json(), "secret": secret}
        return Act.objects.get_or_create(campaign=me.campaign, character=None, token=token, defaults=details)[0]


def _accesses(me: Member, characters: QuerySet[Character]) -> list[Access]:
    _require_gm(me)
    # Always in one order, so that two GMs changing the whole party cannot deadlock.
    return [Access(character, me.user, me.role) for character in characters.order_by("pk")]


def _require_gm(me: Member) -> None:
    if not me.is_gm:
        raise Refused("Only a GM can do that.")
