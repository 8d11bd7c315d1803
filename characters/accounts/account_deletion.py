"""Deletes an account without taking anything from anybody else."""

from dataclasses import dataclass

from django.db import transaction

from characters.common.locks import delete_in_batches, lock_rows
from characters.models import Campaign, CampaignRoll, Member, User
from characters.services.erasure import release_table_rolls
from characters.services.seats import disband_campaign, empty_campaign, remove_member


@dataclass
class Departure:
    """A campaign that the user would leave."""

    member: Member
    heir: Member | None
    """The co-GM of longest standing, who takes over a campaign that the user runs."""


def list_departures(user: User) -> list[Departure]:
    memberships = user.memberships.exclude(role=Member.Role.REMOVED).select_related("campaign", "user").order_by("pk")
    co_gms = Member.objects.filter(role=Member.Role.GM).select_related("user").order_by("joined_at")
    return [
        Departure(each, co_gms.filter(campaign=each.campaign).first() if each.is_owner else None)
        for each in memberships
    ]


def delete_account(user: User) -> None:
    """Delete the bulk in short transactions, and then the account. If that is cut short, it can be done again."""
    for departure in list_departures(user):
        if departure.member.is_owner and departure.heir is None:
            empty_campaign(departure.member)
    release_table_rolls(user.characters.filter(seat=None))
    delete_in_batches(user.characters.filter(seat=None))
    _delete_rest(user)


@transaction.atomic
def _delete_rest(user: User) -> None:
    lock_rows(Campaign.objects.filter(members__user=user))
    for departure in list_departures(user):
        member = departure.member
        heir = departure.heir
        if member.is_owner and heir is None:
            disband_campaign(member)
            continue
        if heir:
            member.role = Member.Role.GM
            member.save()
            heir.role = Member.Role.OWNER
            heir.save()
        remove_member(member)
    CampaignRoll.objects.filter(player=str(user)).update(player="A former player")
    release_table_rolls(user.characters.all())
    user.delete()
