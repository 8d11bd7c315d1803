"""Who may see a campaign. A refusal is a 404, so that it does not tell which campaigns exist."""

from typing import Any, Literal
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from characters.access import signed_in
from characters.campaigns.models import Campaign, Member
from characters.locks import lock_rows

ROLES = {"member": (*Member.GMS, Member.Role.PLAYER), "gm": Member.GMS, "owner": (Member.Role.OWNER,)}


def membership(
    request: HttpRequest, pk: UUID, need: Literal["member", "gm", "owner"] = "member", *, lock: bool = False
) -> Member:
    """With `lock`, the campaign's row is held to the end of the transaction. Take it before any character's."""
    if lock:
        lock_rows(Campaign.objects.filter(pk=pk))
    members = Member.objects.select_related("campaign")
    return get_object_or_404(members, campaign=pk, user=signed_in(request), role__in=ROLES[need])


def campaign_page(request: HttpRequest, me: Member, template: str, status: int = 200, **context: Any) -> HttpResponse:
    """A template that extends campaigns/base.html."""
    return render(
        request, template, {"me": me, "campaign": me.campaign, "game": me.campaign.game, **context}, status=status
    )
