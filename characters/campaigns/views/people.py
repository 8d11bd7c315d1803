"""Who is in a campaign, leaving it, and deleting it."""

from typing import NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from characters.campaigns.views.invitations import build_invitation_url
from characters.common.errors import Refused
from characters.models import Member
from characters.services.access import get_member, get_user
from characters.services.hand_back import hand_back, list_awaited_players
from characters.services.idempotency import find_result, form_key
from characters.services.seats import disband_campaign, empty_campaign, reassign_characters, remove_member
from characters.ui.decorators import form_action, on_refusal, once, read_only, redirect_to
from characters.ui.pages import render_campaign_page
from rulesets.core.words import join_words

Role = Member.Role


class Action(NamedTuple):
    """A button that gives a member another role. With a `warning`, which follows their name, it asks first."""

    key: str
    label: str
    role: Member.Role
    warning: str = ""
    yes: str = ""


READMIT = Action("readmit", "Let back in", Role.PLAYER)
DEMOTE = Action("demote", "Make a player", Role.PLAYER)
PROMOTE = Action(
    "promote",
    "Make co-GM",
    Role.GM,
    "will see your notes, NPCs and secret rolls, and every player's private notes, and can change the rules.",
    "Yes, make co-GM",
)
HAND_OVER = Action("hand-over", "Hand over", Role.OWNER, "becomes the GM, and you a co-GM. Only they can hand it back.")
REMOVE = Action(
    "remove",
    "Remove",
    Role.REMOVED,
    "is told, and takes their characters along. Those lose your approval. Your notes on them are kept on this page.",
)


@read_only
def people(request: HttpRequest, pk: UUID) -> HttpResponse:
    member = get_member(request, pk)
    campaign = member.campaign
    members = campaign.members.select_related("user").order_by("joined_at")
    rows = [(other, _list_actions(member, other)) for other in members if member.is_gm or other.role != Role.REMOVED]
    url = build_invitation_url(request, campaign) if member.is_gm else ""
    present = [other for other in members if other.role != Role.REMOVED]
    awaited = list_awaited_players(campaign, present) if member.is_gm else []
    context = {"members": rows, "invitation_url": url, "awaited": awaited, "present": present}
    return render_campaign_page(request, member, "campaigns/people.html", **context)


@form_action("people", "pk")
def hand_characters_back(request: HttpRequest, pk: UUID) -> HttpResponse:
    gm = get_member(request, pk, "gm", lock=True)
    present = gm.campaign.members.exclude(role=Role.REMOVED).select_related("user")
    member = next((each for each in present if str(each.pk) == request.POST.get("member")), None)
    if member is None:
        raise Refused("Choose who gets them. It must be somebody who has joined the campaign.")
    names = hand_back(gm, request.POST.get("player", "").replace("\0", ""), member)
    messages.success(request, f"{member} has {join_words(names)} again.")
    return redirect("people", pk)


@form_action("people", "pk")
def delete_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    for notes in get_member(request, pk, "gm").campaign.kept_notes.defer("text"):
        if str(notes.pk) == request.POST.get("notes"):
            notes.delete()
            messages.success(request, f"Your notes on {notes} are deleted.")
    return redirect("people", pk)


def _list_actions(member: Member, other: Member) -> list[Action]:
    """Return what `member` may do to `other`. The view accepts nothing else."""
    if other.pk == member.pk or not member.is_gm or other.is_owner:
        return []
    if other.role == Role.REMOVED:
        return [READMIT]
    if not member.is_owner:
        return [] if other.is_gm else [REMOVE]
    return [DEMOTE if other.is_gm else PROMOTE, HAND_OVER, REMOVE]


@form_action("people", "pk")
def change_member(request: HttpRequest, pk: UUID, member_pk: int) -> HttpResponse:
    member = get_member(request, pk, "gm", lock=True)
    other = get_object_or_404(member.campaign.members.select_related("user"), pk=member_pk)
    action = next((each for each in _list_actions(member, other) if each.key == request.POST.get("do")), None)
    if action is None:
        raise Refused(f"You cannot do that to {other} as things stand.")
    if action is HAND_OVER:
        member.role = Role.GM
        member.save()
    other.role = action.role
    other.has_notice = action is REMOVE
    other.save()
    reassign_characters(other, by=member)
    return redirect("people", pk)


@form_action("home")
def dismiss_removals(request: HttpRequest) -> HttpResponse:
    get_user(request).memberships.update(has_notice=False)
    return redirect("home")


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
