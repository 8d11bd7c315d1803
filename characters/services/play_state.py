"""Reading a character's play state and its log."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from characters.models import Character, Member, PlayEvent, PlayRecord
from characters.services.access import Access
from rulesets.core.play.kit import Kit
from rulesets.core.play.state import Payment, PlayState
from rulesets.core.words import figure


class FormValues(NamedTuple):
    pools: dict[str, str]
    """Current values by value key, money among them."""
    notes: str
    kit: Kit


class MoneyEntry(NamedTuple):
    label: str
    amount: Decimal
    at: datetime
    by: str


def get_play_record(character: Character, *, notes: bool = False) -> PlayRecord:
    rows = PlayRecord.objects.filter(character=character)
    return (rows if notes else rows.defer("notes")).first() or PlayRecord(character=character)


def build_kit(character: Character, play: PlayRecord | None = None) -> Kit:
    return Kit(character.evaluation, PlayState.model_validate((play or get_play_record(character)).state))


def read_form_values(character: Character) -> FormValues:
    """For a sheet's form fields. The notes are for the owner and the GM only."""
    play = get_play_record(character, notes=True)
    kit = build_kit(character, play)
    pools = {key: pool.shown for key, pool in kit.pools.items() if not pool.own and not pool.score}
    if kit.account:
        pools[kit.account.outgo] = figure(kit.money)
    return FormValues(pools, play.notes, kit)


def money_entries(character: Character) -> list[MoneyEntry]:
    """Money gained and spent in play, oldest first, without what was undone."""
    acts = character.play_events.filter(payment__isnull=False, undone=False).select_related("by").order_by("id")
    payments = ((Payment.model_validate(act.payment), act) for act in acts)
    return [MoneyEntry(payment.label, payment.amount, act.at, str(act.by or "")) for payment, act in payments]


def character_events(access: Access) -> QuerySet[PlayEvent]:
    """Newest first. What happened at another table is none of this one's business."""
    acts = PlayEvent.objects.filter(
        character=access.character, campaign=access.seat.campaign_id if access.seat else None
    )
    return (acts if access.is_gm else acts.filter(secret=False)).order_by("-id")


def campaign_rolls(me: Member) -> QuerySet[PlayEvent]:
    """Newest first."""
    rolls = PlayEvent.objects.filter(campaign=me.campaign_id, roll__isnull=False)
    return (rolls if me.is_gm else rolls.filter(secret=False)).order_by("-id")


def filter_undoable(acts: QuerySet[PlayEvent]) -> QuerySet[PlayEvent]:
    return acts.filter(effect__isnull=False, undone=False)
