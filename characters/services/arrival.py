"""What a table makes of a character that joins it: what it remembers, and what was gained elsewhere."""

from collections.abc import Iterable
from itertools import takewhile

from characters.models import Campaign, Character, CreationRoll, FormerSeat, Seat
from characters.models.seats import ARRIVAL_ASKS
from characters.services.campaign_policy import raise_to_starting_level
from rulesets.core import limits
from rulesets.core.belongings import Belongings
from rulesets.core.build_base import identify_ask
from rulesets.core.career import HEAD_START, granted_part, is_given
from rulesets.core.character import Adjustment, CharacterData
from rulesets.core.entries import Entry
from rulesets.core.evaluation import place_under
from rulesets.core.game import games
from rulesets.core.library import Library
from rulesets.core.milestones import carry_picks
from rulesets.core.rulings_step import describe_adjustment


def remember_seat(character: Character) -> None:
    """Keep what the table knows of a character that is about to leave."""
    seat = character.seat
    FormerSeat.objects.create(
        campaign_id=seat.campaign_id,
        character=character,
        revision=character.revision,
        file=character.evaluation.self_contained().as_json(),
        belongings=character.belongings,
        **seat.copy_record(),
    )


def seat_tentatively(character: Character, campaign: Campaign) -> CharacterData:
    """Give the character an unsaved seat, and return its file as that campaign would have it."""
    before = character.document
    # Levels that another campaign's start gave are this character's own by now.
    earned = [{key: value for key, value in each.items() if key != HEAD_START} for each in before.advances]
    document = before.with_advances(earned)
    if former := campaign.former_seats.filter(character=character).first():
        seat = Seat(campaign=campaign, **former.copy_record())
        document = _recall_advances(seat, former, document)
        document = _recall_belongings(seat, former, document)
        document = _recall_adjustments(seat, former, document, character.evaluation.library)
        document = document.with_content([_recall_entry(each, former.document.content) for each in document.content])
        _note_dice(seat, [roll for roll in character.logged_rolls if roll.revision > former.revision])
    else:
        seat = Seat(campaign=campaign, brought_advances=len(earned), brought_belongings=before.belongings.has_gains)
        # The log may know a character that has no former seat, and what it rolled here does not count against it.
        here = set(campaign.creation_rolls.filter(character=character, outside=False).values_list("revision", "key"))
        _note_dice(seat, [roll for roll in character.logged_rolls if (roll.revision, roll.key) not in here])
    character.seat = seat
    if seat.standing == Seat.Standing.ACTIVE:
        document = raise_to_starting_level(document, campaign)
    return carry_picks(before, place_under(document, character.campaign_rules))


def _ask_again(seat: Seat, subject: str) -> None:
    """Forget the GM's answer to an ask whose wording now stands for something new."""
    seat.consents.pop(identify_ask(subject), None)


def _note_dice(seat: Seat, rolls: list[CreationRoll]) -> None:
    """Record which kinds of dice the character threw away from this table."""
    found = {
        "rolled": bool(rolls),
        "typed": any(roll.source != CreationRoll.Source.SERVER for roll in rolls),
        "rerolled": any(roll.again for roll in rolls),
    }
    for kind, is_found in found.items():
        # The ask about rerolls stands in for the one about rolls, so any new roll opens it again.
        if is_found or (kind == "rerolled" and rolls):
            _ask_again(seat, ARRIVAL_ASKS[kind])
    seat.brought_dice = [kind for kind, is_found in found.items() if is_found or kind in seat.brought_dice]


def _list_grants(document: CharacterData) -> list[tuple[int, dict[str, object]]]:
    """Return the index and the awards of each advance that was given."""
    game = games()[document.game]
    return [
        (index, {key: value for key, value in granted_part(game, advance).items() if key != HEAD_START})
        for index, advance in enumerate(document.advances)
        if is_given(game, advance)
    ]


def _recall_advances(seat: Seat, former: FormerSeat, document: CharacterData) -> CharacterData:
    """Tell the advances that the table knows from those gained since. It knows them up to the first that differs."""
    left_with = former.document.advances
    grants = _list_grants(document)
    pairs = zip(_list_grants(former.document), grants, strict=False)
    known = {now[0]: then[0] for then, now in takewhile(lambda pair: pair[0][1] == pair[1][1], pairs)}
    seat.brought_advances = max((now + 1 for now, then in known.items() if then < former.brought_advances), default=0)

    last_ask = former.describe_away_advances(seat.campaign, left_with)
    unsettled = [] if former.consents.get(identify_ask(last_ask)) else former.away_advances
    away = [index for index, _ in grants if index not in known or known[index] in unsettled]
    seat.away_advances = [index for index in away if index >= seat.campaign.starting_advances]
    if len(known) < len(grants):
        _ask_again(seat, seat.describe_away_advances(seat.campaign, document.advances))

    head_starts = (now for now, then in known.items() if left_with[then].get(HEAD_START))
    return document.with_answers({f"advances.{index}.{HEAD_START}": True for index in head_starts})


def _recall_belongings(seat: Seat, former: FormerSeat, document: CharacterData) -> CharacterData:
    then = former.document.belongings
    entries = [item.entry for item in then.items.values() if item.entry]
    items = {
        key: item.model_copy(update={"entry": item.entry and _recall_entry(item.entry, entries)})
        for key, item in document.belongings.items.items()
    }
    now = Belongings(money=document.belongings.money, items=items)
    if now.has_gains_since(then):
        seat.brought_belongings = True
        _ask_again(seat, ARRIVAL_ASKS["belongings"])
    elif then.has_gains and not now.has_gains:
        seat.brought_belongings = False
    return document.with_belongings(now)


def _recall_adjustments(seat: Seat, former: FormerSeat, document: CharacterData, library: Library) -> CharacterData:
    """Return the character with the adjustments that this table's GM made, also any that it has dropped since."""

    def identify(adjustment: Adjustment) -> tuple[str, int, str]:
        return adjustment.key, adjustment.amount, adjustment.label

    unmatched = list(former.document.adjustments)
    adjustments = []
    for adjustment in document.adjustments:
        known = next((each for each in unmatched if identify(each) == identify(adjustment)), None)
        if known:
            unmatched.remove(known)
        else:
            _ask_again(seat, describe_adjustment(library, adjustment))
        adjustments.append(known or adjustment)
    adjustments += [each for each in unmatched if each.source == "campaign"]
    return document.with_adjustments(adjustments[: limits.ADJUSTMENTS]).with_advances(document.advances)


def _recall_entry(entry: Entry, left_with: Iterable[Entry]) -> Entry:
    """Return an entry as the campaign's again, if it was that when the character left and has not been edited."""
    as_given = entry.with_source("campaign")
    return as_given if entry.source == "custom" and as_given in left_with else entry
