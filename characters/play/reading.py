"""Looking at play state and its log, for play mode and for the rest of the site."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from characters.access import Access
from characters.campaigns.models import Member
from characters.models import Character
from characters.play.models import Act, Play
from rulesets.core.play.kit import Kit
from rulesets.core.play.state import Payment, PlayState
from rulesets.core.words import figure


class Filled(NamedTuple):
    pools: dict[str, str]
    """Current values by value key, money among them."""
    notes: str
    kit: Kit


class MoneyEntry(NamedTuple):
    label: str
    amount: Decimal
    at: datetime
    by: str


def play_of(character: Character, *, notes: bool = False) -> Play:
    rows = Play.objects.filter(character=character)
    return (rows if notes else rows.defer("notes")).first() or Play(character=character)


def kit_of(character: Character, play: Play | None = None) -> Kit:
    return Kit(character.evaluation, PlayState.model_validate((play or play_of(character)).state))


def filled(character: Character) -> Filled:
    """For a sheet's form fields. The notes are for the owner and the GM only."""
    play = play_of(character, notes=True)
    kit = kit_of(character, play)
    pools = {key: pool.shown for key, pool in kit.pools.items() if not pool.own and not pool.score}
    if kit.account:
        pools[kit.account.outgo] = figure(kit.money)
    return Filled(pools, play.notes, kit)


def money_entries(character: Character) -> list[MoneyEntry]:
    """Money gained and spent in play, oldest first, without what was undone."""
    acts = character.acts.filter(payment__isnull=False, undone=False).select_related("by").order_by("id")
    payments = ((Payment.model_validate(act.payment), act) for act in acts)
    return [MoneyEntry(payment.label, payment.amount, act.at, str(act.by or "")) for payment, act in payments]


def acts_of(access: Access) -> QuerySet[Act]:
    """Newest first. What happened at another table is none of this one's business."""
    acts = Act.objects.filter(character=access.character, campaign=access.seat.campaign_id if access.seat else None)
    return (acts if access.gm else acts.filter(secret=False)).order_by("-id")


def rolls_of(me: Member) -> QuerySet[Act]:
    """Newest first."""
    rolls = Act.objects.filter(campaign=me.campaign_id, roll__isnull=False)
    return (rolls if me.is_gm else rolls.filter(secret=False)).order_by("-id")


def undoable(acts: QuerySet[Act]) -> QuerySet[Act]:
    return acts.filter(effect__isnull=False, undone=False)
