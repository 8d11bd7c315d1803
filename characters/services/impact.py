"""What a change to a campaign would do to its characters, and carrying it out."""

from collections.abc import Iterator

from django.db.models import F
from django.db.models.functions import Greatest

from characters.models import Campaign, Character, Seat, User
from characters.services.campaign_policy import apply_starting_level
from characters.services.party import Save, campaign_characters, prepare_for_each
from characters.services.saving import prepare_grant
from rulesets.core.character import CharacterData
from rulesets.core.differences import number_differences
from rulesets.core.evaluation import Evaluation, evaluate
from rulesets.core.milestones import carry_picks
from rulesets.core.problems import subtract_problems


class Impact:
    """What a change would do to one character. It is false if it would do nothing."""

    def __init__(self, character: Character, after: Evaluation) -> None:
        before = character.evaluation
        self.character = character
        self.numbers = number_differences(before, after)
        self.new_errors = [each.message for each in subtract_problems(after.errors, before.errors)]
        self.fixed_errors = [each.message for each in subtract_problems(before.errors, after.errors)]
        asks = (problem for problem in after.problems if problem.severity == "ask")
        self.open_asks = list(dict.fromkeys(problem.subject for problem in asks))
        self.was_legal = before.legal
        self.legal = after.legal

    def __bool__(self) -> bool:
        return bool(self.numbers or self.new_errors or self.fixed_errors)


def preview_impacts(proposed: Campaign) -> Iterator[Impact]:
    """Yield the impact on each character that has one. `proposed` is the campaign with its changes, unsaved."""
    for character in campaign_characters(proposed).defer("undo").iterator(20):
        if impact := Impact(character, evaluate(_apply_rules(character, proposed))):
            del character.evaluation  # The page needs only the name, and hundreds of evaluations are large.
            yield impact


def prepare_rules(proposed: Campaign, by: User) -> Save:
    """Return the function that saves a changed campaign, and writes its rulings into each character's file."""

    def prepare(character: Character) -> Save | None:
        document = _apply_rules(character, proposed)
        if document.as_json() == character.file:
            return None
        character.seat.campaign = proposed
        return prepare_grant(character, evaluate(document), by=by, event="The campaign's rules changed")

    save_characters = prepare_for_each(proposed, prepare)

    def save() -> None:
        save_characters()
        _excuse_brought_levels(proposed)
        proposed.save()

    return save


def _excuse_brought_levels(proposed: Campaign) -> None:
    """Keep a lower starting level from turning the levels that characters arrived with into new asks."""
    lowered_by = Campaign.objects.get(pk=proposed.pk).starting_advances - proposed.starting_advances
    if lowered_by > 0:
        for seats in (proposed.seats, proposed.former_seats):
            seats.update(brought_advances=Greatest(F("brought_advances") - lowered_by, 0))


def _apply_rules(character: Character, proposed: Campaign) -> CharacterData:
    document = character.document
    seat = character.seat
    # Only a change of the starting level moves anybody's: the GM may have taken a level back since.
    if proposed.start_least != seat.campaign.start_least and seat.standing == Seat.Standing.ACTIVE and not seat.npc:
        document = apply_starting_level(character, proposed)
    return carry_picks(character.document, document.with_rules(seat.build_rules(proposed)))
