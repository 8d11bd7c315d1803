"""XP, CP and money, line by line. It is read from the sheet's own terms, so it cannot disagree with them."""

from datetime import datetime
from itertools import accumulate
from typing import NamedTuple

from characters.services.access import Access
from characters.services.history import visible_since
from characters.services.play_state import money_entries
from rulesets.core.bookings import Booking, list_bookings
from rulesets.core.game import Account
from rulesets.core.words import Amount


class LedgerLine(NamedTuple):
    when: str
    what: str
    amount: Amount
    balance: Amount
    at: datetime | None


class Statement(NamedTuple):
    key: str
    unit: str
    lines: list[LedgerLine]
    """The lines, oldest first."""

    @property
    def balance(self) -> Amount:
        return self.lines[-1].balance if self.lines else 0


def build_statements(access: Access) -> list[Statement]:
    """Build a statement for each of the game's accounts, for the owner or a GM."""
    return [_build_statement(access, account) for account in access.character.game.accounts]


def _build_statement(access: Access, account: Account) -> Statement:
    booked = list_bookings(access.character.evaluation, account) + (
        _list_play_bookings(access) if account.money else []
    )
    balances = accumulate(each.amount for each in booked)
    lines = [
        LedgerLine(each.when, each.what, each.amount, balance, each.at)
        for each, balance in zip(booked, balances, strict=True)
    ]
    return Statement(account.income, account.unit, lines)


def _list_play_bookings(access: Access) -> list[Booking]:
    """List the money gained and spent in play. A GM sees only the sum of what came before the character joined."""
    entries = money_entries(access.character)
    booked = []
    if not access.is_owner:
        joined = visible_since(access)
        if earlier := sum(entry.amount for entry in entries if entry.at < joined):
            booked.append(Booking("Before this campaign", "Brought forward", earlier))
        entries = [entry for entry in entries if entry.at >= joined]
    for entry in entries:
        when = " · ".join(filter(None, ("In play", entry.by)))
        booked.append(Booking(when, entry.label, entry.amount, at=entry.at))
    return booked
