"""What a campaign allows its players: starting levels, awards and dice."""

from collections.abc import Iterable, Sequence

from characters.common.errors import Refused
from characters.models import Campaign, CampaignRoll, CreationRoll, Seat
from rulesets.core.career import HEAD_START, granted_part, is_given
from rulesets.core.character import CharacterData


def raise_to_starting_level(document: CharacterData, campaign: Campaign) -> CharacterData:
    """Raises a character to the starting level. Lowering it takes back only levels that came this way."""
    wanted, advances = campaign.opening_advances, list(document.advances)
    while len(advances) > wanted and advances[-1].get(HEAD_START):
        advances.pop()
    return document.with_advances(advances + [{HEAD_START: True} for _ in range(wanted - len(advances))])


def check_grants(before: CharacterData, after: CharacterData, campaign: Campaign) -> None:
    """A player spends what the GM gave, and can neither add to it nor give it back."""

    def given(document: CharacterData) -> object:
        return [
            granted_part(campaign.game, advance) for advance in document.advances if is_given(campaign.game, advance)
        ]

    if given(before) != given(after) or before.adjustments != after.adjustments:
        raise Refused("In a campaign, only the GM gives or takes back levels, awards and adjustments.")


def may_reroll(seat: Seat | None, key: str) -> bool:
    if seat is None or seat.npc or seat.campaign.rerolls == Campaign.Rerolls.FREE:
        return True
    return seat.campaign.rerolls == Campaign.Rerolls.REQUEST and seat.rerolls.get(key) == "granted"


def may_type_dice(seat: Seat | None) -> bool:
    return seat is None or seat.npc or seat.campaign.typed_dice


def check_dice(seat: Seat, throws: Iterable[CreationRoll]) -> None:
    for throw in throws:
        if throw.source != CreationRoll.Source.SERVER and not may_type_dice(seat):
            raise Refused("At this table, the server rolls all dice.")
        if throw.again and not may_reroll(seat, throw.key):
            ask = seat.campaign.rerolls == Campaign.Rerolls.REQUEST
            raise Refused(f"{throw.label}: {'ask your GM for a reroll' if ask else 'this table allows no rerolls'}.")


def log_campaign_rolls(seat: Seat, throws: Sequence[CreationRoll], *, outside: bool = False) -> None:
    """Copies throws into the campaign's log, and uses up any reroll that was granted for them."""
    if seat.npc or not throws:
        return
    character = seat.character
    who = {"character": character, "character_name": character.name, "player": str(character.owner)}
    copied = ("revision", "key", "label", "faces", "source", "again", "at")
    rows = [
        CampaignRoll(campaign=seat.campaign, outside=outside, **who, **{name: getattr(throw, name) for name in copied})
        for throw in throws
    ]
    # A character that left and came back has some of its throws here already.
    CampaignRoll.objects.bulk_create(rows, ignore_conflicts=True)
    if spent := {throw.key for throw in throws if throw.again} & seat.rerolls.keys():
        seat.rerolls = {key: state for key, state in seat.rerolls.items() if key not in spent}
        seat.save(update_fields=["rerolls", "changed_at"])
