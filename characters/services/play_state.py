"""Reading a character's play state and its log."""

from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import QuerySet

from characters.models import Character, Member, PlayEvent, PlayRecord
from characters.services.access import Access
from rulesets.core.play.kit import Kit
from rulesets.core.play.outcomes import chances_for
from rulesets.core.play.state import Payment, PlayState
from rulesets.core.words import figure

RECENT_EVENTS = 8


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


def build_kit(character: Character, record: PlayRecord | None = None) -> Kit:
    return Kit(character.evaluation, PlayState.model_validate((record or get_play_record(character)).state))


def read_form_values(character: Character) -> FormValues:
    """Return what a fillable sheet's fields hold. The notes are for the owner and the GM only."""
    record = get_play_record(character, notes=True)
    kit = build_kit(character, record)
    pools = {key: pool.shown for key, pool in kit.pools.items() if not pool.own and not pool.score}
    if kit.account:
        pools[kit.account.outgo] = figure(kit.money)
    return FormValues(pools, record.notes, kit)


def money_entries(character: Character) -> list[MoneyEntry]:
    """Return the money gained and spent in play, oldest first, without what was undone."""
    events = character.play_events.filter(payment__isnull=False, undone=False).select_related("by").order_by("id")
    payments = ((Payment.model_validate(event.payment), event) for event in events)
    return [MoneyEntry(payment.label, payment.amount, event.at, str(event.by or "")) for payment, event in payments]


def character_events(access: Access) -> QuerySet[PlayEvent]:
    """Return the character's events in its present campaign that the user may see, newest first."""
    events = access.character.play_events.filter(campaign=access.seat.campaign_id if access.seat else None)
    return (events if access.is_gm else events.filter(secret=False)).order_by("-id")


def campaign_rolls(member: Member) -> QuerySet[PlayEvent]:
    """Return the campaign's rolls that the member may see, newest first."""
    rolls = PlayEvent.objects.filter(campaign=member.campaign_id, roll__isnull=False)
    return (rolls if member.is_gm else rolls.filter(secret=False)).order_by("-id")


def filter_undoable(events: QuerySet[PlayEvent]) -> QuerySet[PlayEvent]:
    return events.filter(effect__isnull=False, undone=False)


def may_undo(access: Access, event: PlayEvent) -> bool:
    return access.can_grant or not event.reset


class RecentActivity:
    """The end of a character's log, with the second chances and the undo that it leaves open."""

    def __init__(self, access: Access, kit: Kit) -> None:
        log = character_events(access)
        self.events = list(log.select_related("by")[:RECENT_EVENTS])
        undo = next((each for each in self.events if each.effect and not each.undone), None)
        if undo is None and len(self.events) == RECENT_EVENTS:
            undo = filter_undoable(log).first()
        self.undo = undo if undo and may_undo(access, undo) else None
        roll = self._find_open_roll(access)
        self.latest = roll or next(iter(self.events), None)
        self.chances = chances_for(kit, roll.result) if roll and roll.result else []
        self.typed_dice = next((str(each.result.dice) for each in self.events if each.result and each.result.typed), "")

    def _find_open_roll(self, access: Access) -> PlayEvent | None:
        """Return the latest roll, unless the user has done something since. It may be waiting for a GM's award."""
        for event in self.events:
            if event.result and not event.undone:
                return event
            if event.by_id == access.user.pk:
                break
        return None
