"""The lines of an account's ledger, read from the terms of its values."""

from datetime import datetime
from typing import NamedTuple

from rulesets.core.career import list_steps
from rulesets.core.evaluation import Evaluation
from rulesets.core.game import Account
from rulesets.core.words import Amount


class Booking(NamedTuple):
    """One line of an account's ledger."""

    when: str
    what: str
    amount: Amount
    advance: int | None = None
    """The index of the advance that it belongs to, if any."""
    at: datetime | None = None
    """Its time, for what happened in play."""


def list_bookings(evaluation: Evaluation, account: Account) -> list[Booking]:
    """Return an account's ledger in the order of events. Within creation or an advance, income comes first."""
    # A purchase of gear is a negative term of the money left, and a raise a positive one of the points spent.
    sides = ((account.income, 1), (account.outgo, 1 if account.money else -1))
    terms = [(term, sign) for key, sign in sides for term in evaluation.values.entries(key) if term.amount]
    terms.sort(key=lambda pair: -1 if pair[0].advance is None else pair[0].advance)
    titles = {step.advance: step.title for step in list_steps(evaluation)} | {None: "Creation"}
    bookings = []
    for term, sign in terms:
        when = titles[term.advance]
        bookings.append(
            Booking(when, "Awarded" if term.label == when else term.label, sign * term.amount, term.advance)
        )
    return bookings
