"""Characters joining a campaign and leaving it. Call these inside a transaction."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from characters.common.errors import Refused
from characters.common.locks import lock_rows
from characters.models import Campaign, CampaignRoll, Character, CreationRoll, Member, Seat, User
from characters.services.campaign_policy import log_campaign_rolls, raise_to_starting_level
from characters.services.saving import save_seat_change
from rulesets.core.career import HEAD_START
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate

MOST_SEATS = 500
NO_ROOM = f"A campaign holds at most {MOST_SEATS} characters."


def campaign_characters(campaign: Campaign, *, lock: bool = False, binned: bool = False) -> QuerySet[Character]:
    """The campaign's characters, each with its seat, campaign and owner, in one query."""
    characters = Character.objects.filter(seat__campaign=campaign).select_related("seat__campaign", "owner")
    if not binned:
        characters = characters.filter(deleted_at=None)
    if lock:
        lock_rows(characters)
    return characters.order_by("created_at")


def active_party(campaign: Campaign, *, lock: bool = False) -> QuerySet[Character]:
    return campaign_characters(campaign, lock=lock).filter(seat__npc=False, seat__standing=Seat.Standing.ACTIVE)


def has_room(campaign: Campaign, wanted: int = 1) -> bool:
    return campaign.seats.filter(character__deleted_at=None).count() + wanted <= MOST_SEATS


def require_room(campaign: Campaign, wanted: int = 1) -> None:
    if not has_room(campaign, wanted):
        raise Refused(NO_ROOM)


def starting_document(character: Character) -> CharacterData:
    """The blank file that a character starts from, at the table of its seat if it has one."""
    document, seat = (
        CharacterData.blank(character.game_id).with_rules(character.campaign_rules),
        character.current_seat,
    )
    if seat is None or seat.npc:
        return document
    start, span = character.game.start, document.campaign_rules.start
    if start and span and not character.game.levelled:
        default_is_out = any(problem.rule == "start" for problem in evaluate(document).errors)
        document = document.with_answers({start.key: span[0]} if default_is_out or span[0] == span[1] else {})
    return raise_to_starting_level(document, seat.campaign)


def seat_tentatively(character: Character, campaign: Campaign) -> CharacterData:
    """Gives the character a seat, unsaved, and returns its file as that table will have it."""
    document = character.document
    character.seat = Seat(campaign=campaign, brought_advances=len(document.advances))
    # Levels that another table's start gave are this character's own by now.
    earned = [{key: value for key, value in each.items() if key != HEAD_START} for each in document.advances]
    return raise_to_starting_level(document.with_advances(earned), campaign).with_rules(character.campaign_rules)


@transaction.atomic
def join_campaign(character: Character, campaign: Campaign, by: User) -> None:
    require_room(campaign)
    document = seat_tentatively(character, campaign)
    seat = character.seat
    log_campaign_rolls(seat, list(character.creation_rolls.all()), outside=True)
    # Asked of the campaign's log, so that what was thrown here before it left does not count against it.
    outside = campaign.creation_rolls.filter(character=character, outside=True)
    kinds = {"typed": outside.exclude(source=CreationRoll.Source.SERVER), "rerolled": outside.filter(again=True)}
    seat.brought_dice = [kind for kind, throws in kinds.items() if throws.exists()]
    if notes := campaign.kept_notes.filter(character=character.pk).first():
        seat.gm_notes = notes.text
        notes.delete()
    seat.save()
    save_seat_change(character, document, by=by, event="Joined a campaign")


def leave_campaign(characters: Iterable[Character], by: User | None) -> None:
    """Each keeps its numbers: the table's rulings and the entries that it uses stay in its file."""
    for character in characters:
        document = character.evaluation.self_contained().without_campaign()
        CampaignRoll.objects.filter(campaign=character.seat.campaign, character=character).update(
            character_name=character.name
        )
        Seat.objects.filter(character=character).delete()
        character.seat = None
        save_seat_change(character, document, by=by, event="Left the campaign")


def visible_characters(me: Member) -> QuerySet[Character]:
    characters = campaign_characters(me.campaign)
    return characters if me.is_gm else characters.filter(seat__npc=False)
