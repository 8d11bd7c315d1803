"""Who is in a campaign, leaving it, and deleting it."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from characters.campaigns.views.invitations import build_invitation_url
from characters.common.errors import Refused
from characters.models import Member
from characters.services.access import get_member
from characters.services.idempotency import find_result, form_key
from characters.services.seats import disband_campaign, empty_campaign, reassign_characters, remove_member
from characters.ui.decorators import form_action, on_refusal, once, read_only, redirect_to
from characters.ui.pages import render_campaign_page

Role = Member.Role


@read_only
def people(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    campaign = member.campaign
    members = campaign.members.select_related("user").order_by("joined_at")
    rows = [(other, _list_actions(member, other)) for other in members if member.is_gm or other.role != Role.REMOVED]
    url = build_invitation_url(request, campaign) if member.is_gm else ""
    return render_campaign_page(request, member, "campaigns/people.html", members=rows, invitation_url=url)


@form_action("people", "pk")
def delete_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    for notes in get_member(request, pk, "gm").campaign.kept_notes.defer("text"):
        if str(notes.pk) == request.POST.get("notes"):
            notes.delete()
            messages.success(request, f"Your notes on {notes} are deleted.")
    return redirect("people", pk)


def _list_actions(member: Member, other: Member) -> dict[str, str]:
    """Return what `member` may do to `other`, with each button's label. The view accepts nothing else."""
    if other.pk == member.pk or not member.is_gm or other.is_owner:
        return {}
    if other.role == Role.REMOVED:
        return {"readmit": "Let back in"}
    if not member.is_owner:
        return {} if other.is_gm else {"remove": "Remove"}
    rank = {"demote": "Make a player"} if other.is_gm else {"promote": "Make co-GM"}
    return rank | {"hand-over": "Hand over", "remove": "Remove"}


@form_action("people", "pk")
def change_member(request: HttpRequest, pk: UUID, member_pk: int) -> HttpResponse:
    member = get_member(request, pk, "gm", lock=True)
    other = get_object_or_404(member.campaign.members.select_related("user"), pk=member_pk)
    action = request.POST.get("do", "")
    if action not in _list_actions(member, other):
        raise Refused(f"You cannot do that to {other} as things stand.")
    if action == "hand-over":
        member.role = Role.GM
        member.save()
    other.role = {"promote": Role.GM, "hand-over": Role.OWNER, "remove": Role.REMOVED}.get(action, Role.PLAYER)
    other.save()
    reassign_characters(other, by=member)
    return redirect("people", pk)


@form_action("people", "pk")
def leave(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, lock=True)
    if member.is_owner:
        raise Refused("Hand the campaign over to somebody first, or delete it.")
    remove_member(member)
    messages.success(request, f"You have left {member.campaign}. Your characters came with you.")
    return redirect("campaigns")


@require_POST
@on_refusal(redirect_to("people", "pk"))
def delete_campaign(request: HttpRequest, pk: UUID) -> HttpResponse:
    if location := find_result(form_key(request)):
        return redirect(location)
    member = get_member(request, pk, "owner")
    if request.POST.get("name", "").strip().casefold() != member.campaign.name.casefold():
        raise Refused("Nothing was deleted: the name that you typed is not the campaign's.")
    empty_campaign(member)
    return _disband(request, pk=pk)


@once
def _disband(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk, "owner", lock=True)
    campaign = member.campaign
    disband_campaign(member)
    messages.success(request, f"{campaign} is deleted. Everybody keeps their characters.")
    return redirect("campaigns")
