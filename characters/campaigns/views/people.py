"""Who is in a campaign, leaving it, and deleting it."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from characters.campaigns.forms import AboutForm
from characters.campaigns.views.invitations import build_invitation_url
from characters.common.errors import Refused, require_valid
from characters.common.http import get_posted
from characters.models import Member
from characters.services.access import get_member
from characters.services.members import disband_campaign, reassign_characters, remove_member
from characters.ui.decorators import form_action, form_page, once
from characters.ui.pages import render_campaign_page

Role = Member.Role


@once
def _save_about(request: HttpRequest, pk: UUID) -> HttpResponse:
    campaign = get_member(request, pk, "gm").campaign
    form = AboutForm(request.POST)
    require_valid(form)
    vars(campaign).update(form.cleaned_data)
    campaign.save(update_fields=["name", "about", "changed_at"])
    messages.success(request, "Saved.")
    return redirect("people", pk)


@form_page(_save_about)
def people(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk)
    campaign = me.campaign
    form = AboutForm(get_posted(request), initial={"name": campaign.name, "about": campaign.about})
    members = campaign.members.select_related("user").order_by("joined_at")
    rows = [(member, _allowed_moves(me, member)) for member in members if me.is_gm or member.role != Role.REMOVED]
    url = build_invitation_url(request, campaign) if me.is_gm else ""
    return render_campaign_page(request, me, "campaigns/people.html", members=rows, form=form, invitation_url=url)


@require_POST
def delete_notes(request: HttpRequest, pk: UUID) -> HttpResponse:
    kept, asked = get_member(request, pk, "gm").campaign.kept_notes, request.POST.get("notes")
    for notes in kept.only("campaign", "name"):
        if str(notes.pk) == asked:
            notes.delete()
            messages.success(request, f"Your notes on {notes} are deleted.")
    return redirect("people", pk)


def _allowed_moves(me: Member, other: Member) -> dict[str, str]:
    """What `me` may do to another member. The page offers these, and the view accepts no other."""
    if other.pk == me.pk or not me.is_gm or other.is_owner:
        return {}
    if other.role == Role.REMOVED:
        return {"readmit": "Let back in"}
    if not me.is_owner:
        return {} if other.is_gm else {"remove": "Remove"}
    rank = {"demote": "Make a player"} if other.is_gm else {"promote": "Make co-GM"}
    return rank | {"hand-over": "Hand over", "remove": "Remove"}


@form_action("people", "pk")
def change_member(request: HttpRequest, pk: UUID, member_pk: int) -> HttpResponse:
    me = get_member(request, pk, "gm", lock=True)
    other = get_object_or_404(me.campaign.members.select_related("user"), pk=member_pk)
    move = request.POST.get("move", "")
    if move not in _allowed_moves(me, other):
        raise Refused(f"You cannot do that to {other} as things stand.")
    if move == "hand-over":
        me.role = Role.GM
        me.save()
    other.role = {"promote": Role.GM, "hand-over": Role.OWNER, "remove": Role.REMOVED}.get(move, Role.PLAYER)
    other.save()
    reassign_characters(other, by=me)
    return redirect("people", pk)


@form_action("people", "pk")
def leave(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk, lock=True)
    if me.is_owner:
        raise Refused("Hand the campaign over to somebody first, or delete it.")
    remove_member(me)
    messages.success(request, f"You have left {me.campaign}. Your characters came with you.")
    return redirect("campaigns")


@form_action("people", "pk")
def delete_campaign(request: HttpRequest, pk: UUID) -> HttpResponse:
    me = get_member(request, pk, "owner", lock=True)
    campaign = me.campaign
    if request.POST.get("name", "").strip().casefold() != campaign.name.casefold():
        raise Refused("Nothing was deleted: the name that you typed is not the campaign's.")
    disband_campaign(me)
    messages.success(request, f"{campaign} is deleted. Everybody keeps their characters.")
    return redirect("campaigns")
