"""A campaign's characters: the queries for them, and judging each of them before a lock is taken."""

from collections.abc import Callable

from django.db.models import Q, QuerySet

from characters.common.locks import lock_rows
from characters.models import Campaign, Character, Member, Seat

UNNAMED_DRAFT = Q(name="", finished_at=None, seat__npc=False)
"""A player's draft is not in the party until it has a name."""
UNPLAYED_DRAFT = Q(finished_at=None, seat__npc=False, play__isnull=True)
"""A player's draft is not in play until it is finished or played. Its empty pools would refuse a party's spend."""
SEATED = Character.objects.select_related("seat__campaign", "owner").order_by("created_at")
ACTIVE = SEATED.filter(~UNNAMED_DRAFT, deleted_at=None, seat__standing=Seat.Standing.ACTIVE)
IN_PARTY = ACTIVE.filter(seat__npc=False)
IN_PLAY = ACTIVE.filter(~UNPLAYED_DRAFT)
"""These are built once, because building a query takes longer than running it, and each tap needs one."""

Save = Callable[[], None]


def campaign_characters(campaign: Campaign, *, lock: bool = False, binned: bool = False) -> QuerySet[Character]:
    """Return the campaign's characters, each with its seat, campaign and owner. `binned` includes those in a bin."""
    characters = SEATED.filter(seat__campaign=campaign)
    if not binned:
        characters = characters.filter(deleted_at=None)
    if lock:
        lock_rows(characters)
    return characters


def prepare_for_each(campaign: Campaign, prepare: Callable[[Character], Save | None]) -> Save:
    """Judge every character of a campaign before the lock is taken, and return the function that saves the results.

    `prepare` returns a character's write, if it needs one. It runs again under the lock for any that has changed.
    """
    characters = campaign_characters(campaign, binned=True)
    prepared = {
        (each.pk, each.revision, each.portrait_tag, each.seat.changed_at): prepare(each)
        for each in characters.iterator(20)
    }

    def save() -> None:
        lock_rows(characters)
        for state in characters.values_list("pk", "revision", "portrait_tag", "seat__changed_at"):
            if write := prepared[state] if state in prepared else prepare(characters.get(pk=state[0])):
                write()

    return save


def active_party(campaign: Campaign, *, lock: bool = False) -> QuerySet[Character]:
    """Return the players' characters, without the retired, the dead and the drafts that have no name yet."""
    if lock:
        lock_rows(campaign_characters(campaign))
    return IN_PARTY.filter(seat__campaign=campaign)


def active_characters(campaign: Campaign) -> QuerySet[Character]:
    """Return those in play: the NPCs, and the active party without those who are still being built."""
    return IN_PLAY.filter(seat__campaign=campaign)


def visible_characters(member: Member) -> QuerySet[Character]:
    characters = campaign_characters(member.campaign)
    return characters if member.is_gm else characters.filter(seat__npc=False)
