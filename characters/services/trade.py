"""Money and gear in play. Pages and the API share these. None of them makes a revision or touches an approval."""

import secrets
from collections.abc import Callable
from decimal import Decimal
from typing import Any
from uuid import UUID

from django.db.models import QuerySet

from characters.common.errors import Refused
from characters.models import Character, PlayEvent
from characters.services.access import Access
from characters.services.party import active_party
from characters.services.play import act_on_character
from characters.services.play_store import lock_for_trade, play_transaction
from rulesets.core.entries import Source
from rulesets.core.play import trade
from rulesets.core.play.kit import Kit
from rulesets.core.play.outcomes import Outcome


def change_money(access: Access, amount: Decimal, label: str) -> PlayEvent | None:
    return act_on_character(access, lambda kit: trade.change_money(kit, amount, label), trades=True)


def add_item(
    access: Access, *, entry: str = "", count: int = 1, pay: Decimal | bool = False, worn: bool = False, **typed: Any
) -> PlayEvent | None:
    """Buy or find an `entry` of the table's list, or else the item that `trade.make_entry` makes of `typed`."""

    # What a GM makes up needs no consent.
    source: Source = "campaign" if access.is_gm else "custom"

    def decide(kit: Kit) -> Outcome:
        found = trade.find_entry(kit, entry) if entry else trade.make_entry(kit, source=source, **typed)
        return trade.gain_item(kit, found, count, pay=pay, worn=worn)

    return act_on_character(access, decide, trades=True)


def wear_item(access: Access, key: str, worn: bool) -> PlayEvent | None:
    return act_on_character(access, lambda kit: trade.wear_item(kit, key, worn=worn), trades=True)


def sell_item(access: Access, key: str, count: int = 1, price: Decimal | None = None) -> PlayEvent | None:
    return act_on_character(access, lambda kit: trade.sell_item(kit, key, count, price), trades=True)


def lose_item(access: Access, key: str, count: int = 1, used_up: bool = False) -> PlayEvent | None:
    return act_on_character(access, lambda kit: trade.lose_item(kit, key, count, used_up=used_up), trades=True)


def renew_item(access: Access, key: str) -> PlayEvent | None:
    """Take the campaign's present figures for an item. That cannot be undone, since the old ones are gone."""
    return act_on_character(access, lambda kit: trade.renew_item(kit, key), trades=True, effect=None)


def give_item(access: Access, key: str, to: UUID, count: int = 1) -> PlayEvent:
    return _give(access, to, lambda giver, receiver: trade.give_item(giver, receiver, key, count))


def give_money(access: Access, amount: Decimal, to: UUID) -> PlayEvent:
    return _give(access, to, lambda giver, receiver: trade.give_money(giver, receiver, amount))


def list_fellows(access: Access) -> QuerySet[Character]:
    """Return the other characters of the active party, to whom things can be handed."""
    if access.seat is None:
        return Character.objects.none()
    return active_party(access.seat.campaign).exclude(pk=access.character.pk).defer("undo")


def _give(access: Access, to: UUID, decide: Callable[[Kit, Kit], tuple[Outcome, Outcome]]) -> PlayEvent:
    """Save both halves of a gift as one batch, and return the giver's."""
    fellow = list_fellows(access).filter(pk=to).first()
    if fellow is None or not access.is_owner_or_gm:
        raise Refused("Things can only be handed to another active character of the party.")
    if access.character.finished_at is None and not access.is_gm:
        raise Refused("Finish this character before it hands anything over.")
    batch = secrets.token_hex(8)
    with play_transaction():
        giver, receiver = lock_for_trade([access, Access(fellow, access.user, access.role)])
        given, received = decide(giver.kit, receiver.kit)
        receiver.save(received, batch=batch)
        return giver.save(given, batch=batch)
