"""What a campaign allows its players: starting levels, awards and dice."""

from collections.abc import Iterable, Sequence

from characters.common.errors import Refused
from characters.models import Campaign, CampaignRoll, Character, CreationRoll, Seat
from rulesets.core.career import HEAD_START, granted_part, is_given
from rulesets.core.character import CharacterData
from rulesets.core.entries import Entry


def is_in_creation(character: Character) -> bool:
    """Tell whether a character is still being made: it has been neither finished nor approved."""
    seat = character.current_seat
    return character.finished_at is None and (seat is None or seat.approved_file is None)


def raise_to_starting_level(document: CharacterData, campaign: Campaign) -> CharacterData:
    missing = campaign.starting_advances - len(document.advances)
    return document.with_advances([*document.advances, *({HEAD_START: True} for _ in range(missing))])


def apply_starting_level(character: Character, campaign: Campaign) -> CharacterData:
    """Raise a character to the campaign's starting level. One in creation also gives back what a higher one gave."""
    advances = list(character.document.advances)
    while is_in_creation(character) and len(advances) > campaign.starting_advances and advances[-1].get(HEAD_START):
        advances.pop()
    return raise_to_starting_level(character.document.with_advances(advances), campaign)


def check_grants(before: CharacterData, after: CharacterData, seat: Seat) -> None:
    """Refuse an edit that adds to what the GM gave, takes from it, or passes off a brought award as the GM's."""
    campaign = seat.campaign

    def list_grants(document: CharacterData) -> object:
        return [granted_part(campaign.game, each) for each in document.advances if is_given(campaign.game, each)]

    def count_brought(document: CharacterData) -> int:
        given = (index for index, each in enumerate(document.advances) if is_given(campaign.game, each))
        return sum(index < seat.brought_advances or index in seat.away_advances for index in given)

    adjustments = before.with_advances(after.advances).adjustments
    if list_grants(before) != list_grants(after) or adjustments != after.adjustments:
        raise Refused("In a campaign, only the GM gives or takes back levels, awards and adjustments.")
    if count_brought(after) < count_brought(before):
        raise Refused("An award that was gained elsewhere must keep its place among the advances.")


def renew_entries(entries: Iterable[Entry], now: CharacterData, held: Iterable[Entry]) -> list[Entry]:
    """Return entries that come back from a character's past, with today's copy of each that was a campaign's.

    That is the one in `held`, or else the campaign's own. One that the campaign no longer offers becomes custom.
    """
    copies = {entry.key: entry for entry in held}

    def renew(entry: Entry) -> Entry:
        offered = now.campaign_rules.entries.get(entry.kind, {}).get(entry.id)
        return copies.get(entry.key) or offered or entry.with_source("custom")

    return [renew(entry) if entry.source == "campaign" else entry for entry in entries]


def may_reroll(seat: Seat | None, key: str) -> bool:
    if seat is None or seat.npc or seat.campaign.rerolls == Campaign.Rerolls.FREE:
        return True
    return seat.campaign.rerolls == Campaign.Rerolls.REQUEST and seat.rerolls.get(key) == "granted"


def may_type_dice(seat: Seat | None) -> bool:
    return seat is None or seat.npc or seat.campaign.typed_dice


def check_dice(seat: Seat, rolls: Iterable[CreationRoll]) -> None:
    for roll in rolls:
        if roll.source != CreationRoll.Source.SERVER and not may_type_dice(seat):
            raise Refused("At this table, the server rolls all dice.")
        if roll.again and not may_reroll(seat, roll.key):
            ask = seat.campaign.rerolls == Campaign.Rerolls.REQUEST
            raise Refused(f"{roll.label}: {'ask your GM for a reroll' if ask else 'this table allows no rerolls'}.")


def build_campaign_rolls(
    seat: Seat, rolls: Sequence[CreationRoll], player: str, *, outside: bool
) -> list[CampaignRoll]:
    who = {"character": seat.character, "character_name": seat.character.name, "player": player}
    copied = ("revision", "key", "label", "faces", "source", "again", "at")
    return [
        CampaignRoll(campaign=seat.campaign, outside=outside, **who, **{name: getattr(roll, name) for name in copied})
        for roll in rolls
    ]


def log_campaign_rolls(seat: Seat, rolls: Sequence[CreationRoll], *, outside: bool = False) -> None:
    """Copy creation rolls into the campaign's log, and use up any reroll that was granted for them."""
    if seat.npc or not rolls:
        return
    rows = build_campaign_rolls(seat, rolls, str(seat.character.owner), outside=outside)
    # A character that left and came back has some of its rolls here already.
    CampaignRoll.objects.bulk_create(rows, ignore_conflicts=True)
    if spent := {roll.key for roll in rolls if roll.again} & seat.rerolls.keys():
        seat.rerolls = {key: state for key, state in seat.rerolls.items() if key not in spent}
        seat.save(update_fields=["rerolls", "changed_at"])
