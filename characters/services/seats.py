"""Characters and people joining a campaign and leaving it. Call these inside a transaction."""

from collections.abc import Iterable
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Q

from characters.common.errors import Refused
from characters.common.locks import Write, lock_rows, write_in_batches
from characters.models import Campaign, Character, Member, Seat, User
from characters.models.seats import MOST_SEATS
from characters.services.arrival import remember_seat, seat_tentatively
from characters.services.campaign_policy import log_campaign_rolls, raise_to_starting_level
from characters.services.party import campaign_characters
from characters.services.saving import save_seat_change
from rulesets.core.character import CharacterData
from rulesets.core.evaluation import evaluate
from rulesets.core.search import name_sort_key

NO_ROOM = f"A campaign holds at most {MOST_SEATS} characters."


def has_room(campaign: Campaign, wanted: int = 1) -> bool:
    return campaign.seats.filter(character__deleted_at=None).count() + wanted <= MOST_SEATS


def require_room(campaign: Campaign, wanted: int = 1) -> None:
    if not has_room(campaign, wanted):
        raise Refused(NO_ROOM)


def starting_document(character: Character) -> CharacterData:
    """Return the blank file that a character starts from, under its campaign's rules if it has a seat."""
    document = CharacterData.blank(character.game_id).with_rules(character.campaign_rules)
    seat = character.current_seat
    if seat is None or seat.npc:
        return document
    start = character.game.start
    span = document.campaign_rules.start
    if start and span and not character.game.levelled:
        default_is_out = any(problem.rule == "start" for problem in evaluate(document).errors)
        document = document.with_answers({start.key: span[0]} if default_is_out or span[0] == span[1] else {})
    return raise_to_starting_level(document, seat.campaign)


@transaction.atomic
def join_campaign(character: Character, campaign: Campaign, by: User) -> None:
    require_room(campaign)
    document = seat_tentatively(character, campaign)
    seat = character.seat
    log_campaign_rolls(seat, character.logged_rolls, outside=True)
    campaign.former_seats.filter(character=character).delete()
    if notes := campaign.kept_notes.filter(character=character.pk).first():
        seat.gm_notes = notes.text
        notes.delete()
    seat.save()
    save_seat_change(character, document, by=by, event="Joined a campaign")


def leave_campaign(characters: Iterable[Character], by: User | None) -> None:
    """Take characters out of their campaign. Its rulings and entries stay in their files, so no number changes."""
    for character in characters:
        character.give_npc_to_gm()
        character.encounters.clear()
        document = character.evaluation.self_contained().without_campaign()
        character.seat.campaign.creation_rolls.filter(character=character).update(character_name=character.name)
        if not character.seat.npc:
            remember_seat(character)
        Seat.objects.filter(character=character).delete()
        character.seat = None
        save_seat_change(character, document, by=by, event="Left the campaign")


def list_memberships(user: User) -> list[Member]:
    """Return the user's campaigns by name. Each counts its `party`, those `submitted`, and the user's `own`.

    One from which the user was removed is among them until they dismiss the notice.
    """
    seated = Q(campaign__seats__npc=False, campaign__seats__character__deleted_at=None)
    filters = {
        "party": seated & Q(campaign__seats__character__name__gt=""),
        "submitted": seated & Q(campaign__seats__review=Seat.Review.SUBMITTED),
        "own": seated & Q(campaign__seats__character__owner=user),
    }
    counts = {name: Count("campaign__seats", filter=only) for name, only in filters.items()}
    memberships = user.memberships.exclude(role=Member.Role.REMOVED, has_notice=False)
    return sorted(
        memberships.select_related("campaign").annotate(**counts), key=lambda member: name_sort_key(member.campaign)
    )


def remove_member(member: Member) -> None:
    member.role = Member.Role.REMOVED
    reassign_characters(member, by=member)
    member.delete()


def reassign_characters(member: Member, by: Member) -> None:
    """After a change of role, give a former GM's NPCs to the owner, and take a removed member's characters out."""
    campaign = member.campaign
    if not member.is_gm:
        owner = campaign.members.get(role=Member.Role.OWNER).user_id
        npcs = Character.objects.filter(seat__campaign=campaign, seat__npc=True, owner=member.user)
        npcs.update(owner=owner, share_token=None)
    if member.is_owner:
        binned = Character.objects.filter(seat__campaign=campaign, seat__npc=True).exclude(deleted_at=None)
        binned.update(owner=member.user)
    if member.role == Member.Role.REMOVED:
        leave_campaign(campaign_characters(campaign, lock=True, binned=True).filter(owner=member.user), by.user)
    campaign.save(update_fields=["changed_at"])


def empty_campaign(owner: Member) -> None:
    """Take every character out in short transactions, so that `disband_campaign` is quick. Call it outside any."""
    characters = campaign_characters(owner.campaign, binned=True)

    def leave(pk: UUID) -> None:
        lock_rows(Campaign.objects.filter(pk=owner.campaign_id))
        lock_rows(characters.filter(pk=pk))
        leave_campaign(characters.filter(pk=pk), owner.user)

    write_in_batches(Write(partial(leave, pk)) for pk in characters.values_list("pk", flat=True))


def disband_campaign(owner: Member) -> None:
    leave_campaign(campaign_characters(owner.campaign, lock=True, binned=True), owner.user)
    owner.campaign.delete()
