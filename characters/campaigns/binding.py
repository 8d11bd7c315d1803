"""What a seat in a campaign means for a character's file."""

from collections.abc import Iterable, Iterator
from typing import Any

from characters.campaigns.models import Campaign, Seat, Witnessed
from characters.campaigns.shelves import entries_by_kind
from characters.models import Character, Throw
from characters.refusal import Refused
from rulesets.core.asking import whole
from rulesets.core.campaign_rules import NO_CAMPAIGN, CampaignRules
from rulesets.core.career import OPENING, awards_in_words, gift, is_given
from rulesets.core.character import CharacterData
from rulesets.core.words import counted


def seat_of(character: Character) -> Seat | None:
    return getattr(character, "seat", None)


def table_of(character: Character, campaign: Campaign | None = None) -> CampaignRules:
    """`campaign` stands in for the seat's own, to try out a change."""
    seat = seat_of(character)
    if seat is None:
        return NO_CAMPAIGN
    campaign = campaign or seat.campaign
    common: dict[str, Any] = {
        "rulings": campaign.rulings,
        "entries": entries_by_kind(campaign),
        "waived": frozenset(seat.waived),
        "consents": seat.consents,
    }
    if seat.npc:
        return CampaignRules(**common)
    least, most = campaign.start_least, campaign.start_most
    return CampaignRules(
        **common,
        barred=frozenset(campaign.barred),
        custom_entries=campaign.custom_entries,
        start=None if least is None or most is None else (least, most),
        themes=tuple(theme["name"] for theme in campaign.themes),
        grants=True,
        asks=tuple(_arrival_asks(character, seat, campaign)),
    )


def _arrival_asks(character: Character, seat: Seat, campaign: Campaign) -> Iterator[str]:
    """What it brought along that it could not have got at this table."""
    game, advances = campaign.game, (character.file or {}).get("advances", [])[: seat.brought_advances]
    if game.levelled:
        gained = counted(levels, "level|levels") if (levels := len(advances) - _opening_advances(campaign)) > 0 else ""
    else:
        gained = awards_in_words(
            game, {key: sum(whole(each.get(key)) or 0 for each in advances) for key in game.awards}
        )
    if gained:
        yield f"Arriving with {gained} gained elsewhere"
    if "typed" in seat.brought_dice and not campaign.typed_dice:
        yield "Arriving with dice that the server did not roll"
    if "rerolled" in seat.brought_dice and campaign.rerolls != Campaign.Rerolls.FREE:
        yield "Arriving with dice that were rerolled elsewhere"


def _opening_advances(campaign: Campaign) -> int:
    return (campaign.start_least or 1) - 1 if campaign.game.levelled else 0


def at_starting_level(document: CharacterData, campaign: Campaign) -> CharacterData:
    """Raises a character to the starting level. Lowering it takes back only levels that came this way."""
    wanted, advances = _opening_advances(campaign), list(document.advances)
    while len(advances) > wanted and advances[-1].get(OPENING):
        advances.pop()
    return document.with_advances(advances + [{OPENING: True} for _ in range(wanted - len(advances))])


def check_grants(before: CharacterData, after: CharacterData, campaign: Campaign) -> None:
    """A player spends what the GM gave, and can neither add to it nor give it back."""

    def given(document: CharacterData) -> object:
        return [gift(campaign.game, advance) for advance in document.advances if is_given(campaign.game, advance)]

    if given(before) != given(after) or before.adjustments != after.adjustments:
        raise Refused("In a campaign, only the GM gives or takes back levels, awards and adjustments.")


def may_reroll(seat: Seat | None, key: str) -> bool:
    if seat is None or seat.npc or seat.campaign.rerolls == Campaign.Rerolls.FREE:
        return True
    return seat.campaign.rerolls == Campaign.Rerolls.REQUEST and seat.rerolls.get(key) == "granted"


def may_type(seat: Seat | None) -> bool:
    return seat is None or seat.npc or seat.campaign.typed_dice


def check_dice(seat: Seat, throws: Iterable[Throw]) -> None:
    for throw in throws:
        if throw.source != Throw.Source.SERVER and not may_type(seat):
            raise Refused("At this table, the server rolls all dice.")
        if throw.again and not may_reroll(seat, throw.key):
            ask = seat.campaign.rerolls == Campaign.Rerolls.REQUEST
            raise Refused(f"{throw.label}: {'ask your GM for a reroll' if ask else 'this table allows no rerolls'}.")


def witness(seat: Seat, throws: list[Throw], *, outside: bool = False) -> None:
    """Copies throws into the campaign's log, and uses up any reroll that was granted for them."""
    if seat.npc or not throws:
        return
    character = seat.character
    who = {"character": character, "character_name": character.name, "player": str(character.owner)}
    copied = ("revision", "key", "label", "faces", "source", "again", "at")
    rows = [
        Witnessed(campaign=seat.campaign, outside=outside, **who, **{name: getattr(throw, name) for name in copied})
        for throw in throws
    ]
    # A character that left and came back has some of its throws here already.
    Witnessed.objects.bulk_create(rows, ignore_conflicts=True)
    if spent := {throw.key for throw in throws if throw.again} & seat.rerolls.keys():
        seat.rerolls = {key: state for key, state in seat.rerolls.items() if key not in spent}
        seat.save(update_fields=["rerolls", "changed_at"])
