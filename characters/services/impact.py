"""What a change to a campaign would do to its characters, and carrying it out."""

from collections.abc import Iterator
from dataclasses import dataclass

from characters.models import Campaign, Character, Seat, User
from characters.services.campaign_policy import raise_to_starting_level
from characters.services.saving import apply_grant
from characters.services.seats import campaign_characters
from rulesets.core.character import CharacterData
from rulesets.core.differences import Difference, number_differences
from rulesets.core.evaluation import Evaluation, evaluate


@dataclass
class Impact:
    character: Character
    numbers: list[Difference]
    broken: list[str]
    """Errors that it would bring."""
    mended: list[str]
    was_legal: bool
    legal: bool

    @classmethod
    def of(cls, character: Character, before: Evaluation, after: Evaluation) -> "Impact":
        old, new = ([problem.message for problem in side.errors] for side in (before, after))
        broken, mended = [each for each in new if each not in old], [each for each in old if each not in new]
        return cls(character, number_differences(before, after), broken, mended, before.legal, after.legal)

    def __bool__(self) -> bool:
        return bool(self.numbers or self.broken or self.mended)


def preview_impacts(proposed: Campaign) -> Iterator[Impact]:
    """`proposed` is the campaign with its changes, unsaved."""
    for character in campaign_characters(proposed).defer("undo"):
        if impact := Impact.of(character, character.evaluation, evaluate(_under(character, proposed))):
            yield impact


def save_campaign_rules(proposed: Campaign, by: User) -> None:
    """Saves the campaign, which the transaction has locked, and writes its rulings into each character's file."""
    characters = list(campaign_characters(proposed, lock=True, binned=True))
    changes = [_under(character, proposed) for character in characters]
    proposed.save()
    for character, document in zip(characters, changes, strict=True):
        character.seat.campaign = proposed
        if document.as_json() != character.file:
            apply_grant(character, document, by=by, event="The campaign's rules changed")


def _under(character: Character, proposed: Campaign) -> CharacterData:
    document, seat = character.document, character.seat
    # Only a change of the starting level moves anybody's: the GM may have taken a level back since.
    if proposed.start_least != seat.campaign.start_least and seat.standing == Seat.Standing.ACTIVE and not seat.npc:
        document = raise_to_starting_level(document, proposed)
    return document.with_rules(character.seat.build_rules(proposed))
