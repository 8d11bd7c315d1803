"""Reading a character's play state and its log."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Q, QuerySet

from characters.models import Character, Fight, Member, PlayEvent, PlayRecord
from characters.services.access import Access
from rulesets.core.play.kit import Chance, Kit
from rulesets.core.play.outcomes import chances_for
from rulesets.core.play.state import Payment, PlayState
from rulesets.core.words import figure

RECENT_EVENTS = 12
SHEET_COLUMNS = (
    *("character", "campaign", "at", "name", "text", "effect", "roll", "secret", "reset", "undone"),
    *("by__username", "imported", "imported_by"),
)
SHEET_EVENTS = PlayEvent.objects.select_related("by").only(*SHEET_COLUMNS).order_by("-id")
"""Every tap reads these. Each column that is left out spares the work of writing it in SQL and of parsing it."""


class FormValues(NamedTuple):
    pools: dict[str, str]
    """Current values by value key, money among them."""
    notes: str
    kit: Kit


class MoneyEntry(NamedTuple):
    label: str
    amount: Decimal
    at: datetime
    event: PlayEvent | None = None

    @property
    def by(self) -> str:
        return self.event.author if self.event else ""


def get_play_record(character: Character, *, notes: bool = False) -> PlayRecord:
    rows = PlayRecord.objects.filter(character=character)
    return (rows if notes else rows.defer("notes")).first() or PlayRecord(character=character)


def build_kit(character: Character, record: PlayRecord | None = None) -> Kit:
    return Kit(character.evaluation, PlayState.model_validate((record or get_play_record(character)).state))


def read_form_values(character: Character) -> FormValues:
    """Return what a fillable sheet's fields hold. The notes are for the owner and the GM only."""
    record = get_play_record(character, notes=True)
    kit = build_kit(character, record)
    pools = {key: pool.shown for key, pool in kit.pools.items() if not (pool.own or pool.score or pool.item)}
    if account := character.game.money:
        pools[account.outgo] = figure(character.evaluation.money)
    return FormValues(pools, record.notes, kit)


def money_entries(character: Character) -> list[MoneyEntry]:
    """Return the money gained and spent in play, oldest first, without what was undone.

    They add up to the purse's term for play: the first sums up any that a copy came with.
    """
    return build_money_entries(character, reversed(filter_payments(character.play_events.all())))


def list_last_payments(character: Character, count: int) -> list[MoneyEntry]:
    """Return the last of `money_entries`, after one that sums up the rest. Only their labels and amounts are read."""
    events = filter_payments(PlayEvent.objects.filter(character=character)).select_related(None).only("payment", "at")
    return build_money_entries(character, reversed(events[:count]))


def filter_payments(events: QuerySet[PlayEvent]) -> QuerySet[PlayEvent]:
    """Return the events that stand in a ledger, newest first."""
    return events.filter(payment__isnull=False, undone=False).select_related("by").order_by("-id")


def build_money_entries(character: Character, events: Iterable[PlayEvent]) -> list[MoneyEntry]:
    payments = ((Payment.model_validate(event.payment), event) for event in events)
    entries = [MoneyEntry(payment.label, payment.amount, event.at, event) for payment, event in payments]
    if earlier := Decimal(character.belongings.get("money", 0)) - sum(entry.amount for entry in entries):
        entries.insert(0, MoneyEntry("Brought forward", earlier, character.created_at))
    return entries


def character_events(access: Access) -> QuerySet[PlayEvent]:
    """Return the character's events in its present campaign that the user may see, newest first."""
    events = access.character.play_events.filter(campaign=access.seat.campaign_id if access.seat else None)
    return (events if access.is_gm else events.filter(secret=False)).order_by("-id")


def campaign_rolls(member: Member) -> QuerySet[PlayEvent]:
    """Return the campaign's rolls that the member may see, newest first."""
    rolls = PlayEvent.objects.filter(campaign=member.campaign_id, roll__isnull=False)
    return (rolls if member.is_gm else rolls.filter(secret=False)).order_by("-id")


def campaign_log(member: Member) -> QuerySet[PlayEvent]:
    """Return the campaign's rolls and, for a GM, every change of money or gear too."""
    if not member.is_gm:
        return campaign_rolls(member)
    return PlayEvent.objects.filter(Q(roll__isnull=False) | Q(trade=True), campaign=member.campaign_id).order_by("-id")


def screen_log(gm: Member) -> QuerySet[PlayEvent]:
    """Return the campaign's log, with all that has been done from the GM's screen."""
    shown = Q(roll__isnull=False) | Q(trade=True) | Q(from_screen=True)
    return PlayEvent.objects.filter(shown, campaign=gm.campaign_id).order_by("-id")


def filter_undoable(events: QuerySet[PlayEvent]) -> QuerySet[PlayEvent]:
    return events.filter(effect__isnull=False, undone=False)


def may_undo(access: Access, event: PlayEvent) -> bool:
    return access.can_grant or not event.reset


def find_roll_use(event: PlayEvent) -> str:
    """Say what has been built on a roll and so bars its undo: a hit, a refund or the turn order. Return "" if none."""
    if event.result is None or event.campaign_id is None:
        return ""
    fight = Fight.objects.filter(campaign=event.campaign_id).first()
    if fight and fight.is_ordered_by(str(event.character_id), event.result):
        return "the turn order has been set by it"
    later = PlayEvent.objects.filter(campaign=event.campaign_id, pk__gt=event.pk)
    return "the GM has already applied the roll" if later.filter(answers=event.pk, undone=False).exists() else ""


class RecentActivity:
    """The end of the log on a character's sheet, with the second chances and the undo that it leaves open.

    In a campaign it has the table's rolls too. A fellow player sees only those.
    """

    def __init__(self, access: Access) -> None:
        self.events = list(_sheet_log(access)[:RECENT_EVENTS])
        own = [each for each in self.events if each.character_id == access.character.pk and access.is_owner_or_gm]
        self.undo = self._find_undo(access, own) if access.is_owner_or_gm else None
        self._open_roll = self._find_open_roll(access, own)
        self.latest = self._open_roll or next(iter(own), None)
        self.typed_dice = next((str(each.result.dice) for each in own if each.result and each.result.typed), "")

    def list_chances(self, kit: Kit) -> list[Chance]:
        roll = self._open_roll
        return chances_for(kit, roll.result) if roll and roll.result else []

    def _find_undo(self, access: Access, own: list[PlayEvent]) -> PlayEvent | None:
        """Return the user's latest change, unless one of the events shown, or the GM, has built on it."""
        event = next((each for each in own if each.touched and each.by_id == access.user.pk), None)
        if event is None and len(self.events) == RECENT_EVENTS:
            event = filter_undoable(character_events(access)).filter(by=access.user).first()
        if event is None or any(each.pk > event.pk and each.touched & event.touched for each in own):
            return None
        return event if may_undo(access, event) and not find_roll_use(event) else None

    @staticmethod
    def _find_open_roll(access: Access, own: list[PlayEvent]) -> PlayEvent | None:
        """Return the latest roll, unless the user has done something since. It may be waiting for a GM's award."""
        for event in own:
            if event.imported:
                break
            if event.result and not event.undone:
                return event
            if event.by_id == access.user.pk:
                break
        return None


def _sheet_log(access: Access) -> QuerySet[PlayEvent]:
    own = Q(character=access.character)
    if access.seat is None:
        return SHEET_EVENTS.filter(own, campaign=None, secret=False)
    shown = Q(roll__isnull=False) | own if access.is_owner_or_gm else Q(roll__isnull=False)
    events = SHEET_EVENTS.filter(shown, campaign=access.seat.campaign_id)
    return events if access.is_gm else events.filter(secret=False)
