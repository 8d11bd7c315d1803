"""Deleting an account, without taking anything from anybody else."""

from dataclasses import dataclass

from django.db import transaction

from characters.accounts.models import User
from characters.campaigns.models import Campaign, Member, Witnessed
from characters.campaigns.people import disband, quit_campaign
from characters.locks import lock_rows


@dataclass
class Parting:
    member: Member
    heir: Member | None
    """The co-GM of longest standing, who takes over a campaign that the user runs."""


def partings(user: User) -> list[Parting]:
    memberships = user.memberships.exclude(role=Member.Role.REMOVED).select_related("campaign", "user").order_by("pk")
    co_gms = Member.objects.filter(role=Member.Role.GM).select_related("user").order_by("joined_at")
    return [
        Parting(each, co_gms.filter(campaign=each.campaign).first() if each.is_owner else None) for each in memberships
    ]


@transaction.atomic
def delete_account(user: User) -> None:
    lock_rows(Campaign.objects.filter(members__user=user))
    for parting in partings(user):
        member, heir = parting.member, parting.heir
        if member.is_owner and heir is None:
            disband(member)
            continue
        if heir:
            member.role, heir.role = Member.Role.GM, Member.Role.OWNER
            member.save()
            heir.save()
        quit_campaign(member)
    Witnessed.objects.filter(player=str(user)).update(player="A former player")
    user.delete()
