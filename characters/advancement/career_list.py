"""A character's past advances as one list, each with the GM's reason and its lines of the ledger."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from characters.models import CharacterVersion
from characters.models.characters import read_version_files
from characters.services.access import Access
from characters.services.advancement import GRANTED
from characters.services.history import visible_versions
from rulesets.core import career
from rulesets.core.bookings import list_bookings
from rulesets.core.evaluation import Evaluation
from rulesets.core.planning.projection import describe_choices
from rulesets.core.questions import Step
from rulesets.core.words import Amount


class CareerLine(NamedTuple):
    """One line of the ledger, with the balance after it."""

    what: str
    amount: Amount
    balance: Amount
    unit: str


class CareerEntry(NamedTuple):
    """One advance as the Career page lists it."""

    step: Step
    number: int
    grant: CharacterVersion | None
    """The entry of the history that gave it, if this reader may see that."""
    choices: str
    """What was chosen, apart from what `lines` has."""
    lines: list[CareerLine]


def list_advances(evaluation: Evaluation) -> list[Step]:
    """Return the advances in which anything was given or chosen, newest first."""
    game = evaluation.game
    pairs = zip(career.list_steps(evaluation), evaluation.character.advances, strict=False)
    return [step for step, each in pairs if career.is_given(game, each) or career.chosen_part(game, each)][::-1]


def build_entries(access: Access, steps: Sequence[Step]) -> list[CareerEntry]:
    evaluation = access.character.evaluation
    indexes = [step.advance or 0 for step in steps]
    grants = _find_grants(access, min(indexes)) if steps else {}
    lines: dict[int | None, list[CareerLine]] = {}
    for account in evaluation.game.accounts:
        bookings = [] if account.money else list_bookings(evaluation, account)
        for each, balance in zip(bookings, accumulate(each.amount for each in bookings), strict=True):
            lines.setdefault(each.advance, []).append(CareerLine(each.what, each.amount, balance, account.unit))
    return [
        CareerEntry(
            step,
            index + 1,
            grants.get(index),
            describe_choices(evaluation, step, with_raises=index not in lines),
            lines.get(index, []),
        )
        for step, index in zip(steps, indexes, strict=True)
    ]


def _find_grants(access: Access, first: int) -> dict[int, CharacterVersion]:
    """Return the latest grant that made each advance from the index `first` on, if it gave what that still holds."""
    character = access.character
    advances = character.document.advances
    grants: dict[int, CharacterVersion] = {}
    versions = visible_versions(access)
    granted = {each.pk: each for each in versions.filter(event__startswith=GRANTED).defer("file", "changes")}
    for pk, file in read_version_files(versions) if granted else ():
        if pk not in granted:
            continue
        then = file.get("advances", [])
        index = len(then) - 1
        if index < first:
            break
        given = career.granted_part(character.game, then[index])
        if index < len(advances) and given == career.granted_part(character.game, advances[index]):
            grants.setdefault(index, granted[pk])
    return grants
